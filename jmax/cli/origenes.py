"""`jmax origenes`: the sources, and which of them the live harness learns from."""

import argparse

from jmax.almacen.apertura import abrir, abrir_para_mirar
from jmax.almacen.rutas import ruta_de_la_base
from jmax.cli import argumentos
from jmax.cli.consola import decir, tabla
from jmax.core import origenes
from jmax.core.turno import ORIGEN_LOCAL
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.tablero.datos import datos


def opciones(orden: argparse.ArgumentParser) -> None:
    accion = argumentos.con_acciones(orden)
    accion("listar", _("los orígenes, con sus turnos"))
    for una in (
        accion("aprender", _("sus turnos cuentan para las pistas, los topes y la escalera")),
        accion("ignorar", _("dejan de contar para eso")),
    ):
        una.add_argument("origen", type=argumentos.nombre, metavar="O")


def ejecutar(args: argparse.Namespace) -> None:
    ruta = ruta_de_la_base(repo=args.repo)
    with abrir_para_mirar(ruta) if args.accion == "listar" else abrir(ruta) as base:
        if args.accion != "listar":
            if args.origen == ORIGEN_LOCAL:
                raise ErrorJmax(_("El harness siempre aprende de lo grabado en este equipo."))
            if args.origen not in [o.nombre for o in datos(base).origenes]:
                raise ErrorJmax(_("No hay turnos del origen «{origen}».", origen=args.origen))
            origenes.activar(base, args.origen, args.accion == "aprender")
        filas = [
            (o.nombre, o.turnos, _("✓ Sí") if o.vivo else _("No")) for o in datos(base).origenes
        ]
    if filas:
        tabla("<><", [(_("Origen"), _("Turnos"), _("El harness aprende de él")), *filas])
    else:
        decir(_("Todavía no hay turnos"))
