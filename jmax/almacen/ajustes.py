"""The settings, in a small file of their own: some are needed to find the database."""

from datetime import date
from pathlib import Path
from threading import Lock
from typing import Literal

import msgspec

from jmax.errores import ErrorJmax
from jmax.idioma import _

Tema = Literal["sistema", "claro", "oscuro"]
Consola = Literal["bash", "sh", "powershell", "pwsh", "cmd"]
Ruta = Literal["auto", "native", "grammar"]
_ARCHIVO = "ajustes.json"
_cambiando = Lock()


class FiltroGuardado(msgspec.Struct, frozen=True):
    periodo: int | None = None  # None follows the data
    dias: tuple[date, date] | None = None
    modelo: str | None = None
    origen: str | None = None


class Ajustes(msgspec.Struct, omit_defaults=True):
    tema: Tema = "sistema"
    idioma: Literal["es", "en"] | None = None  # None follows the system
    carpeta_de_la_base: str | None = None  # where the usual place holds someone else's database
    consola: Consola | None = None  # the shell of the `bash` tool; None is the system's usual one
    # What Conversar was last set to.
    servidor: str | None = None
    modelo: str | None = None
    ruta: Ruta = "auto"
    donde: Literal["local", "nube"] | None = None
    carpeta: str | None = None
    recibir: bool = False  # whether the window listens for OTLP
    puerto: int = 4318
    # The window as it was left.
    geometria: bytes | None = None
    filtro: FiltroGuardado | None = None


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


def si_se_pueden_leer(casa: Path) -> Ajustes:
    """The defaults in place of a broken file, which is named when the data are opened."""
    try:
        return leer(casa)
    except ErrorJmax:
        return Ajustes()


def cambiar(casa: Path, **cambios: object) -> None:
    ruta = casa / _ARCHIVO
    try:
        with _cambiando:
            contenido = msgspec.json.encode(msgspec.structs.replace(leer(casa), **cambios))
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
