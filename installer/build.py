"""Build dist/JMAX-Setup-<version>.exe. Any Python from 3.11 on will do: it fetches its own."""

import argparse
import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from installer import taller

    analizador = argparse.ArgumentParser(description=__doc__)
    analizador.add_argument("--salida", type=Path, default=taller.RAIZ / "dist", metavar="DIR")
    salida = analizador.parse_args().salida.absolute()
    try:
        taller.comprobar_herramientas()
        orden = [taller.python_de_taller(), "-E", "-s", "-m", "installer.construir", salida]
    except taller.Fallo as fallo:
        sys.exit(str(fallo))
    sys.exit(subprocess.call(list(map(str, orden)), cwd=taller.RAIZ))
