"""A raw connection, keyed and set up as every one of ours is."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event

import sqlcipher3

ESPERA = 5.0  # seconds for which a writer waits for another
_CACHE_AL_LEER, _CACHE_AL_ESCRIBIR = 4000, 12000  # KiB
_INSTRUCCIONES = 20_000  # of SQLite's, between two looks at whether to stop


class Detenido(Exception):
    """A long job was asked to stop, and did."""


@contextmanager
def detenible(con: sqlcipher3.Connection, parar: Event | None) -> Iterator[None]:
    """Inside it, setting `parar` ends the running statement with `Detenido`."""
    parar = parar or Event()
    con.set_progress_handler(parar.is_set, _INSTRUCCIONES)
    try:
        yield
    except sqlcipher3.OperationalError as error:
        if parar.is_set():
            raise Detenido from error
        raise
    finally:
        con.set_progress_handler(None, 0)


def comprobar_lo_leido(con: sqlcipher3.Connection) -> None:
    """Raise if this transaction has read a damaged page.

    SQLCipher hands such a page over as zeros, and only fails on the next that it decrypts. Where
    it was the last, as the end of a long text can be, the zeros would pass for data. This empties
    the page cache, so it is not for every read.
    """
    con.execute("PRAGMA shrink_memory")
    con.execute("SELECT 1 FROM origenes_vivos").fetchall()


def conectar(ruta: Path, clave: str | None, modo: str) -> sqlcipher3.Connection:
    # SQLite refuses a host in the address, so a network path goes after an empty one.
    direccion = ruta.as_uri()
    if not direccion.startswith("file:///"):
        direccion = direccion.replace("file://", "file:////", 1)
    con = sqlcipher3.connect(
        f"{direccion}?mode={modo}",
        uri=True,
        timeout=ESPERA,
        isolation_level=None,
        check_same_thread=False,
        cached_statements=256,
    )
    try:
        con.execute("PRAGMA cipher_log_level = NONE")
        if clave is not None:
            con.execute(f"PRAGMA key = \"x'{clave}'\"")
        cache = _CACHE_AL_LEER if modo == "ro" else _CACHE_AL_ESCRIBIR
        # Temporary files would be written in clear.
        con.executescript(
            "PRAGMA temp_store = MEMORY; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
            f"PRAGMA cache_size = -{cache}; PRAGMA journal_size_limit = 16777216"
        )
    except BaseException:
        con.close()
        raise
    return con
