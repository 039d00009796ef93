"""The card for what is stored: its sources, and deleting."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from gui import formato
from gui.borrado import borrar
from gui.piezas.basicas import ELASTICO, Renglon, Rotulo, boton, columna, fila, tarjeta
from gui.piezas.campos import con_opciones
from gui.piezas.celdas import Celda, Columna
from gui.piezas.tabla import Tabla
from gui.sesion import Sesion
from jmax.core import borrado, origenes
from jmax.core.turno import ORIGEN_LOCAL
from jmax.idioma import _
from jmax.tablero.datos import Datos, Origen, datos

_EDADES = (365, 180, 90, 30, 7)


class LoGuardado(QWidget):
    def __init__(self, sesion: Sesion) -> None:
        super().__init__()
        self._sesion = sesion
        self._datos: Datos | None = None
        self._ruta = Renglon(estilo="tenue")
        self.origenes = Tabla(
            _("Orígenes"), _columnas(), lambda o: o.nombre, vacia=_("Todavía no hay turnos")
        )
        self.origenes.cambiada.connect(self._ofrecer)
        self.alternar = boton("", self._alternar)
        self.borrar_origen = boton(_("Borrar el origen…"), self._borrar_el_origen)
        edades = {_("de hace más de {n} días", n=dias): dias for dias in _EDADES}
        self.edad = con_opciones(_("Qué texto borrar"), 232, edades | {_("de cualquier fecha"): 0})
        self.borrar_texto = boton(_("Borrar el texto…"), self._borrar_el_texto)
        carpeta = boton(_("Abrir la carpeta"), self._abrir_la_carpeta, "enlace")
        nota = Rotulo(_("Quita las conversaciones y deja las cifras."), "nota")
        caja = tarjeta(
            fila(self._ruta, carpeta, crece=self._ruta),
            self.origenes,
            fila(ELASTICO, self.alternar, self.borrar_origen),
            margen=12,
        )
        texto = tarjeta(
            fila(Rotulo(_("Texto de los turnos")), self.edad, nota, ELASTICO, self.borrar_texto),
            margen=12,
        )
        self.setLayout(columna(caja, texto))
        self._ofrecer()

    def cargar(self) -> None:
        self._sesion.leer("datos", lambda a, _con: datos(a.base), self._poner)

    def _poner(self, visto: Datos) -> None:
        self._datos = visto
        self._ruta.poner(
            _("{ruta} · {n} MB, cifrada", ruta=visto.ruta, n=formato.numero(visto.bytes / 1e6, 1))
        )
        self.origenes.poner(visto.origenes)
        self.origenes.ajustar_el_alto(8)
        self._ofrecer()

    def _ofrecer(self) -> None:
        origen = self.origenes.elegida
        self.borrar_origen.setEnabled(origen is not None)
        self.alternar.setEnabled(origen is not None and origen.nombre != ORIGEN_LOCAL)
        self.alternar.setText(
            _("Dejar de aprender de él") if origen and origen.vivo else _("Aprender de él")
        )

    def _alternar(self) -> None:
        if origen := self.origenes.elegida:
            self._sesion.escribir(
                lambda a: origenes.activar(a.base, origen.nombre, not origen.vivo)
            )

    def _borrar_el_origen(self) -> None:
        if origen := self.origenes.elegida:
            borrar(self._sesion, self, lambda _con: borrado.un_origen(origen.nombre))

    def _borrar_el_texto(self) -> None:
        dias = self.edad.currentData()
        borrar(self._sesion, self, lambda _con: borrado.el_texto(dias))

    def _abrir_la_carpeta(self) -> None:
        if self._datos:
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._datos.ruta.parent)))


def _columnas() -> list[Columna[Origen]]:
    return [
        Columna(_("Origen"), _("«local» es lo grabado en este equipo."), lambda o: o.nombre),
        Columna(
            _("Turnos"),
            _("Preguntas llevadas hasta el final."),
            lambda o: formato.numero(o.turnos),
            96,
            True,
        ),
        Columna(
            _("El harness aprende de él"),
            _("Si sus turnos cuentan para las pistas, los topes y la escalera en vivo."),
            lambda o: Celda(_("✓ Sí"), tono="bien") if o.vivo else Celda(_("No"), tono="tenue"),
            184,
            True,
        ),
    ]
