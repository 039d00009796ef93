"""Telling a file's format by the keys that it starts with. Its name does not matter."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from jmax.intercambio import chat, documentos, lineas

Lector = Callable[[], Iterator[lineas.Leida]]

_CABEZA = 2**20  # bytes
# Inside a string these would end in an escaped quote, so only real keys match.
_SENAS = re.compile(
    rb'"(?:(?P<otlp>resource_?(?i:spans|metrics|logs)|batches)|(?P<chat>messages|role))"\s*:'
)
_DE_UN_TURNO = re.compile(rb'"cumplio"\s*:')


def lectores(
    rutas: Sequence[Path], al_avanzar: Callable[[int], None]
) -> Iterator[tuple[str, Lector]]:
    """A name and a reader for each file. OTLP files share one, as a trace may span several."""
    de_otlp = []
    for ruta in rutas:
        formato = _formato(ruta)
        if formato == "otlp":
            de_otlp.append(ruta)
        else:
            yield str(ruta), partial(chat.leer if formato else lineas.leer, ruta)
    if de_otlp:
        from jmax.intercambio.otlp.archivos import Archivos

        archivos = Archivos(de_otlp, al_avanzar)
        yield archivos.nombre, archivos.leer


def _formato(ruta: Path) -> str | None:
    """None is our own, whose reader also names what is wrong with a file of no known format."""
    with documentos.abrir(ruta) as archivo:
        cabeza = archivo.read(_CABEZA)
    if not (sena := _SENAS.search(cabeza)):
        return None
    # A turn may carry keys that we do not know, and its steps any JSON.
    fin_de_linea = cabeza.find(b"\n", sena.end())
    de_un_turno = _DE_UN_TURNO.search(cabeza, 0, fin_de_linea if fin_de_linea > 0 else _CABEZA)
    return None if de_un_turno else sena.lastgroup
