"""What these dialogs share: their frame, their two buttons, and work done while they are open."""

from collections.abc import Callable
from threading import Event
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from gui.piezas.basicas import boton
from gui.sesion import Sesion
from jmax.core.lugar import Lugar
from jmax.errores import ErrorJmax
from jmax.idioma import _

_T = TypeVar("_T")


def secreto() -> QLineEdit:
    return QLineEdit(echoMode=QLineEdit.EchoMode.Password)


class Dialogo(QDialog):
    pedido = Signal(object)  # what the user has asked for, just before it closes

    def __init__(self, padre: QWidget, sesion: Sesion, titulo: str, accion: str) -> None:
        super().__init__(padre)
        self.setWindowTitle(titulo)
        self._sesion = sesion
        self._parar = Event()
        self.aceptar = boton(accion, self._aceptar, "principal")
        self.aceptar.setDefault(True)
        self.cancelar = boton(_("Cancelar"), self.reject)

    def _aceptar(self) -> None:
        raise NotImplementedError

    def _pedir(self, que: object) -> None:
        self.pedido.emit(que)
        self.accept()

    def _aparte(
        self,
        trabajo: Callable[[Lugar, Event], _T],
        al_acabar: Callable[[_T], object],
        al_fallar: Callable[[ErrorJmax], object],
    ) -> None:
        """It stops the job before it. Only the latest is answered, and none once it has closed."""
        self._parar.set()
        self._parar = parar = Event()
        self._sesion.aparte(
            trabajo,
            lambda resultado: parar.is_set() or al_acabar(resultado),
            lambda error: parar.is_set() or al_fallar(error),
            parar,
        )

    def done(self, resultado: int) -> None:
        self._parar.set()
        super().done(resultado)
