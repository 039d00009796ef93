"""Deleting from the window: count, ask, and do it in the background."""

from collections.abc import Callable
from threading import Event

from PySide6.QtWidgets import QWidget

from gui.piezas.dialogos import confirmar
from gui.sesion import Acceso, Sesion
from jmax.almacen.apertura import abrir
from jmax.almacen.base import Conexion
from jmax.core import borrado
from jmax.core.borrado import Alcance, Borrado
from jmax.core.lugar import Lugar
from jmax.idioma import _


def borrar(sesion: Sesion, pieza: QWidget, que: Callable[[Conexion], Alcance]) -> None:
    def contar(_acceso: Acceso, con: Conexion) -> tuple[Alcance, int]:
        alcance = que(con)
        return alcance, alcance.cuantos(con)

    def preguntar(cuenta: tuple[Alcance, int]) -> None:
        alcance, cuantos = cuenta
        if cuantos:
            texto = f"{alcance.en_palabras(cuantos)} {_('No se puede deshacer.')}"
            confirmar(pieza.window(), texto, _("Borrar"), lambda: _empezar(sesion, alcance))
        else:
            sesion.noticia.emit(_("No hay nada que borrar."))

    sesion.leer("borrado", contar, preguntar)


def _empezar(sesion: Sesion, alcance: Alcance) -> None:
    def trabajo(lugar: Lugar, parar: Event) -> Borrado:
        with abrir(lugar.base, clave=lugar.clave) as base:
            return borrado.borrar(base, alcance, parar)

    sesion.en_marcha.emit(_("Borrando…"))
    sesion.aparte(trabajo, lambda hecho: sesion.noticia.emit(str(hecho)))
