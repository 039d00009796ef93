"""The tools that fail most, and how each one fails."""

from collections.abc import Mapping
from dataclasses import dataclass

from jmax.almacen.base import Conexion
from jmax.core import pistas, sumas
from jmax.core.filtro import Filtro
from jmax.tablero.cifras import razon


@dataclass(frozen=True, slots=True)
class Herramienta:
    herramienta: str
    llamadas: int
    fallos: int
    seg: float | None

    @property
    def tasa(self) -> float:
        return self.fallos / self.llamadas


@dataclass(frozen=True, slots=True)
class Firma:
    firma: str
    fallos: int  # of this tool
    aconseja: str | None
    misma: bool  # the advice is this very tool, with other arguments
    fijada: bool


def herramientas(con: Conexion, filtro: Filtro) -> list[Herramienta]:
    """By failures, then by calls."""
    todas = [
        Herramienta(nombre, llamadas, fallos, razon(micros / sumas.MICROS, medidas))
        for nombre, llamadas, fallos, micros, medidas in sumas.sumar(
            con, sumas.HERRAMIENTAS, filtro, ("herramienta",)
        )
    ]
    return sorted(todas, key=lambda h: (-h.fallos, -h.llamadas, h.herramienta))


def firmas_de(
    con: Conexion, filtro: Filtro, herramienta: str, fijas: Mapping[str, str]
) -> list[Firma]:
    """The signatures of one tool's failures, commonest first."""
    firmas = [
        Firma(h.firma, fallos, h.aconseja, h.aconseja == herramienta, h.firma in fijas)
        for h in pistas.historiales(con, filtro)
        for nombre, fallos in h.herramientas
        if nombre == herramienta
    ]
    return sorted(firmas, key=lambda firma: -firma.fallos)
