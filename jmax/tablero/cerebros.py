"""Each model: what it delivers, what it costs, and its caps."""

from dataclasses import dataclass, replace

from jmax.almacen.base import Conexion
from jmax.core import sumas
from jmax.core.filtro import VIVO, Filtro
from jmax.core.presupuestos import Ajustador, Ajuste, Presupuesto, Termino
from jmax.idioma import marcar
from jmax.tablero.cifras import Cifras

TERMINOS: dict[Termino, str] = {
    "tabla": marcar("tabla"),
    "percentil": marcar("percentil"),
    "suelo": marcar("suelo"),
    "techo": marcar("techo"),
    "propio": marcar("propio"),
}
LUGARES: dict[str | None, str] = {"local": marcar("local"), "nube": marcar("nube"), None: "—"}


@dataclass(frozen=True, slots=True)
class Cerebro:
    modelo: str
    donde: str | None
    cifras: Cifras
    ajuste: Ajuste  # fitted to the turns in the filter
    en_vivo: Presupuesto  # what the running harness gives it

    @property
    def vivo(self) -> bool:
        return self.ajuste.presupuesto == self.en_vivo


def cerebros(con: Conexion, filtro: Filtro) -> list[Cerebro]:
    """The most used first."""
    del_filtro = Ajustador(con, filtro)
    del_harness = Ajustador(con, replace(VIVO, modelo=filtro.modelo))
    todos = []
    for modelo, donde, *cifras in sumas.sumar(con, sumas.TURNOS, filtro, ("modelo", "donde")):
        ajuste = del_filtro.ajuste(modelo, donde)
        en_vivo = del_harness.ajuste(modelo, donde).presupuesto
        todos.append(Cerebro(modelo, donde or None, Cifras(*cifras), ajuste, en_vivo))
    return sorted(todos, key=lambda c: (-c.cifras.turnos, c.modelo))
