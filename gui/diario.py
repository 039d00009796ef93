"""The log. A windowed program has no console, and the log must hold no text of any trace."""

import logging
import traceback
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from jmax.almacen.rutas import casa
from jmax.errores import ErrorJmax
from jmax.idioma import _


def ruta_del_diario() -> Path:
    return casa() / "registro" / "panel.log"


class _Archivo(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
        return super()._open()

    def emit(self, record: logging.LogRecord) -> None:
        super().emit(record)
        self.close()  # Windows cannot rotate or delete a file that another window holds open


class _SinDatos(logging.Formatter):
    """Where an exception happened and its class. Its message may quote a conversation."""

    def format(self, record: logging.LogRecord) -> str:
        lineas = [f"{self.formatTime(record)} {record.levelname} {record.msg}\n"]
        error = record.exc_info[1] if record.exc_info else None
        if error is not None:
            lineas += [*traceback.format_tb(error.__traceback__), type(error).__qualname__]
        return "".join(lineas).rstrip()


def abrir_el_diario() -> None:
    """The file is made only when there is something to write."""
    archivo = _Archivo(
        ruta_del_diario(), maxBytes=10**6, backupCount=1, encoding="utf-8", delay=True
    )
    archivo.setFormatter(_SinDatos())
    logging.getLogger("gui").addHandler(archivo)


def fallo_inesperado(error: BaseException) -> ErrorJmax:
    return ErrorJmax(
        _(
            "Algo ha fallado dentro de JMAX Panel ({clase}). Si se repite, envía el registro "
            "{ruta}, que no contiene conversaciones.",
            clase=type(error).__name__,
            ruta=ruta_del_diario(),
        )
    )
