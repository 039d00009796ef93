"""A band that follows one long job: its progress, a way to cancel it, and its result."""

from collections.abc import Callable
from threading import Event
from typing import Protocol, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from gui.piezas.banda import Banda
from gui.piezas.basicas import boton, columna, con_nombre
from gui.sesion import Sesion
from jmax.almacen.apertura import abrir
from jmax.almacen.base import Base
from jmax.core.lugar import Lugar
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio.importar import Cancelada

_T = TypeVar("_T")


class Marcha(Protocol):
    """How far a job has got. As text, it says so."""

    @property
    def hechos(self) -> int: ...
    @property
    def total(self) -> int | None: ...


Trabajo = Callable[[Base, Callable[[Marcha], None], Event], _T]


class Faena(QWidget):
    _avance = Signal(object)

    def __init__(self, sesion: Sesion, nombre_del_progreso: str) -> None:
        super().__init__()
        self._sesion = sesion
        self.en_curso = False
        self.dialogo: QDialog | None = None  # the one that is asking what to do
        self._parar = Event()
        self.progreso = con_nombre(QProgressBar(textVisible=False), nombre_del_progreso)
        self.progreso.setFixedWidth(200)
        self.cancelar = boton(_("Cancelar"), self._cancelar, "enlace")
        self.banda = Banda(self.progreso, self.cancelar)
        self.banda.cierre.clicked.connect(self.hide)
        self.setLayout(columna(self.banda))
        self.hide()
        self._avance.connect(self._avanzar)

    def olvidar(self) -> None:
        if self.dialogo:
            self.dialogo.reject()
        self.en_curso = False
        self.hide()

    def _preguntar(self, dialogo: QDialog) -> None:
        def cerrado() -> None:
            self.dialogo = None
            dialogo.deleteLater()

        self.dialogo = dialogo
        dialogo.finished.connect(cerrado)
        dialogo.open()

    def _lanzar(
        self,
        trabajo: Trabajo[_T],
        comienzo: Marcha,
        al_acabar: Callable[[_T], object],
        *,
        solo_lectura: bool = False,
    ) -> None:
        """The job reports its progress to a function that raises `Cancelada` to stop it."""
        self._estado(en_curso=True)
        self._avanzar(comienzo)
        self._parar = Event()

        def aparte(lugar: Lugar, parar: Event) -> _T:
            def al_avanzar(marcha: Marcha) -> None:
                if parar.is_set():
                    raise Cancelada
                self._avance.emit(marcha)

            with abrir(lugar.base, clave=lugar.clave, solo_lectura=solo_lectura) as base:
                return trabajo(base, al_avanzar, parar)

        def acabar(resultado: _T) -> None:
            self._estado(en_curso=False)
            al_acabar(resultado)

        self._sesion.aparte(aparte, acabar, self._fallar, self._parar)

    def _cancelar(self) -> None:
        self._parar.set()

    def _estado(self, *, en_curso: bool) -> None:
        self.en_curso = en_curso
        self.progreso.setVisible(en_curso)
        self.cancelar.setVisible(en_curso)
        self.banda.cierre.setVisible(not en_curso)
        self.show()

    def _avanzar(self, marcha: Marcha) -> None:
        if self.en_curso:
            self.progreso.setRange(0, marcha.total or 0)
            self.progreso.setValue(marcha.hechos)
            self.banda.decir(str(marcha))

    def _fallar(self, error: ErrorJmax) -> None:
        self._estado(en_curso=False)
        self.banda.decir(str(error), "mal")
