"""What the commands that only read share: the filter's options, and the data to open."""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from jmax.almacen.apertura import abrir_para_mirar
from jmax.almacen.base import Base
from jmax.almacen.rutas import ruta_de_la_base
from jmax.cli import argumentos
from jmax.cli.consola import decir
from jmax.core.filtro import Filtro
from jmax.core.lugar import Lugar
from jmax.errores import ErrorJmax
from jmax.idioma import _


def opciones(orden: argparse.ArgumentParser) -> None:
    poner = orden.add_argument
    poner("--json", action="store_true", help=_("escribe JSON, sin redondear"))
    poner("--desde", type=argumentos.dia, metavar="D", help=_("primer día, como 2026-11-02"))
    poner("--hasta", type=argumentos.dia, metavar="D", help=_("último día, incluido"))
    poner("--modelo", type=argumentos.nombre, metavar="M", help=_("solo este modelo"))
    poner("--origen", type=argumentos.nombre, metavar="O", help=_("solo este origen"))
    argumentos.con_repo(orden, o_demo=True)


def filtro(args: argparse.Namespace) -> Filtro:
    if args.desde and args.hasta and args.desde > args.hasta:
        raise ErrorJmax(_("--desde es posterior a --hasta."))
    return Filtro(args.desde, args.hasta, args.modelo, args.origen)


@contextmanager
def abierta(args: argparse.Namespace) -> Iterator[tuple[Base, Lugar]]:
    with ExitStack() as pila:
        if args.demo:
            from jmax.demo import demo

            lugar = pila.enter_context(demo())
            if not args.json:
                decir(_("DATOS DE EJEMPLO: uso simulado, no el tuyo."))
        else:
            lugar = Lugar(ruta_de_la_base(repo=args.repo))
        yield pila.enter_context(abrir_para_mirar(lugar.base, clave=lugar.clave)), lugar
