"""Which sources the live harness learns from."""

from jmax.almacen.base import Base, Conexion
from jmax.core.turno import ORIGEN_LOCAL


def vivos(con: Conexion) -> set[str]:
    return {origen for (origen,) in con.execute("SELECT origen FROM origenes_vivos")}


def activar(base: Base, origen: str, activo: bool) -> None:
    """What is recorded here always counts."""
    with base.escritura(duradera=True) as con:
        if activo:
            con.execute("INSERT OR IGNORE INTO origenes_vivos VALUES (?)", (origen,))
        elif origen != ORIGEN_LOCAL:
            con.execute("DELETE FROM origenes_vivos WHERE origen = ?", (origen,))
