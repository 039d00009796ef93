"""The ordinary tests, on the installed Python."""

import re
import shutil
from pathlib import Path

import pytest

from installer import taller
from installer.pruebas import preparar
from tests.windows.usuario import Usuario

pytestmark = pytest.mark.windows

# Wine 8 aborts in CopyFile2. Without it, shutil copies by reading and writing.
PYTEST = "import _winapi, pytest; del _winapi.CopyFile2; raise SystemExit(pytest.main())"


def test_the_ordinary_tests_pass_on_the_windows_python(
    usuario: Usuario, capsys: pytest.CaptureFixture[str]
) -> None:
    windows = usuario.windows
    codigo = windows.c / "I+D-PROGRESO" / "código"
    de_la_obra = shutil.ignore_patterns(".git", ".*_cache", ".venv", "__pycache__", "build", "dist")
    shutil.copytree(taller.RAIZ, codigo, ignore=de_la_obra)
    (codigo.parent / "shared").symlink_to(taller.RAIZ.parent / "shared")
    preparar(usuario.programa / "python", windows.ruta(codigo))

    python = usuario.programa / "python" / "python.exe"
    # Qt's offscreen platform brings no fonts on Windows. Wine renames WINEQT_* to QT_*.
    fuentes = windows.c / "fuentes"
    fuentes.mkdir()
    for fuente in Path("/usr/share/fonts/truetype/liberation").glob("LiberationSans-*"):
        shutil.copy(fuente, fuentes)
    entorno = {"CI": "true", "WINEQT_QPA_FONTDIR": windows.ruta(fuentes)}
    hecho = windows.ejecutar(python, "-c", PYTEST, "-q", en=codigo, entorno=entorno, plazo=1200)
    with capsys.disabled():
        print("\nOn the Windows Python:", *hecho.salida.splitlines()[-12:], sep="\n  ")
    assert hecho.codigo == 0, hecho.salida + hecho.errores
    assert re.search(r"\d+ passed", hecho.salida)
