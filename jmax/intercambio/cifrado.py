"""Connections to SQLCipher files other than our database: a pilot's, or another program's."""

from pathlib import Path

import sqlcipher3

from jmax.almacen.conexion import ESPERA
from jmax.core.turno import guardable
from jmax.errores import ErrorJmax
from jmax.idioma import _


class NoDescifra(ErrorJmax):
    """The key or the passphrase is missing or is not this file's. Another may be tried."""


def exigir_archivo(ruta: Path) -> None:
    if not ruta.exists():
        raise ErrorJmax(_("No existe el archivo {ruta}.", ruta=ruta))
    if not ruta.is_file():
        raise ErrorJmax(_("{ruta} no es un archivo.", ruta=ruta))


def conectar(
    ruta: Path, modo: str, secreto: str | None, version: int = 4
) -> sqlcipher3.Connection | None:
    """None if the file does not read as a database with that secret and SQLCipher version."""
    # SQLite refuses a host in the address, so a network path goes after an empty one.
    direccion = ruta.absolute().as_uri()
    if not direccion.startswith("file:///"):
        direccion = direccion.replace("file://", "file:////", 1)
    con = sqlcipher3.connect(
        f"{direccion}?mode={modo}", uri=True, timeout=ESPERA, isolation_level=None
    )
    try:
        con.execute("PRAGMA cipher_log_level = NONE")
        if secreto:
            literal = guardable(secreto).replace("\0", "").replace("'", "''")
            con.execute(f"PRAGMA key = '{literal}'")
            con.execute(f"PRAGMA cipher_compatibility = {version}")
        con.execute("PRAGMA temp_store = MEMORY")  # temporary files would be written in clear
        con.execute("PRAGMA trusted_schema = OFF")
        con.execute("SELECT count(*) FROM sqlite_schema").fetchall()
    except BaseException as error:
        con.close()
        if isinstance(error, sqlcipher3.DatabaseError) and "not a database" in str(error):
            return None
        raise
    return con
