"""Importing from a source that is imported again and again, and has moved on in between."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import NamedTuple

from msgspec.structs import replace

from jmax.almacen import notas
from jmax.almacen.base import Base
from jmax.core import calificaciones, traza
from jmax.core.turno import MAX_NOMBRE, ORIGEN_LOCAL, Turno, guardable
from jmax.errores import ErrorJmax
from jmax.idioma import _, plural
from jmax.intercambio.importar import Avance, Fuente, Informe, importar
from jmax.intercambio.lineas import Leida, Linea

_LOTE = 500  # ratings a transaction
_Dadas = dict[str, tuple[int, int]]  # by turn: the stars, and a checksum of the comment


@dataclass(slots=True)
class Puesta(Informe):
    origen: str = ""
    terminados: int = 0  # turns that were stored while they were still running
    calificados: int = 0  # known turns whose rating changed
    avisos: tuple[str, ...] = ()

    def __str__(self) -> str:
        frases = [Informe.__str__(self)]
        if self.terminados:
            frases.append(
                plural(
                    "{n} turno que estaba a medias se ha completado.",
                    "{n} turnos que estaban a medias se han completado.",
                    self.terminados,
                )
            )
        if self.calificados:
            frases.append(
                plural(
                    "{n} calificación puesta al día.",
                    "{n} calificaciones puestas al día.",
                    self.calificados,
                )
            )
        if self.nuevos + self.repetidos:
            frases.append(_("Origen: «{origen}».", origen=self.origen))
        return " ".join([*frases, *self.avisos])


class _Nota(NamedTuple):
    de: tuple[str, str, str]  # the turn's model, chat and answer
    estrellas: int | None
    comentario: str | None


def nombre_de_origen(texto: str) -> str:
    origen = guardable(texto).strip()
    if not 0 < len(origen) <= MAX_NOMBRE or origen.lower() == ORIGEN_LOCAL:
        raise ErrorJmax(
            _("El origen necesita un nombre, y «local» es el de lo grabado en este equipo.")
        )
    return origen


def poner_al_dia(
    base: Base, fuente: Fuente, origen: str, al_avanzar: Callable[[Avance], None]
) -> Puesta:
    """Store the new turns, complete those that were running, and follow the source's ratings.

    A rating given here stands until the source changes its own for that turn.
    """
    origen = nombre_de_origen(origen)
    dadas, a_medias, ultimo = _lo_que_hay(base, origen)
    leidas: dict[str, _Nota] = {}
    terminadas: dict[str, Leida] = {}

    def leer() -> Iterator[Leida]:
        for linea, caracteres in fuente.leer():
            id = str(linea.id)
            if linea.estrellas or id in dadas:
                turno = linea.turno(origen)
                de = (turno.modelo, turno.chat, turno.respuesta_id)
                leidas[id] = _Nota(de, linea.estrellas, linea.comentario)
            # Without its rating, a turn that was rated since is still the same turn.
            leida = Leida(replace(linea, estrellas=None, comentario=None), caracteres)
            if id in a_medias and _ha_seguido(base, a_medias[id], linea, origen):
                terminadas[id] = leida
            yield leida

    informe = importar(base, [fuente._replace(leer=leer)], origen, al_avanzar)
    puesta = Puesta(**{c.name: getattr(informe, c.name) for c in fields(informe)}, origen=origen)
    if terminadas and not informe.cancelada:
        with base.escritura() as con:
            traza.quitar(con, [a_medias[id] for id in terminadas])
            de_nuevo = fuente._replace(leer=lambda: iter(terminadas.values()))
            if importar(base, [de_nuevo], origen).cancelada:
                raise KeyboardInterrupt  # which puts back what was taken out
        puesta.terminados = len(terminadas)
        puesta.distintos -= len(terminadas)
        puesta.ejemplos = [id for id in puesta.ejemplos if id not in terminadas]
    if informe.nuevos or not informe.cancelada:
        puesta.calificados = _calificar(base, origen, leidas, dadas, ultimo)
    return puesta


def _clave(origen: str) -> str:
    return f"calificaciones de {origen}"


def _lo_que_hay(base: Base, origen: str) -> tuple[_Dadas, dict[str, int], int]:
    """The ratings that the source last gave, its turns that look unfinished, and the last row."""
    with base.lectura() as con:
        antes = notas.leer(base, _clave(origen), _Dadas) or {}
        existe = "SELECT 1 FROM traza_turnos WHERE id = ? AND origen = ?"
        dadas = {id: n for id, n in antes.items() if con.execute(existe, (id, origen)).fetchall()}
        a_medias = dict(
            con.execute(
                "SELECT id, n FROM traza_turnos"
                " WHERE origen = ? AND cumplio = 0 AND ifnull(segundos, 0) = 0",
                (origen,),
            )
        )
        (ultimo,) = con.execute("SELECT ifnull(max(n), 0) FROM traza_turnos").fetchone()
    if dadas != antes:  # a deleted turn that comes back is rated again
        notas.guardar(base, _clave(origen), dadas)
    return dadas, a_medias, ultimo


def _ha_seguido(base: Base, n: int, linea: Linea, origen: str) -> bool:
    """Whether the line is a later state of the turn in row `n`, and not just a namesake."""
    with base.lectura() as con:
        antes = traza.leer(con, n)
    ahora = linea.turno(origen)

    def comienzo(turno: Turno) -> tuple[object, ...]:
        usadas = [paso.herramienta for paso in turno.pasos[: len(antes.pasos)]]
        return turno.inicio, turno.chat, turno.modelo, usadas

    avanzo = ahora.cumplio or ahora.segundos or len(ahora.pasos) > len(antes.pasos)
    return bool(avanzo) and comienzo(ahora) == comienzo(antes)


def _calificar(
    base: Base, origen: str, leidas: dict[str, _Nota], dadas: _Dadas, ultimo: int
) -> int:
    """Returns how many of the turns that were already here had their rating changed."""
    cambios = []
    for id, nota in leidas.items():
        marca = (nota.estrellas or 0, zlib.crc32((nota.comentario or "").encode()))
        if dadas.get(id) != marca:
            cambios.append((id, nota, marca))
    cambiados = 0
    for desde in range(0, len(cambios), _LOTE):
        with base.escritura() as con:
            for id, nota, marca in cambios[desde : desde + _LOTE]:
                fila = con.execute(
                    "SELECT n, estrellas, modelo, chat_id, respuesta_id FROM traza_turnos"
                    " WHERE id = ? AND origen = ?",
                    (id, origen),
                ).fetchone()
                if fila is None or fila[2:] != nota.de:
                    continue
                calificaciones.calificar_turno(base, id, origen, nota.estrellas, nota.comentario)
                cambiados += fila[0] <= ultimo and fila[1] != nota.estrellas
                if nota.estrellas:
                    dadas[id] = marca
                else:
                    del dadas[id]
    if cambios:
        notas.guardar(base, _clave(origen), dadas)
    return cambiados
