"""The figures of any group of turns, from its roll-up sums."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from jmax.almacen.base import Conexion
from jmax.core import puntaje, sumas
from jmax.core.filtro import Filtro


def razon(parte: float, total: float) -> float | None:
    """A mean or a share, which is unknown when there is nothing to take it over."""
    return parte / total if total else None


class Cifras(NamedTuple):
    """The fields are `sumas.TURNOS.cifras`; the properties are the means."""

    turnos: int = 0
    cumplidos: int = 0
    suma_pasos: int = 0
    suma_pasos2: int = 0
    micros: int = 0
    medidos: int = 0
    agotados: int = 0
    callados: int = 0  # of those, cut for silence
    tokens: int = 0
    micros_perdidos: int = 0  # of the turns that were not fulfilled
    suma_segundos2: float = 0
    calificados: int = 0
    suma_estrellas: int = 0
    suma_puntaje2: float = 0

    @property
    def cumple(self) -> float | None:
        return razon(self.cumplidos, self.turnos)

    @property
    def pasos(self) -> float | None:
        return razon(self.suma_pasos, self.turnos)

    @property
    def seg(self) -> float | None:
        return razon(self.micros / sumas.MICROS, self.medidos)

    @property
    def estrellas(self) -> float | None:
        return razon(self.suma_estrellas, self.calificados)

    @property
    def puntaje(self) -> float | None:
        segundos = self.micros / sumas.MICROS
        terminos = puntaje.terminos(
            self.cumplidos, self.suma_pasos, segundos, self.calificados, self.suma_estrellas
        )
        return razon(terminos.total, self.turnos)


def juntar(partes: Iterable[Iterable[Any]]) -> Cifras:
    return Cifras(*map(sum, zip(*partes, strict=True)))


def totales(con: Conexion, filtro: Filtro) -> Cifras:
    return Cifras(*sumas.sumar(con, sumas.TURNOS, filtro, ())[0])


def variacion(ahora: Cifras, antes: Cifras, cifra: str) -> float | None:
    """How much one figure moved; unknown if either period lacks it."""
    nuevo, viejo = getattr(ahora, cifra), getattr(antes, cifra)
    if not (antes.turnos and ahora.turnos) or nuevo is None or viejo is None:
        return None
    return float(nuevo - viejo)
