"""What the installer saves of an installation before replacing it, one folder each time."""

from pathlib import Path
from typing import NamedTuple

from jmax.almacen.rutas import casa
from jmax.core import literal
from jmax.idioma import _

_AVISO = "aviso.txt"


class Anterior(NamedTuple):
    nombre: str
    de_serie: bytes
    contenido: bytes


def _carpetas() -> list[Path]:
    return sorted((casa() / "anterior").glob("*/"))


def anteriores(ya_vistas: set[str]) -> list[Anterior]:
    """The saved `harness.py` files, oldest first. A broken one leaves a notice instead."""
    halladas = []
    for carpeta in _carpetas():
        guardado, de_serie = carpeta / "harness.py", carpeta / "harness.serie.py"
        if carpeta.name in ya_vistas or not (guardado.is_file() and de_serie.is_file()):
            continue
        anterior = Anterior(carpeta.name, de_serie.read_bytes(), guardado.read_bytes())
        try:
            literal.leer(anterior.contenido)
        except literal.HarnessRoto as error:
            texto = _(
                "Tu harness.py anterior tenía un error en la línea {linea}, así que se han "
                "recuperado sus últimas pistas buenas. Está guardado en {ruta}.",
                linea=error.linea,
                ruta=guardado,
            )
            with (carpeta / _AVISO).open("a", encoding="utf-8") as aviso:
                aviso.write(f"\n{texto}")
            anterior = anterior._replace(contenido=b"")
        halladas.append(anterior)
    return halladas


def avisos() -> list[str]:
    """What the installer had to say, each returned once."""
    textos = []
    for carpeta in _carpetas():
        if (aviso := carpeta / _AVISO).is_file():
            textos.append(aviso.read_text("utf-8-sig", "replace").strip())
            aviso.replace(carpeta / "aviso-visto.txt")
    return textos
