import logging
import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage
from PySide6.QtNetwork import QLocalSocket

from gui import aplicacion, diario
from tests.apoyo import RAIZ, python
from tests.gui.gestos import PACIENCIA


def test_captura_saves_each_page_of_the_demo_and_leaves_no_trace(tmp_path, casa):
    hecho = python("-m", "gui", "--demo", "--captura", tmp_path / "fotos")
    assert hecho.returncode == 0, hecho.stderr
    fotos = {ruta.stem: ruta for ruta in (tmp_path / "fotos").iterdir()}
    assert set(fotos) > {"resumen", "turnos", "herramientas", "pistas", "presupuestos"}
    assert len({ruta.read_bytes() for ruta in fotos.values()}) == 9
    assert QImage(str(fotos["resumen"])).width() >= 1280
    assert [ruta.name for ruta in casa.iterdir()] == ["harness.py"]


def test_captura_fails_with_the_databases_message(base, tmp_path):
    hecho = python("-m", "gui", "--captura", tmp_path, env={**os.environ, "JMAX_DB_KEY": "00" * 32})
    assert hecho.returncode == 1
    assert b"La clave no abre" in hecho.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("pantalla", [{}, {"QT_QPA_PLATFORM": "inexistente"}])
def test_with_no_display_it_names_the_viewer(pantalla):
    fuera = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    entorno = {k: v for k, v in os.environ.items() if k not in fuera}
    hecho = python("-m", "gui", "--demo", env=entorno | pantalla)
    assert (hecho.returncode, hecho.stderr.count(b"\n")) == (1, 1)
    assert b"jmax traza" in hecho.stderr


def test_a_second_start_leaves_the_first_window_as_the_only_one(qtbot):
    def escucha():
        llamada = QLocalSocket()
        llamada.connectToServer(aplicacion._nombre_del_canal())
        return llamada.waitForConnected(100)

    with subprocess.Popen([sys.executable, "-m", "gui"], cwd=RAIZ) as primera:
        try:
            qtbot.waitUntil(escucha, timeout=2 * PACIENCIA)
            assert python("-m", "gui").returncode == 0
            assert primera.poll() is None
        finally:
            primera.terminate()


def test_the_log_says_where_and_not_what(monkeypatch):
    registro = logging.getLogger("gui")
    monkeypatch.setattr(registro, "handlers", [])
    diario.abrir_el_diario()
    secreto = "texto de un chat"
    try:
        raise KeyError(secreto)
    except KeyError:
        registro.exception("failure")
    escrito = diario.ruta_del_diario().read_text("utf-8")
    assert "KeyError" in escrito
    assert "test_inicio.py" in escrito
    assert secreto not in escrito
