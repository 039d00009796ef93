"""Plain text for a console or a pipe."""

import io
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence

from jmax import idioma
from jmax.almacen import ajustes
from jmax.almacen.rutas import casa

# A trace must not move the cursor, recolour the terminal or reverse the line.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def preparar_salida() -> None:
    """Set the language and the encoding."""
    idioma.preferir(ajustes.si_se_pueden_leer(casa()).idioma)
    # Python already writes Unicode to a Windows console; a pipe would get the ANSI code page.
    for flujo in (sys.stdout, sys.stderr):
        if isinstance(flujo, io.TextIOWrapper):
            flujo.reconfigure(encoding="utf-8", errors="replace")


def decir(texto: str = "", fin: str = "\n") -> None:
    print(_CONTROL.sub(" ", texto), end=fin, flush=not fin)


def avisar(texto: str) -> None:
    print(_CONTROL.sub(" ", texto), file=sys.stderr, flush=True)


def en_una_linea(texto: str, maximo: int | None = None) -> str:
    texto = " ".join(texto.split())
    return texto if maximo is None or len(texto) <= maximo else texto[: maximo - 1] + "…"


def _ancho(texto: str) -> int:
    if texto.isascii():
        return len(texto)
    anchas = sum(unicodedata.east_asian_width(letra) in "WF" for letra in texto)
    return len(texto) + anchas - sum(unicodedata.combining(letra) > 0 for letra in texto)


def tabla(alineacion: str, filas: Iterable[Sequence[object]]) -> None:
    """Print rows in columns; `alineacion` has a `<` or a `>` for each."""
    celdas = [[en_una_linea(str(celda)) for celda in fila] for fila in filas]
    anchos = [max(map(_ancho, columna)) for columna in zip(*celdas, strict=True)]
    for fila in celdas:
        trozos = []
        for celda, ancho, lado in zip(fila, anchos, alineacion, strict=True):
            relleno = " " * (ancho - _ancho(celda))
            trozos.append(celda + relleno if lado == "<" else relleno + celda)
        decir("  " + "  ".join(trozos).rstrip())
