"""Learned hints, gaps, and the choice of the hint for an error."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from jmax.almacen.base import Conexion
from jmax.core import sumas
from jmax.core.filtro import Filtro
from jmax.core.firmas import firma

__all__ = ["COMODIN", "Historial", "Pista", "elegir", "firma", "historiales", "huecos"]

CASOS_MINIMOS = 3  # resolved the same way
DOMINIO = 0.6  # that way's least share of the resolved cases
COMODIN = "*"


@dataclass(frozen=True, slots=True)
class Pista:
    """What to tell the model. `clave` is its key in `_HINTS`, or the learned signature."""

    clave: str
    texto: str


@dataclass(frozen=True, slots=True)
class Historial:
    """Everything recorded about one signature."""

    firma: str
    fallos: int
    casos: int  # turns in which it appeared
    herramientas: tuple[tuple[str, int], ...]  # that failed with it, by failures
    salidas: tuple[tuple[str, int], ...]  # that resolved it, by cases
    misma: bool  # the first of `salidas` was mostly the very tool that had failed

    @property
    def resueltos(self) -> int:
        return sum(veces for _salida, veces in self.salidas)

    @property
    def veces(self) -> int:
        """Cases resolved in the commonest way."""
        return self.salidas[0][1] if self.salidas else 0

    @property
    def aconseja(self) -> str | None:
        """The tool that resolves it, once that is clear enough to tell a model."""
        claro = self.veces >= CASOS_MINIMOS and self.veces / self.resueltos >= DOMINIO
        return self.salidas[0][0] if claro else None

    def consejo(self, fallida: str | None = None) -> str | None:
        """The learned hint's text. It holds nothing of any chat, and is never translated."""
        if (salida := self.aconseja) is None:
            return None
        if salida == fallida or (fallida is None and self.misma):
            return f"Ante el error «{self.firma}», corrige los argumentos y vuelve a usar {salida}."
        return f"Ante el error «{self.firma}», lo que suele funcionar es seguir con {salida}."


def historiales(con: Conexion, filtro: Filtro, **iguales: str) -> list[Historial]:
    """The signatures in the filter, most cases first; `firma=` keeps only that one."""
    filas = sumas.recorrer(con, sumas.FIRMAS, filtro, sumas.FIRMAS.claves, periodos=None, **iguales)
    todos = [_historial(nombre, suyas) for nombre, suyas in groupby(filas, itemgetter(0))]
    return sorted(todos, key=lambda h: (-h.casos, -h.fallos, h.firma))


def _historial(nombre: str, filas: Iterable[tuple[Any, ...]]) -> Historial:
    herramientas: dict[str, int] = {}
    salidas: dict[str, int] = {}
    propias: dict[str, int] = {}
    total = 0
    for _firma, herramienta, salida, fallos, casos in filas:
        herramientas[herramienta] = herramientas.get(herramienta, 0) + fallos
        total += casos
        if salida:
            salidas[salida] = salidas.get(salida, 0) + casos
            if salida == herramienta:
                propias[salida] = casos
    ordenadas = _de_mas_a_menos(salidas)
    misma = bool(ordenadas) and 2 * propias.get(ordenadas[0][0], 0) > ordenadas[0][1]
    fallos = sum(herramientas.values())
    return Historial(nombre, fallos, total, _de_mas_a_menos(herramientas), ordenadas, misma)


def _de_mas_a_menos(cuentas: dict[str, int]) -> tuple[tuple[str, int], ...]:
    return tuple(sorted(cuentas.items(), key=itemgetter(1), reverse=True))


def huecos(todos: Iterable[Historial], fijas: Mapping[str, str]) -> list[Historial]:
    """The signatures with no learned hint and no fixed hint of their own."""
    return [h for h in todos if h.aconseja is None and h.firma not in fijas]


def elegir(
    herramienta: str, firmado: str | None, fijas: Mapping[str, str], historial: Historial | None
) -> Pista | None:
    """Fixed for the signature, else learned, else fixed for the tool, else `*`."""
    if firmado is not None and firmado in fijas:
        return Pista(firmado, fijas[firmado])
    if historial and (consejo := historial.consejo(herramienta)):
        return Pista(historial.firma, consejo)
    return next((Pista(c, fijas[c]) for c in (herramienta, COMODIN) if c in fijas), None)
