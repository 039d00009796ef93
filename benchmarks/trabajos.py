"""The seconds and the peak memory of each long job, at two sizes, through the whole command.

python -m benchmarks.trabajos [--turnos 10000 100000] [--forma tipica|ancha|larga|TURNS.jsonl.gz]
"""

import argparse
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import datos
from benchmarks.proceso import proceso
from jmax.almacen.apertura import abrir
from jmax.almacen.clave import clave_al_azar
from jmax.core.archivo import Archivo
from jmax.core.filtro import TODO
from jmax.intercambio.importar import importar
from jmax.intercambio.salida.exportar import EXTENSIONES
from jmax.tablero.turnos import turnos


def _ordenes(carpeta: Path, turno: str) -> Iterator[tuple[str, tuple[object, ...]]]:
    for formato, extension in EXTENSIONES.items():
        salida = carpeta / f"salida{extension}"
        yield f"export {formato}", ("exportar", salida)
        yield f"export {formato}, with text", ("exportar", salida, "--con-texto")
    yield "backup", ("copias", "hacer")
    yield "restore", ("copias", "restaurar")
    yield "diagnosis", ("diagnostico",)
    yield "delete a turn", ("borrar", "turno", turno, "--si")
    yield "delete all text", ("borrar", "texto", "--dias", 0, "--si")
    yield "import a pilot", ("importar", carpeta / "salida.jmax", "--origen", "piloto")


def main() -> None:
    analizador = argparse.ArgumentParser(description=__doc__)
    analizador.add_argument("--turnos", type=int, nargs="+", default=[10_000, 100_000])
    analizador.add_argument("--forma", default="tipica")
    args = analizador.parse_args()
    for cuantos in args.turnos:
        with TemporaryDirectory() as carpeta:
            harness = shutil.copy(Archivo().ruta, carpeta)
            os.environ.update(JMAX_HOME=carpeta, JMAX_DB_KEY=clave_al_azar(), JMAX_HARNESS=harness)
            datos.escribir(entrada := Path(carpeta, "entrada.jsonl"), args.forma, cuantos)
            with abrir() as base:
                importar(base, [entrada])
                with base.lectura() as con:
                    turno = turnos(con, TODO)[0].id
            for titulo, orden in _ordenes(Path(carpeta), turno):
                segundos, memoria = proceso("jmax", *orden, entrada=b"una frase larga\n")
                print(f"{titulo:26}{cuantos:9} turns{segundos:8.1f} s    {memoria}", flush=True)
            del os.environ["JMAX_HARNESS"]


if __name__ == "__main__":
    main()
