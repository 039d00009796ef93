"""`jmax preguntar`: one turn with a model. The answer goes to stdout, and the steps to stderr."""

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

from jmax.agente import Opciones, Oyente, run_turn
from jmax.agente.contrato import URL_DE_COSTUMBRE, Modo, en_claro
from jmax.almacen.ajustes import Consola, Ruta
from jmax.cli import argumentos
from jmax.cli.consola import avisar, decir, en_una_linea
from jmax.core.presupuestos import leer_topes
from jmax.core.turno import Donde, Paso
from jmax.errores import ErrorJmax
from jmax.idioma import _


def opciones(orden: argparse.ArgumentParser) -> None:
    poner, nombre = orden.add_argument, argumentos.nombre
    poner("texto", metavar=_("TEXTO"), help=_("la pregunta"))
    poner(
        "--url", default=URL_DE_COSTUMBRE, help=_("el servidor; si no, {url}", url=URL_DE_COSTUMBRE)
    )
    poner("--modelo", type=nombre, metavar="M", help=_("el modelo, si el servidor tiene varios"))
    poner(
        "--ruta", choices=get_args(Ruta), default="auto", help=_("cómo pide herramientas el modelo")
    )
    poner(
        "--carpeta", type=Path, default=Path(), metavar="DIR", help=_("dónde trabaja; si no, aquí")
    )
    poner(
        "--modo", choices=get_args(Modo), default="preguntar", help=_("qué puede hacer sin permiso")
    )
    poner("--tope", metavar="T", help=_("otros topes para este turno: pasos=8,segundos=60"))
    poner("--chat", type=nombre, metavar="ID", help=_("sigue un chat anterior"))
    poner("--donde", choices=get_args(Donde), help=_("si no es lo que dice su dirección"))
    poner("--consola", choices=get_args(Consola), help=_("la consola para las órdenes"))
    poner(
        "--contexto", type=argumentos.natural, metavar="N", help=_("tokens de contexto del modelo")
    )


class _Terminal(Oyente):
    """Shows the turn to a person at a terminal. A pipe gets only the answer and the warnings."""

    def __init__(self) -> None:
        self.escrito = ""  # on screen since the last call
        self._a_la_vista = sys.stdout.isatty()

    def texto(self, trozo: str) -> None:
        if self._a_la_vista:
            self.escrito += trozo
            decir(trozo, fin="")

    def llamada(self, herramienta: str, argumentos: Mapping[str, Any]) -> None:
        if self.escrito:
            self.escrito = ""
            decir()

    def paso(self, paso: Paso) -> None:
        if sys.stderr.isatty():
            linea = f"{'✓' if paso.ok else '✗'} {paso.herramienta} {paso.error or paso.argumentos}"
            avisar(en_una_linea(linea, 110))

    def aviso(self, texto: str) -> None:
        avisar(texto)

    def permiso(self, herramienta: str, argumentos: Mapping[str, Any]) -> bool:
        if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            avisar(
                _(
                    "Sin nadie a quien preguntar, {nombre} no se ejecuta. Mira --modo.",
                    nombre=herramienta,
                )
            )
            return False
        avisar(f"{herramienta}\n{en_claro(argumentos)}\n" + _("¿Lo permites? [s/N]"))
        return sys.stdin.readline().strip().lower() in ("s", "si", "sí", "y", "yes")


def ejecutar(args: argparse.Namespace) -> None:
    campos = ("url", "modelo", "ruta", "carpeta", "modo", "donde", "consola", "contexto")
    tope = {} if args.tope is None else leer_topes(args.tope)
    elegidas = Opciones(tope=tope, **{campo: getattr(args, campo) for campo in campos})
    terminal = _Terminal()
    resultado = run_turn(args.texto, elegidas, chat=args.chat, oyente=terminal)
    if terminal.escrito:
        decir()
    elif resultado.respuesta:
        decir(resultado.respuesta)
    if resultado.problema:
        raise ErrorJmax(resultado.problema)
    if resultado.grabado and sys.stderr.isatty():
        avisar(
            _(
                "Para calificarla: jmax calificar {chat} {id} 5",
                chat=resultado.chat,
                id=resultado.id,
            )
        )
