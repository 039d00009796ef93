"""Importing from another JMAX's database: its key, the mapping, and a look at a few turns."""

from collections.abc import Callable
from pathlib import Path
from threading import Event

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from gui import formato
from gui.dialogos.columnas import Columnas, Dudas
from gui.dialogos.dialogo import Dialogo, secreto
from gui.piezas.basicas import (
    ELASTICO,
    HUECO,
    MARGEN,
    Renglon,
    Rotulo,
    boton,
    columna,
    con_nombre,
    desplazable,
    envolver,
    fila,
    tarjeta,
)
from gui.piezas.campos import campo
from gui.piezas.celdas import Celda, Columna
from gui.piezas.dialogos import pedir_archivos
from gui.piezas.tabla import Tabla
from gui.sesion import Sesion
from jmax.almacen.apertura import abrir
from jmax.core.lugar import Lugar
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio.ajena.archivo import Ajena, abrir_ajena
from jmax.intercambio.ajena.mapeo import Mapeo
from jmax.intercambio.ajena.propuesta import proponer
from jmax.intercambio.ajena.traer import (
    MUESTRA,
    Recuerdo,
    Vista,
    origen_libre,
    recuerdo_de,
    traer,
    ver,
)
from jmax.intercambio.al_dia import nombre_de_origen
from jmax.intercambio.cifrado import NoDescifra
from jmax.intercambio.lineas import Linea

_TAMANO = QSize(1120, 664)


def pedir_una_base(ventana: QWidget, al_elegir: Callable[[Path], object]) -> None:
    pedir_archivos(
        ventana,
        _("Traer turnos de otro JMAX"),
        _("Bases de datos (*.db *.sqlite *.sqlite3);;Todos los archivos (*)"),
        lambda nombres: al_elegir(Path(nombres[0])),
    )


