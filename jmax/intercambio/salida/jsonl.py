"""Turn files, which import back to the same dashboard."""

from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b

import msgspec
from msgspec.structs import asdict

from jmax.almacen.base import Conexion
from jmax.core.turno import MAX_NOMBRE, ORIGEN_LOCAL, Turno, extracto
from jmax.intercambio.importar import ORIGEN_POR_DEFECTO
from jmax.intercambio.salida.seleccion import Saliente


def lineas(salientes: Iterable[Saliente], id_de: Callable[[Turno], str]) -> Iterator[bytes]:
    codificar = msgspec.json.Encoder().encode
    for turno, estrellas, comentario in salientes:
        campos = asdict(turno) | {
            "id": id_de(turno),
            "inicio": turno.inicio and turno.inicio.astimezone().isoformat(),
            "agotado": turno.agotado and extracto(turno.agotado, MAX_NOMBRE),
            "interrumpido": turno.interrumpido or None,
            "estrellas": estrellas,
            "comentario": comentario,
        }
        del campos["pasos"]
        campos["pasos"] = [_conocidos(asdict(paso)) for paso in turno.pasos]
        yield codificar(_conocidos(campos)) + b"\n"


def _conocidos(campos: dict[str, object]) -> dict[str, object]:
    return {clave: valor for clave, valor in campos.items() if valor is not None}


def id_entre_origenes(con: Conexion, turno: Turno) -> str:
    """A local turn is imported as `importado`, where it must not take another's place."""
    id = turno.id
    ocupado = "SELECT 1 FROM traza_turnos WHERE id = ? AND origen = ?"
    if turno.origen == ORIGEN_LOCAL:
        while con.execute(ocupado, (id, ORIGEN_POR_DEFECTO)).fetchall():
            id = _con_prefijo(ORIGEN_LOCAL, id)
    return id


def id_en_un_origen(turno: Turno) -> str:
    """A pilot's sources all become one, and each turn keeps its id from one file to the next."""
    return turno.id if turno.origen == ORIGEN_LOCAL else _con_prefijo(turno.origen, turno.id)


def _con_prefijo(origen: str, id: str) -> str:
    entero = f"{origen}/{id}"
    return entero if len(entero) <= MAX_NOMBRE else blake2b(entero.encode()).hexdigest()
