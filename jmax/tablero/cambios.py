"""Every change of a hint or a cap, and how the turns that it touches did before and after."""

import json
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from jmax.almacen.base import Conexion
from jmax.core import pistas, topes
from jmax.core.filtro import TODO, Filtro
from jmax.core.turno import ORIGEN_LOCAL, guardable
from jmax.idioma import _
from jmax.tablero.cifras import Cifras
from jmax.tablero.comparacion import Comparacion, comparar
from jmax.tablero.turnos import Busqueda, seleccionar

A_CADA_LADO = timedelta(days=14)
# `Cifras`, with nothing in the fields that a comparison does not read.
_CIFRAS = (
    "count(*), total(cumplio), total(t.pasos), total(t.pasos * t.pasos), total(segundos) * 1e6,"
    " count(segundos), count(agotado), 0, 0, 0, total(segundos * segundos), count(estrellas),"
    " total(estrellas), total(puntaje * puntaje)"
)


@dataclass(frozen=True, slots=True)
class Cambio:
    fecha: datetime
    clase: Literal["pista", "tope"]
    sujeto: str  # a key of `_HINTS`, or a model
    antes: str | None
    despues: str | None

    def __str__(self) -> str:
        if self.clase == "tope":
            return _("Tope de {modelo}", modelo=self.sujeto)
        return _("Pista «{clave}»", clave=self.sujeto)


@dataclass(frozen=True, slots=True)
class Efecto:
    comparacion: Comparacion
    filtro: Filtro
    busquedas: tuple[Busqueda, Busqueda]  # with the filter, the turns of each side


def cambios(con: Conexion, filtro: Filtro) -> list[Cambio]:
    """Newest first, of any date. Another model's caps are left out."""
    todos = [
        Cambio(c.fecha, "tope", c.modelo, topes.en_palabras(c.antes), topes.en_palabras(c.despues))
        for c in topes.historial(con)
        if filtro.modelo in (None, c.modelo)
    ]
    # A merge after installing only puts back what was already in force.
    for fecha, claves in con.execute(
        "SELECT fecha, claves FROM harness_cambios WHERE tipo <> 'instalacion'"
    ):
        todos += [
            Cambio(datetime.fromisoformat(fecha), "pista", *(t and guardable(t) for t in textos))
            for textos in json.loads(claves)
        ]
    return sorted(todos, key=lambda cambio: cambio.fecha, reverse=True)


def _afectados(con: Conexion, filtro: Filtro, cambio: Cambio) -> tuple[Filtro, Busqueda]:
    """The turns that a change can touch: those recorded here, of that model or with that error."""
    filtro = Filtro(modelo=filtro.modelo, origen=ORIGEN_LOCAL)
    if cambio.clase == "tope":
        return replace(filtro, modelo=cambio.sujeto), Busqueda()
    if cambio.sujeto == pistas.COMODIN:
        return filtro, Busqueda()
    es_firma = pistas.historiales(con, TODO, firma=cambio.sujeto)
    return filtro, Busqueda(firma=cambio.sujeto) if es_firma else Busqueda(falla=cambio.sujeto)


def antes_y_despues(con: Conexion, filtro: Filtro, cambio: Cambio) -> Efecto:
    """Up to two weeks on each side, stopping at another change of the same thing."""
    fecha = cambio.fecha
    otras = [
        c.fecha for c in cambios(con, TODO) if (c.clase, c.sujeto) == (cambio.clase, cambio.sujeto)
    ]
    desde = max([fecha - A_CADA_LADO, *(otra for otra in otras if otra < fecha)])
    hasta = min([fecha + A_CADA_LADO, *(otra for otra in otras if otra > fecha)])
    filtro, busqueda = _afectados(con, filtro, cambio)
    antes, despues = (replace(busqueda, entre=entre) for entre in ((desde, fecha), (fecha, hasta)))

    def cifras(lado: Busqueda) -> Cifras:
        seleccion, valores, _orden = seleccionar(filtro, lado)
        return Cifras(*con.execute(f"SELECT {_CIFRAS} {seleccion}", valores).fetchone())

    return Efecto(comparar(cifras(antes), cifras(despues)), filtro, (antes, despues))
