"""Reading a request's body within limits: by its length or in chunks, plain or gzipped."""

import gzip
import io
import re
import zlib
from email.message import Message

from jmax.intercambio.otlp.tramo import Excesivo, Ilegible

MAX_CUERPO = 64 * 2**20  # bytes, both as sent and decompressed
_MAX_TROZOS = 100_000
_MAX_RENGLON = 4096
_TROZO = re.compile(rb"([0-9a-fA-F]{1,16})[ \t]*(?:;[^\n]*|\r)?\n")


def largo(cabeceras: Message) -> int | None:
    """What the headers announce, checked before anything is read. None is a chunked body."""
    if transferencia := cabeceras["Transfer-Encoding"]:
        if transferencia.strip().lower() != "chunked":
            raise Ilegible("the only Transfer-Encoding is chunked")
        return None
    if not re.fullmatch(r"[0-9]{1,20}", anunciado := cabeceras.get("Content-Length", "0").strip()):
        raise Ilegible("bad Content-Length")
    return _acotado(int(anunciado))


def leer(flujo: io.BufferedIOBase, cuantos: int | None, comprimido: bool) -> bytes:
    cuerpo = _por_trozos(flujo) if cuantos is None else _exactos(flujo, cuantos)
    if comprimido:
        try:
            cuerpo = gzip.GzipFile(fileobj=io.BytesIO(cuerpo)).read(MAX_CUERPO + 1)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise Ilegible("the body is not valid gzip") from error
        _acotado(len(cuerpo))
    return cuerpo


def _acotado(cuantos: int) -> int:
    if cuantos > MAX_CUERPO:
        raise Excesivo(f"a body of more than {MAX_CUERPO >> 20} MiB")
    return cuantos


def _exactos(flujo: io.BufferedIOBase, cuantos: int) -> bytes:
    if len(leidos := flujo.read(cuantos)) < cuantos:
        raise Ilegible("the body ends early")
    return leidos


def _por_trozos(flujo: io.BufferedIOBase) -> bytes:
    cuerpo, acabado = io.BytesIO(), False
    for _trozo in range(_MAX_TROZOS):
        renglon = flujo.readline(_MAX_RENGLON)
        if acabado:  # trailers, up to an empty line
            if not renglon.strip():
                return cuerpo.getvalue()
        elif not (cabecera := _TROZO.fullmatch(renglon)):
            raise Ilegible("bad chunk")
        elif cuantos := int(cabecera[1], 16):
            _acotado(cuerpo.tell() + cuantos)
            cuerpo.write(_exactos(flujo, cuantos))
            if flujo.readline(2).strip():
                raise Ilegible("bad chunk")
        else:
            acabado = True
    raise Excesivo(f"more than {_MAX_TROZOS} chunks")
