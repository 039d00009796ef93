"""The Python half of the launchers: call an entry point, and tell how it ended."""

import os
import sys
from importlib import import_module

from jmax_windows.importacion import acelerar

# Another program's Qt may have set these, and its plugins would not load in ours.
_DE_OTRO_QT = ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH", "PYQTGRAPH_QT_LIB")
_MAX_DETALLE = 8000


def ejecutar(entrada: str, ventana: int) -> int | str:
    """The exit code, or a failure for the launcher to log and show, with its cause last."""
    acelerar(sys.prefix)
    if ventana:
        for variable in _DE_OTRO_QT:
            os.environ.pop(variable, None)
        # A program with no console has no streams, and would die at its first write.
        nada = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
        sys.stdout, sys.stderr = sys.stdout or nada, sys.stderr or nada
    modulo, _, funcion = entrada.partition(":")
    try:
        codigo = getattr(import_module(modulo), funcion)()
    except SystemExit as salida:
        codigo = salida.code
    except KeyboardInterrupt:
        return 130
    except BaseException as error:
        return _describir(error)
    if codigo is None or isinstance(codigo, int):
        return codigo or 0
    if ventana:
        return str(codigo)
    print(codigo, file=sys.stderr)
    return 1


def _describir(error: BaseException) -> str:
    import traceback

    causa = type(error).__name__
    # Any other message might quote a conversation, and the log is not encrypted.
    if isinstance(error, ImportError | SyntaxError | NameError | OSError):
        causa += ": " + " ".join(str(error).split())
    return "".join(["\n", *traceback.format_tb(error.__traceback__), causa])[-_MAX_DETALLE:]
