"""The whole dashboard in one consistent read, and what there is to filter by."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from jmax.almacen.base import Base
from jmax.core import calificaciones, sumas
from jmax.core.filtro import TODO, Filtro, ultimos_dias
from jmax.tablero.cambios import Cambio, cambios
from jmax.tablero.cerebros import Cerebro, cerebros
from jmax.tablero.cifras import Cifras, juntar, totales
from jmax.tablero.consejos import Consejos, consejos
from jmax.tablero.hallazgos import Hallazgo, hallazgos
from jmax.tablero.herramientas import Herramienta, herramientas
from jmax.tablero.series import Series, dias_con_datos, series

DIAS_DE_COSTUMBRE = 30


@dataclass(frozen=True, slots=True)
class Tablero:
    filtro: Filtro
    cifras: Cifras
    anteriores: Cifras | None  # the period before, if the filter has one
    cerebros: list[Cerebro]
    series: Series
    herramientas: list[Herramienta]
    consejos: Consejos
    hallazgos: list[Hallazgo]
    apartados: list[Hallazgo]  # put aside, and no worse since
    cambios: list[Cambio]  # of hints and caps, newest first
    en_espera: int  # ratings that have not reached a turn
    sin_turno: list[calificaciones.SinTurno]

    @property
    def sin_fecha(self) -> int:
        """Turns that are in the figures but in no series."""
        return self.cifras.turnos - self.series.turnos


@dataclass(frozen=True, slots=True)
class Catalogo:
    modelos: tuple[str, ...] = ()  # the most used first
    origenes: tuple[str, ...] = ()
    dias: tuple[date, date] | None = None  # the first and last with a turn
    reciente: bool = False  # some turn is from the last DIAS_DE_COSTUMBRE days


def tablero(base: Base, filtro: Filtro, fijas: Mapping[str, str]) -> Tablero:
    with base.lectura() as con:
        modelos = cerebros(con, filtro)
        pistas = consejos(con, filtro, fijas)
        anterior = filtro.anterior()
        return Tablero(
            filtro,
            juntar(cerebro.cifras for cerebro in modelos),
            totales(con, anterior) if anterior else None,
            modelos,
            series(con, filtro),
            herramientas(con, filtro),
            pistas,
            *hallazgos(con, filtro, modelos, pistas),
            cambios(con, filtro),
            calificaciones.en_espera(base),
            calificaciones.sin_turno(base),
        )


def catalogo(base: Base) -> Catalogo:
    with base.lectura() as con:
        modelos = sumas.sumar(con, sumas.TURNOS, TODO, ("modelo",))
        origenes = sumas.sumar(con, sumas.TURNOS, TODO, ("origen",))
        return Catalogo(
            tuple(fila[0] for fila in sorted(modelos, key=lambda fila: -fila[1])),
            tuple(fila[0] for fila in origenes),
            dias_con_datos(con, TODO),
            dias_con_datos(con, ultimos_dias(DIAS_DE_COSTUMBRE)) is not None,
        )
