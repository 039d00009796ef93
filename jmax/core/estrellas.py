"""The `calificaciones` table: which turn each row means, and the writing of a turn's row."""

from typing import NamedTuple

from jmax.almacen.base import Conexion
from jmax.core.turno import ORIGEN_LOCAL, guardable
from jmax.errores import ErrorJmax
from jmax.idioma import _


class Candidato(NamedTuple):
    n: int
    id: str
    origen: str
    cerrado: bool
    estrellas: int | None


class Fila(NamedTuple):
    rowid: int
    estrellas: int
    comentario: str | None
    origen: str | None
    turno: int | None


def comprobar(estrellas: int | None) -> None:
    if estrellas is not None and (isinstance(estrellas, bool) or estrellas not in range(1, 6)):
        raise ErrorJmax(_("Las estrellas van de 1 a 5, y {valor} no vale.", valor=repr(estrellas)))


class Respuesta:
    """The rows and the turns that share a chat and an answer id."""

    def __init__(self, con: Conexion, chat: str, respuesta_id: str) -> None:
        self._con = con
        self._ids = (chat, respuesta_id)
        donde = "WHERE chat_id = ? AND respuesta_id = ?"
        self.turnos = [
            Candidato(*fila)
            for fila in con.execute(
                f"SELECT n, id, origen, cumplio IS NOT NULL, estrellas FROM traza_turnos {donde}",
                self._ids,
            )
        ]
        self.filas = [
            Fila(*fila)
            for fila in con.execute(
                "SELECT rowid, estrellas, comentario, nullif(origen, ''), turno"
                f" FROM calificaciones {donde} ORDER BY rowid",
                self._ids,
            )
        ]

    def posibles(self, origen: str | None) -> list[Candidato]:
        """The turns that these ids may mean. Without a source, a local turn comes first."""
        propios = [turno for turno in self.turnos if turno.origen == (origen or ORIGEN_LOCAL)]
        return propios if propios or origen else self.turnos

    def destino(self, origen: str | None, enlazado: int | None = None) -> Candidato | None:
        """The one finished turn that a row means. A link holds when a namesake arrives later."""
        for turno in self.turnos:
            if turno.n == enlazado and origen in (None, turno.origen):
                return turno
        posibles = self.posibles(origen)
        return posibles[0] if len(posibles) == 1 and posibles[0].cerrado else None

    def filas_de(self, n: int) -> list[Fila]:
        """The rows that mean turn `n`, oldest first."""
        return [
            fila
            for fila in self.filas
            if (destino := self.destino(fila.origen, fila.turno)) and destino.n == n
        ]

    def borrar(self, filas: list[Fila]) -> None:
        self._con.executemany(
            "DELETE FROM calificaciones WHERE rowid = ?", [(fila.rowid,) for fila in filas]
        )

    def escribir(
        self, n: int | None, origen: str | None, estrellas: int | None, comentario: str | None
    ) -> None:
        """Leave one row with these stars, or none, for turn `n` (None: for a turn yet to come).

        An earlier comment stays unless a new one is given.
        """
        filas = (
            self.filas_de(n)
            if n is not None
            else [fila for fila in self.filas if fila.turno is None and fila.origen == origen]
        )
        if estrellas is None:
            self.borrar(filas)
            return
        if comentario is None:
            comentario = next((f.comentario for f in reversed(filas) if f.comentario), None)
        comentario = guardable(comentario) if comentario else None
        if filas and filas[-1].estrellas == estrellas:
            # The row stays its writer's, who may come back to update or replace it.
            self.borrar(filas[:-1])
            if (filas[-1].turno, filas[-1].comentario) != (n, comentario):
                self._con.execute(
                    "UPDATE calificaciones SET turno = ?, comentario = ? WHERE rowid = ?",
                    (n, comentario, filas[-1].rowid),
                )
            return
        self.borrar(filas)
        self._con.execute(
            "INSERT INTO calificaciones (chat_id, respuesta_id, estrellas, comentario, origen,"
            " turno) VALUES (?, ?, ?, ?, ?, ?)",
            (*self._ids, estrellas, comentario, origen, n),
        )

    def desenlazar_las_huerfanas(self) -> None:
        """Clear the link of a row whose ids were changed to some that mean no turn."""
        for fila in self.filas:
            if fila.turno is not None and self.destino(fila.origen, fila.turno) is None:
                self._con.execute(
                    "UPDATE OR REPLACE calificaciones SET turno = NULL WHERE rowid = ?",
                    (fila.rowid,),
                )

    def dar_por_vista(self) -> None:
        """Take these ids off the bridge's work list."""
        self._con.execute(
            "DELETE FROM calificaciones_pendientes WHERE chat_id = ? AND respuesta_id = ?",
            self._ids,
        )
