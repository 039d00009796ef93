"""Deleting turns, or only their text. `compactacion` then takes it out of the file itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from threading import Event

from jmax.almacen import compactacion, copias
from jmax.almacen.base import Base, Conexion
from jmax.almacen.conexion import Detenido
from jmax.core import calificaciones, origenes, traza
from jmax.core.turno import a_micros
from jmax.errores import ErrorJmax
from jmax.idioma import _, plural

MAX_DIAS = 36_500
_LOTE = 300  # turns a transaction, so that JMAX can keep writing


@dataclass(frozen=True, slots=True)
class Alcance:
    """What to delete: a condition on the finished turns."""

    condicion: str
    valores: tuple[object, ...]
    solo_texto: bool = False
    origen: str | None = None  # a source that goes whole

    def cuantos(self, con: Conexion) -> int:
        consulta = f"SELECT count(*) FROM traza_turnos WHERE {self._terminados}"
        return int(con.execute(consulta, self.valores).fetchone()[0])

    def siguientes(self, con: Conexion, tras: int) -> list[int]:
        return [
            n
            for (n,) in con.execute(
                f"SELECT n FROM traza_turnos WHERE {self._terminados} AND n > ?"
                f" ORDER BY n LIMIT {_LOTE}",
                (*self.valores, tras),
            )
        ]

    @property
    def _terminados(self) -> str:
        return f"cumplio IS NOT NULL AND {self.condicion}"

    def en_palabras(self, cuantos: int) -> str:
        if self.solo_texto:
            return plural(
                "Se borrará el texto de {n} turno: pregunta, respuesta, argumentos, resultados, "
                "errores y comentario. Sus cifras y sus firmas se quedan.",
                "Se borrará el texto de {n} turnos: preguntas, respuestas, argumentos, resultados, "
                "errores y comentarios. Sus cifras y sus firmas se quedan.",
                cuantos,
            )
        return plural(
            "Se borrará {n} turno, con sus pasos y su calificación, y dejará de contar.",
            "Se borrarán {n} turnos, con sus pasos y sus calificaciones, y dejarán de contar.",
            cuantos,
        )


def un_turno(con: Conexion, id: str, origen: str | None) -> Alcance:
    return Alcance("n = ? AND id = ?", (traza.numero_de(con, id, origen), id))


def un_chat(con: Conexion, id: str, origen: str | None) -> Alcance:
    consulta = "SELECT DISTINCT origen FROM traza_turnos WHERE chat_id = ?"
    suyos = [o for (o,) in con.execute(consulta, (id,)) if origen in (None, o)]
    if not suyos:
        raise ErrorJmax(_("No hay ningún chat con el id {id}.", id=id))
    if len(suyos) > 1:
        raise ErrorJmax(
            _(
                "El id {id} está en varios orígenes ({origenes}). Indica cuál.",
                id=id,
                origenes=", ".join(suyos),
            )
        )
    return Alcance("chat_id = ? AND origen = ?", (id, suyos[0]))


def un_origen(origen: str) -> Alcance:
    return Alcance("origen = ?", (origen,), origen=origen)


def el_texto(dias: int) -> Alcance:
    """Of the turns begun over `dias` days ago. An undated turn has no age, so only 0 reaches it."""
    limite = datetime.now(UTC) - timedelta(days=min(dias, MAX_DIAS))
    condicion = "(inicio < ? OR ? = 0) AND EXISTS (SELECT 1 FROM traza_textos WHERE turno = n)"
    return Alcance(condicion, (a_micros(limite), dias), solo_texto=True)


@dataclass(frozen=True, slots=True)
class Borrado:
    turnos: int
    solo_texto: bool
    limpio: bool  # it has left the file too
    copias: int  # that may still hold it

    def __str__(self) -> str:
        if self.solo_texto:
            frases = [
                plural(
                    "Borrado el texto de {n} turno.", "Borrado el texto de {n} turnos.", self.turnos
                )
            ]
        else:
            frases = [plural("{n} turno borrado.", "{n} turnos borrados.", self.turnos)]
        if not self.limpio:
            frases.append(_("Quedan restos cifrados en el archivo; JMAX los quitará más tarde."))
        if self.copias:
            frases.append(
                plural(
                    "{n} copia de seguridad anterior puede conservarlo, hasta que se borre.",
                    "{n} copias de seguridad anteriores pueden conservarlo, hasta que se borren.",
                    self.copias,
                )
            )
        return " ".join(frases)


def borrar(base: Base, alcance: Alcance, parar: Event | None = None) -> Borrado:
    """If it is stopped, each turn is whole or gone, and running it again does the rest."""
    quitar: Callable[[Conexion, Sequence[int]], None]
    quitar = traza.quitar_el_texto if alcance.solo_texto else _quitar_con_sus_notas
    hechos, ultimo = 0, 0
    while not (parar and parar.is_set()):
        with base.escritura(duradera=True) as con:
            calificaciones.cruzar(base)  # so that a rating which has just come goes with its turn
            if not (numeros := alcance.siguientes(con, ultimo)):
                if alcance.origen is not None:
                    con.execute("DELETE FROM calificaciones WHERE origen = ?", (alcance.origen,))
                    origenes.activar(base, alcance.origen, False)
                    calificaciones.cruzar(base)
                break
            quitar(con, numeros)
            calificaciones.cruzar(base)
            compactacion.pedir(con)
        hechos, ultimo = hechos + len(numeros), numeros[-1]
    try:
        limpio = compactacion.compactar(base, parar)
    except (ErrorJmax, Detenido):  # the deletion stands, and the next round tries again
        limpio = False
    return Borrado(hechos, alcance.solo_texto, limpio, len(copias.listar(base.ruta)))


def _quitar_con_sus_notas(con: Conexion, numeros: Sequence[int]) -> None:
    con.executemany(f"DELETE FROM calificaciones WHERE {traza.NOTAS_DEL_TURNO}", zip(numeros))
    traza.quitar(con, numeros)
