"""`jmax importar`: store the turns of some files."""

import argparse
import sys
from pathlib import Path

from jmax.almacen.apertura import abrir
from jmax.almacen.rutas import ruta_de_la_base
from jmax.cli import argumentos
from jmax.cli.consola import decir
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio.importar import Avance, importar

_ANCHO = 60


def opciones(orden: argparse.ArgumentParser) -> None:
    orden.add_argument(
        "archivos",
        nargs="+",
        type=Path,
        metavar=_("ARCHIVO"),
        help=_("un turno por línea; vale .gz"),
    )
    orden.add_argument(
        "--origen", metavar="O", help=_("de dónde vienen, en vez de lo que diga el archivo")
    )
    argumentos.con_repo(orden)


def ejecutar(args: argparse.Namespace) -> None:
    rutas = [ruta for patron in args.archivos for ruta in _expandir(patron)]
    with abrir(ruta_de_la_base(repo=args.repo)) as base:
        try:
            informe = importar(base, rutas, args.origen, _progreso)
        finally:
            _progreso("")
    if informe.cancelada:
        raise ErrorJmax(str(informe))
    decir(str(informe))


def _expandir(patron: Path) -> list[Path]:
    """Windows' shells leave `*.jsonl` for the program to expand."""
    if patron.exists() or not patron.name or "**" in patron.name:
        return [patron]
    return sorted(patron.parent.glob(patron.name)) or [patron]


def _progreso(estado: Avance | str) -> None:
    if sys.stderr.isatty():
        print(f"{estado!s:{_ANCHO}}", end="\r", file=sys.stderr, flush=True)
