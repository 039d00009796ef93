"""The database key: from the environment, the system's credential store, or a private file."""

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from jmax.almacen.cerrojo import Cerrojo
from jmax.almacen.fallos import FalloDeClave
from jmax.idioma import _

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICIO = "JMAX Panel"
CUENTA = "clave-de-la-base"


def clave_al_azar() -> str:
    return os.urandom(32).hex()


def comprobada(clave: str, fuente: str) -> str:
    """SQLCipher would silently take anything but 64 hex digits for a passphrase."""
    if not re.fullmatch(r"[0-9a-fA-F]{64}", clave := clave.strip()):
        raise FalloDeClave(
            _(
                "La clave de {fuente} no es válida: deben ser 64 cifras hexadecimales.",
                fuente=fuente,
            )
        )
    return clave


def claves_guardadas() -> list[str]:
    """The keys that an existing database may have.

    There are two when a machine has a credential store in some logins only (a desktop, but not
    SSH).
    """
    if del_entorno := os.environ.get("JMAX_DB_KEY"):
        return [comprobada(del_entorno, "JMAX_DB_KEY")]
    claves = []
    if almacen := _almacen():
        try:
            guardada = almacen.get_password(SERVICIO, CUENTA)
        except Exception as error:  # each backend raises its own kinds
            raise _almacen_cerrado(error) from error
        if guardada is not None:
            claves.append(comprobada(guardada, SERVICIO))
    if (archivo := _archivo()).exists():
        claves.append(comprobada(archivo.read_text("ascii", "replace"), str(archivo)))
    return claves


def clave_para_una_base_nueva() -> str:
    """The stored key, made first if there is none. A stored key is never replaced."""
    if claves := claves_guardadas():
        return claves[0]
    archivo = _archivo()
    archivo.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with Cerrojo(archivo.with_suffix(".lock")):
        if not claves_guardadas():
            _guardar(clave_al_azar(), archivo)
    # Read back: a store that drops what it is given would leave a database nobody can open.
    if claves := claves_guardadas():
        return claves[0]
    raise _almacen_cerrado(_("no conserva lo que se guarda en él"))


def _guardar(clave: str, archivo: Path) -> None:
    if almacen := _almacen():
        try:
            almacen.set_password(SERVICIO, CUENTA, clave)
        except Exception as error:
            raise _almacen_cerrado(error) from error
        return
    provisional = archivo.with_suffix(".nueva")
    with open(provisional, "w", opener=lambda r, modo: os.open(r, modo, 0o600)) as salida:
        salida.write(clave)
        salida.flush()
        os.fsync(salida.fileno())
    provisional.replace(archivo)


def _almacen() -> "KeyringBackend | None":
    if sys.platform == "win32" and "PYTHON_KEYRING_BACKEND" not in os.environ:
        from keyring.backends.Windows import WinVaultKeyring

        de_windows = WinVaultKeyring()
        de_windows.persist = "local machine"  # the default would roam with a domain profile
        return de_windows
    import keyring

    almacen = keyring.get_keyring()
    return almacen if almacen.priority > 0 else None


def _archivo() -> Path:
    import platformdirs

    return platformdirs.user_config_path("JMAX-clave", appauthor=False) / "clave"


def _almacen_cerrado(causa: object) -> FalloDeClave:
    return FalloDeClave(
        _(
            "No se puede usar el almacén de credenciales del sistema ({causa}). Desbloquéalo, o "
            "pon la clave en JMAX_DB_KEY.",
            causa=causa,
        )
    )
