"""Starting the installed window from its shortcut."""

import json
import sqlite3
import struct
from contextlib import closing

import pytest

from installer.wine import PLAZO, esperar
from tests.windows.usuario import Usuario, escribir

pytestmark = pytest.mark.windows

SIN_CONSOLA = 2


def test_the_first_start_asks_nothing_and_a_second_brings_it_forward(usuario: Usuario) -> None:
    windows = usuario.windows
    exe = (usuario.programa / "JMAX.exe").read_bytes()
    (cabecera,) = struct.unpack_from("<I", exe, 0x3C)
    assert struct.unpack_from("<H", exe, cabecera + 92) == (SIN_CONSOLA,)

    ventana, proceso = usuario.abrir_la_ventana()
    esperar("the new database", usuario.base.exists)
    assert len(usuario.clave()) == 64
    assert usuario.traza()["turnos"] == []
    usuario.capturar("ventana-primera-vez")

    windows.xdotool("windowminimize", "--sync", ventana)
    esperar("it to be minimised", lambda: not windows.ventanas("JMAX Panel"))
    assert usuario.doble_clic().wait(PLAZO) == 0
    esperar("it to come forward", lambda: windows.xdotool("getactivewindow") == ventana)
    assert windows.ventanas("JMAX Panel") == [ventana]
    assert usuario.windows.cerrar(ventana, proceso) == 0


def test_the_window_runs_on_the_python_of_the_scripts(usuario: Usuario) -> None:
    escribir(
        usuario.sitio / "gui" / "inicio.py",
        "import json, sys, jmax, ssl, pathlib\n"
        "def main():\n"
        "    visto = [sys.executable, sys.prefix, sys.version, jmax.__file__]\n"
        "    pathlib.Path('C:/visto.json').write_text(json.dumps(visto))\n",
    )
    assert usuario.doble_clic().wait(PLAZO) == 0
    assert json.loads((usuario.windows.c / "visto.json").read_text()) == usuario.evaluar(
        "import sys, jmax", "[sys.executable, sys.prefix, sys.version, jmax.__file__]"
    )


@pytest.mark.parametrize(
    ("roto", "causa"),
    [
        ("PySide6/Qt6Widgets.dll", "ImportError"),
        ("PySide6/plugins/platforms/qwindows.dll", "qwindows.dll"),
        ("jmax/core/presupuestos.py", "SyntaxError"),
    ],
)
def test_a_failure_at_start_says_what_to_do_and_that_mends_it(
    usuario: Usuario, roto: str, causa: str
) -> None:
    if roto.endswith(".py"):
        escribir(usuario.sitio / roto, "LOCAL = (")
    else:
        (usuario.sitio / roto).unlink()
    usuario.windows.entorno["JMAX_IDIOMA"] = "es"
    registro = usuario.datos / "registro" / "panel.log"

    proceso = usuario.doble_clic()
    dialogo = usuario.leer("Ejecuta otra vez el instalador")
    usuario.capturar("fallo-al-arrancar")
    assert causa in dialogo
    assert usuario.windows.ruta(registro) in dialogo
    assert causa in registro.read_text("utf-8")
    usuario.pulsar("OK")
    assert proceso.wait(PLAZO) == 1

    assert usuario.instalar().codigo == 0
    assert usuario.windows.cerrar(*usuario.abrir_la_ventana()) == 0


def test_a_foreign_database_outlives_the_window_and_a_full_uninstall(usuario: Usuario) -> None:
    usuario.base.parent.mkdir(parents=True)
    with closing(sqlite3.connect(usuario.base)) as ajena:
        ajena.execute("CREATE TABLE chats (id)")
    antes = usuario.base.read_bytes()
    assert usuario.windows.cerrar(*usuario.abrir_la_ventana()) == 0
    assert usuario.desinstalar("/BORRARDATOS").codigo == 0
    assert usuario.base.read_bytes() == antes
