"""`jmax recibir`: store the traces that other agents send, until it is stopped."""

import argparse
import signal
import sys
import time
from contextlib import suppress
from functools import lru_cache

from jmax.almacen import ajustes
from jmax.almacen.apertura import abrir
from jmax.almacen.rutas import casa, ruta_de_la_base
from jmax.cli import argumentos
from jmax.cli.consola import avisar, decir
from jmax.core.guardia import Guardia, sin_copia
from jmax.idioma import _
from jmax.intercambio.otlp import acceso

_ULTIMO_PUERTO = 65535


def opciones(orden: argparse.ArgumentParser) -> None:
    orden.add_argument(
        "--puerto",
        type=_puerto,
        metavar="P",
        help=_("en vez del de Ajustes, que empieza siendo el 4318; con 0, uno libre"),
    )
    orden.add_argument(
        "--token-nuevo", action="store_true", help=_("cambia el token; el anterior deja de valer")
    )
    argumentos.con_repo(orden)


def _puerto(texto: str) -> int:
    if (puerto := argumentos.natural(texto)) > _ULTIMO_PUERTO:
        raise argparse.ArgumentTypeError(_("el último puerto es el {n}", n=_ULTIMO_PUERTO))
    return puerto


def ejecutar(args: argparse.Namespace) -> None:
    from jmax.intercambio.otlp.servidor import Servidor

    puerto = ajustes.leer(casa()).puerto if args.puerto is None else args.puerto
    sin_repetir = lru_cache(maxsize=1)(avisar)  # a sender with a wrong token keeps trying
    with abrir(ruta_de_la_base(repo=args.repo)) as base:
        servidor = Servidor(base, acceso.token(), puerto, sin_repetir)
        guardia = Guardia(base, lambda causa: avisar(sin_copia(causa)))
        with suppress(KeyboardInterrupt), guardia, servidor:
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            if args.token_nuevo:  # only now, so that a busy port leaves the old one
                servidor.token = acceso.token(nuevo=True)
            _presentar(servidor.puerto, servidor.token)
            while True:
                time.sleep(60)
    decir(f"{servidor.cuenta}.")


def _presentar(puerto: int, token: str) -> None:
    decir(_("Escuchando en {url}. Ctrl+C lo para.", url=acceso.direccion(puerto)))
    decir(_("Pega estas líneas en la consola desde la que arrancas tu agente."))
    for consola, nombre in acceso.CONSOLAS.items():
        decir(f"\n# {nombre}\n{acceso.lineas(puerto, token, consola)}")
    decir()
    sys.stdout.flush()
