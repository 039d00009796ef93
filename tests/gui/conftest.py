import pytest

from gui.captura import esperar
from gui.tema import aspecto
from gui.ventana import Ventana


@pytest.fixture
def abrir_ventana(qtbot, caplog):
    """Opens real windows. A failure that a background job only logs also fails the test."""
    abiertas = []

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
        ventana.pistas.editor.borradores.clear()
        ventana.close()
        ventana.deleteLater()
    qtbot.wait(1)
    assert caplog.get_records("call") == []
