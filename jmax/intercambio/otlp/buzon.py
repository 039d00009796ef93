"""Storing spans as they arrive: late, out of order, twice, or across a restart.

Spans wait, in the database, for their trace's root. Then they become a turn and a skeleton with
no text, from which the turn is made again if more of them come.
"""

import json
import time
import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import msgspec

from jmax.almacen.base import Base, Conexion
from jmax.core import calificaciones, traza
from jmax.intercambio import lineas
from jmax.intercambio.otlp import armado
from jmax.intercambio.otlp.armado import Armada
from jmax.intercambio.otlp.tramo import MAX_TRAMOS, Tramo

ORIGEN = "otlp"  # of a sender that has no service name
ESPERA = 300.0  # seconds without a span, after which a trace with no root is shown as it is
ESPERA_AJENA = 3600.0  # for which a trace with no agent in it may still turn out to have one
_TRAZAS_POR_LOTE = 500
_VENTANA = -10  # deflate with no header, and a window that is quick to set up
_EN_LA_LISTA = "IN (SELECT value FROM json_each(?))"

_empaquetar = msgspec.msgpack.Encoder().encode
_desempaquetar = msgspec.msgpack.Decoder(list[Tramo]).decode


class Saldo(NamedTuple):
    turnos: int  # new ones
    rechazados: int  # spans of a trace that is past the limit


class _Espera(NamedTuple):
    """What is known of a trace's waiting spans without reading them."""

    cuantos: int
    de_agente: bool
    con_raiz: bool


_NADA = _Espera(0, False, False)


class _Conocida(NamedTuple):
    guardado: traza.Guardado
    esqueleto: list[Tramo]


def guardar(base: Base, trazas: Mapping[str, list[Tramo]], ahora: float | None = None) -> Saldo:
    """All in one transaction: once this returns, no span can be lost."""
    ahora = time.time() if ahora is None else ahora
    rechazados = 0
    with base.escritura() as con:
        conocidas = _conocidas(con, trazas)
        en_espera = {
            id: _Espera(*resto)
            for id, *resto in con.execute(
                "SELECT traza, sum(cuantos), max(de_agente), max(con_raiz) FROM tramos_en_espera"
                f" WHERE traza {_EN_LA_LISTA} GROUP BY traza",
                (json.dumps(list(trazas)),),
            )
        }
        listas, esperan = {}, []
        for id, nuevos in trazas.items():
            conocida, espera = conocidas.get(id), en_espera.get(id, _NADA)
            antes = conocida.esqueleto if conocida else []
            if len(nuevos) + len(antes) + espera.cuantos > MAX_TRAMOS:
                rechazados += len(nuevos)
                continue
            if conocida:
                antes = armado.vestir(antes, conocida.guardado.turno)
                if len(todos := armado.distintos(antes + nuevos)) > len(antes):
                    listas[id] = todos
                continue
            de_agente = armado.es_de_un_agente(nuevos)
            con_raiz = any(tramo.remoto or not tramo.padre for tramo in nuevos)
            if (de_agente or espera.de_agente) and (con_raiz or espera.con_raiz):
                todos = armado.distintos((_en_espera(con, id) if espera.cuantos else []) + nuevos)
                if armado.ha_terminado(todos):
                    listas[id] = todos
                    continue
            esperan.append((id, ahora, de_agente, con_raiz, len(nuevos), _empaquetar(nuevos)))
        con.executemany("INSERT INTO tramos_en_espera VALUES (?, ?, ?, ?, ?, ?)", esperan)
        _olvidar(con, [id for id in listas if id in en_espera])
        return Saldo(_publicar(base, con, listas, conocidas), rechazados)


