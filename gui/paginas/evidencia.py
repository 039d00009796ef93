"""The evidence for a hint: how its error was resolved, and some cases to read."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from gui import formato
from gui.paginas.pagina import Destino
from gui.piezas.basicas import ELASTICO, Rotulo, boton, columna, con_nombre, fila
from gui.piezas.celdas import Celda, Columna
from gui.piezas.tabla import DOS_LINEAS, Tabla
from gui.piezas.versiones import tabla_de_versiones
from jmax.core.pistas import COMODIN
from jmax.idioma import _, plural
from jmax.tablero.detalle import Ejemplo, Evidencia
from jmax.tablero.turnos import Busqueda

_SALIDAS_NOMBRADAS = 3


class Pruebas(QWidget):
    ver_turnos = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._busqueda = Busqueda()
        self.visto: Evidencia | None = None
        self.versiones = tabla_de_versiones()
        self.resumen = Rotulo(estilo="tenue", partido=True)
        self.ejemplos: Tabla[Ejemplo] = Tabla(
            _("Casos"),
            [Columna("", _("El error y lo que hizo el modelo después."), _ejemplo)],
            lambda ejemplo: ejemplo.fila.n,
            vacia=_("No hay casos de esta clave en el periodo."),
            alto=DOS_LINEAS,
        )
        self.ejemplos.horizontalHeader().hide()
        self.ejemplos.setMinimumHeight(DOS_LINEAS)
        self.ejemplos.abierta.connect(self._abrir)
        self._ver = boton(_("Ver los turnos"), self._abrir, "enlace")
        self.pestanas = con_nombre(QTabBar(drawBase=False, expanding=False), _("Casos"))
        pila = QStackedWidget()
        for nombre, tabla in ((_("Casos recientes"), self.ejemplos), (_("Textos"), self.versiones)):
            self.pestanas.addTab(nombre)
            pila.addWidget(tabla)
        self.pestanas.currentChanged.connect(pila.setCurrentIndex)
        titulo = fila(self.pestanas, ELASTICO, self._ver)
        self.setLayout(columna(self.resumen, titulo, pila, hueco=0, crece=pila))

    def poner(self, evidencia: Evidencia) -> None:
        self.visto, clave = evidencia, evidencia.clave
        self.versiones.poner(evidencia.versiones)
        self.pestanas.setTabText(1, f"{_('Textos')}  {len(evidencia.versiones)}")
        self._busqueda = Busqueda(firma=clave) if evidencia.historial else Busqueda(falla=clave)
        self.resumen.poner(_resumen(evidencia))
        self.ejemplos.poner(evidencia.ejemplos)
        self._ver.setEnabled(bool(evidencia.ejemplos))

    def _abrir(self) -> None:
        elegido = self.ejemplos.elegida
        self.ver_turnos.emit(Destino(self._busqueda, turno=elegido.fila.n if elegido else None))


def _resumen(evidencia: Evidencia) -> str:
    h = evidencia.historial
    if h is None:
        if evidencia.clave == COMODIN:
            return _("Se da tras cualquier error que no tenga otra pista.")
        if evidencia.ejemplos:
            return _("Se da cuando falla esta herramienta y el error no tiene pista propia.")
        return _("La clave es la firma de un error, el nombre de una herramienta o *.")
    frase = plural("Apareció en {n} turno.", "Apareció en {n} turnos.", h.casos)
    if not h.salidas:
        return f"{frase} {_('Ninguno lo resolvió.')}"
    salidas = ", ".join(
        _("{n} con {herramienta}", n=veces, herramienta=formato.en_una_linea(nombre))
        for nombre, veces in h.salidas[:_SALIDAS_NOMBRADAS]
    )
    mas = "…" if len(h.salidas) > _SALIDAS_NOMBRADAS else "."
    return f"{frase} {_('Resueltos: {salidas}', salidas=salidas)}{mas}"


def _ejemplo(ejemplo: Ejemplo) -> Celda:
    fallo, salida = ejemplo.fallo, ejemplo.salida
    despues = (
        f"→ {salida.herramienta} {salida.argumentos or ''}" if salida else _("Quedó sin resolver")
    )
    error = fallo.error or fallo.firma or ""
    llamada = f"✗ {fallo.herramienta} {(fallo.argumentos or '')[:160]}"
    return Celda(f"✗ {error}", despues, ayuda=f"{llamada}\n{error[-240:]}\n{despues}")
