"""The window's pages. Each is loaded and built when first needed, so that start-up is short."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from gui.paginas.pagina import Pagina
from gui.sesion import Sesion
from jmax.idioma import marcar

if TYPE_CHECKING:
    from gui.paginas.ajustes.pagina import Ajustes
    from gui.paginas.calificar import Calificar
    from gui.paginas.comparar import Comparar
    from gui.paginas.conversar.pagina import Conversar
    from gui.paginas.herramientas import Herramientas
    from gui.paginas.pistas.pagina import Pistas
    from gui.paginas.presupuestos.pagina import Presupuestos
    from gui.paginas.resumen.pagina import Resumen
    from gui.paginas.turnos.pagina import Turnos

TITULOS = {
    "resumen": marcar("Resumen"),
    "turnos": marcar("Turnos"),
    "herramientas": marcar("Herramientas"),
    "pistas": marcar("Pistas"),
    "presupuestos": marcar("Presupuestos"),
    "comparar": marcar("Comparar"),
    "calificar": marcar("Calificar"),
    "conversar": marcar("Conversar"),
    "ajustes": marcar("Ajustes"),
}
_DE_UN_MODULO = ("herramientas", "comparar", "calificar")  # the others have a folder


class Paginas:
    resumen: "Resumen"
    turnos: "Turnos"
    herramientas: "Herramientas"
    pistas: "Pistas"
    presupuestos: "Presupuestos"
    comparar: "Comparar"
    calificar: "Calificar"
    conversar: "Conversar"
    ajustes: "Ajustes"

    def __init__(self, sesion: Sesion, al_crear: Callable[[Pagina], object]) -> None:
        self._sesion, self._al_crear = sesion, al_crear
        self.creadas: dict[str, Pagina] = {}

    def __getitem__(self, nombre: str) -> Pagina:
        if nombre not in self.creadas:
            modulo = f"gui.paginas.{nombre}" + ".pagina" * (nombre not in _DE_UN_MODULO)
            clase = getattr(import_module(modulo), nombre.capitalize())
            self.creadas[nombre] = pagina = clase(self._sesion)
            pagina.olvidar()
            self._al_crear(pagina)
        return self.creadas[nombre]

    if not TYPE_CHECKING:  # so that a misspelt page is still a type error

        def __getattr__(self, nombre: str) -> Pagina:
            if nombre not in TITULOS:
                raise AttributeError(nombre)
            return self[nombre]
