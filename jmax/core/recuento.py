"""Counting the turns again, to check the roll-ups or to rebuild them."""

import math
from collections.abc import Iterator
from contextlib import closing
from itertools import zip_longest
from typing import Any

from jmax.almacen.apertura import en_memoria
from jmax.almacen.base import Base, Conexion
from jmax.core import lectura, sumas, traza

_TABLAS = (sumas.TURNOS, sumas.HERRAMIENTAS, sumas.FIRMAS, sumas.PISTAS, sumas.PELDANOS)
_LOTE = 1000


def descuadres(base: Base) -> list[str]:
    """The roll-up tables that differ from a recount."""
    with base.lectura() as con, closing(en_memoria()) as aparte:
        _contar(con, aparte)
        return [
            tabla.nombre
            for tabla in _TABLAS
            if not all(
                _iguales(*par) for par in zip_longest(*(_filas(c, tabla) for c in (con, aparte)))
            )
        ]


def rehacer(base: Base) -> None:
    with base.escritura(duradera=True) as con:
        for nombre in ("grupos", *(tabla.nombre for tabla in _TABLAS)):
            con.execute(f"DELETE FROM {nombre}")
        _contar(con, con)


def _contar(de: Conexion, en: Conexion) -> None:
    numeros = de.execute("SELECT n FROM traza_turnos WHERE cumplio IS NOT NULL")
    suma = sumas.Sumas(en)
    while lote := numeros.fetchmany(_LOTE):
        for g in traza.leer_varios(de, [n for (n,) in lote]):
            suma.turno(g.turno, g.dia, lectura.casos(g.turno), g.estrellas)
        suma.guardar()


def _filas(con: Conexion, tabla: sumas.Tabla) -> Iterator[tuple[Any, ...]]:
    claves = ", ".join(("periodo", "modelo", "donde", "origen", *tabla.claves))
    yield from con.execute(
        f"SELECT {claves}, {', '.join(tabla.cifras)} FROM {tabla.nombre}"
        f" LEFT JOIN grupos USING (grupo) ORDER BY {claves}"
    )


def _iguales(una: tuple[Any, ...] | None, otra: tuple[Any, ...] | None) -> bool:
    """The sums of squares are floats, whose last digits depend on the order of the writes."""
    return una == otra or bool(
        una
        and otra
        and all(
            math.isclose(a, b, rel_tol=1e-6, abs_tol=0.01) if isinstance(a, float) else a == b
            for a, b in zip(una, otra, strict=True)
        )
    )
