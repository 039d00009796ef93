"""The recovery key: the database's own key, written so that a person can keep it and type it."""

import hashlib
import os
import re
from pathlib import Path

from jmax.almacen import notas
from jmax.almacen.base import Base
from jmax.errores import ErrorJmax
from jmax.idioma import _

_GRUPO = 8
_MAX_ARCHIVO = 100_000
_SUGERIDA = "recuperacion sugerida"


def legible(base: Base) -> str:
    clave = (base.clave or "").upper()
    return "-".join(clave[n : n + _GRUPO] for n in range(0, len(clave), _GRUPO))


def de_texto(texto: str) -> str:
    """The key in what was typed or pasted, which may be the whole of the saved file."""
    for trozo in (texto, *texto.splitlines()):
        # Nothing in a key is an O, an I or an L, so on paper they can only be digits.
        cifras = re.sub(r"[\W_]", "", trozo).lower().translate(str.maketrans("oil", "011"))
        if re.fullmatch(r"[0-9a-f]{64}", cifras):
            return cifras
    raise ErrorJmax(
        _("Eso no es una clave de recuperación: son 8 grupos de 8 cifras y letras de la A a la F.")
    )


def de_archivo(ruta: Path) -> str:
    try:
        with ruta.open("rb") as archivo:
            # The key is ASCII, so this finds it whatever encoding the file was saved in.
            return de_texto(archivo.read(_MAX_ARCHIVO).decode("ascii", "ignore"))
    except OSError as error:
        raise ErrorJmax(
            _("No se puede leer {ruta} ({causa}).", ruta=ruta, causa=error.strerror)
        ) from error


def consejo() -> str:
    return _(
        "Con esta clave y una copia de seguridad, tus datos se abren en otro equipo. Sin ella se "
        "pierden con este. Quien tenga las dos puede leerlo todo: guárdala fuera de este equipo, y "
        "aparte de las copias."
    )


def guardar(base: Base, ruta: Path) -> None:
    """Only into a new file: an old one may hold the only key to older backups."""
    texto = f"{_('Clave de recuperación de JMAX')}\n\n{legible(base)}\n\n{consejo()}\n"
    try:
        with open(ruta, "x", encoding="utf-8", opener=lambda r, m: os.open(r, m, 0o600)) as salida:
            salida.write(texto)
    except FileExistsError:
        raise ErrorJmax(_("{ruta} ya existe. Elige otro nombre.", ruta=ruta)) from None
    except OSError as error:
        raise ErrorJmax(_("No se puede guardar {ruta}.", ruta=ruta)) from error
    dar_por_sugerida(base)


def por_sugerir(base: Base) -> bool:
    """It is suggested once for each key."""
    return notas.leer(base, _SUGERIDA, str) != _huella(base)


def dar_por_sugerida(base: Base) -> None:
    notas.guardar(base, _SUGERIDA, _huella(base))


def _huella(base: Base) -> str:
    return hashlib.sha256(legible(base).encode()).hexdigest()[:16]
