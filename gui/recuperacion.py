"""The recovery key: the dialog that shows it, and the band that suggests it once."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from gui.piezas.banda import Banda
from gui.piezas.basicas import ELASTICO, MARGEN, Rotulo, boton, columna, fila, tarjeta
from gui.piezas.dialogos import pedir_destino
from gui.sesion import Acceso, Sesion
from gui.tema import letra_fija
from jmax.almacen import recuperacion
from jmax.idioma import _


class ClaveDeRecuperacion(QDialog):
    def __init__(self, sesion: Sesion, padre: QWidget) -> None:
        super().__init__(padre)
        self._sesion = sesion
        self.setWindowTitle(_("Clave de recuperación"))
        self.clave = Rotulo()
        self.clave.setFont(letra_fija())
        self.clave.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.clave.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.mensaje = Banda(cerrable=False)
        guardar = boton(_("Guardar en un archivo…"), self._pedir, "principal")
        caja = columna(
            Rotulo(recuperacion.consejo(), partido=True),
            tarjeta(self.clave),
            self.mensaje,
            fila(ELASTICO, guardar, boton(_("Cerrar"), self.accept)),
            hueco=MARGEN,
            margen=MARGEN,
        )
        self.setLayout(caja)
        self.setMinimumWidth(680)

    @classmethod
    def mostrar(cls, sesion: Sesion, ventana: QWidget) -> None:
        """There is only one, never deleted: an answer from the data may come after it closes."""
        dialogo = ventana.findChild(cls) or cls(sesion, ventana)
        dialogo.clave.clear()
        dialogo.mensaje.decir(None)
        sesion.leer("clave", lambda a, _con: recuperacion.legible(a.base), dialogo.clave.setText)
        dialogo.open()

    def _pedir(self) -> None:
        pedir_destino(self, self.windowTitle(), _("clave-de-jmax"), "txt", self.guardar)

    def guardar(self, ruta: str) -> None:
        self._sesion.escribir(
            lambda a: recuperacion.guardar(a.base, Path(ruta)),
            lambda _nada: self.mensaje.decir(_("Clave guardada en {ruta}.", ruta=ruta), "bien"),
            lambda error: self.mensaje.decir(str(error), "mal"),
        )


class Sugerencia(Banda):
    """It waits until there is some turn to lose."""

    def __init__(self, sesion: Sesion) -> None:
        self.ver = boton(_("Ver la clave…"), self._ver, "enlace")
        super().__init__(self.ver)
        self._sesion = sesion
        self._mirada = False
        sesion.cerrando.connect(self._olvidar)
        sesion.cambio.connect(self._mirar)

    def _olvidar(self) -> None:
        self._mirada = False
        self.hide()

    def _mirar(self) -> None:
        if self._mirada or self._sesion.demo or not self._sesion.catalogo.modelos:
            return
        self._mirada = True
        self._sesion.escribir(_sugerir, self._decir, lambda _error: None)  # it can wait a start

    def _decir(self, toca: bool) -> None:
        if toca:
            self.decir(
                _(
                    "Tus datos van cifrados con una clave que solo está en este equipo. Guarda la "
                    "clave de recuperación, ahora o cuando quieras en Ajustes."
                )
            )

    def _ver(self) -> None:
        self.hide()
        ClaveDeRecuperacion.mostrar(self._sesion, self.window())


def _sugerir(acceso: Acceso) -> bool:
    if toca := recuperacion.por_sugerir(acceso.base):
        recuperacion.dar_por_sugerida(acceso.base)
    return toca
