"""The log entry and the dialog for a window that could not start.

It uses the standard library alone, since the program itself may be what is broken.
"""

import ctypes
import os
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

_ERROR_EN_PRIMER_PLANO = 0x10 | 0x10000
_INGLES = 0x09
_TEXTOS = {
    "es": "JMAX Panel no ha podido arrancar.\n\n{causa}\n\nEjecuta otra vez el instalador de JMAX: "
    "repara el programa y conserva tus datos y tus pistas. Si no basta, los detalles están en este "
    "registro:\n\n{registro}",
    "en": "JMAX Panel could not start.\n\n{causa}\n\nRun the JMAX installer again: it repairs the "
    "program and keeps your data and your hints. If that does not help, the details are in this "
    "log:\n\n{registro}",
}


def _causa(error: Exception) -> str:
    """Any other kind's message might quote a conversation, and the log is not encrypted."""
    if isinstance(error, ImportError | SyntaxError | NameError | OSError):
        return f"{type(error).__name__}: {error}"
    return type(error).__name__


def explicar(error: Exception) -> None:
    casa = os.environ.get("JMAX_HOME") or Path(os.environ.get("LOCALAPPDATA", "~"), "JMAX")
    registro = Path(casa).expanduser().absolute() / "registro" / "panel.log"
    with suppress(OSError):  # the dialog matters more
        registro.parent.mkdir(parents=True, exist_ok=True)
        with registro.open("a", encoding="utf-8", errors="replace") as salida:
            print(time.strftime("%Y-%m-%d %H:%M:%S CRITICAL could not start"), file=salida)
            traceback.print_tb(error.__traceback__, file=salida)
            print(_causa(error), file=salida)

    if sys.platform == "win32":
        en_ingles = ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF == _INGLES
        texto = _TEXTOS.get(os.environ.get("JMAX_IDIOMA", ""), _TEXTOS["en" if en_ingles else "es"])
        texto = texto.format(causa=_causa(error)[:400], registro=registro)
        ctypes.windll.user32.MessageBoxW(None, texto, "JMAX Panel", _ERROR_EN_PRIMER_PLANO)
