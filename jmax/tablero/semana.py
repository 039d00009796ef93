"""The weekly review: seven days against the seven before."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from jmax.almacen.base import Base
from jmax.core import pistas
from jmax.core.filtro import Filtro
from jmax.tablero import cambios, comparacion
from jmax.tablero.comparacion import Comparacion
from jmax.tablero.secciones import Tablero, tablero
from jmax.tablero.series import dias_con_datos

DIAS = 7
_CAMBIOS = 10


@dataclass(frozen=True, slots=True)
class Semana:
    tablero: Tablero
    comparacion: Comparacion
    huecos: list[tuple[str, int, int]]  # each with its cases the week before, and now
    cambios: list[tuple[cambios.Cambio, Comparacion]]


def semana(base: Base, filtro: Filtro, fijas: Mapping[str, str]) -> Semana:
    """It ends on the filter's last day that has a turn."""
    with base.lectura() as con:
        dias = dias_con_datos(con, filtro)
        hasta_el_ultimo = replace(filtro, desde=None, hasta=dias[1] if dias else filtro.hasta)
        antes, ahora = comparacion.periodos(con, hasta_el_ultimo, DIAS)
        visto = tablero(base, ahora, fijas)
        previos = {h.firma: h.casos for h in pistas.historiales(con, antes)}
        primero, ultimo = antes.dias()[0], ahora.dias()[1]
        recientes = [c for c in visto.cambios if primero <= c.fecha.astimezone().date() <= ultimo]
        return Semana(
            visto,
            comparacion.de_filtros(con, antes, ahora),
            [(h.firma, previos.get(h.firma, 0), h.casos) for h in visto.consejos.huecos],
            [
                (c, cambios.antes_y_despues(con, filtro, c).comparacion)
                for c in recientes[:_CAMBIOS]
            ],
        )
