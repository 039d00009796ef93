"""Delete the user's data and the key, when they ask the uninstaller to.

Only files that the program made go. A database of another program stays, and so does the key
while a database that may be ours is left.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

from jmax.almacen import clave, fallos, secretos
from jmax.almacen.apertura import abrir
from jmax.almacen.rutas import casa, ruta_de_la_base

_JUNTO_A_LA_BASE = (
    *("{}.db", "{}.db-wal", "{}.db-shm", "{}.db-wal.anterior", "{}.nueva", "{}.vivos/*.lock"),
    *("copias/{}-*.db", "copias/{}-*.db-wal", "copias/{}*.parcial", "copias/{}.lock"),
)
_EN_CASA = (
    *("ajustes.json", "registro/panel.log*"),
    *("anterior/*/harness*.py", "anterior/*/presupuestos*.py", "anterior/*/aviso*.txt"),
)


def _es_nuestra(ruta: Path) -> bool:
    """A damaged or locked file raises: it may be ours, but that cannot be shown."""
    try:
        abrir(ruta, solo_lectura=True).cerrar()
    except (fallos.BaseAusente, fallos.BaseAjena, fallos.FalloDeClave):
        return False
    except fallos.BaseMasNueva:
        pass
    return True


def _borrar(carpeta: Path, patrones: list[str], hasta: Path) -> None:
    for archivo in [archivo for patron in patrones for archivo in carpeta.glob(patron)]:
        archivo.unlink()
        with suppress(OSError):  # the first folder that still holds something ends it
            for madre in archivo.parents:
                if madre.is_relative_to(hasta):
                    madre.rmdir()


def borrar_datos() -> None:
    base = ruta_de_la_base()
    if _es_nuestra(base):
        patrones = [patron.format(base.stem) for patron in (*_JUNTO_A_LA_BASE, "{}.lock")]
        _borrar(base.parent, patrones, casa())
    _borrar(casa(), list(_EN_CASA), casa())


if sys.platform == "win32" and __name__ == "__main__":
    from win32ctypes.pywin32 import win32cred

    secretos.leer(clave.CUENTA)  # a store that cannot be read would make our database look foreign
    borrar_datos()
    # With JMAX_HOME set, the usual data is still there and needs its key.
    if not os.environ.get("JMAX_HOME") and secretos.leer(clave.CUENTA):
        for credencial in win32cred.CredEnumerate():  # the model servers' keys too
            if credencial["TargetName"].rpartition("@")[2] == secretos.SERVICIO:
                secretos.borrar(credencial["UserName"])
