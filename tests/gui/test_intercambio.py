"""Exporting, a pilot's file and another JMAX's database, through their dialogs."""

import pytest
from PySide6.QtWidgets import QFileDialog

from gui.captura import esperar
from jmax.core.filtro import TODO
from jmax.intercambio.salida.exportar import Pedido, exportar
from jmax.tablero.secciones import catalogo
from tests.apoyo import cargar, turno
from tests.gui.gestos import columna, elegir
from tests.intercambio.muestras import (
    ACLARADO,
    EN_ESPANOL,
    FRASE,
    SECRETO,
    con_secretos,
    ejecutar,
    estrellas,
    guardados,
)


def pedir(ventana, accion, faena):
    accion.trigger()
    esperar(ventana)
    return faena.dialogo


def pulsar(ventana, dialogo):
    dialogo.aceptar.click()
    esperar(ventana)


def guardar(ventana, dialogo, ruta):
    pulsar(ventana, dialogo)
    selector = dialogo.findChild(QFileDialog)
    selector.fileSelected.emit(str(ruta))
    esperar(ventana)


@pytest.mark.parametrize("formato", ["jsonl", "csv", "otlp"])
@pytest.mark.parametrize("con_texto", [False, True])
def test_text_leaves_only_when_the_switch_is_on(base, abrir_ventana, tmp_path, formato, con_texto):
    cargar(base, con_secretos(1))
    ventana = abrir_ventana()
    dialogo = pedir(ventana, ventana.menu.exportar, ventana.exportacion)
    elegir(dialogo.formato, formato)
    if con_texto:
        dialogo.con_texto.click()
    assert dialogo.cuenta.text() == "1 turno"
    guardar(ventana, dialogo, salida := tmp_path / "salida")
    assert "1 turno exportado" in ventana.exportacion.banda.texto
    escrito = salida.read_text("utf-8")
    assert ("fs_search" in escrito, SECRETO in escrito) == (True, con_texto)


def test_a_pilot_is_saved_only_with_its_phrase_typed_twice(base, abrir_ventana, tmp_path):
    cargar(base, con_secretos(1))
    ventana = abrir_ventana()
    dialogo = pedir(ventana, ventana.menu.exportar, ventana.exportacion)
    elegir(dialogo.formato, "piloto")
    dialogo.frase.setText(FRASE)
    dialogo.repetida.setText(FRASE + "x")
    pulsar(ventana, dialogo)
    assert (dialogo.fallo.isVisible(), dialogo.findChild(QFileDialog)) == (True, None)
    dialogo.repetida.setText(FRASE)
    guardar(ventana, dialogo, salida := tmp_path / "acme.jmax")
    assert b"fs_search" not in salida.read_bytes()


def test_a_pilot_asks_for_its_phrase_and_arrives_as_a_source(base, abrir_ventana, tmp_path):
    cargar(base, turno(1), turno(2))
    exportar(base, Pedido(archivo := tmp_path / "acme.jmax", "piloto", TODO, False, True, FRASE))
    ventana = abrir_ventana()
    ventana.importacion.importar([archivo])
    dialogo = ventana.importacion.dialogo
    dialogo.frase.setText("no es esta frase")
    pulsar(ventana, dialogo)
    assert (dialogo.fallo.isVisible(), catalogo(base).origenes) == (True, ("importado",))
    dialogo.frase.setText(FRASE)
    pulsar(ventana, dialogo)
    assert "2 turnos nuevos" in ventana.importacion.banda.texto
    assert catalogo(base).origenes == ("acme", "importado")


def test_another_jmax_is_opened_asked_about_previewed_and_remembered(base, abrir_ventana, tmp_path):
    llave = "PRAGMA key = 'su frase'"
    ajena = ejecutar(tmp_path / "suya.db", EN_ESPANOL, llave)
    ventana = abrir_ventana()
    ventana.importacion.importar([ajena])
    esperar(ventana)
    dialogo = ventana.importacion.dialogo
    dialogo.clave.setText("su frase")
    pulsar(ventana, dialogo)
    assert dialogo.columnas.columnas["turnos"]["modelo"] == "cerebro"
    assert (set(dialogo.dudas.cajas), dialogo.aceptar.isEnabled()) == (set(ACLARADO), False)
    for duda, respuesta in ACLARADO.items():
        elegir(dialogo.dudas.cajas[duda], respuesta)
    assert "fs_read ✗ › fs_search" in columna(dialogo.muestra, "Pasos")
    pulsar(ventana, dialogo)
    assert estrellas(base) == {"a": 5, "b": None}

    ejecutar(ajena, "UPDATE traza_turnos SET estado = 'ok', duracion = 9 WHERE id = 3", llave)
    dialogo = pedir(ventana, ventana.menu.base_ajena, ventana.importacion)
    dialogo.clave.setText("su frase")
    pulsar(ventana, dialogo)
    pulsar(ventana, dialogo)
    assert sorted(guardados(base)) == ["a", "b", "c"]
    assert "1 turno nuevo" in ventana.importacion.banda.texto