def vencer(base: Base, espera: float = ESPERA, ahora: float | None = None) -> int:
    """Make turns of the traces that have been silent for `espera`, and drop old foreign ones.

    It only reads when there is nothing to do. Returns how many turns it made.
    """
    ahora = time.time() if ahora is None else ahora
    vencidas = (
        "SELECT traza FROM tramos_en_espera GROUP BY traza"
        f" HAVING max(llegada) <= iif(max(de_agente), ?, ?) LIMIT {_TRAZAS_POR_LOTE}",
        (ahora - espera, ahora - ESPERA_AJENA),
    )
    turnos = 0
    while True:
        with base.lectura() as con:
            if not con.execute(*vencidas).fetchall():
                return turnos
        with base.escritura() as con:
            trazas = {id: _en_espera(con, id) for (id,) in con.execute(*vencidas).fetchall()}
            _olvidar(con, trazas)
            listas = {
                id: armado.distintos(t) for id, t in trazas.items() if armado.es_de_un_agente(t)
            }
            turnos += _publicar(base, con, listas, {})


def _en_espera(con: Conexion, id: str) -> list[Tramo]:
    filas = con.execute("SELECT tramos FROM tramos_en_espera WHERE traza = ? ORDER BY rowid", (id,))
    return [tramo for (paquete,) in filas for tramo in _desempaquetar(paquete)]


def _comprimir(esqueleto: list[Tramo]) -> bytes:
    return zlib.compress(_empaquetar(esqueleto), 1, _VENTANA)


def _expandir(paquete: bytes) -> list[Tramo]:
    return _desempaquetar(zlib.decompress(paquete, _VENTANA))


def _olvidar(con: Conexion, ids: Iterable[str]) -> None:
    con.executemany("DELETE FROM tramos_en_espera WHERE traza = ?", [(id,) for id in ids])


def _conocidas(con: Conexion, ids: Iterable[str]) -> dict[str, _Conocida]:
    esqueletos: dict[int, bytes] = dict(
        con.execute(
            "SELECT n, tramos FROM traza_turnos CROSS JOIN tramos_recibidos ON turno = n"
            f" WHERE id {_EN_LA_LISTA}",
            (json.dumps(list(ids)),),
        )
    )
    guardados = traza.leer_varios(con, list(esqueletos)) if esqueletos else []
    return {g.turno.id: _Conocida(g, _expandir(esqueletos[g.n])) for g in guardados}


def _publicar(
    base: Base, con: Conexion, trazas: Mapping[str, list[Tramo]], conocidas: Mapping[str, _Conocida]
) -> int:
    """Store each trace's turn, in place of the one that it had. Returns how many are new."""
    if not trazas:
        return 0
    lista = (json.dumps(list(trazas)),)
    de_los_ids = f"SELECT id, origen, n FROM traza_turnos WHERE id {_EN_LA_LISTA}"
    ocupados = {(id, origen) for id, origen, _n in con.execute(de_los_ids, lista)}
    armadas: dict[tuple[str, str], Armada] = {}
    viejos = []
    for id, tramos in trazas.items():
        armada = armado.armar(id, tramos, ORIGEN)
        turno = armada.turno
        if conocida := conocidas.get(id):
            viejo = conocida.guardado
            viejos.append(viejo.n)
            if viejo.estrellas:  # its rating is keyed by these
                turno.origen, turno.chat = viejo.turno.origen, viejo.turno.chat
            elif (id, turno.origen) in ocupados:
                turno.origen = viejo.turno.origen
        elif (id, turno.origen) in ocupados:
            continue  # it was imported from a file
        armadas[id, turno.origen] = armada
    if viejos:
        traza.quitar(con, viejos)
    traza.guardar(con, [(a.turno, lineas.huella(a.turno)) for a in armadas.values()])
    con.executemany(
        "INSERT INTO tramos_recibidos VALUES (?, ?)",
        sorted(
            (n, _comprimir(armadas[id, origen].esqueleto))
            for id, origen, n in con.execute(de_los_ids, lista)
            if (id, origen) in armadas
        ),
    )
    calificaciones.cruzar(base)
    return len(armadas) - len(viejos)
