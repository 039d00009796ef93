import re
import socket

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from gui.paginas.ajustes.receptor import Receptor
from gui.sesion import Sesion
from jmax.almacen import ajustes, secretos
from jmax.intercambio.otlp import acceso
from tests.trazas import cuerpo, enviar, guardados, recuperada

ESPERA = 30_000


@pytest.fixture
def abrir_tarjeta(qtbot, caplog):
    sesiones = []

    def abrir(*, demo=False):
        sesiones.append(sesion := Sesion())
        tarjeta = Receptor(sesion)
        qtbot.addWidget(tarjeta)
        tarjeta.show()
        with qtbot.waitSignal(sesion.abierta, timeout=ESPERA):
            sesion.abrir(demo=demo)
        return sesion, tarjeta

    yield abrir
    for sesion in sesiones:
        sesion.cerrar()
    assert caplog.get_records("call") == []


@pytest.fixture
def ocupado():
    with socket.create_server(("127.0.0.1", 0)) as toma:
        yield toma


@pytest.fixture
def puerto():
    with socket.create_server(("127.0.0.1", 0)) as toma:
        return toma.getsockname()[1]


def elegir_puerto(qtbot, tarjeta, puerto):
    tarjeta.puerto.selectAll()
    qtbot.keyClicks(tarjeta.puerto, str(puerto))
    qtbot.keyClick(tarjeta.puerto, Qt.Key.Key_Return)


def encender(qtbot, tarjeta, puerto):
    elegir_puerto(qtbot, tarjeta, puerto)
    qtbot.mouseClick(tarjeta.interruptor, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: tarjeta.servidor is not None, timeout=ESPERA)


def token_copiado(tarjeta):
    tarjeta.copiar.click()
    return re.search(r"Bearer%20(\w+)", QGuiApplication.clipboard().text())[1]


def libre(puerto):
    try:
        socket.create_server(("127.0.0.1", puerto)).close()
    except OSError:
        return False
    return True


def test_it_is_off_until_switched_on_and_then_remembered(qtbot, abrir_tarjeta, base, casa, puerto):
    sesion, tarjeta = abrir_tarjeta()
    assert (tarjeta.interruptor.isChecked(), secretos.leer(acceso.CUENTA)) == (False, [])
    encender(qtbot, tarjeta, puerto)
    token = token_copiado(tarjeta)
    assert enviar(puerto, cuerpo(recuperada()), token=token)[0] == 200
    qtbot.waitUntil(lambda: "1 turno nuevo" in tarjeta.estado.text(), timeout=ESPERA)
    sesion.cerrar()
    assert libre(puerto)

    sesion, tarjeta = abrir_tarjeta()
    qtbot.waitUntil(lambda: tarjeta.servidor is not None, timeout=ESPERA)
    assert enviar(puerto, cuerpo(recuperada(2)), token=token)[0] == 200
    qtbot.keyClick(tarjeta.interruptor, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: libre(puerto), timeout=ESPERA)
    assert (ajustes.leer(casa).recibir, len(guardados(base))) == (False, 2)


def test_the_token_is_hidden_until_asked_for_and_can_be_changed(qtbot, abrir_tarjeta, puerto):
    _sesion, tarjeta = abrir_tarjeta()
    encender(qtbot, tarjeta, puerto)
    viejo = token_copiado(tarjeta)
    assert viejo not in tarjeta.lineas.toPlainText()
    tarjeta.ver.click()
    tarjeta.consola.setCurrentText("sh")
    assert tarjeta.lineas.toPlainText() == acceso.lineas(puerto, viejo, "sh")
    tarjeta.cambiar.click()
    qtbot.waitUntil(lambda: "ha cambiado" in tarjeta.mensaje.texto, timeout=ESPERA)
    assert enviar(puerto, b"{}", token=viejo)[0] == 401
    qtbot.waitUntil(lambda: "sin el token" in tarjeta.mensaje.texto, timeout=ESPERA)
    assert token_copiado(tarjeta) == acceso.token()
    assert enviar(puerto, b"{}", token=acceso.token())[0] == 200


def test_a_busy_port_is_named_and_another_can_be_chosen(
    qtbot, abrir_tarjeta, casa, ocupado, puerto
):
    ajustes.cambiar(casa, recibir=True, puerto=ocupado.getsockname()[1])
    _sesion, tarjeta = abrir_tarjeta()
    qtbot.waitUntil(lambda: "elige otro puerto" in tarjeta.mensaje.texto, timeout=ESPERA)
    elegir_puerto(qtbot, tarjeta, puerto)
    qtbot.waitUntil(lambda: tarjeta.servidor is not None, timeout=ESPERA)
    assert (tarjeta.mensaje.texto, ajustes.leer(casa).puerto) == ("", puerto)


def test_the_demo_leaves_the_settings_and_the_store_alone(qtbot, abrir_tarjeta, base, casa, puerto):
    sesion, tarjeta = abrir_tarjeta(demo=True)
    encender(qtbot, tarjeta, puerto)
    assert enviar(puerto, cuerpo(recuperada()), token=token_copiado(tarjeta))[0] == 200
    with qtbot.waitSignal(sesion.abierta, timeout=ESPERA):
        sesion.abrir()
    assert (tarjeta.interruptor.isChecked(), libre(puerto), guardados(base)) == (False, True, [])
    assert (ajustes.leer(casa), secretos.leer(acceso.CUENTA)) == (ajustes.Ajustes(), [])
