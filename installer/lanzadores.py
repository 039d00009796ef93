"""JMAX.exe, and the `bin` folder with a command for each entry point of the wheel."""

import hashlib
import io
import shutil
import tempfile
import zipfile
from importlib.metadata import Distribution
from importlib.resources import files
from pathlib import Path

from installer import taller, wine

# pip's own launchers, and the Python that each one starts.
_GRUPOS = {
    "console_scripts": ("t64.exe", "python.exe", "orden"),
    "gui_scripts": ("w64.exe", "pythonw.exe", "ventana"),
}


def poner_ordenes(programa: Distribution, destino: Path) -> None:
    destino.mkdir()
    for grupo, (plantilla, python, funcion) in _GRUPOS.items():
        lanzador = (files("distlib") / plantilla).read_bytes()
        for entrada in programa.entry_points.select(group=grupo):
            guion = io.BytesIO()
            with zipfile.ZipFile(guion, "w") as archivo:
                archivo.writestr(
                    "__main__.py",
                    f"from jmax_windows.arranque import {funcion}\n"
                    f"raise SystemExit({funcion}({entrada.value!r}))\n",
                )
            cabecera = f"#!<launcher_dir>\\..\\python\\{python}\n".encode()
            (destino / f"{entrada.name}.exe").write_bytes(lanzador + cabecera + guion.getvalue())


def poner_ventana(version: str, numeros: str, icono: Path, arbol: Path) -> None:
    """PyInstaller only builds for the system it runs on, which elsewhere takes Wine."""
    fuentes = [icono, *(taller.AQUI / "lanzador" / n for n in ("JMAX.spec", "inicio.py"))]

    def hacer(carpeta: Path) -> None:
        carpeta.mkdir()
        for fuente in fuentes:
            shutil.copy(fuente, carpeta)
        python = taller.python_con_ruedas("pyinstaller")
        orden = ("-I", "-m", "PyInstaller", "JMAX.spec", "--", version, numeros)
        if taller.EN_WINDOWS:
            taller.ejecutar(python, *orden, en=carpeta)
            return
        with tempfile.TemporaryDirectory() as prefijo, wine.Windows(Path(prefijo)) as windows:
            windows.crear()
            windows.hacer(python, *orden, en=carpeta)

    receta = [version, *taller.fijadas("python"), *taller.fijadas("pyinstaller")]
    receta += [hashlib.sha256(fuente.read_bytes()).hexdigest() for fuente in fuentes]
    hecho = taller.guardado("lanzador", receta, hacer)
    shutil.copytree(hecho / "dist" / "JMAX", arbol, dirs_exist_ok=True)
