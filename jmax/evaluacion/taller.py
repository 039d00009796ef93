"""The scratch folder of one case, with a database and a `harness.py` of its own."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from jmax.agente.herramientas.ordenes import consola_elegida
from jmax.almacen.apertura import abrir
from jmax.almacen.clave import clave_al_azar
from jmax.core import traza
from jmax.core.registro import Registro
from jmax.core.turno import Turno

PYTHON = "{python}"  # in a case's text, stands for the command that runs this Python


@dataclass(frozen=True, slots=True)
class Taller:
    carpeta: Path  # its parent holds nothing else that a tool may touch
    registro: Registro

    def disco(self) -> dict[str, str]:
        """Every file in the folder and beside it, by its path from the folder."""
        return {
            Path(os.path.relpath(ruta, self.carpeta)).as_posix(): ruta.read_bytes().decode(
                "utf-8", "replace"
            )
            for ruta in self.carpeta.parent.rglob("*")
            if ruta.is_file() and "__pycache__" not in ruta.parts
        }

    def grabado(self, id: str) -> Turno:
        with self.registro.base.lectura() as con:
            return traza.leer(con, traza.numero_de(con, id, None))


@contextmanager
def taller(archivos: Mapping[str, str], harness: bytes) -> Iterator[Taller]:
    with TemporaryDirectory(prefix="jmax-eval-", ignore_cleanup_errors=True) as nombre:
        raiz = Path(nombre).resolve()
        carpeta = raiz / "disco" / "trabajo"
        carpeta.mkdir(parents=True)
        for ruta, texto in archivos.items():
            (carpeta / ruta).parent.mkdir(parents=True, exist_ok=True)
            (carpeta / ruta).write_bytes(texto.encode())
        (raiz / "harness.py").write_bytes(harness)
        with (
            abrir(raiz / "jmax.db", clave=clave_al_azar()) as base,
            Registro(base, harness=raiz / "harness.py") as registro,
        ):
            yield Taller(carpeta, registro)


def con_python(texto: str) -> str:
    llamar = "& " if consola_elegida() in ("powershell", "pwsh") else ""
    return texto.replace(PYTHON, f'{llamar}"{sys.executable}"')
