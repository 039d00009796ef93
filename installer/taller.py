"""The build's tools and downloads, fetched at their pinned versions and kept under build/."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

AQUI = Path(__file__).resolve().parent
RAIZ = AQUI.parent
OBRA = RAIZ / "build" / "windows"
EN_WINDOWS = os.name == "nt"


class Fallo(Exception):
    """The build cannot go on, for a reason that its user can mend."""


def fijadas(lista: str) -> list[str]:
    lineas = (AQUI / "versiones" / f"{lista}.txt").read_text("utf-8").splitlines()
    return [linea for linea in lineas if linea and not linea.startswith("#")]


def version_de_python() -> str:
    return dict(linea.split("=") for linea in fijadas("python"))["python"]


def makensis() -> str:
    """NSIS's own installer does not put it on PATH."""
    habitual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis.exe")
    return str(habitual) if habitual.is_file() and not shutil.which("makensis") else "makensis"


def comprobar_herramientas() -> None:
    faltan = []
    if EN_WINDOWS and not shutil.which(makensis()):
        faltan.append("winget install NSIS.NSIS")
    if not EN_WINDOWS and not all(map(shutil.which, ("makensis", "wine", "wineserver"))):
        faltan.append("sudo apt-get install --no-install-recommends nsis wine wine64")
    if not shutil.which("micromamba"):
        faltan.append("micromamba, on PATH: https://mamba.readthedocs.io")
    if faltan:
        raise Fallo("\n  ".join(["The build needs:", *faltan]))


def ejecutar(*orden: str | Path, en: Path | None = None) -> str:
    """Run a tool quietly. What it said is shown only if it fails."""
    hecho = subprocess.run(
        list(map(str, orden)),
        cwd=en,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=1200,
    )
    if hecho.returncode:
        raise Fallo(f"{' '.join(map(str, orden))} failed:\n{hecho.stdout}{hecho.stderr}")
    return hecho.stdout


def guardado(nombre: str, receta: Sequence[str], hacer: Callable[[Path], object]) -> Path:
    """A folder that is made once for each recipe. One left half made is made again."""
    huella = hashlib.sha256("\n".join(receta).encode()).hexdigest()[:8]
    carpeta = OBRA / "descargas" / f"{nombre}-{huella}"
    if not (carpeta / ".completa").exists():
        print(f"Preparing {nombre}", file=sys.stderr)
        vaciar(carpeta).rmdir()
        hacer(carpeta)
        (carpeta / ".completa").touch()
    return carpeta


def vaciar(carpeta: Path) -> Path:
    if carpeta.exists():
        shutil.rmtree(carpeta)
    carpeta.mkdir(parents=True)
    return carpeta


def _conda(carpeta: Path, *pedido: str) -> None:
    # A root of our own, because the licence texts are read from its package cache.
    raiz = ("--root-prefix", OBRA / "descargas" / "mamba")
    canal = ("--override-channels", "-c", "conda-forge")
    ejecutar("micromamba", "create", "-y", "-q", *raiz, *canal, "-p", carpeta, *pedido)


def conda_de_windows(nombre: str, paquetes: Sequence[str]) -> Path:
    return guardado(nombre, paquetes, lambda c: _conda(c, "--platform", "win-64", *paquetes))


def python_de_windows() -> Path:
    return conda_de_windows("python", fijadas("python"))


def python_de_taller() -> Path:
    """This machine's build of the Python that ships, so that its bytecode is that Python's."""
    python = "python.exe" if EN_WINDOWS else "bin/python"
    pedido, utiles = f"python={version_de_python()}", fijadas("taller")

    def hacer(carpeta: Path) -> None:
        _conda(carpeta, pedido, "pip")
        ejecutar(carpeta / python, "-I", "-m", "pip", "install", "--no-deps", *utiles)

    return guardado("taller", [pedido, *utiles], hacer) / python


def ruedas_de_windows(lista: str) -> list[Path]:
    version = version_de_python()
    pip = (python_de_taller(), "-I", "-m", "pip", "download", "--no-deps", "--only-binary=:all:")
    para = ("--platform", "win_amd64", "--python-version", version)
    pedido = fijadas(lista)
    carpeta = guardado(lista, [version, *pedido], lambda c: ejecutar(*pip, *para, "-d", c, *pedido))
    return sorted(carpeta.glob("*.whl"))


def python_con_ruedas(*listas: str) -> Path:
    """A whole Windows Python with these lists of wheels, for PyInstaller to run on."""

    def hacer(carpeta: Path) -> None:
        shutil.copytree(python_de_windows(), carpeta, ignore=shutil.ignore_patterns(".completa"))
        for dll in (carpeta / "Library" / "bin").glob("*.dll"):
            if not (carpeta / dll.name).exists():
                shutil.copy(dll, carpeta / "DLLs")
        for lista in listas:
            for rueda in ruedas_de_windows(lista):
                shutil.unpack_archive(rueda, carpeta / "Lib" / "site-packages", "zip")

    receta = [linea for lista in ("python", *listas) for linea in fijadas(lista)]
    return guardado("-".join(["python", *listas]), receta, hacer) / "python.exe"
