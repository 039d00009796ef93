"""What every page has: a name, a way to reload, and ways to send the user to another page."""

from dataclasses import dataclass, field
from datetime import date
from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gui.sesion import Sesion
from jmax.core.filtro import TODO, Filtro
from jmax.tablero.turnos import Busqueda


@dataclass(frozen=True, slots=True)
class Destino:
    """The turns behind a figure."""

    busqueda: Busqueda = field(default_factory=Busqueda)
    modelo: str | None = None
    dias: tuple[date, date] | None = None
    turno: int | None = None  # the one to open
    origen: str | None = None


class Pagina(QWidget):
    nombre: ClassVar[str]  # of its icon and its screenshot
    ayuda: ClassVar[str]  # how to read it, and what to do about it
    necesita_turnos: ClassVar[bool] = True
    con_filtro: ClassVar[bool] = True

    ver_turnos = Signal(object)  # a Destino
    editar_pista = Signal(object)  # a key of _HINTS
    atencion = Signal(bool)  # it is waiting for the user, or no longer is

    def __init__(self, sesion: Sesion) -> None:
        super().__init__()
        self.sesion = sesion
        self.filtro = TODO

    def mostrar(self, filtro: Filtro) -> None:
        """Called while the page is in view, whenever the filter or the data change."""
        self.filtro = filtro
        self.cargar()

    def al_entrar(self) -> None:
        """Called once each time it comes into view, before `mostrar`."""

    def cargar(self) -> None:
        raise NotImplementedError

    def enfocar(self) -> None:
        """Give the keyboard to the page's main list."""
        raise NotImplementedError

    def olvidar(self) -> None:
        """Another database is being opened: drop whatever points into this one."""
