"""The ladder: its rungs, their record for each model, and the order that the record gives."""

from collections.abc import Iterable
from dataclasses import dataclass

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
