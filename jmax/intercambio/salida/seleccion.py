"""The turns that an export takes, read a few at a time, with or without their text."""

from collections.abc import Generator
from contextlib import closing
from typing import NamedTuple

from jmax.almacen.base import Conexion
from jmax.core import lectura, puntaje, traza
from jmax.core.filtro import Filtro
from jmax.core.turno import Turno

_LOTE = 100


class Saliente(NamedTuple):
    turno: Turno
    estrellas: int | None
    comentario: str | None

    @property
    def puntaje(self) -> float:
        t = self.turno
        return puntaje.del_turno(bool(t.cumplio), len(t.pasos), t.segundos, self.estrellas).total


def salientes(con: Conexion, filtro: Filtro, *, con_texto: bool) -> Generator[Saliente, None, None]:
    """The finished turns, oldest first. No format sees a text that the user did not ask for."""
    condicion, valores = filtro.de_turnos()
    consulta = (
        f"SELECT n FROM traza_turnos WHERE {condicion} AND cumplio IS NOT NULL ORDER BY orden"
    )
    with closing(con.execute(consulta, valores)) as numeros:
        while lote := [n for (n,) in numeros.fetchmany(_LOTE)]:
            for g in sorted(traza.leer_varios(con, lote), key=lambda g: g.orden):
                if con_texto:
                    yield Saliente(g.turno, g.estrellas, _comentario(con, g))
                else:
                    yield Saliente(lectura.sin_texto(g.turno), g.estrellas, None)


def _comentario(con: Conexion, guardado: traza.Guardado) -> str | None:
    if guardado.estrellas is None:
        return None
    filas = con.execute(
        "SELECT CAST(comentario AS TEXT) FROM calificaciones"
        " WHERE chat_id = ? AND respuesta_id = ? AND turno = ? ORDER BY rowid DESC",
        (guardado.turno.chat, guardado.turno.respuesta_id, guardado.n),
    ).fetchall()
    return filas[0][0] if filas else None
