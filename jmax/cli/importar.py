"""`jmax importar`: store the turns of some files, or of a pilot's."""

import argparse
from collections.abc import Callable
from pathlib import Path

from jmax.almacen.apertura import abrir
from jmax.almacen.base import Base
from jmax.almacen.rutas import ruta_de_la_base
from jmax.cli import argumentos, dialogo
from jmax.cli.consola import decir
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio.ajena.archivo import es_una_base
from jmax.intercambio.al_dia import nombre_de_origen
from jmax.intercambio.cifrado import exigir_archivo
from jmax.intercambio.importar import Informe, importar
from jmax.intercambio.piloto import es_piloto, importar_piloto
from jmax.tablero.secciones import catalogo


def opciones(orden: argparse.ArgumentParser) -> None:
    orden.add_argument(
        "archivos",
        nargs="+",
        type=Path,
        metavar=_("ARCHIVO"),
        help=_("turnos en JSON Lines, OTLP o chats de OpenAI, también en .gz; o un piloto, .jmax"),
    )
    orden.add_argument(
        "--origen", metavar="O", help=_("de dónde vienen, en vez de lo que diga el archivo")
    )
    argumentos.con_repo(orden)


def ejecutar(args: argparse.Namespace) -> None:
    rutas = [ruta for patron in args.archivos for ruta in _expandir(patron)]
    for ruta in filter(es_una_base, rutas):
        raise ErrorJmax(_("{ruta} es una base de datos: usa «jmax traer».", ruta=ruta))
    pilotos = any(map(es_piloto, rutas))
    if pilotos and len(rutas) > 1:
        raise ErrorJmax(_("Cada piloto tiene su frase y su origen: impórtalos de uno en uno."))
    with abrir(ruta_de_la_base(repo=args.repo)) as base, dialogo.progreso() as mostrar:
        if pilotos:
            informe = _un_piloto(base, rutas[0], args.origen, mostrar)
        else:
            informe = importar(base, rutas, args.origen, mostrar)
    if informe.cancelada:
        raise ErrorJmax(str(informe))
    decir(str(informe))


def _un_piloto(
    base: Base, ruta: Path, origen: str | None, mostrar: Callable[[object], None]
) -> Informe:
    exigir_archivo(ruta)
    nombre = nombre_de_origen(ruta.stem if origen is None else origen)
    if origen is None and nombre in catalogo(base).origenes:  # two clients may pick one name
        raise ErrorJmax(
            _(
                "Ya hay un origen «{origen}». Escríbelo en --origen si es el mismo piloto, o pon "
                "otro si no.",
                origen=nombre,
            )
        )
    frase = dialogo.pedir_secreto(_("Frase del archivo"))
    return importar_piloto(base, ruta, frase, nombre, mostrar)


def _expandir(patron: Path) -> list[Path]:
    """Windows' shells leave `*.jsonl` for the program to expand."""
    if patron.exists() or not patron.name or "**" in patron.name:
        return [patron]
    return sorted(patron.parent.glob(patron.name)) or [patron]
