"""Secrets: in the system's credential store or, where there is none, in owner-only files."""

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from jmax.almacen.fallos import FalloDeClave
from jmax.idioma import _

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICIO = "JMAX Panel"


def leer(cuenta: str) -> list[str]:
    """What is stored under this name.

    There can be two values, on a machine that has a credential store in some logins only (a
    desktop, but not SSH).
    """
    valores = []
    if almacen := _almacen():
        try:
            valores.append(almacen.get_password(SERVICIO, cuenta))
        except Exception as error:  # each backend raises its own kinds
            raise almacen_cerrado(error) from error
    if (archivo := _archivo(cuenta)).exists():
        valores.append(archivo.read_text("utf-8", "replace"))
    return [valor for valor in valores if valor is not None]


def guardar(cuenta: str, valor: str) -> None:
    try:
        if almacen := _almacen():
            almacen.set_password(SERVICIO, cuenta, valor)
            return
        carpeta_privada().mkdir(mode=0o700, parents=True, exist_ok=True)
        provisional = _archivo(f"{cuenta}-nueva")
        with open(provisional, "wb", opener=lambda r, modo: os.open(r, modo, 0o600)) as salida:
            salida.write(valor.encode())
            salida.flush()
            os.fsync(salida.fileno())
        provisional.replace(_archivo(cuenta))
    except Exception as error:
        raise almacen_cerrado(error) from error


def borrar(cuenta: str) -> None:
    try:
        _archivo(cuenta).unlink(missing_ok=True)
        if (almacen := _almacen()) and almacen.get_password(SERVICIO, cuenta) is not None:
            almacen.delete_password(SERVICIO, cuenta)
    except Exception as error:
        raise almacen_cerrado(error) from error


def carpeta_privada() -> Path:
    """Outside the data folder, so that a copy of the data does not carry its key."""
    import platformdirs

    return platformdirs.user_config_path("JMAX-clave", appauthor=False)


def _archivo(cuenta: str) -> Path:
    return carpeta_privada() / re.sub(r"[^\w.-]", lambda letra: f"%{ord(letra[0]):02x}", cuenta)


def _almacen() -> "KeyringBackend | None":
    if sys.platform == "win32" and "PYTHON_KEYRING_BACKEND" not in os.environ:
        from keyring.backends.Windows import WinVaultKeyring

        de_windows = WinVaultKeyring()
        de_windows.persist = "local machine"  # the default would roam with a domain profile
        return de_windows
    import keyring

    almacen = keyring.get_keyring()
    return almacen if almacen.priority > 0 else None


def almacen_cerrado(causa: object) -> FalloDeClave:
    return FalloDeClave(
        _(
            "No se puede usar el almacén de credenciales del sistema ({causa}). Desbloquéalo y "
            "vuelve a intentarlo.",
            causa=causa,
        )
    )
