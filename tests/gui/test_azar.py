"""Clicks and keys at random. An exception, a logged failure or a Qt warning fails the test."""

import socket
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.captura import esperar
from gui.paginas.conjunto import TITULOS
from jmax.agente import buscar
from jmax.almacen import ajustes
from tests.apoyo import LARGO, cargar, resuelto, turno

GESTOS = 6000 if LARGO else 270
TECLAS = [
    getattr(Qt.Key, f"Key_{nombre}")
    for nombre in ("Tab", "Down", "Up", "Left", "Return", "Space", "Delete", "3", "A", "End")
]


@pytest.fixture
def encerrada(servir, casa, carpeta, monkeypatch):
    """Whatever is pressed, the window reaches only this test's servers, and opens no program."""
    servidor = servir()
    with socket.create_server(("127.0.0.1", 0)) as libre:
        puerto = libre.getsockname()[1]
    ajustes.cambiar(casa, servidor=servidor.url, carpeta=str(carpeta), puerto=puerto)
    monkeypatch.setattr(buscar, "PUERTOS", (servidor.puerto,))
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _url: True)


@pytest.mark.parametrize("turnos", [0, 9, 50_000 if LARGO else 1500])
def test_no_page_minds_them(encerrada, base, abrir_ventana, turnos):
    def uno(n):
        inicio = datetime.now(UTC) - timedelta(hours=n * 7 % 9000)
        return resuelto(n, inicio=inicio.isoformat(), modelo=f"m{n % 11}", respuesta="Ya")

    if turnos:
        cargar(base, *map(uno, range(turnos)), turno("sin fecha"))
    ventana = abrir_ventana()
    ventana.receptor.puerto.setReadOnly(True)
    for pagina in (ventana.paginas.conversar, ventana.paginas.ajustes):
        pagina.conexion.servidor.setReadOnly(True)
    azar, paginas = Random(turnos), list(TITULOS)
    for vez in range(GESTOS):
        if vez % 15 == 0:
            if ventana.sesion.demo and vez % 45 == 0:
                ventana.abrir()
            ventana.navegacion.ir(paginas[vez // 15 % len(paginas)])
        punto = QPoint(azar.randrange(200, 1270), azar.randrange(40, 710))
        if pieza := ventana.childAt(punto):
            gesto = azar.choice([QTest.mouseClick, QTest.mouseClick, QTest.mouseDClick])
            cerrar_lo_que_se_abra(ventana)
            gesto(pieza, Qt.MouseButton.LeftButton, pos=pieza.mapFrom(ventana, punto))
        if (foco := ventana.focusWidget()) and ventana.centralWidget().isAncestorOf(foco):
            cerrar_lo_que_se_abra(ventana)
            QTest.keyClick(foco, azar.choice(TECLAS))
        esperar(ventana) if vez % 3 else QApplication.processEvents()
        cerrar()
    assert ventana.error is None
    assert not turnos or set(ventana.paginas.creadas) == set(paginas)


def cerrar():
    if emergente := QApplication.activePopupWidget() or QApplication.activeModalWidget():
        emergente.close()


def cerrar_lo_que_se_abra(ventana):
    """Now, and again from inside the loop that a button's menu runs."""
    cerrar()
    QTimer.singleShot(0, ventana, cerrar)
