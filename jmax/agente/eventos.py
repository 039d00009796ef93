"""Server-sent events, from bytes that may be cut anywhere."""

import re
from collections.abc import Iterable, Iterator

_FIN_DE_LINEA = re.compile(rb"\r\n|\n|\r")


def eventos(trozos: Iterable[bytes]) -> Iterator[tuple[bool, str]]:
    """Each event as (whether it is an error, its data). Comments and empty events give nothing."""
    datos: list[str] = []
    es_error = False
    for linea in _lineas(trozos):
        campo, _separador, valor = linea.partition(":")
        # Older llama-servers put an error in a field of its own.
        if campo in ("data", "error"):
            datos.append(valor.removeprefix(" "))
        es_error |= campo == "error" or (campo, valor.strip()) == ("event", "error")
        if not linea:
            # Some proxies wrap their keep-alive comment in a data line.
            if texto := "\n".join(d for d in datos if not d.startswith(":")).strip():
                yield es_error, texto
            datos, es_error = [], False


def _lineas(trozos: Iterable[bytes]) -> Iterator[str]:
    """Decoded only once whole. A blank one closes the stream, for a server that leaves it out."""
    pendiente = bytearray()
    tras_retorno = False
    for trozo in filter(None, trozos):
        *enteras, resto = _FIN_DE_LINEA.split(trozo.removeprefix(b"\n") if tras_retorno else trozo)
        tras_retorno = trozo.endswith(b"\r")
        for entera in enteras:
            yield (pendiente + entera).decode("utf-8-sig", "replace")
            pendiente.clear()
        pendiente += resto
    yield pendiente.decode("utf-8-sig", "replace")
    yield ""
