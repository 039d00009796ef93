"""Storing turns and their steps, reading them back, taking them out, and rating one."""

import json
import struct
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import astuple

from jmax.almacen.apertura import abrir
from jmax.almacen.base import Base, Conexion
from jmax.almacen.conexion import comprobar_lo_leido
from jmax.core import indice, lectura, puntaje
from jmax.core.estrellas import Respuesta, comprobar
from jmax.core.filtro import numero_de_dia
from jmax.core.sumas import MICROS, Sumas
from jmax.core.turno import ORIGEN_LOCAL, Paso, Turno, a_micros, de_micros
from jmax.errores import ErrorJmax
from jmax.idioma import _

_GUARDAR_TURNO = f"INSERT OR REPLACE INTO traza_turnos VALUES ({', '.join('?' * 22)})"
_GUARDAR_PASO = f"REPLACE INTO traza_pasos VALUES (?, ?{', ?' * len(Paso.__struct_fields__)})"
_GUARDAR_TEXTO = "INSERT OR REPLACE INTO traza_textos VALUES (?, ?, ?)"
_INDEXAR = (
    "INSERT INTO busqueda (rowid, conversacion, pasos, errores, marcas) VALUES (?, ?, ?, ?, ?)"
)
_DESINDEXAR = "DELETE FROM busqueda WHERE rowid = ?"
# The rows of `calificaciones` that are linked to the turn in row ?1, by way of their index.
NOTAS_DEL_TURNO = (
    "turno = ?1 AND (chat_id, respuesta_id) ="
    " (SELECT chat_id, respuesta_id FROM traza_turnos WHERE n = ?1)"
)


class _Sitio(NamedTuple):
    """A turn and its place in the tables."""

    turno: Turno
    n: int
    orden: int
    dia: int | None
    huella: bytes | None = None


class Guardado(NamedTuple):
    """A turn as it is read back."""

    turno: Turno
    n: int
    orden: int
    dia: int | None
    estrellas: int | None


def guardar(con: Conexion, turnos: Sequence[tuple[Turno, bytes]]) -> None:
    """Store finished turns that are not there yet, each with the digest of its content."""
    sitios = _colocar(con, turnos)
    _escribir_pasos(con, sitios)
    _escribir(con, sitios)
    _contar(con, sitios)


def empezar(con: Conexion, turno: Turno, proceso: str) -> int:
    """Store an open turn, which counts nowhere until it is closed. Returns its row number."""
    if con.execute(
        "SELECT 1 FROM traza_turnos WHERE id = ? AND origen = ?", (turno.id, turno.origen)
    ).fetchall():
        raise ErrorJmax(_("Ya hay un turno con el id {id}.", id=turno.id))
    sitios = _colocar(con, [(turno, None)])
    _escribir(con, sitios)
    con.execute("INSERT INTO turnos_abiertos VALUES (?, ?)", (sitios[0].n, proceso))
    return sitios[0].n


def anadir(con: Conexion, n: int, posicion: int, paso: Paso) -> None:
    """Store a step of an open turn, in place of any earlier version of it."""
    con.execute(_GUARDAR_PASO, (n, posicion, *astuple(paso)))


def cerrar(con: Conexion, n: int, turno: Turno) -> None:
    """Finish the open turn `n`, whose steps are stored. Closing it again does nothing."""
    if not con.execute("DELETE FROM turnos_abiertos WHERE turno = ?", (n,)).rowcount:
        return
    orden, dia = con.execute("SELECT orden, dia FROM traza_turnos WHERE n = ?", (n,)).fetchone()
    sitios = [_Sitio(turno, n, orden, dia)]
    _escribir(con, sitios)
    _contar(con, sitios)


def _colocar(con: Conexion, turnos: Sequence[tuple[Turno, bytes | None]]) -> list[_Sitio]:
    """Give each turn a row number and an `orden`: its start, or the next free value after it."""
    ultimo = con.execute("SELECT ifnull(max(n), 0) FROM traza_turnos").fetchone()[0]
    marcas = [a_micros(turno.inicio) if turno.inicio else 0 for turno, _huella in turnos]
    usados = {
        orden
        for (orden,) in con.execute(
            "SELECT orden FROM traza_turnos WHERE orden IN (SELECT value FROM json_each(?))",
            (json.dumps(marcas),),
        )
    }
    siguiente: dict[int, int] = {}
    sitios: list[_Sitio] = []
    # The turns go in time order, which the search index writes fastest.
    for i in sorted(range(len(turnos)), key=marcas.__getitem__):
        orden = marca = marcas[i]
        if marca in usados:
            orden = _libre(con, siguiente.get(marca, marca), usados)
            siguiente[marca] = orden
        usados.add(orden)
        turno, huella = turnos[i]
        dia = numero_de_dia(turno.inicio.astimezone()) if turno.inicio else None
        sitios.append(_Sitio(turno, ultimo + 1 + len(sitios), orden, dia, huella))
    return sitios


