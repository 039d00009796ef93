"""Turn an installed Python into one that runs the ordinary tests of a checkout.

It changes that installation, so it is for throwaway machines: `python -m installer.pruebas DIR`.
"""

import shutil
import sys
from pathlib import Path

from installer import taller


def preparar(python: Path, codigo: str) -> None:
    """`codigo` goes ahead of the installed program, so that child processes run it too."""
    for rueda in taller.ruedas_de_windows("pruebas"):
        shutil.unpack_archive(rueda, python / "Lib" / "site-packages", "zip")
    (caminos,) = python.glob("*._pth")
    caminos.write_text(f"{codigo}\n{caminos.read_text('utf-8')}", "utf-8")


if __name__ == "__main__":
    preparar(Path(sys.argv[1]), str(taller.RAIZ))
