"""`jmax borrar`: delete a turn, a chat, a source, or old text."""

import argparse
import sys

from jmax.almacen.apertura import abrir
from jmax.almacen.base import Conexion
from jmax.almacen.rutas import ruta_de_la_base
from jmax.cli import argumentos
from jmax.cli.consola import decir
from jmax.core import borrado
from jmax.errores import ErrorJmax
from jmax.idioma import _


def opciones(orden: argparse.ArgumentParser) -> None:
    accion = argumentos.con_acciones(orden)
    turno = accion("turno", _("un turno"))
    chat = accion("chat", _("todos los turnos de un chat"))
    origen = accion("origen", _("todos los turnos de un origen"))
    texto = accion("texto", _("el texto de los turnos antiguos; sus cifras se quedan"))
    for una in (turno, chat):
        una.add_argument("id", type=argumentos.nombre, metavar="ID")
        una.add_argument(
            "--origen", type=argumentos.nombre, metavar="O", help=_("si el id está en varios")
        )
    origen.add_argument("origen", type=argumentos.nombre, metavar="O")
    texto.add_argument(
        "--dias",
        type=argumentos.natural,
        required=True,
        metavar="N",
        help=_("los de hace más de N días; 0 es todos, también los que no tienen fecha"),
    )
    for una in (turno, chat, origen, texto):
        una.add_argument("--si", action="store_true", help=_("no pide confirmación"))


def ejecutar(args: argparse.Namespace) -> None:
    with abrir(ruta_de_la_base(repo=args.repo)) as base:
        with base.lectura() as con:
            alcance = _alcance(con, args)
            cuantos = alcance.cuantos(con)
        if not cuantos and args.accion == "origen":
            raise ErrorJmax(_("No hay turnos del origen «{origen}».", origen=args.origen))
        if not cuantos:
            decir(_("No hay nada que borrar."))
            return
        if not args.si:
            _confirmar(alcance.en_palabras(cuantos))
        decir(str(borrado.borrar(base, alcance)))


def _alcance(con: Conexion, args: argparse.Namespace) -> borrado.Alcance:
    match args.accion:
        case "turno":
            return borrado.un_turno(con, args.id, args.origen)
        case "chat":
            return borrado.un_chat(con, args.id, args.origen)
        case "origen":
            return borrado.un_origen(args.origen)
    return borrado.el_texto(args.dias)


def _confirmar(que: str) -> None:
    if not (sys.stdin and sys.stdin.isatty()):
        raise ErrorJmax(f"{que} {_('Aún no se ha borrado nada: para hacerlo, añade --si.')}")
    decir(f"{que} {_('¿Seguir? (s/N)')} ", fin="")
    if sys.stdin.readline().strip().lower() not in ("s", "si", "sí", "y", "yes"):
        raise ErrorJmax(_("No se ha borrado nada."))
