"""`agent_eval`: run a suite against the fake model or a running llama-server."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import TypeVar, get_args

from jmax.agente import Opciones
from jmax.agente.buscar import modelos_de
from jmax.almacen.ajustes import Ruta
from jmax.cli import argumentos, atender
from jmax.cli.consola import decir, preparar_salida
from jmax.errores import ErrorJmax
from jmax.evaluacion import humo, informe, simulada
from jmax.idioma import _

_CONTEXTO_MINIMO = 2048
_Nombre = TypeVar("_Nombre", bound=str)


def main(argv: Sequence[str] | None = None) -> int:
    preparar_salida()
    analizador = argumentos.Analizador(
        prog="agent_eval",
        description=_("Prueba el harness con un modelo falso, o todo con uno real."),
    )
    analizador.con_version()
    contra = analizador.add_mutually_exclusive_group().add_argument
    contra("--mock-harness", action="store_true", help=_("usa el modelo falso"))
    contra(
        "--port", type=argumentos.natural, metavar="P", help=_("usa el llama-server de este puerto")
    )
    poner = analizador.add_argument
    poner("--routes", metavar="R", help=_("grammar, native o auto, separadas por comas"))
    poner("--suite", choices=["smoke10"], help=_("diez tareas reales; es la de --port"))
    poner("--case", metavar="C", help=_("solo estos casos, separados por comas"))
    poner(
        "--model-name",
        type=argumentos.nombre,
        metavar="M",
        help=_("el modelo, si el servidor tiene varios"),
    )
    poner("--out", type=Path, metavar="DIR", help=_("dónde dejar informe.json e informe.txt"))
    poner(
        "--context-size",
        type=argumentos.natural,
        metavar="N",
        help=_("tokens de contexto del modelo"),
    )
    poner("--max-tokens", type=argumentos.natural, metavar="N", help=_("tokens de una respuesta"))
    args = analizador.parse_args(argv)
    return atender(lambda: _ejecutar(args))


def _ejecutar(args: argparse.Namespace) -> None:
    if (args.port is None) != args.mock_harness or (args.suite and args.mock_harness):
        raise ErrorJmax(
            _("Usa --mock-harness para probar el harness, o --port para las tareas reales.")
        )
    if args.context_size is not None and args.context_size < _CONTEXTO_MINIMO:
        raise ErrorJmax(_("--context-size tiene que ser al menos {n}.", n=_CONTEXTO_MINIMO))
    suite = "mock" if args.mock_harness else "smoke10"
    pruebas = _pruebas(args)
    if args.out:
        informe.guardar(args.out, suite, [])  # a folder that will not do is named before the run
    veredictos = []
    for prueba in pruebas:
        veredictos.append(prueba())
        decir(f"{veredictos[-1]}\n", fin="")
        if args.out:
            informe.guardar(args.out, suite, veredictos)
    if any(veredicto.fallos for veredicto in veredictos):
        raise ErrorJmax(informe.resumen(veredictos))
    decir(informe.resumen(veredictos))


def _pruebas(args: argparse.Namespace) -> list[Callable[[], informe.Veredicto]]:
    base = Opciones(modelo=args.model_name, contexto=args.context_size, max_tokens=args.max_tokens)
    rutas = _elegidos(
        args.routes or ("grammar,native" if args.mock_harness else "auto"), get_args(Ruta)
    )
    pruebas: dict[tuple[str, Ruta], Callable[[], informe.Veredicto]]
    if args.mock_harness:
        pruebas = {
            (caso.nombre, ruta): partial(simulada.probar, caso, replace(base, ruta=ruta, clave=""))
            for ruta in rutas
            for caso in simulada.casos()
            if ruta in caso.rutas
        }
    else:
        url = f"http://127.0.0.1:{args.port}/v1"
        modelos_de(url, Event())  # a dead server is one message, not ten failures
        pruebas = {
            (tarea.nombre, ruta): partial(humo.probar, tarea, replace(base, ruta=ruta, url=url))
            for ruta in rutas
            for tarea in humo.tareas()
        }
    nombres = list(dict.fromkeys(nombre for nombre, _ruta in pruebas))
    pedidos = _elegidos(args.case, nombres) if args.case else nombres
    return [prueba for (nombre, _ruta), prueba in pruebas.items() if nombre in pedidos]


def _elegidos(lista: str, posibles: Sequence[_Nombre]) -> list[_Nombre]:
    por_nombre: dict[str, _Nombre] = {posible: posible for posible in posibles}
    try:
        return [por_nombre[nombre.strip()] for nombre in lista.split(",")]
    except KeyError as otro:
        raise ErrorJmax(
            _("{que} no vale; elige entre {otro}", que=otro, otro=", ".join(posibles))
        ) from None


if __name__ == "__main__":
    raise SystemExit(main())
