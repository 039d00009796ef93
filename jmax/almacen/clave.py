"""The database key: where it comes from, and when one may be made."""

import os
import re

from jmax.almacen import secretos
from jmax.almacen.cerrojo import Cerrojo
from jmax.almacen.fallos import FalloDeClave
from jmax.idioma import _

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
    """The keys that an existing database may have."""
    if del_entorno := os.environ.get("JMAX_DB_KEY"):
        return [comprobada(del_entorno, "JMAX_DB_KEY")]
    return [comprobada(clave, secretos.SERVICIO) for clave in secretos.leer(CUENTA)]


def clave_para_una_base_nueva(propuesta: str | None = None) -> str:
    """The stored key, which is never replaced. With none, `propuesta` or a new one is stored."""
    if claves := claves_guardadas():
        return claves[0]
    secretos.carpeta_privada().mkdir(mode=0o700, parents=True, exist_ok=True)
    with Cerrojo(secretos.carpeta_privada() / "clave.lock"):
        if not claves_guardadas():
            secretos.guardar(CUENTA, propuesta or clave_al_azar())
    # Read back: a store that drops what it is given would leave a database nobody can open.
    if claves := claves_guardadas():
        return claves[0]
    raise secretos.almacen_cerrado(_("no conserva lo que se guarda en él"))
