"""One model's room for other caps: its turns, and time saved against good turns cut."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from jmax.almacen.base import Conexion
from jmax.core import topes
from jmax.core.filtro import Filtro
from jmax.core.presupuestos import TURNOS_PARA_AJUSTAR, Presupuesto
from jmax.idioma import marcar
from jmax.tablero.cerebros import cerebros

if TYPE_CHECKING:  # numpy loads with the first margin, and not with whoever imports these types
    from jmax.core.repeticion import Grabados, Repeticion

CAMPOS = ("pasos", "segundos", "silencio")
MARCAS = {
    "en vivo": marcar("En vivo"),
    "guía": marcar("Percentil de la guía"),
    "sin cortar": marcar("El mejor que no corta ninguno"),
}
_BARRAS = 60
_CUANTILES = (100, 99.9, 99.5, 99, 98, 97, 95, 92, 90, 85, 80, 75)


@dataclass(frozen=True, slots=True)
class Reparto:
    """A histogram from 0 to `maximo`. The last bar also holds what is beyond."""

    maximo: int
    cumplidos: tuple[int, ...]
    perdidos: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Prueba:
    tope: Presupuesto
    resultado: Repeticion


@dataclass(frozen=True, slots=True)
class Margen:
    modelo: str
    grabados: Grabados
    repartos: dict[str, Reparto]
    marcas: dict[str, Prueba]  # "sin cortar" is the only one ever recommended
    curva: list[Prueba]  # ever tighter
    historial: list[topes.CambioDeTope]

    def probar(self, tope: Presupuesto) -> Prueba:
        """It reads nothing, and is fast enough to follow a slider."""
        return _probar(self.grabados, tope)


def _probar(grabados: Grabados, tope: Presupuesto, nombre: str = "a medida") -> Prueba:
    return Prueba(tope, grabados.repetir(nombre, [tope] * len(grabados.cerebros)))


def margen(con: Conexion, filtro: Filtro, modelo: str) -> Margen | None:
    """None if the filter has no turn of that model."""
    import numpy as np

    from jmax.core.repeticion import Grabados

    filtro = replace(filtro, modelo=modelo)
    if not (suyos := cerebros(con, filtro)):
        return None
    vivo, ajuste = suyos[0].en_vivo, suyos[0].ajuste
    grabados = Grabados(con, filtro)
    buenos = {}
    for campo in CAMPOS:
        valores = getattr(grabados, campo)[grabados.cumplio]
        buenos[campo] = valores[~np.isnan(valores)]

    def al_cuantil(cuantil: float) -> Presupuesto:
        cambios = {
            campo: max(
                math.ceil(np.percentile(valores, cuantil if campo != "silencio" else 100)), 1
            )
            for campo, valores in buenos.items()
            if len(valores)
        }
        # A shorter silence would cut a slow start that the record happens not to hold.
        cambios["silencio"] = max(cambios.get("silencio", 0), math.ceil(vivo.silencio))
        return replace(vivo, **cambios)

    candidatos = {"en vivo": vivo}
    curva = []
    if ajuste.pasos.guia is not None:
        guia = max(ajuste.pasos.guia, 1), max(ajuste.segundos.guia or vivo.segundos, 1)
        candidatos["guía"] = replace(vivo, pasos=guia[0], segundos=guia[1])
    if len(buenos["pasos"]) >= TURNOS_PARA_AJUSTAR:
        candidatos["sin cortar"] = al_cuantil(100)
        curva = [_probar(grabados, tope) for tope in dict.fromkeys(map(al_cuantil, _CUANTILES))]
    repartos = {
        campo: _reparto(grabados, campo, max(getattr(t, campo) for t in candidatos.values()))
        for campo in CAMPOS
    }
    marcas = {nombre: _probar(grabados, tope, nombre) for nombre, tope in candidatos.items()}
    historial = [cambio for cambio in topes.historial(con) if cambio.modelo == modelo]
    return Margen(modelo, grabados, repartos, marcas, curva, historial)


def _reparto(grabados: Grabados, campo: str, mayor_tope: float) -> Reparto:
    import numpy as np

    maximo = math.ceil(1.25 * mayor_tope)
    barras = min(maximo, _BARRAS)
    valores = getattr(grabados, campo)

    def contar(cuales: Any) -> tuple[int, ...]:
        conocidos = valores[cuales & ~np.isnan(valores)]
        # A value belongs to the bar that ends at it, as a turn at its cap is not cut.
        sitios = (np.ceil(conocidos * barras / maximo) - 1).clip(0, barras - 1).astype(np.intp)
        return tuple(np.bincount(sitios, minlength=barras).tolist())

    return Reparto(maximo, contar(grabados.cumplio), contar(~grabados.cumplio))
