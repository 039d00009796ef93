"""The chats recorded on this machine."""

from dataclasses import dataclass
from datetime import datetime

from jmax.almacen.base import Conexion
from jmax.core.filtro import Filtro
from jmax.core.turno import ORIGEN_LOCAL
from jmax.tablero.detalle import Detalle, detalle
from jmax.tablero.turnos import turnos

TURNOS_POR_CHAT = 50


@dataclass(frozen=True, slots=True)
class Chat:
    id: str
    titulo: str  # its first question
    ultimo: datetime | None


def chats(con: Conexion, turnos_recientes: int) -> tuple[list[Chat], bool]:
    """The chats of the latest turns, newest first, and whether there are older turns."""
    filas = turnos(con, Filtro(origen=ORIGEN_LOCAL), cuantos=turnos_recientes)
    titulos = {fila.chat: fila.pregunta or fila.chat for fila in filas}
    ultimos = {fila.chat: fila.inicio for fila in reversed(filas)}
    todos = [Chat(id, titulo, ultimos[id]) for id, titulo in titulos.items()]
    return todos, len(filas) == turnos_recientes


def del_chat(con: Conexion, chat: str) -> list[Detalle]:
    """Its last finished turns, oldest first."""
    numeros = con.execute(
        "SELECT n FROM traza_turnos WHERE chat_id = ? AND origen = ? AND cumplio IS NOT NULL"
        " ORDER BY n DESC LIMIT ?",
        (chat, ORIGEN_LOCAL, TURNOS_POR_CHAT),
    ).fetchall()
    return [visto for (n,) in reversed(numeros) if (visto := detalle(con, Filtro(), n))]
