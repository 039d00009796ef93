"""Reading JSON from files: opening them, taking them a value at a time, and naming a fault."""

import gzip
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from jmax.errores import ErrorJmax
from jmax.idioma import _

MAX_DOCUMENTO = 64 * 2**20  # bytes, decompressed
MAX_OBJETOS = 4_000_000  # in a document; each takes far more memory than its two braces
MAX_NIVELES = 200
FALLOS = (ErrorJmax, msgspec.DecodeError, UnicodeError, RecursionError)  # which `causa` explains

_T = TypeVar("_T")
_TROZO = 2**20
_ESCAPES = re.compile(rb"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.I)
# Files joined end to end carry a byte order mark each.
_ENTRE_VALORES = re.compile(rb"(?:[\s,]++|" + BOM_UTF8 + rb")*+")
# Up to the next bracket outside a string, or to a string that its line does not close.
_HASTA_UN_CORCHETE = re.compile(
    rb'(?:[^"\[\]{}]++|"(?:[^"\\\n]++|\\.)*+")*+(?:([\[{])|([\]}])|"(?:[^"\\\n]++|\\.)*+\\?(\n))'
)


class Documento(NamedTuple):
    texto: bytes
    linea: int  # on which it starts
    lista: int  # which of the file's outermost arrays holds it; 0 for none


@contextmanager
def abrir(ruta: Path) -> Iterator[gzip.GzipFile | BufferedReader]:
    """The file's bytes, unzipped. A fault in reading them is named."""
    try:
        if ruta.exists() and not ruta.is_file():
            raise ErrorJmax(_("{ruta} no es un archivo.", ruta=ruta))
        with ruta.open("rb") as crudo:
            yield gzip.GzipFile(fileobj=crudo) if crudo.peek(2)[:2] == b"\x1f\x8b" else crudo
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ErrorJmax(_("{ruta}: el gzip está cortado o dañado.", ruta=ruta)) from error
    except FileNotFoundError as error:
        raise ErrorJmax(_("No existe el archivo {ruta}.", ruta=ruta)) from error
    except OSError as error:
        raise ErrorJmax(
            _("No se puede leer {ruta} ({causa}).", ruta=ruta, causa=error.strerror)
        ) from error


def leer(ruta: Path) -> Iterator[Documento]:
    """Each outermost object, however it is laid out. An outermost array gives its elements."""
    with abrir(ruta) as archivo:
        cursor = _Cursor(archivo)
        listas, abierta = 0, 0  # the line on which the array that is open started
        try:
            while signo := cursor.siguiente():
                if signo == (b"]" if abierta else b"["):
                    abierta = 0 if abierta else cursor.linea
                    listas += bool(abierta)
                    cursor.tomar(1)
                elif signo in b"{[":
                    linea = cursor.linea
                    yield Documento(cursor.valor(), linea, listas if abierta else 0)
                else:
                    raise ErrorJmax(_("se esperaba un objeto JSON entre llaves"))
        except ErrorJmax as error:
            raise en_la_linea(ruta, cursor.linea, str(error)) from error
        if abierta:
            raise en_la_linea(ruta, abierta, _sin_cerrar())


class _Cursor:
    def __init__(self, archivo: gzip.GzipFile | BufferedReader) -> None:
        self._archivo = archivo
        self._datos = bytearray()
        self.linea = 1

    def siguiente(self) -> bytes:
        """The next byte that means something; none at the end of the file."""
        while True:
            if hueco := _ENTRE_VALORES.match(self._datos):
                self.tomar(hueco.end())
            if len(self._datos) >= len(BOM_UTF8) or not self._leer_mas():
                return bytes(self._datos[:1])

    def tomar(self, cuantos: int) -> bytes:
        tomado = bytes(self._datos[:cuantos])
        del self._datos[:cuantos]
        self.linea += tomado.count(b"\n")
        return tomado

    def valor(self) -> bytes:
        """The object or array that starts here, found by its brackets and not yet checked."""
        sitio = nivel = objetos = 0
        buscar, datos = _HASTA_UN_CORCHETE.match, self._datos
        while True:
            while hallado := buscar(datos, sitio):
                sitio = hallado.end()
                if hallado.lastindex == 1:
                    nivel += 1
                    objetos += 1
                    if nivel > MAX_NIVELES:
                        raise ErrorJmax(_("el JSON tiene demasiados niveles"))
                    if objetos > MAX_OBJETOS:
                        raise ErrorJmax(_("tiene más de {n} objetos", n=MAX_OBJETOS))
                elif hallado.lastindex == 2:
                    nivel -= 1
                    if not nivel:
                        return self.tomar(sitio)
                else:
                    raise ErrorJmax(_sin_cerrar())
            if len(datos) >= MAX_DOCUMENTO:
                raise ErrorJmax(demasiado_grande())
            if not self._leer_mas():
                raise ErrorJmax(_sin_cerrar())

    def _leer_mas(self) -> bool:
        """As much again, so that a long string is not scanned many times."""
        hay = len(self._datos)
        self._datos += self._archivo.read(min(max(hay, _TROZO), MAX_DOCUMENTO - hay))
        return len(self._datos) > hay


def _sin_cerrar() -> str:
    return _("el JSON que empieza aquí está cortado: le falta cerrar una llave o unas comillas")


def demasiado_grande() -> str:
    return _("pasa del límite de {n} MiB; repártelo en varias líneas", n=MAX_DOCUMENTO >> 20)


def decodificar(decodificador: msgspec.json.Decoder[_T], texto: bytes) -> _T:
    try:
        return decodificador.decode(texto)
    except msgspec.DecodeError:
        # Cutting a text in the middle of an emoji leaves half of it, which is valid JSON.
        return decodificador.decode(_ESCAPES.sub(lambda m: rb"\ufffd" if m[1] else m[0], texto))


@contextmanager
def leyendo(ruta: Path, numero: int) -> Iterator[None]:
    """Inside it, a fault of the input is named with its place and cause."""
    try:
        yield
    except FALLOS as error:
        raise en_la_linea(ruta, numero, causa(error)) from error


def en_la_linea(ruta: Path, numero: int, causa: str) -> ErrorJmax:
    return ErrorJmax(_("{ruta}, línea {n}: {causa}.", ruta=ruta, n=numero, causa=causa))


def causa(error: BaseException) -> str:
    """Why a value could not be decoded."""
    if isinstance(error, ErrorJmax):
        return str(error)
    if isinstance(error, UnicodeError):
        return _("no es texto en UTF-8; guarda el archivo con esa codificación")
    if isinstance(error, RecursionError):
        return _("el JSON tiene demasiados niveles")
    if not isinstance(error, msgspec.ValidationError):
        return _("no es JSON válido ({detalle})", detalle=error)
    detalle, _en, campo = str(error).partition(" - at `$")
    campo = campo.strip(".`")
    if falta := re.search(r"missing required field `(\w+)`", detalle):
        return _("falta «{campo}»", campo=".".join(filter(None, (campo, falta[1]))))
    return _("el valor de «{campo}» no vale ({detalle})", campo=campo or "$", detalle=detalle)
