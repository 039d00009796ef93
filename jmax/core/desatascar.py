"""Stuck turns, and the ladder: its rungs, their record for each model, and their order."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from jmax.almacen.base import Conexion
from jmax.core import sumas
from jmax.core.filtro import Filtro
from jmax.idioma import marcar

# In their starting order, each with what it does.
PELDANOS = {
    "recordar": marcar("Repite al modelo el objetivo y lo que ha fallado"),
    "retirar": marcar("Retira durante un paso la herramienta del bucle"),
    "compactar": marcar("Compacta el contexto"),
    "temperatura": marcar("Sube la temperatura"),
}
CASOS_PARA_REORDENAR = 5
_TASA_SUPUESTA = 0.5  # for a rung with too few cases
REPETICIONES = 3  # of one call with one result, or of failures in a row
CICLO_MAXIMO = 4  # calls in a cycle, which is stuck once it has gone round twice


class Intento(NamedTuple):
    herramienta: str
    ok: bool
    huella: Hashable  # equal for the same arguments and the same result


def atascado(intentos: Sequence[Intento]) -> bool:
    """Whether the latest calls are going nowhere. Those before the last rung are left out."""
    ultimos = intentos[-REPETICIONES:]
    if len(ultimos) == REPETICIONES and (len(set(ultimos)) == 1 or not any(i.ok for i in ultimos)):
        return True
    return any(
        len(intentos) >= 2 * largo and intentos[-largo:] == intentos[-2 * largo : -largo]
        for largo in range(2, CICLO_MAXIMO + 1)
    )


@dataclass(frozen=True, slots=True)
class Peldano:
    modelo: str
    peldano: str
    probado: int
    funciono: int

    @property
    def tasa(self) -> float:
        return self.funciono / self.probado


def _merito(peldano: Peldano | None) -> float:
    return peldano.tasa if peldano and peldano.probado >= CASOS_PARA_REORDENAR else _TASA_SUPUESTA


def orden(probados: Iterable[Peldano]) -> list[str]:
    """One model's rungs, the likeliest to work first. Ties keep the starting order."""
    por_nombre = {peldano.peldano: peldano for peldano in probados}
    return sorted(PELDANOS, key=lambda nombre: -_merito(por_nombre.get(nombre)))


def escalera(con: Conexion, filtro: Filtro) -> list[Peldano]:
    """Every rung tried, by model, in the order in which that model would climb them."""
    filas = [Peldano(*f) for f in sumas.sumar(con, sumas.PELDANOS, filtro, ("modelo", "peldano"))]
    inicial = {nombre: i for i, nombre in enumerate(PELDANOS)}
    return sorted(
        filas, key=lambda p: (p.modelo, -_merito(p), inicial.get(p.peldano, len(inicial)))
    )
