"""A pilot's file: a SQLCipher database, keyed by a passphrase, of compressed turn-file lines."""

import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import msgspec
import sqlcipher3

from jmax.almacen.base import Base
from jmax.almacen.fallos import PAGINA
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio.al_dia import Puesta, poner_al_dia
from jmax.intercambio.cifrado import NoDescifra, conectar, exigir_archivo
from jmax.intercambio.importar import Avance, Fuente
from jmax.intercambio.lineas import MAX_LINEA, Leida, Linea

EXTENSION = ".jmax"
MIN_FRASE = 10  # characters; whoever has the file can try passphrases at leisure
IDENTIDAD = 0x4A4D5846  # "JMXF"
VERSION = 1
_TROZO = 1_000_000  # bytes of lines that are compressed together
MAX_TROZO = _TROZO + 4 * MAX_LINEA


def es_piloto(ruta: Path) -> bool:
    return ruta.suffix.lower() == EXTENSION


def _normal(frase: str) -> str:
    """The same passphrase however a keyboard composes its accents, or a paste pads it."""
    return unicodedata.normalize("NFC", frase.lstrip("\ufeff").strip())


def comprobar_frase(frase: str, repetida: str | None = None) -> None:
    if repetida is not None and _normal(repetida) != _normal(frase):
        raise ErrorJmax(_("Las dos frases no son iguales."))
    if len(_normal(frase)) < MIN_FRASE:
        raise ErrorJmax(
            _(
                "La frase necesita al menos {n} caracteres. Cuatro palabras al azar van bien.",
                n=MIN_FRASE,
            )
        )


def escribir(ruta: Path, frase: str, lineas: Iterable[bytes]) -> None:
    """Fill an empty file. It has no journal: the caller throws it away if this fails."""
    try:
        con = conectar(ruta, "rw", _normal(frase))
        assert con is not None
        with closing(con):
            con.executescript(
                f"PRAGMA journal_mode = OFF; PRAGMA application_id = {IDENTIDAD};"
                f"PRAGMA user_version = {VERSION};"
                "CREATE TABLE trozos (n INTEGER PRIMARY KEY, lineas BLOB NOT NULL); BEGIN"
            )
            for trozo in _trozos(lineas):
                con.execute("INSERT INTO trozos (lineas) VALUES (?)", (zlib.compress(trozo),))
            con.execute("COMMIT")
    except sqlcipher3.OperationalError as error:
        if "disk" in str(error) or "unable to open" in str(error):
            raise OSError(0, str(error)) from error
        raise


def _trozos(lineas: Iterable[bytes]) -> Iterator[bytearray]:
    trozo = bytearray()
    for linea in lineas:
        trozo += linea
        if len(trozo) >= _TROZO:
            yield trozo
            trozo = bytearray()
    if trozo:
        yield trozo


def importar_piloto(
    base: Base,
    ruta: Path,
    frase: str,
    origen: str,
    al_avanzar: Callable[[Avance], None] = lambda _avance: None,
) -> Puesta:
    """Store its turns under `origen`. A later file of the same pilot adds what is new."""
    with _abierto(ruta, frase) as con:
        return poner_al_dia(base, Fuente(str(ruta), partial(_leer, con, ruta)), origen, al_avanzar)


def probar_frase(ruta: Path, frase: str) -> None:
    with _abierto(ruta, frase):
        pass


@contextmanager
def _abierto(ruta: Path, frase: str) -> Iterator[sqlcipher3.Connection]:
    exigir_archivo(ruta)
    tamano = ruta.stat().st_size
    if not tamano or tamano % PAGINA:
        raise _danado(ruta)
    try:
        con = conectar(ruta, "ro&immutable=1", _normal(frase))
    except sqlcipher3.DatabaseError as error:
        raise _danado(ruta) from error
    if con is None:
        raise NoDescifra(
            _(
                "La frase no abre {ruta}. Distingue mayúsculas y acentos; si es la correcta, el "
                "archivo está dañado.",
                ruta=ruta,
            )
        )
    with closing(con):
        if con.execute("PRAGMA application_id").fetchone()[0] != IDENTIDAD:
            raise _danado(ruta)
        if con.execute("PRAGMA user_version").fetchone()[0] > VERSION:
            raise ErrorJmax(
                _("{ruta} viene de una versión más nueva de JMAX. Actualízalo.", ruta=ruta)
            )
        yield con


def _leer(con: sqlcipher3.Connection, ruta: Path) -> Iterator[Leida]:
    decodificar = msgspec.json.Decoder(Linea).decode
    try:
        for (comprimido,) in con.execute(
            "SELECT CASE WHEN length(lineas) <= ? THEN lineas END FROM trozos ORDER BY n",
            (MAX_TROZO,),
        ):
            descompresor = zlib.decompressobj()
            trozo = descompresor.decompress(comprimido, MAX_TROZO)
            if not descompresor.eof:
                raise _danado(ruta)
            for texto in trozo.splitlines():
                linea = decodificar(texto)
                linea.comienzo()
                linea.lugar()
                yield Leida(linea, len(texto))
    except (sqlcipher3.DatabaseError, zlib.error, ValueError, TypeError, RecursionError) as error:
        raise _danado(ruta) from error


def _danado(ruta: Path) -> ErrorJmax:
    return ErrorJmax(
        _(
            "{ruta} está cortado o dañado, o no es el archivo de un piloto. Pide que te lo envíen "
            "de nuevo.",
            ruta=ruta,
        )
    )
