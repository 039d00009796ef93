"""Opening another program's database without changing it, and seeing what tables it has."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

import sqlcipher3

from jmax.almacen.base import Conexion
from jmax.almacen.conexion import detenible
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio.cifrado import NoDescifra, conectar, exigir_archivo

EXTENSIONES = (".db", ".sqlite", ".sqlite3")
FILA = "rowid"  # offered as one more column, in a table that has it
_CRUDA = re.compile(r"(?:x')?([0-9a-f]{64}|[0-9a-f]{96})'?", re.I)
_VERSIONES = (4, 3)  # of SQLCipher's format

Tablas = dict[str, dict[str, str]]  # each table's columns, with their declared types


def es_una_base(ruta: Path) -> bool:
    return ruta.suffix.lower() in EXTENSIONES


def citar(nombre: str) -> str:
    """Not in double quotes, which SQLite takes for a string when there is no such column."""
    return "`" + nombre.replace("`", "``") + "`"


@dataclass(frozen=True, slots=True)
class Ajena:
    """A file and what opens it. It holds no connection, so any thread may use it."""

    ruta: Path
    tablas: Tablas
    secreto: str | None = field(repr=False)
    version: int

    @contextmanager
    def lectura(self, parar: Event | None = None) -> Iterator[Conexion]:
        with _lectura(self.ruta, self.secreto, self.version) as con:
            if con is None:
                raise _ha_cambiado(self.ruta)
            with detenible(con, parar):
                yield con


def abrir_ajena(ruta: Path, secreto: str | None, nuestra: Path) -> Ajena:
    """`secreto` is a raw key in hex or a passphrase. A file in clear needs none."""
    exigir_archivo(ruta)
    if nuestra.exists() and ruta.samefile(nuestra):
        raise ErrorJmax(_("{ruta} es la base de este panel: sus turnos ya están aquí.", ruta=ruta))
    ruta = ruta.resolve()
    secretos = [secreto] if secreto else []
    if cruda := _CRUDA.fullmatch((secreto or "").strip()):
        secretos.insert(0, f"x'{cruda[1]}'")
    for uno, version in [(None, 0), *((s, v) for v in _VERSIONES for s in secretos)]:
        with _lectura(ruta, uno, version) as con:
            if con is not None:
                return Ajena(ruta, _tablas(con), uno, version)
    if secreto:
        raise NoDescifra(
            _(
                "Esa clave no abre {ruta}: se cifró con otra, o no es una base de SQLite ni de "
                "SQLCipher 3 o 4.",
                ruta=ruta,
            )
        )
    raise NoDescifra(_("{ruta} está cifrada: hace falta su clave o su frase.", ruta=ruta))


@contextmanager
def _lectura(ruta: Path, secreto: str | None, version: int) -> Iterator[Conexion | None]:
    """One view of the data.

    Even a read-only connection leaves journal files beside a database that had none. So one that
    is at rest is read as immutable, with no lock, and the read only counts if it stayed at rest.
    """
    en_reposo = not any(Path(f"{ruta}-{diario}").exists() for diario in ("wal", "journal"))
    try:
        antes = _estado(ruta)
        try:
            con = conectar(ruta, "ro&immutable=1" if en_reposo else "ro", secreto, version)
            if con is None:
                yield None
                return
            with closing(con):
                con.text_factory = lambda crudo: crudo.decode(errors="replace")
                con.execute("BEGIN")
                yield con
                _comprobar_lo_leido(con)
        except sqlcipher3.Error:
            if en_reposo and _estado(ruta) != antes:
                raise _ha_cambiado(ruta) from None
            raise
        if en_reposo and _estado(ruta) != antes:
            raise _ha_cambiado(ruta)
    except (sqlcipher3.Error, OSError) as error:
        raise ErrorJmax(
            _(
                "No se puede leer {ruta} ({causa}). Si su programa está abierto, ciérralo y vuelve "
                "a intentarlo; si no, puede estar dañada.",
                ruta=ruta,
                causa=getattr(error, "strerror", error),
            )
        ) from error


def _comprobar_lo_leido(con: Conexion) -> None:
    """SQLCipher gives a damaged page as zeros, and fails only on the next that it decrypts."""
    con.execute("PRAGMA shrink_memory")
    for (tabla,) in con.execute(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage LIMIT 1"
    ).fetchall():
        con.execute(f"SELECT 1 FROM {citar(tabla)} LIMIT 1").fetchall()


def _estado(ruta: Path) -> tuple[int, int]:
    visto = ruta.stat()
    return visto.st_size, visto.st_mtime_ns


def _ha_cambiado(ruta: Path) -> ErrorJmax:
    return ErrorJmax(_("{ruta} ha cambiado mientras se leía. Vuelve a intentarlo.", ruta=ruta))


def _tablas(con: Conexion) -> Tablas:
    tablas: Tablas = {}
    for tabla, columna, tipo in con.execute(
        "SELECT t.name, c.name, c.type FROM sqlite_schema t, pragma_table_xinfo(t.name) c"
        " WHERE t.type = 'table' AND t.rootpage AND t.name NOT LIKE 'sqlite%'"
    ):
        tablas.setdefault(tabla, {})[columna] = tipo.upper()
    for (tabla,) in con.execute("SELECT name FROM pragma_table_list WHERE NOT wr").fetchall():
        if tabla in tablas:
            tablas[tabla].setdefault(FILA, "INTEGER")
    return tablas