class BaseAjena(Dialogo):
    def __init__(self, padre: QWidget, sesion: Sesion, ruta: Path) -> None:
        super().__init__(padre, sesion, _("Traer turnos de otro JMAX"), _("Importar"))
        self._ruta = ruta
        self._ajena: Ajena | None = None
        self._nombre = Renglon(estilo="fuerte")
        self.clave, self.origen = secreto(), con_nombre(QLineEdit(), _("Origen"))
        self.origen.setFixedWidth(160)
        self.columnas, self.dudas = Columnas(), Dudas()
        self.muestra: Tabla[Linea] = Tabla(
            _("Los últimos turnos"),
            _columnas(),
            lambda linea: linea.id,
            vacia=_("Aquí verás sus últimos turnos, tal como se guardarán."),
        )
        self.estado = Rotulo(partido=True)

        nota = _("Solo se lee: la base no se toca, y la clave no se guarda.")
        llave = tarjeta(campo(_("Clave o frase de la base"), self.clave), Rotulo(nota, "nota"))
        llave.setMinimumWidth(456)
        self._cerrada = envolver(columna(ELASTICO, fila(ELASTICO, llave, ELASTICO), ELASTICO))
        de_columnas, de_dudas = tarjeta(self.columnas), tarjeta(self.dudas)
        de_dudas.setFixedWidth(344)
        self.muestra.setMinimumHeight(32 * MUESTRA + 32)
        de_muestra = tarjeta(self.muestra, margen=HUECO)
        self._abierta = desplazable(
            columna(fila(de_columnas, de_dudas, crece=de_columnas), de_muestra, crece=de_muestra)
        )
        self._vacia = QWidget()
        self._pila = QStackedWidget()
        for cara in (self._vacia, self._cerrada, self._abierta):
            self._pila.addWidget(cara)
        self.otra = boton(_("Otra base…"), lambda: pedir_una_base(self, self.elegir), "enlace")
        self._del_origen = envolver(fila(Rotulo(_("Origen"), "nota"), self.origen))
        pie = fila(self.estado, self._del_origen, self.aceptar, self.cancelar, crece=self.estado)
        cabeza = fila(self._nombre, self.otra, crece=self._nombre)
        self.setLayout(columna(cabeza, self._pila, pie, margen=MARGEN, crece=self._pila))
        self.resize(_TAMANO.boundedTo(self.screen().availableSize() * 0.94))
        self.columnas.cambiadas.connect(self._ver)
        self.dudas.contestada.connect(self._ver)
        self.elegir(ruta)

    @property
    def mapeo(self) -> Mapeo:
        return Mapeo(self.columnas.columnas, dict(self.dudas.respuestas))

    def elegir(self, ruta: Path) -> None:
        self._ruta, self._ajena = ruta, None
        self._nombre.poner(str(ruta))
        self.clave.clear()
        self._ensenar(self._vacia)
        self._abrir()

    def _ensenar(self, cara: QWidget) -> None:
        self._pila.setCurrentWidget(cara)
        self._del_origen.setVisible(cara is self._abierta)
        self.aceptar.setText(_("Abrir") if cara is self._cerrada else _("Importar"))
        self.aceptar.setEnabled(cara is self._cerrada)

    def _abrir(self) -> None:
        ruta, clave = self._ruta, self.clave.text()

        def abrirla(lugar: Lugar, _parar: Event) -> tuple[Ajena, Recuerdo]:
            ajena = abrir_ajena(ruta, clave, lugar.base)
            with abrir(lugar.base, clave=lugar.clave, solo_lectura=True) as base:
                recuerdo = recuerdo_de(base, ruta)
                return ajena, recuerdo or Recuerdo(str(ruta), origen_libre(base), proponer(ajena))

        self.estado.poner(_("Abriendo…"), "tenue")
        self._aparte(abrirla, self._al_abrir, self._no_abre)

    def _al_abrir(self, abierta: tuple[Ajena, Recuerdo]) -> None:
        self._ajena, recuerdo = abierta
        self.clave.clear()
        self.origen.setText(recuerdo.origen)
        self.columnas.poner(self._ajena.tablas, recuerdo.mapeo.columnas)
        self.dudas.respuestas = dict(recuerdo.mapeo.lectura)
        self.dudas.poner(None)
        self._ensenar(self._abierta)
        self.columnas.pestanas.setFocus()
        self._ver()

    def _no_abre(self, error: ErrorJmax) -> None:
        self._decir(error)
        if isinstance(error, NoDescifra):
            if not self.clave.text():
                self.estado.poner(_("La base va cifrada."), "tenue")
            self._ensenar(self._cerrada)
            self.clave.setFocus()
            self.clave.selectAll()

    def _ver(self) -> None:
        if ajena := self._ajena:
            mapeo = self.mapeo
            self.aceptar.setEnabled(False)
            self.estado.poner(_("Leyendo…"), "tenue")
            self._aparte(lambda _lugar, parar: ver(ajena, mapeo, parar), self._vista, self._no_vale)

    def _vista(self, vista: Vista) -> None:
        self.dudas.poner(vista.dudas)
        # With a doubt still open, what could be shown would be a guess.
        self.muestra.poner([] if vista.pendientes else vista.muestra)
        self.aceptar.setEnabled(not vista.pendientes)
        if vista.pendientes:
            aviso = _("Contesta a lo que queda por aclarar ({n}).", n=len(vista.pendientes))
            self.estado.poner(f"⚠ {aviso}", "aviso")
        else:
            cuenta = _("Turnos en la base: {n}. Solo se guarda lo nuevo.", n=vista.total)
            self.estado.poner(" ".join([cuenta, *vista.avisos]), "tenue")

    def _no_vale(self, error: ErrorJmax) -> None:
        self.muestra.poner([])
        self._decir(error)

    def _decir(self, error: ErrorJmax) -> None:
        self.estado.poner(f"✗ {formato.en_una_linea(str(error))}", "mal")

    def _aceptar(self) -> None:
        if (ajena := self._ajena) is None:
            self._abrir()
            return
        try:
            mapeo, origen = self.mapeo, nombre_de_origen(self.origen.text())
        except ErrorJmax as error:
            self._decir(error)
            self.origen.setFocus()
            return
        self._pedir(
            lambda base, al_avanzar, parar: traer(base, ajena, mapeo, origen, al_avanzar, parar)
        )


def _resultado(linea: Linea) -> Celda:
    if linea.agotado:
        return Celda("⚠", tono="aviso", ayuda=linea.agotado, insignia=True)
    if linea.cumplio:
        return Celda("✓", tono="bien", ayuda=_("Cumplió"), insignia=True)
    return Celda("✗", tono="mal", ayuda=_("No cumplió"), insignia=True)


def _pasos(linea: Linea) -> str:
    pasos = linea.turno("").pasos[:50]
    return formato.en_una_linea(" › ".join(p.herramienta + " ✗" * (not p.ok) for p in pasos))


def _columnas() -> list[Columna[Linea]]:
    return [
        Columna("", _("Si cumplió"), _resultado, 40),
        Columna(_("Cuándo"), _("Cuándo empezó"), lambda t: formato.momento(t.comienzo()), 152),
        Columna(_("Modelo"), _("Modelo"), lambda t: formato.en_una_linea(t.modelo), 152),
        Columna(_("Pregunta"), _("Pregunta"), lambda t: formato.en_una_linea(t.pregunta)),
        Columna(_("Pasos"), _("Sus herramientas, con ✗ las que fallaron"), _pasos),
        Columna(_("Duración"), _("Duración"), lambda t: formato.duracion(t.segundos), 88, True),
        Columna(_("Estrellas"), _("Estrellas"), lambda t: "★" * (t.estrellas or 0), 96),
    ]
