"""Keeping the file tools inside the chosen folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from jmax.agente.herramientas.herramienta import Entorno, Fallo
from jmax.almacen import secretos

# On Windows these open a device, in any folder and with any extension.
_DISPOSITIVO = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\..*)?", re.I)
_NO_SE_RECORREN = frozenset([".git", ".venv", "node_modules", "__pycache__"])


def dentro(entorno: Entorno, ruta: str) -> Path:
    """The real path, with every link and junction followed, if it is inside the folder."""
    raiz = entorno.carpeta
    pedida = raiz / ruta
    if "\0" in ruta:
        raise Fallo("La ruta tiene caracteres no válidos.")
    # Resolving a network path would already connect to its host, with the user's credentials.
    if pedida.drive.lower() != raiz.drive.lower() and pedida.drive.startswith("\\\\"):
        raise _fuera(ruta)
    for parte in Path(ruta).parts[bool(Path(ruta).anchor) :]:
        if _DISPOSITIVO.fullmatch(parte) or (os.name == "nt" and ":" in parte):
            raise Fallo(f"Ese nombre está reservado en Windows: '{parte}'")
    real = pedida.resolve()
    if not _permitida(raiz, real):
        raise _fuera(ruta)
    return real


def _fuera(ruta: str) -> Fallo:
    return Fallo(f"La ruta queda fuera de la carpeta de trabajo: '{ruta}'")


def _permitida(raiz: Path, real: Path) -> bool:
    return real.is_relative_to(raiz) and not real.is_relative_to(
        secretos.carpeta_privada().resolve()
    )


def recorrer(entorno: Entorno) -> Iterator[Path]:
    """Every regular file, by name. No link is followed: what is inside is reached without one."""
    for carpeta, subcarpetas, archivos in os.walk(entorno.carpeta):
        subcarpetas[:] = [
            nombre
            for nombre in sorted(subcarpetas)
            if nombre not in _NO_SE_RECORREN
            and (ruta := Path(carpeta, nombre)).resolve() == ruta  # a junction is no symlink
            and _permitida(entorno.carpeta, ruta)
        ]
        entorno.comprobar()
        for nombre in sorted(archivos):
            entorno.comprobar()
            if not (ruta := Path(carpeta, nombre)).is_symlink() and ruta.is_file():
                yield ruta
