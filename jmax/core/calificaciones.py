"""The bridge from the `calificaciones` table to the turns."""

from dataclasses import dataclass

from jmax.almacen.base import Base, Conexion
from jmax.core import traza
from jmax.core.estrellas import Respuesta, comprobar
from jmax.core.turno import Turno

_LOTE = 500  # answers a transaction, so that a flood of ratings does not hold up JMAX
_PENDIENTES = "SELECT DISTINCT chat_id, respuesta_id FROM calificaciones_pendientes"


@dataclass(frozen=True, slots=True)
class SinTurno:
    """A rating that means no turn yet, or several."""

    chat: str
    respuesta_id: str
    estrellas: int
    origen: str | None


def cruzar(base: Base) -> int:
    """Pass every new, changed or deleted rating to its turn. Returns how many turns changed."""
    cambiados = 0
    while _hay_pendientes(base):
        with base.escritura() as con:
            for ids in con.execute(f"{_PENDIENTES} LIMIT {_LOTE}").fetchall():
                respuesta = Respuesta(con, *ids)
                respuesta.desenlazar_las_huerfanas()
                for turno in respuesta.turnos:
                    filas = respuesta.filas_de(turno.n)
                    if filas or turno.estrellas is not None:
                        estrellas = filas[-1].estrellas if filas else None
                        traza.calificar(turno.id, estrellas, origen=turno.origen, base=base)
                        cambiados += estrellas != turno.estrellas
                respuesta.dar_por_vista()
    return cambiados


def _hay_pendientes(base: Base) -> bool:
    with base.lectura() as con:
        return bool(con.execute(f"{_PENDIENTES} LIMIT 1").fetchall())


def calificar_respuesta(
    base: Base,
    chat: str,
    respuesta_id: str,
    estrellas: int | None,
    *,
    origen: str | None = None,
    comentario: str | None = None,
) -> list[str]:
    """Write an answer's rating (None removes it) and run the bridge.

    Returns the sources of the turns that the ids may mean. Unless there is exactly one, the
    rating is kept and listed, but reaches no turn.
    """
    comprobar(estrellas)
    with base.escritura(duradera=True) as con:
        respuesta = Respuesta(con, chat, respuesta_id)
        enlazado = next((f.turno for f in respuesta.filas if f.origen == origen), None)
        turno = respuesta.destino(origen) or respuesta.destino(origen, enlazado)
        if turno:
            respuesta.escribir(turno.n, turno.origen, estrellas, comentario)
        else:
            respuesta.escribir(None, origen, estrellas, comentario)
        cruzar(base)
    return [t.origen for t in ([turno] if turno else respuesta.posibles(origen)) if t.cerrado]


def calificar_turno(
    base: Base, turno_id: str, origen: str, estrellas: int | None, comentario: str | None = None
) -> None:
    """Write the rating of one exact turn and run the bridge: what a click on its stars does."""
    comprobar(estrellas)
    with base.escritura(duradera=True) as con:
        n = traza.numero_de(con, turno_id, origen)
        ids = con.execute("SELECT chat_id, respuesta_id FROM traza_turnos WHERE n = ?", (n,))
        Respuesta(con, *ids.fetchone()).escribir(n, origen, estrellas, comentario)
        cruzar(base)


def proponer(con: Conexion, turno: Turno, estrellas: int, comentario: str | None) -> None:
    """Write the rating that came with an imported turn, unless one given here was waiting."""
    con.execute(
        "INSERT INTO calificaciones (chat_id, respuesta_id, estrellas, comentario, origen, turno)"
        " SELECT chat_id, respuesta_id, ?, ?, origen, n FROM traza_turnos"
        " WHERE id = ? AND origen = ? AND estrellas IS NULL",
        (estrellas, comentario or None, turno.id, turno.origen),
    )


def en_espera(base: Base) -> int:
    """How many answers have a rating, or a change to one, that has not reached a turn."""
    with base.lectura() as con:
        (cuantas,) = con.execute(
            f"SELECT count(*) FROM ({_PENDIENTES} UNION"
            " SELECT chat_id, respuesta_id FROM calificaciones WHERE turno IS NULL)"
        ).fetchone()
    return int(cuantas)


def sin_turno(base: Base, limite: int = 50) -> list[SinTurno]:
    """The ratings that the bridge has seen and could not give to a turn."""
    with base.lectura() as con:
        return [
            SinTurno(*fila)
            for fila in con.execute(
                "SELECT CAST(chat_id AS TEXT), CAST(respuesta_id AS TEXT), estrellas, origen"
                " FROM calificaciones WHERE turno IS NULL"
                f" AND (chat_id, respuesta_id) NOT IN ({_PENDIENTES}) LIMIT ?",
                (limite,),
            )
        ]
