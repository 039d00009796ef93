"""`jmax enviar`: send an exported OTLP file to a team's server."""

import argparse
from pathlib import Path

from jmax.cli import dialogo
from jmax.cli.consola import decir
from jmax.idioma import _


def opciones(orden: argparse.ArgumentParser) -> None:
    poner = orden.add_argument
    poner("archivo", type=Path, metavar=_("ARCHIVO"), help=_("de «jmax exportar --formato otlp»"))
    poner(
        "url",
        metavar="URL",
        help=_("el servidor; sus cabeceras se leen de OTEL_EXPORTER_OTLP_HEADERS"),
    )


def ejecutar(args: argparse.Namespace) -> None:
    from jmax.intercambio.salida.envio import enviar  # with httpx and protobuf

    with dialogo.progreso() as mostrar:
        enviado = enviar(args.archivo, args.url, mostrar)
    decir(str(enviado))
