"""The settings, in a small file of their own: some are needed to find the database."""

from pathlib import Path
from typing import Literal

import msgspec

from jmax.errores import ErrorJmax
from jmax.idioma import _

Tema = Literal["sistema", "claro", "oscuro"]
Consola = Literal["bash", "sh", "powershell", "pwsh", "cmd"]
Ruta = Literal["auto", "native", "grammar"]
_ARCHIVO = "ajustes.json"


class Ajustes(msgspec.Struct, omit_defaults=True):
    tema: Tema = "sistema"
    carpeta_de_la_base: str | None = None  # where the usual place holds someone else's database
    consola: Consola | None = None  # the shell of the `bash` tool; None is the system's usual one
    # What Conversar was last set to.
    servidor: str | None = None
    modelo: str | None = None
    ruta: Ruta = "auto"
    donde: Literal["local", "nube"] | None = None
    carpeta: str | None = None


def leer(casa: Path) -> Ajustes:
    ruta = casa / _ARCHIVO
    try:
        return msgspec.json.decode(ruta.read_text("utf-8-sig"), type=Ajustes)
    except (FileNotFoundError, NotADirectoryError):
        return Ajustes()
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        raise ErrorJmax(
            _("No se puede leer {ruta} ({causa}). Corrígelo o bórralo.", ruta=ruta, causa=error)
        ) from error


def cambiar(casa: Path, **cambios: object) -> None:
    ruta = casa / _ARCHIVO
    contenido = msgspec.json.encode(msgspec.structs.replace(leer(casa), **cambios))
    try:
        casa.mkdir(parents=True, exist_ok=True)
        provisional = ruta.with_suffix(".nuevo")
        provisional.write_bytes(msgspec.json.format(contenido))
        provisional.replace(ruta)
    except OSError as error:
        raise ErrorJmax(
            _(
                "No se puede escribir {ruta} ({causa}). El archivo sigue como estaba.",
                ruta=ruta,
                causa=error.strerror,
            )
        ) from error
