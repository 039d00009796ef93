"""What the launchers call: run an entry point, and explain a failure to start."""

import os
import sys
from importlib import import_module

from .importacion import acelerar

VENTANA = "gui.inicio:main"
# Another program's Qt may have set these, and its plugins would not load in ours.
_DE_OTRO_QT = ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH", "PYQTGRAPH_QT_LIB")
_SIN_ESTO_QT_ABORTA = r"Lib\site-packages\PySide6\plugins\platforms\qwindows.dll"


def _llamar(entrada: str) -> object:
    modulo, _, funcion = entrada.partition(":")
    return getattr(import_module(modulo), funcion)()


def orden(entrada: str) -> object:
    acelerar(sys.prefix)
    return _llamar(entrada)


def ventana(entrada: str = VENTANA) -> object:
    acelerar(sys.prefix)
    for variable in _DE_OTRO_QT:
        os.environ.pop(variable, None)
    try:
        os.stat(f"{sys.prefix}\\{_SIN_ESTO_QT_ABORTA}")  # noqa: PTH116 (pathlib is not loaded yet)
        _soltar_la_carpeta_de_dlls()
        return _llamar(entrada)
    except Exception as error:
        from .fallo import explicar

        explicar(error)
        return 1


def _soltar_la_carpeta_de_dlls() -> None:
    """PyInstaller's bootloader sets it in a way that every child process would inherit."""
    if sys.platform == "win32":
        import ctypes

        os.add_dll_directory(sys.prefix)
        ctypes.windll.kernel32.SetDllDirectoryW(None)
