"""Time from a double click to the window, against a fully frozen PyInstaller build.

    python -m installer.medir dist/JMAX-Setup-<version>.exe

All the builds take turns in one Wine prefix, and only their ratios mean anything elsewhere.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from installer import taller, wine

CONGELADO = "fully frozen"


def _congelar(windows: wine.Windows, sitio: Path) -> Path:
    python = taller.python_con_ruedas("pyinstaller", "programa")
    obra = windows.local / "Programs" / "congelado"
    for paquete in ("jmax", "gui", "resources"):
        shutil.copytree(sitio / paquete, obra / paquete)
    (obra / "panel.py").write_text("from gui.inicio import main\nmain()\n")
    orden = ["-m", "PyInstaller", "--windowed", "--collect-submodules=gui"]
    orden += [f"--add-data={paquete}:{paquete}" for paquete in ("jmax", "resources")]
    hecho = windows.ejecutar(python, *orden, "panel.py", en=obra, plazo=900)
    if hecho.codigo:
        raise taller.Fallo(hecho.errores)
    return obra / "dist" / "panel" / "panel.exe"


def _variante(windows: wine.Windows, nombre: str, *, con_fuentes: bool) -> Path:
    """The installed program with Python's own finder and, optionally, its libraries' source."""
    carpeta = Path(shutil.copytree(windows.programa, windows.programa.with_name(nombre)))
    lib = carpeta / "python" / "Lib"
    (lib / "site-packages/jmax_windows/importacion.py").write_text("def acelerar(raiz): pass\n")
    if con_fuentes:
        entera = taller.python_con_ruedas("pyinstaller", "programa").parent / "Lib"
        version = "".join(taller.version_de_python().split(".")[:2])
        for pyc in [p for p in lib.rglob("*.pyc") if p.parent.name != "__pycache__"]:
            shutil.copy(entera / pyc.relative_to(lib).with_suffix(".py"), pyc.parent)
            codigo = bytearray(pyc.read_bytes())
            codigo[4] = 1  # an unchecked hash, the quickest kind
            (pyc.parent / "__pycache__").mkdir(exist_ok=True)
            (pyc.parent / "__pycache__" / f"{pyc.stem}.cpython-{version}.pyc").write_bytes(codigo)
            pyc.unlink()
    return carpeta / "JMAX.exe"


def _hasta_la_ventana(windows: wine.Windows, exe: Path) -> float:
    comienzo = time.perf_counter()
    proceso = windows.lanzar(exe)
    (ventana,) = wine.esperar("the window", lambda: windows.ventanas("JMAX Panel"), pausa=0.01)
    segundos = time.perf_counter() - comienzo
    windows.cerrar(ventana, proceso)
    return segundos


def _hasta_cada_pagina(windows: wine.Windows, exe: Path) -> float:
    """The window opens before the charts' libraries load. This includes them."""
    comienzo = time.perf_counter()
    windows.hacer(exe, "--demo", "--captura", windows.c / "capturas")
    return time.perf_counter() - comienzo


def medir(windows: wine.Windows, instalador: Path, rondas: int) -> None:
    windows.hacer(instalador, "/S")
    exes = {
        CONGELADO: _congelar(windows, windows.programa / "python" / "Lib" / "site-packages"),
        "installed": windows.programa / "JMAX.exe",
        "  with Python's finder": _variante(windows, "buscador", con_fuentes=False),
        "  and library sources": _variante(windows, "fuentes", con_fuentes=True),
    }
    for titulo, medida in (
        ("To the window", _hasta_la_ventana),
        ("Every page", _hasta_cada_pagina),
    ):
        tiempos: dict[str, list[float]] = {nombre: [] for nombre in exes}
        for _ in range(1 + rondas):
            for nombre, exe in exes.items():
                tiempos[nombre].append(medida(windows, exe))
        print(f"{titulo:24} median of {rondas}   range        ratio")
        base = statistics.median(tiempos[CONGELADO][1:])
        for nombre, (_en_frio, *resto) in tiempos.items():
            mediana = statistics.median(resto)
            rango = f"{min(resto):.2f}-{max(resto):.2f} s"
            print(f"{nombre:24} {mediana:9.2f} s   {rango:12} {mediana / base:.2f}")


if __name__ == "__main__":
    analizador = argparse.ArgumentParser(description=__doc__)
    analizador.add_argument("instalador", type=Path)
    analizador.add_argument("--rondas", type=int, default=5)
    args = analizador.parse_args()
    with (
        tempfile.TemporaryDirectory() as prefijo,
        wine.pantalla() as display,
        wine.Windows(Path(prefijo), display) as nuevo,
    ):
        nuevo.crear()
        wine.poner_icu(nuevo)
        medir(nuevo, args.instalador.absolute(), args.rondas)
