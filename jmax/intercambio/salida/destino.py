"""The file that an export writes: it appears whole, or what was there stays as it was."""

import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jmax.errores import ErrorJmax
from jmax.idioma import _

# Databases, their backups and their journals, and harness.py.
_INTOCABLE = re.compile(r".*\.(?:(?:db|sqlite3?)(?:-wal|-shm|-journal)?|py)", re.I | re.S)
_REINTENTOS = (0.05, 0.1, 0.2, 0.4)  # an antivirus holds a new file for a moment


def comprobar(ruta: Path, base: Path) -> None:
    real = Path(os.path.realpath(ruta))
    if _INTOCABLE.fullmatch(real.name) or real == base.resolve():
        raise ErrorJmax(
            _(
                "{ruta} tiene nombre de base de datos o de programa, y exportar no escribe ahí. "
                "Elige otro nombre.",
                ruta=ruta,
            )
        )
    try:
        if real.exists() and not real.is_file():
            raise ErrorJmax(_("{ruta} no es un archivo.", ruta=ruta))
        if not real.parent.is_dir():
            raise ErrorJmax(_("No existe la carpeta {ruta}.", ruta=ruta.parent))
    except OSError as error:
        raise _no_se_puede(ruta, error) from error


@contextmanager
def provisional(ruta: Path) -> Iterator[Path]:
    """An empty file beside `ruta`, for its owner only, which takes its place if all goes well."""
    real = Path(os.path.realpath(ruta))
    try:
        descriptor, nombre = tempfile.mkstemp(".parcial", ".jmax-", real.parent)
        os.close(descriptor)
        nuevo = Path(nombre)
        try:
            yield nuevo
            with nuevo.open("r+b") as escrito:
                os.fsync(escrito.fileno())
            _renombrar(nuevo, real)
        finally:
            nuevo.unlink(missing_ok=True)
    except OSError as error:
        raise _no_se_puede(ruta, error) from error


def _renombrar(nuevo: Path, ruta: Path) -> None:
    for espera in _REINTENTOS:
        try:
            nuevo.replace(ruta)
        except PermissionError:
            time.sleep(espera)
        else:
            return
    nuevo.replace(ruta)


def _no_se_puede(ruta: Path, error: OSError) -> ErrorJmax:
    return ErrorJmax(
        _(
            "No se puede escribir {ruta} ({causa}), y no se ha cambiado nada. Comprueba el espacio "
            "y los permisos, y que no esté abierto en otro programa.",
            ruta=ruta,
            causa=error.strerror,
        )
    )
