"""The installer, built once, and a Windows of its own for each test."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

from installer import taller, wine
from jmax import __version__
from tests.windows.usuario import Usuario


@pytest.fixture(scope="session")
def instalador() -> Path:
    if hecho := os.environ.get("JMAX_INSTALADOR"):
        return Path(hecho).absolute()
    taller.ejecutar(sys.executable, taller.AQUI / "build.py")
    return taller.RAIZ / "dist" / f"JMAX-Setup-{__version__}.exe"


@pytest.fixture(scope="session")
def _windows_nuevo(tmp_path_factory: pytest.TempPathFactory) -> Iterator[wine.Windows]:
    carpeta = tmp_path_factory.mktemp("wine")
    with wine.pantalla() as display, wine.Windows(carpeta, display) as windows:
        windows.crear()
        wine.poner_icu(windows)
        yield windows
    shutil.rmtree(carpeta)


def _copia(origen: wine.Windows, carpeta: Path, instalador: Path) -> Iterator[Usuario]:
    with origen.copiar_en(carpeta / "wine") as windows:
        yield Usuario(windows, instalador)
    shutil.rmtree(windows.carpeta)


@pytest.fixture(scope="session")
def _windows_con_jmax(
    _windows_nuevo: wine.Windows, tmp_path_factory: pytest.TempPathFactory, instalador: Path
) -> Iterator[wine.Windows]:
    for usuario in _copia(_windows_nuevo, tmp_path_factory.mktemp("instalado"), instalador):
        assert usuario.instalar() == (0, "", "")
        yield usuario.windows


@pytest.fixture
def nuevo(_windows_nuevo: wine.Windows, tmp_path: Path, instalador: Path) -> Iterator[Usuario]:
    """A user who has not installed JMAX Panel."""
    yield from _copia(_windows_nuevo, tmp_path, instalador)


@pytest.fixture
def usuario(_windows_con_jmax: wine.Windows, tmp_path: Path, instalador: Path) -> Iterator[Usuario]:
    """One who has just installed it with /S."""
    yield from _copia(_windows_con_jmax, tmp_path, instalador)


@pytest.fixture
def trazas_reales() -> Path:
    ruta = taller.RAIZ.parent / "shared" / "traces" / "real.jsonl.gz"
    if not ruta.is_file():
        pytest.skip(f"the real traces are not at {ruta}")
    return ruta.resolve()
