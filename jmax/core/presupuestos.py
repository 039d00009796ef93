"""Budgets: the starting table, and the caps fitted to each model from its fulfilled turns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

import msgspec

from jmax.almacen.base import Conexion
from jmax.core import sumas, topes
from jmax.core.filtro import Filtro
from jmax.errores import ErrorJmax
from jmax.idioma import _


@dataclass(frozen=True, slots=True)
class Presupuesto:
    pasos: int
    segundos: float
    desatascos: int
    silencio: float


NUBE = Presupuesto(pasos=40, segundos=300.0, desatascos=3, silencio=90.0)
LOCAL = Presupuesto(pasos=28, segundos=600.0, desatascos=2, silencio=180.0)

TURNOS_PARA_AJUSTAR = 20
MUESTRA = 1000
HOLGURA = 1.5
# The bare percentile rule cuts about one good turn in seven, and refitting makes it worse: cut
# turns leave the sample. So no cap falls under this much of the 99th percentile.
HOLGURA_DEL_SUELO = 1.25
# A small sample has not met its longest turns yet. The floor also leaves room for this many
# times the spread from the median to the 99th percentile, over the root of the sample's size.
DUDA = 15


@dataclass(frozen=True, slots=True)
class _Regla:
    percentil: int
    suelo: int
    techo: int


_PASOS = _Regla(percentil=75, suelo=12, techo=120)
_SEGUNDOS = _Regla(percentil=90, suelo=60, techo=1200)

Termino = Literal["tabla", "percentil", "suelo", "techo", "propio"]


@dataclass(frozen=True, slots=True)
class Tope:
    valor: float
    decide: Termino
    guia: int | None = None  # what the bare percentile rule gives


@dataclass(frozen=True, slots=True)
class Ajuste:
    """A model's budget, and where its two fitted caps came from."""

    presupuesto: Presupuesto
    pasos: Tope
    segundos: Tope


def de_tabla(donde: str | None) -> Presupuesto:
    return LOCAL if donde == "local" else NUBE


def percentil(ordenados: Sequence[float], p: int) -> float:
    """Linear interpolation between the two nearest values."""
    abajo, resto = divmod((len(ordenados) - 1) * p, 100)
    if not resto:
        return ordenados[abajo]
    return ordenados[abajo] + (ordenados[abajo + 1] - ordenados[abajo]) * resto / 100


def _arriba(valor: float) -> int:
    return math.ceil(round(valor, 9))  # 30.000000000000004 is 30


def _tope(valores: Sequence[float], regla: _Regla, inicial: float) -> Tope:
    if len(valores) < TURNOS_PARA_AJUSTAR:
        return Tope(inicial, "tabla")
    ordenados = sorted(valores)
    guia = _arriba(HOLGURA * percentil(ordenados, regla.percentil))
    p99 = percentil(ordenados, 99)
    duda = DUDA * (p99 - percentil(ordenados, 50)) / math.sqrt(len(ordenados))
    suelo = _arriba(max(regla.suelo, HOLGURA_DEL_SUELO * p99, p99 + duda))
    if max(guia, suelo) > regla.techo:
        return Tope(regla.techo, "techo", guia)
    return Tope(guia, "percentil", guia) if guia >= suelo else Tope(suelo, "suelo", guia)


def ajustar(
    pasos: Sequence[int],
    segundos: Sequence[float],
    donde: str | None,
    propio: dict[str, Any] | None = None,
) -> Ajuste:
    """The budget for fulfilled turns with these steps and known durations."""
    tabla = de_tabla(donde)
    propio = propio or {}
    fijados = {
        "pasos": _tope(pasos, _PASOS, tabla.pasos),
        "segundos": _tope(segundos, _SEGUNDOS, tabla.segundos),
    }
    for nombre in fijados.keys() & propio.keys():
        fijados[nombre] = Tope(propio[nombre], "propio", fijados[nombre].guia)
    ajustado = replace(
        tabla, pasos=int(fijados["pasos"].valor), segundos=float(fijados["segundos"].valor)
    )
    return Ajuste(replace(ajustado, **propio), fijados["pasos"], fijados["segundos"])


class Ajustador:
    """Fits models over one filter, reading each model's turns at most once."""

    def __init__(self, con: Conexion, filtro: Filtro) -> None:
        self._con = con
        self._filtro = filtro
        self._cumplidos = {
            modelo: cumplidos
            for modelo, _turnos, cumplidos, *_resto in sumas.sumar(
                con, sumas.TURNOS, filtro, ("modelo",)
            )
        }
        self._propios = topes.propios(con)
        self._muestras: dict[str, tuple[list[int], list[float]]] = {}

    def ajuste(self, modelo: str, donde: str | None) -> Ajuste:
        if modelo not in self._muestras:
            self._muestras[modelo] = self._muestra(modelo)
        return ajustar(*self._muestras[modelo], donde, self._propios.get(modelo))

    def _muestra(self, modelo: str) -> tuple[list[int], list[float]]:
        cumplidos = self._cumplidos.get(modelo, 0)
        if cumplidos < TURNOS_PARA_AJUSTAR:
            return [], []
        condicion, valores = replace(self._filtro, modelo=modelo).de_turnos()
        # One row of text is several times faster to fetch than a thousand rows.
        pasos, segundos = self._con.execute(
            "SELECT group_concat(pasos), group_concat(CAST(round(segundos * 1e6) AS INTEGER))"
            " FROM (SELECT pasos, segundos FROM traza_turnos INDEXED BY turnos_cumplidos"
            f" WHERE cumplio AND {condicion} ORDER BY orden DESC LIMIT ?)",
            [*valores, min(cumplidos, MUESTRA)],
        ).fetchone()
        micros = msgspec.json.decode(f"[{segundos or ''}]")
        return msgspec.json.decode(f"[{pasos}]"), [m / sumas.MICROS for m in micros]


def leer_topes(texto: str) -> dict[str, Any]:
    """`pasos=8,segundos=60` as fields of a budget."""
    leidos: dict[str, Any] = {}
    for parte in texto.replace(";", ",").split(","):
        nombre, _igual, valor = (trozo.strip() for trozo in parte.lower().partition("="))
        try:
            numero = int(valor) if nombre in ("pasos", "desatascos") else float(valor)
        except ValueError:
            numero = -1
        vale = 0 < numero < 1e9 or (numero == 0 and nombre == "desatascos")
        if not vale or nombre not in (campo.name for campo in fields(Presupuesto)):
            raise ErrorJmax(
                _(
                    "No entiendo el tope «{parte}». Escribe pasos, segundos, silencio o "
                    "desatascos con un número mayor que cero, así: pasos=8,segundos=60.5",
                    parte=parte,
                )
            )
        leidos[nombre] = numero
    return leidos
