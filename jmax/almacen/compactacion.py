"""Rewriting the file, so that nothing that was deleted stays in it.

`secure_delete` is not enough. The search index only marks a deleted turn's words until it is
merged, and a page that SQLite has rearranged keeps stale copies of its rows.
"""

from contextlib import closing
from threading import Event

from jmax.almacen import fallos, notas
from jmax.almacen.base import Base, Conexion
from jmax.almacen.cerrojo import Cerrojo, de_la_base
from jmax.almacen.conexion import conectar, detenible

_BORRADOS = "borrados sin compactar"  # how many deletions the file may still hold


def pedir(con: Conexion) -> None:
    """In the transaction that deletes, so that a crash cannot leave it forgotten."""
    con.execute(
        "INSERT INTO notas VALUES (?, 1) ON CONFLICT DO UPDATE SET valor = valor + 1", (_BORRADOS,)
    )


def pendiente(base: Base) -> int:
    return notas.leer(base, _BORRADOS, int) or 0


def compactar(base: Base, parar: Event | None = None) -> bool:
    """Whether no deleted text is left. Writers wait meanwhile, and readers go on."""
    if not pendiente(base):
        return True
    with (
        fallos.traducidos(base.ruta),
        Cerrojo(de_la_base(base.ruta)),
        closing(conectar(base.ruta, base.clave, "rw")) as con,
    ):
        cuantos = pendiente(base)
        with detenible(con, parar):
            con.execute("INSERT INTO busqueda (busqueda) VALUES ('optimize')")
            # Unlike a sort's, this temporary file has the database's key. In memory, it would
            # take as much as the database does.
            con.executescript("PRAGMA temp_store = FILE; VACUUM")
        if con.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            return False  # a reader still holds the old pages
        con.execute("DELETE FROM notas WHERE clave = ? AND valor = ?", (_BORRADOS, str(cuantos)))
    return not pendiente(base)
