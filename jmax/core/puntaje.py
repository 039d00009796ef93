"""The score. It is for comparing, so it is not clamped."""

from typing import NamedTuple

POR_CUMPLIR = 100.0
POR_PASO = -2.0
POR_SEGUNDO = -0.1
POR_ESTRELLA = 20.0
ESTRELLAS_NEUTRAS = 3


class Terminos(NamedTuple):
    cumple: float
    pasos: float
    segundos: float
    estrellas: float

    @property
    def total(self) -> float:
        return sum(self)


def terminos(
    cumplidos: int, pasos: int, segundos: float, calificados: int, estrellas: int
) -> Terminos:
    """The score is linear, so one turn's figures give its score and a group's sums its total."""
    return Terminos(
        POR_CUMPLIR * cumplidos,
        POR_PASO * pasos,
        POR_SEGUNDO * segundos,
        POR_ESTRELLA * (estrellas - ESTRELLAS_NEUTRAS * calificados),
    )


def del_turno(cumplio: bool, pasos: int, segundos: float | None, estrellas: int | None) -> Terminos:
    """An unknown duration and a missing rating cost nothing."""
    return terminos(cumplio, pasos, segundos or 0.0, estrellas is not None, estrellas or 0)
