"""Two groups of turns side by side: each figure with its interval, and a verdict on the change."""

import math
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal, NamedTuple

from jmax.almacen.base import Conexion
from jmax.core.filtro import PRIMER_DIA, Filtro
from jmax.idioma import marcar
from jmax.tablero.cifras import Cifras, totales
from jmax.tablero.series import dias_con_datos

MUESTRA_MINIMA = 20  # turns on each side
Z_DE_UNA_CIFRA = 1.96
# Four figures are judged at once. At 99 % each, chance gives any verdict under 5 % of the time.
Z_DE_UN_VEREDICTO = 2.576

Veredicto = Literal["mejor", "peor", "igual", "pocos"]
VEREDICTOS: dict[Veredicto, str] = {
    "mejor": marcar("mejor"),
    "peor": marcar("peor"),
    "igual": marcar("sin diferencia clara"),
    "pocos": marcar("pocos turnos para decirlo"),
}
# Each figure's name, and 1 if more is better.
CIFRAS = {
    "puntaje": (marcar("Puntaje"), 1),
    "cumple": (marcar("Cumple"), 1),
    "pasos": (marcar("Pasos"), -1),
    "seg": (marcar("Duración"), -1),
}


class Intervalo(NamedTuple):
    valor: float
    desde: float
    hasta: float


@dataclass(frozen=True, slots=True)
class Contraste:
    cifra: str
    a: Intervalo | None
    b: Intervalo | None
    diferencia: Intervalo | None  # b less a
    veredicto: Veredicto  # on b


@dataclass(frozen=True, slots=True)
class Comparacion:
    a: Cifras
    b: Cifras
    contrastes: tuple[Contraste, ...]  # the score's first


def wilson(exitos: int, total: int) -> Intervalo:
    """A share and its 95 % interval, sound for few cases and near 0 or 1."""
    p, z2 = exitos / total, Z_DE_UNA_CIFRA**2
    centro, radio = p + z2 / (2 * total), math.sqrt(z2 * (p * (1 - p) + z2 / (4 * total)) / total)
    return Intervalo(p, *((centro + signo * radio) / (1 + z2 / total) for signo in (-1, 1)))


class _Media(NamedTuple):
    n: int
    valor: float
    centro: float  # of its interval
    varianza: float  # of the mean


def _media(c: Cifras, cifra: str) -> _Media | None:
    n, valor = c.medidos if cifra == "seg" else c.turnos, getattr(c, cifra)
    if valor is None:
        return None
    if cifra == "cumple":  # one more success and one more failure: Agresti and Caffo's interval
        p = (c.cumplidos + 1) / (n + 2)
        return _Media(n, valor, p, p * (1 - p) / (n + 2))
    cuadrados = {"pasos": c.suma_pasos2, "seg": c.suma_segundos2, "puntaje": c.suma_puntaje2}[cifra]
    return _Media(n, valor, valor, max(cuadrados / n - valor**2, 0) / max(n - 1, 1))


def _radio(z: float, varianza: float, n: int) -> float:
    """Widened towards Student's t, by the first term of its series."""
    return (z + (z**3 + z) / (4 * max(n - 1, 1))) * math.sqrt(varianza)


def _intervalo(c: Cifras, cifra: str, media: _Media | None) -> Intervalo | None:
    if media is None:
        return None
    if cifra == "cumple":
        return wilson(c.cumplidos, c.turnos)
    radio = _radio(Z_DE_UNA_CIFRA, media.varianza, media.n)
    desde = media.valor - radio
    return Intervalo(
        media.valor, desde if cifra == "puntaje" else max(desde, 0), media.valor + radio
    )


def contrastar(a: Cifras, b: Cifras, cifra: str) -> Contraste:
    una, otra = _media(a, cifra), _media(b, cifra)
    diferencia = None
    veredicto: Veredicto = "pocos"
    if una and otra:
        n, centro = min(una.n, otra.n), otra.centro - una.centro
        # A small sample of skewed figures often misses its long turns, and looks steadier than it
        # is. So it is taken to vary at least as much as both samples together.
        comun = (una.varianza * una.n**2 + otra.varianza * otra.n**2) / (una.n * otra.n)
        radio = _radio(Z_DE_UN_VEREDICTO, max(una.varianza + otra.varianza, comun), n)
        diferencia = Intervalo(otra.valor - una.valor, centro - radio, centro + radio)
        if n >= MUESTRA_MINIMA:
            clara = abs(centro) > radio + 1e-6
            veredicto = (
                "igual" if not clara else "mejor" if centro * CIFRAS[cifra][1] > 0 else "peor"
            )
    return Contraste(
        cifra, _intervalo(a, cifra, una), _intervalo(b, cifra, otra), diferencia, veredicto
    )


def comparar(a: Cifras, b: Cifras) -> Comparacion:
    return Comparacion(a, b, tuple(contrastar(a, b, cifra) for cifra in CIFRAS))


def de_filtros(con: Conexion, a: Filtro, b: Filtro) -> Comparacion:
    return comparar(totales(con, a), totales(con, b))


def periodos(con: Conexion, filtro: Filtro, dias: int = 30) -> tuple[Filtro, Filtro]:
    """The period before the filter's, and the filter's. An open end is taken from the data."""
    ultimo = (dias_con_datos(con, filtro) or (date.today(), date.today()))[1]
    hasta = filtro.dias()[1] if filtro.hasta else ultimo
    hasta = max(hasta, PRIMER_DIA)
    ahora = replace(filtro, desde=filtro.desde or hasta - timedelta(days=dias - 1), hasta=hasta)
    return ahora.anterior() or ahora, ahora
