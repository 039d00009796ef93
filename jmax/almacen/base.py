"""One open connection, and the transactions through which all SQL runs."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Self, TypeAlias

import sqlcipher3

from jmax.almacen.cerrojo import de_la_base, tomado
from jmax.almacen.fallos import traducir

Conexion: TypeAlias = sqlcipher3.Connection


class Base:
    """Threads may share it; they take turns. A nested block joins the transaction around it."""

    def __init__(self, con: Conexion, ruta: Path, clave: str | None) -> None:
        # Without these, the driver searches for an adapter for each None and each bool that it
        # binds, which takes longer than storing the row.
        sqlcipher3.register_adapter(type(None), {None: None}.get)
        sqlcipher3.register_adapter(bool, int)
        self.ruta = ruta
        self.clave = clave
        self._con = con
        self._turno = threading.RLock()

    def lectura(self) -> AbstractContextManager[Conexion]:
        """A consistent view of the data, which never blocks a writer."""
        return self._transaccion("BEGIN")

    def escritura(self, *, duradera: bool = False) -> AbstractContextManager[Conexion]:
        """All or nothing. Every commit survives a crash; a `duradera` one also a power cut."""
        return self._transaccion("BEGIN IMMEDIATE", duradera)

    @contextmanager
    def _transaccion(self, comienzo: str, duradera: bool = False) -> Iterator[Conexion]:
        con = self._con
        with self._turno:
            if con.in_transaction:
                yield con
                return
            try:
                try:
                    if duradera:
                        con.execute("PRAGMA synchronous = FULL")
                    self._empezar(comienzo)
                    yield con
                    con.execute("COMMIT")
                finally:
                    if con.in_transaction:
                        con.rollback()
                    if duradera:
                        con.execute("PRAGMA synchronous = NORMAL")
            except (sqlcipher3.Error, OSError) as error:
                if fallo := traducir(error, self.ruta):
                    raise fallo from error
                raise

    def _empezar(self, comienzo: str) -> None:
        """Compacting a large file outlasts the usual wait, and a turn must not be lost to it."""
        while True:
            try:
                self._con.execute(comienzo)
            except sqlcipher3.OperationalError as error:
                if "locked" not in str(error) or not tomado(de_la_base(self.ruta)):
                    raise
            else:
                return

    def version_de_los_datos(self) -> int:
        """A number that changes whenever another connection commits."""
        with self.lectura() as con:
            return int(con.execute("PRAGMA data_version").fetchone()[0])

    def cerrar(self) -> None:
        with self._turno:
            self._con.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_excepcion: object) -> None:
        self.cerrar()
