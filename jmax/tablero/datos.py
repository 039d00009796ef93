"""What the database holds, by source."""

from dataclasses import dataclass
from pathlib import Path

from jmax.almacen.base import Base
from jmax.almacen.fallos import PAGINA
from jmax.core import origenes, sumas
from jmax.core.filtro import TODO


@dataclass(frozen=True, slots=True)
class Origen:
    nombre: str
    turnos: int
    vivo: bool


@dataclass(frozen=True, slots=True)
class Datos:
    ruta: Path
    bytes: int
    origenes: list[Origen]


def datos(base: Base) -> Datos:
    with base.lectura() as con:
        vivos = origenes.vivos(con)
        filas = sumas.sumar(con, sumas.TURNOS, TODO, ("origen",))
        paginas = con.execute("PRAGMA page_count").fetchone()[0]
    return Datos(base.ruta, paginas * PAGINA, [Origen(o, n, o in vivos) for o, n, *_resto in filas])
