"""`jmax clave`: store a server's API key. It is never an argument, which others could read."""

import argparse
import sys
from getpass import getpass

from jmax.agente.direccion import Direccion
from jmax.cli.consola import decir
from jmax.errores import ErrorJmax
from jmax.idioma import _


def opciones(orden: argparse.ArgumentParser) -> None:
    orden.add_argument("url", metavar="URL", help=_("la dirección del servidor"))
    orden.add_argument("--quitar", action="store_true", help=_("borra la clave guardada"))


def ejecutar(args: argparse.Namespace) -> None:
    direccion = Direccion.de(args.url)
    if args.quitar:
        direccion.guardar_clave("")
        decir(_("{url} ya no tiene clave.", url=direccion.origen))
        return
    clave = getpass(_("Clave de la API") + ": ") if sys.stdin.isatty() else sys.stdin.readline()
    if not clave.strip():
        raise ErrorJmax(_("No has escrito ninguna clave."))
    direccion.guardar_clave(clave)
    decir(_("Clave guardada para {url}.", url=direccion.origen))
