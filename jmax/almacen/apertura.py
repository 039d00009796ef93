"""Opening a database: create it, or check that it is ours, and bring it up to date."""

from contextlib import closing
from pathlib import Path

import sqlcipher3

from jmax.almacen import copias, esquema, fallos
from jmax.almacen.base import Base
from jmax.almacen.cerrojo import Cerrojo, de_la_base
from jmax.almacen.clave import clave_para_una_base_nueva, claves_guardadas, comprobada
from jmax.almacen.conexion import conectar
from jmax.almacen.rutas import ruta_de_la_base
from jmax.idioma import _

_EN_CLARO = b"SQLite format 3\0"


def abrir(
    ruta: Path | None = None, *, clave: str | None = None, solo_lectura: bool = False
) -> Base:
    """The database at `ruta` (by default the user's). Only a writer creates or migrates it."""
    ruta = (ruta or ruta_de_la_base()).absolute()
    if clave is not None:
        clave = comprobada(clave, "abrir()")
    try:
        if not existe(ruta):
            if solo_lectura:
                raise fallos.BaseAusente(ruta)
            _crear(ruta, clave)
        clave, version = reconocer(ruta, clave)
        if version < esquema.version_actual():
            if solo_lectura:
                raise fallos.ErrorBase(
                    _(
                        "{ruta} tiene un formato anterior. Abre jmax-panel para ponerla al día.",
                        ruta=ruta,
                    )
                )
            _poner_al_dia(ruta, clave)
        return Base(conectar(ruta, clave, "ro" if solo_lectura else "rw"), ruta, clave)
    except (OSError, sqlcipher3.Error) as error:
        raise fallos.traducir(error, ruta) or fallos.BaseDanada(ruta) from error


def abrir_para_mirar(ruta: Path, *, clave: str | None = None) -> Base:
    """Read-only; where nothing was ever stored, an empty database in memory stands in."""
    try:
        return abrir(ruta, clave=clave, solo_lectura=True)
    except fallos.BaseAusente:
        return Base(en_memoria(), ruta, None)


def en_memoria() -> sqlcipher3.Connection:
    con = sqlcipher3.connect(":memory:", isolation_level=None, check_same_thread=False)
    con.execute("PRAGMA temp_store = MEMORY")
    esquema.migrar(con, 0)
    return con


def existe(ruta: Path) -> bool:
    """An empty file, as a stray `connect` leaves, holds nothing unless it has a journal."""
    if not ruta.exists():
        return False
    if ruta.stat().st_size:
        return True
    if _tiene_diario(ruta):
        raise fallos.BaseDanada(ruta)
    return False


def _tiene_diario(ruta: Path) -> bool:
    diario = Path(f"{ruta}-wal")
    return diario.exists() and diario.stat().st_size > 0


def _crear(ruta: Path, clave: str | None) -> None:
    """Build it aside and move it in, so that nobody ever meets half a database."""
    clave = clave or clave_para_una_base_nueva()
    with Cerrojo(de_la_base(ruta)):
        if existe(ruta):
            return
        nueva = ruta.with_suffix(".nueva")
        nueva.unlink(missing_ok=True)
        # SQLite would replay the journal of a database that was moved away into the new one.
        if _tiene_diario(ruta):
            Path(f"{ruta}-wal").replace(f"{ruta}-wal.anterior")
        with closing(conectar(nueva, clave, "rwc")) as con:
            con.execute("PRAGMA synchronous = FULL")
            esquema.migrar(con, 0)
            con.execute("PRAGMA journal_mode = WAL")
        nueva.replace(ruta)


def reconocer(ruta: Path, clave: str | None) -> tuple[str, int]:
    """The key that opens the file and its format version, found without writing to it."""
    try:
        claves = [clave] if clave else claves_guardadas()
    except fallos.FalloDeClave:
        _rechazar_si_esta_en_claro(ruta)
        raise
    for candidata in claves:
        try:
            con = conectar(ruta, candidata, "ro")
        except sqlcipher3.DatabaseError as error:
            if "not a database" in str(error):
                continue
            raise
        with closing(con):
            if con.execute("PRAGMA application_id").fetchone()[0] != esquema.IDENTIDAD:
                raise fallos.BaseAjena(ruta, _tablas(con))
            version = con.execute("PRAGMA user_version").fetchone()[0]
        if version > esquema.version_actual():
            raise fallos.BaseMasNueva(ruta, version, esquema.version_actual())
        return candidata, version
    _rechazar_si_esta_en_claro(ruta)
    if claves:
        raise fallos.por_que_no_descifra(ruta, claves)
    raise fallos.FalloDeClave(
        _(
            "Falta la clave de {ruta}: no está en el almacén de credenciales. El archivo no se ha "
            "tocado ni se ha creado otra clave. Usa su clave de recuperación, en la ventana o con "
            "«jmax recuperacion usar», o entra con el usuario que creó la base.",
            ruta=ruta,
        )
    )


def _rechazar_si_esta_en_claro(ruta: Path) -> None:
    """Only for a file that we cannot open: closing it drops this process's POSIX locks on it."""
    with ruta.open("rb") as archivo:
        if archivo.read(len(_EN_CLARO)) != _EN_CLARO:
            return
    with closing(conectar(ruta, None, "ro" if _tiene_diario(ruta) else "ro&immutable=1")) as con:
        raise fallos.BaseAjena(ruta, _tablas(con))


def _tablas(con: sqlcipher3.Connection) -> dict[str, list[str]]:
    tablas: dict[str, list[str]] = {}
    for tabla, columna in con.execute(
        "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND t.rootpage AND t.name NOT LIKE 'sqlite%'"
    ):
        tablas.setdefault(tabla, []).append(columna)
    return tablas


def _poner_al_dia(ruta: Path, clave: str) -> None:
    with Cerrojo(de_la_base(ruta)), closing(conectar(ruta, clave, "rw")) as con:
        version = con.execute("PRAGMA user_version").fetchone()[0]
        if version == esquema.version_actual():
            return
        copias.copiar(ruta, clave, "formato")
        esquema.migrar(con, version)
