"""`jmax calificar`: rate an answer."""

import argparse

from jmax.almacen.apertura import abrir
from jmax.almacen.rutas import ruta_de_la_base
from jmax.cli import argumentos
from jmax.cli.consola import decir
from jmax.core.calificaciones import calificar_respuesta
from jmax.core.estrellas import comprobar
from jmax.idioma import _


def opciones(orden: argparse.ArgumentParser) -> None:
    poner = orden.add_argument
    poner("chat", type=argumentos.nombre, metavar="CHAT", help=_("el id del chat"))
    poner(
        "respuesta", type=argumentos.nombre, metavar=_("RESPUESTA"), help=_("el id de la respuesta")
    )
    poner(
        "estrellas",
        type=argumentos.natural,
        metavar=_("ESTRELLAS"),
        help=_("de 1 a 5; 0 las quita"),
    )
    poner(
        "--origen", type=argumentos.nombre, metavar="O", help=_("si varios orígenes usan esos ids")
    )
    poner("--comentario", metavar="T", help=_("un comentario que se guarda con las estrellas"))
    argumentos.con_repo(orden)


def ejecutar(args: argparse.Namespace) -> None:
    estrellas = args.estrellas or None
    comprobar(estrellas)
    with abrir(ruta_de_la_base(repo=args.repo)) as base:
        origenes = calificar_respuesta(
            base,
            args.chat,
            args.respuesta,
            estrellas,
            origen=args.origen,
            comentario=args.comentario,
        )
    if len(origenes) > 1:
        decir(
            _(
                "Esos ids son de varios turnos ({origenes}), así que ninguno ha cambiado. "
                "Elige uno con --origen.",
                origenes=", ".join(origenes),
            )
        )
    elif estrellas is None:
        decir(_("La respuesta queda sin estrellas."))
    elif origenes:
        decir(_("{estrellas} Ya cuenta en el puntaje.", estrellas="★" * estrellas))
    else:
        decir(_("Guardada, pero ningún turno tiene aún esos ids. Contará cuando aparezca."))
