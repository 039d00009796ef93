"""`jmax recuperacion`: show, save or use the recovery key. It is never an argument."""

import argparse
import sys
from getpass import getpass
from pathlib import Path

from jmax.almacen import recuperacion
from jmax.almacen.apertura import abrir
from jmax.almacen.restauracion import restaurar
from jmax.almacen.rutas import ruta_de_la_base
from jmax.cli import argumentos
from jmax.cli.consola import avisar, decir
from jmax.idioma import _


def opciones(orden: argparse.ArgumentParser) -> None:
    accion = argumentos.con_acciones(orden)
    accion("ver", _("muestra la clave de recuperación"))
    guardar = accion("guardar", _("la guarda en un archivo nuevo"))
    guardar.add_argument("archivo", type=Path, metavar=_("ARCHIVO"))
    con_archivo(accion("usar", _("abre con ella una base cuya clave se ha perdido")))


def con_archivo(accion: argparse.ArgumentParser) -> None:
    accion.add_argument(
        "--archivo-de-clave",
        type=Path,
        metavar=_("ARCHIVO"),
        help=_("lee de ahí la clave de recuperación, en vez de pedirla"),
    )


def pedir_la_clave(args: argparse.Namespace) -> str:
    if args.archivo_de_clave:
        return recuperacion.de_archivo(args.archivo_de_clave)
    if sys.stdin.isatty():
        return recuperacion.de_texto(getpass(_("Clave de recuperación") + ": "))
    return recuperacion.de_texto(sys.stdin.read())


def ejecutar(args: argparse.Namespace) -> None:
    ruta = ruta_de_la_base(repo=args.repo)
    if args.accion == "usar":
        decir(str(restaurar(ruta, ruta, pedir_la_clave(args))))
    elif args.accion == "ver":
        with abrir(ruta, solo_lectura=True) as base:
            decir(recuperacion.legible(base))
        avisar(recuperacion.consejo())
    else:
        with abrir(ruta) as base:
            recuperacion.guardar(base, args.archivo)
        decir(_("Clave guardada en {ruta}.", ruta=args.archivo), fin=" ")
        decir(recuperacion.consejo())
