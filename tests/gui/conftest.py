import pytest
from PySide6.QtCore import QLocale

from gui import formato
from gui.captura import esperar
from gui.tema import aspecto
from gui.ventana import Ventana


@pytest.fixture
def abrir_ventana(qtbot, caplog, monkeypatch):
    """Opens real windows. A failure that a background job only logs also fails the test."""
    abiertas = []
    monkeypatch.setattr(formato, "region", lambda: QLocale("es_ES"))  # whatever the machine's is

    def abrir(**opciones):
        aspecto().elegido = "claro"
        ventana = Ventana(**opciones)
        abiertas.append(ventana)
        ventana.resize(1280, 720)
        with qtbot.waitActive(ventana, timeout=30_000):
            ventana.show()
            ventana.activateWindow()
        esperar(ventana)
        return ventana

    yield abrir
    for ventana in abiertas:
        ventana.paginas.pistas.editor.borradores.clear()
        ventana.close()
        ventana.deleteLater()
    qtbot.wait(1)
    assert caplog.get_records("call") == []
