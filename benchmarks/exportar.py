"""The rate and the peak memory of each export, at two sizes, through the whole command.

python -m benchmarks.exportar [--turnos 10000 100000] [--forma tipica|ancha|larga|TURNS.jsonl.gz]
"""

import argparse
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import datos
from benchmarks.velocidad import MEDIDO
from jmax.almacen.apertura import abrir
from jmax.almacen.clave import clave_al_azar
from jmax.intercambio.importar import importar
from jmax.intercambio.salida.exportar import EXTENSIONES


def _medir(titulo: str, turnos: int, archivo: Path, *argumentos: str) -> None:
    orden = [sys.executable, "-c", MEDIDO, "jmax", *argumentos, str(archivo)]
    comienzo = time.perf_counter()
    hecho = subprocess.run(orden, input=b"una frase larga\n", capture_output=True, check=True)
    segundos = time.perf_counter() - comienzo
    pico = re.search(rb"VmHWM:\s+(\d+)", hecho.stdout)
    print(
        f"{titulo:24}{turnos:9}{turnos / segundos:9.0f} turns/s"
        f"{archivo.stat().st_size / 1e6:8.1f} MB file"
        + (f"{int(pico[1]) / 1024:6.0f} MB peak" if pico else ""),
        flush=True,
    )


def main() -> None:
    analizador = argparse.ArgumentParser(description=__doc__)
    analizador.add_argument("--turnos", type=int, nargs="+", default=[10_000, 100_000])
    analizador.add_argument("--forma", default="tipica")
    args = analizador.parse_args()
    for turnos in args.turnos:
        with TemporaryDirectory() as carpeta:
            os.environ |= {"JMAX_HOME": carpeta, "JMAX_DB_KEY": clave_al_azar()}
            datos.escribir(entrada := Path(carpeta, "entrada.jsonl"), args.forma, turnos)
            with abrir() as base:
                importar(base, [entrada])
            for formato, extension in EXTENSIONES.items():
                salida = Path(carpeta, f"salida{extension}")
                _medir(formato, turnos, salida, "exportar")
                _medir(f"{formato}, with text", turnos, salida, "exportar", "--con-texto")
                salida.unlink()


if __name__ == "__main__":
    main()
