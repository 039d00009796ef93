"""The figures over time, for each model."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from jmax.almacen.base import Conexion
from jmax.core import sumas
from jmax.core.filtro import Filtro, dia_de_numero, numero_de_dia
from jmax.tablero.cifras import Cifras, juntar

MAX_LINEAS = 8  # with more models, the least used share a line
_DIAS_POR_DIA = 45
_DIAS_POR_SEMANA = 200

Paso = Literal["dia", "semana", "mes"]


@dataclass(frozen=True, slots=True)
class Linea:
    modelo: str | None  # None is all the other models together
    puntos: tuple[Cifras | None, ...]  # one for each span; None where it has no turns


@dataclass(frozen=True, slots=True)
class Series:
    paso: Paso = "dia"
    tramos: tuple[tuple[date, date], ...] = ()  # first and last day of each span
    lineas: tuple[Linea, ...] = ()
    turnos: int = 0  # in all the lines together

    def tramo_de(self, dia: date) -> int | None:
        return next((n for n, (a, b) in enumerate(self.tramos) if a <= dia <= b), None)


def series(con: Conexion, filtro: Filtro, solo: Collection[str] = ()) -> Series:
    """A line for each model, or for those in `solo`, most used first. Undated turns are in none."""
    limites = dias_con_datos(con, filtro)
    if limites is None:
        return Series()
    desde, hasta = filtro.dias() if filtro.desde and filtro.hasta else limites
    dias = (hasta - desde).days
    paso: Paso = "dia" if dias <= _DIAS_POR_DIA else "semana" if dias <= _DIAS_POR_SEMANA else "mes"
    tramos = _tramos(desde, hasta, paso)
    indice = {_comienzo(primero, paso): i for i, (primero, _ultimo) in enumerate(tramos)}

    por_dias = [(numero_de_dia(desde), numero_de_dia(hasta))]
    periodos = Filtro(desde, hasta).periodos() if paso == "mes" else por_dias
    filas = sumas.sumar(con, sumas.TURNOS, filtro, ("periodo", "modelo"), periodos=periodos)
    filas = [fila for fila in filas if not solo or fila[1] in solo]
    usos: Counter[str] = Counter()
    for _periodo, modelo, turnos, *_resto in filas:
        usos[modelo] += turnos
    propios = dict(usos.most_common(MAX_LINEAS - (len(usos) > MAX_LINEAS)))

    partes: dict[str | None, dict[int, list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    tramo_de: dict[int, int] = {}
    for periodo, modelo, *cifras in filas:
        if periodo not in tramo_de:
            dia = dia_de_numero(periodo if periodo > 10**6 else periodo * 100 + 1)
            tramo_de[periodo] = indice[_comienzo(dia, paso)]
        partes[modelo if modelo in propios else None][tramo_de[periodo]].append(cifras)
    lineas = (
        Linea(
            m, tuple(juntar(partes[m][i]) if i in partes[m] else None for i in range(len(tramos)))
        )
        for m in (*propios, None)
        if m in partes
    )
    return Series(paso, tuple(tramos), tuple(lineas), usos.total())


def dias_con_datos(con: Conexion, filtro: Filtro) -> tuple[date, date] | None:
    """The first and last day that have a turn in the filter."""
    de_grupo, valores = filtro.de_grupo()
    extremos = [
        con.execute(
            "SELECT periodo FROM suma_turnos WHERE periodo BETWEEN ? AND ?"
            f" AND +grupo IN (SELECT grupo FROM grupos WHERE {de_grupo})"
            f" ORDER BY periodo {sentido} LIMIT 1",
            [*map(numero_de_dia, filtro.dias()), *valores],
        ).fetchall()
        for sentido in ("ASC", "DESC")
    ]
    if not extremos[0]:
        return None
    return dia_de_numero(extremos[0][0][0]), dia_de_numero(extremos[1][0][0])


def _comienzo(dia: date, paso: Paso) -> date:
    if paso == "mes":
        return dia.replace(day=1)
    return dia - timedelta(days=dia.weekday()) if paso == "semana" else dia


def _tramos(desde: date, hasta: date, paso: Paso) -> list[tuple[date, date]]:
    largo = timedelta(days={"dia": 1, "semana": 7, "mes": 31}[paso])
    tramos = []
    while desde <= hasta:
        siguiente = _comienzo(_comienzo(desde, paso) + largo, paso)
        tramos.append((desde, min(hasta, siguiente - timedelta(days=1))))
        desde = siguiente
    return tramos
