"""The `jmax` command. Each subcommand is a module with `opciones` and `ejecutar`."""

import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module

from jmax.cli.argumentos import Analizador
from jmax.cli.consola import avisar, preparar_salida
from jmax.errores import ErrorJmax
from jmax.idioma import _, marcar

ORDENES = {
    "traza": marcar("Muestra el tablero. Solo lee."),
    "importar": marcar("Guarda los turnos de unos archivos, o los de un piloto."),
    "traer": marcar("Guarda los turnos de la base de otro JMAX, sin tocarla."),
    "recibir": marcar("Recibe las trazas de otros agentes, por OpenTelemetry."),
    "exportar": marcar("Escribe los turnos en JSON Lines, CSV u OTLP, o cifrados para un piloto."),
    "enviar": marcar("Manda una exportación OTLP al servidor de un equipo."),
    "calificar": marcar("Pone estrellas a una respuesta."),
    "pistas": marcar("Lista, fija o quita las pistas de harness.py, o deshace un cambio."),
    "topes": marcar("Prueba, fija o deshace los topes de un modelo."),
    "comparar": marcar("Compara dos periodos, dos modelos, o el antes y el después de un cambio."),
    "calificaciones": marcar("Muestra qué calificar primero, y las estrellas de cada modelo."),
    "preguntar": marcar("Hace una pregunta a un modelo, que puede usar herramientas."),
    "clave": marcar("Guarda la clave de la API de un servidor en el almacén de credenciales."),
    "origenes": marcar("Lista los orígenes, y elige de cuáles aprende el harness."),
    "borrar": marcar("Borra un turno, un chat, un origen, o el texto antiguo."),
    "copias": marcar("Lista, hace o restaura copias de seguridad."),
    "recuperacion": marcar("Muestra, guarda o usa la clave de recuperación."),
    "diagnostico": marcar("Comprueba cada parte, y escribe lo que hace falta para pedir ayuda."),
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    preparar_salida()
    analizador = Analizador(prog="jmax", description=_("El harness de JMAX, desde la consola."))
    analizador.con_version()
    ordenes = analizador.add_subparsers(dest="orden", required=True, title=_("órdenes"))
    for nombre, ayuda in ORDENES.items():
        orden = ordenes.add_parser(nombre, help=_(ayuda), description=_(ayuda))
        if nombre in argv[:1]:  # only the command in use pays for its imports
            modulo = import_module(f"jmax.cli.{nombre}")
            modulo.opciones(orden)
    if not argv:
        analizador.print_help()
        return 0
    opciones = analizador.parse_args(argv)
    return atender(lambda: modulo.ejecutar(opciones))


def atender(orden: Callable[[], None]) -> int:
    """Run a command, and turn its failure into a message and an exit code."""
    try:
        orden()
        sys.stdout.flush()
    except ErrorJmax as error:
        avisar(str(error))
        return 1
    except KeyboardInterrupt:
        avisar(_("Interrumpido."))
        return 130
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python flushes once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