def _libre(con: Conexion, orden: int, usados: set[int]) -> int:
    while True:
        (mayor,) = con.execute(
            "SELECT max(orden) FROM traza_turnos WHERE orden BETWEEN ? AND ?",
            (orden, orden + MICROS // 2),
        ).fetchone()
        if mayor is None and orden not in usados:
            return orden
        orden = (orden if mayor is None else mayor) + 1


def _escribir_pasos(con: Conexion, sitios: Sequence[_Sitio | Guardado]) -> None:
    con.executemany(
        _GUARDAR_PASO,
        [(s.n, i, *astuple(paso)) for s in sitios for i, paso in enumerate(s.turno.pasos)],
    )


def _escribir(con: Conexion, sitios: Sequence[_Sitio]) -> None:
    con.executemany(_GUARDAR_TURNO, map(_fila, sitios))
    con.executemany(_GUARDAR_TEXTO, [(s.n, s.turno.pregunta, s.turno.respuesta) for s in sitios])


def _fila(sitio: _Sitio) -> tuple[object, ...]:
    t = sitio.turno
    tiempos = lectura.tiempos(t)
    puntos = None
    if t.cumplio is not None:
        puntos = puntaje.del_turno(t.cumplio, len(t.pasos), t.segundos, None).total
    return (
        *(sitio.n, t.id, t.origen, sitio.orden, t.modelo, t.donde, t.chat, t.respuesta_id),
        *(t.inicio and a_micros(t.inicio), sitio.dia, t.cumplio, len(t.pasos)),
        *(sum([not paso.ok for paso in t.pasos]), t.segundos, t.silencio, t.tokens, t.agotado),
        *(t.interrumpido, tiempos and struct.pack(f"<{len(tiempos)}d", *tiempos)),
        *(None, puntos, sitio.huella),
    )


def _contar(con: Conexion, sitios: Sequence[_Sitio]) -> None:
    """Make finished turns count: in the roll-ups, in the search, and for waiting ratings."""
    sumas = Sumas(con)
    documentos = []
    for sitio in sitios:
        casos = lectura.casos(sitio.turno)
        sumas.turno(sitio.turno, sitio.dia, casos)
        documentos.append((sitio.orden, *indice.documento(sitio.turno, casos)))
    sumas.guardar()
    if con.execute("SELECT 1 FROM calificaciones WHERE turno IS NULL LIMIT 1").fetchall():
        con.executemany(
            "INSERT INTO calificaciones_pendientes SELECT chat_id, respuesta_id"
            " FROM calificaciones WHERE turno IS NULL AND chat_id = ? AND respuesta_id = ?",
            [(s.turno.chat, s.turno.respuesta_id) for s in sitios],
        )
    con.executemany(_INDEXAR, documentos)


def leer(con: Conexion, n: int) -> Turno:
    """The turn in row `n`, with its steps."""
    for guardado in leer_varios(con, [n]):
        return guardado.turno
    raise ErrorJmax(_("Ese turno se ha borrado."))


def leer_varios(con: Conexion, numeros: Sequence[int]) -> list[Guardado]:
    """The turns in these rows that exist, by row number."""
    lista = (json.dumps(numeros),)
    en_la_lista = "IN (SELECT value FROM json_each(?))"
    pasos: dict[int, list[Paso]] = defaultdict(list)
    for n, _posicion, herramienta, ok, *resto, avanzo in con.execute(
        f"SELECT * FROM traza_pasos WHERE turno {en_la_lista} ORDER BY turno, n", lista
    ):
        paso = Paso(herramienta, bool(ok), *resto)
        paso.avanzo = None if avanzo is None else bool(avanzo)
        pasos[n].append(paso)
    guardados = []
    for n, orden, dia, estrellas, *campos in con.execute(
        "SELECT n, orden, dia, estrellas, id, origen, modelo, chat_id, respuesta_id, pasos,"
        " cumplio, donde, inicio, segundos, silencio, tokens, agotado, interrumpido, pregunta,"
        f" respuesta FROM traza_turnos LEFT JOIN traza_textos ON turno = n WHERE n {en_la_lista}"
        " ORDER BY n",
        lista,
    ):
        t = Turno(*campos)
        t.pasos, t.inicio, t.interrumpido = pasos[n], de_micros(campos[8]), bool(t.interrumpido)
        t.cumplio = None if t.cumplio is None else bool(t.cumplio)
        guardados.append(Guardado(t, n, orden, dia, estrellas))
        if any(texto and texto[-1] == "\0" for texto in (t.pregunta, t.respuesta)):
            comprobar_lo_leido(con)
    return guardados


def quitar(con: Conexion, numeros: Sequence[int]) -> None:
    """Take finished turns out of the tables, the roll-ups and the search.

    Their ratings stay, unlinked, and so reach a turn that is stored again with the same ids.
    """
    guardados = [g for g in leer_varios(con, numeros) if g.turno.cumplio is not None]
    sumas = Sumas(con)
    for g in guardados:
        sumas.turno(g.turno, g.dia, lectura.casos(g.turno), g.estrellas)
    sumas.restar()
    con.executemany(
        f"UPDATE OR REPLACE calificaciones SET turno = NULL WHERE {NOTAS_DEL_TURNO}",
        [(g.n,) for g in guardados],
    )
    con.executemany(_DESINDEXAR, sorted((g.orden,) for g in guardados))
    for tabla in ("traza_pasos WHERE turno", "traza_textos WHERE turno", "traza_turnos WHERE n"):
        con.executemany(f"DELETE FROM {tabla} = ?", [(g.n,) for g in guardados])


def quitar_el_texto(con: Conexion, numeros: Sequence[int]) -> None:
    """Leave finished turns with their figures only. They count as they did."""
    mudos = [g._replace(turno=lectura.sin_texto(g.turno)) for g in leer_varios(con, numeros)]
    mudos.sort(key=lambda g: g.orden)
    _escribir_pasos(con, mudos)
    con.executemany("DELETE FROM traza_textos WHERE turno = ?", zip(numeros))
    con.executemany(
        f"UPDATE calificaciones SET comentario = NULL WHERE {NOTAS_DEL_TURNO}", zip(numeros)
    )
    con.executemany(_DESINDEXAR, [(g.orden,) for g in mudos])
    con.executemany(
        _INDEXAR, [(g.orden, *indice.documento(g.turno, lectura.casos(g.turno))) for g in mudos]
    )


def calificar(
    turno_id: str, estrellas: int | None, *, origen: str | None = None, base: Base | None = None
) -> float:
    """Give a turn its stars, or take them away with None, and return its new score.

    This is the only code that sets a turn's stars. It leaves `calificaciones` in agreement.
    Without `origen`, an id that several sources use means the local turn.
    """
    comprobar(estrellas)
    if base is None:
        with abrir() as del_usuario:
            return calificar(turno_id, estrellas, origen=origen, base=del_usuario)
    with base.escritura(duradera=True) as con:
        n = numero_de(con, turno_id, origen)
        chat, respuesta_id, modelo, donde, origen, dia, cumplio, pasos, segundos, antes = (
            con.execute(
                "SELECT chat_id, respuesta_id, modelo, donde, origen, dia, cumplio, pasos,"
                " segundos, estrellas FROM traza_turnos WHERE n = ?",
                (n,),
            ).fetchone()
        )
        respuesta = Respuesta(con, chat, respuesta_id)
        respuesta.escribir(n, origen, estrellas, None)
        if len(respuesta.turnos) == 1:  # else a namesake's rating may still be waiting
            respuesta.dar_por_vista()
        puntos = puntaje.del_turno(cumplio, pasos, segundos, estrellas).total
        if estrellas != antes:
            con.execute(
                "UPDATE traza_turnos SET estrellas = ?, puntaje = ? WHERE n = ?",
                (estrellas, puntos, n),
            )
            de_antes = puntaje.del_turno(cumplio, pasos, segundos, antes).total
            sumas = Sumas(con)
            sumas.estrellas(
                (modelo, donde, str(origen)), dia, (antes, de_antes), (estrellas, puntos)
            )
            sumas.guardar()
    return puntos


def numero_de(con: Conexion, turno_id: str, origen: str | None) -> int:
    """The row of the finished turn with this id."""
    filas: dict[str, int] = dict(
        con.execute(
            "SELECT origen, n FROM traza_turnos WHERE id = ? AND cumplio IS NOT NULL", (turno_id,)
        )
    )
    if (origen or ORIGEN_LOCAL) in filas:
        return filas[origen or ORIGEN_LOCAL]
    if origen or not filas:
        raise ErrorJmax(_("No hay ningún turno terminado con el id {id}.", id=turno_id))
    if len(filas) > 1:
        raise ErrorJmax(
            _(
                "El id {id} está en varios orígenes ({origenes}). Indica cuál.",
                id=turno_id,
                origenes=", ".join(filas),
            )
        )
    return next(iter(filas.values()))
