from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from gui import sesion
from gui.captura import esperar
from gui.recuperacion import ClaveDeRecuperacion
from gui.restauracion import Restauracion
from jmax.almacen import copias, recuperacion
from jmax.almacen.apertura import abrir
from tests.apoyo import CLAVE, cargar, estropear, turno
from tests.gui.gestos import PACIENCIA, clic, clic_en, confirmar, elegir, ir


def con_copia(ruta):
    with abrir() as base:
        cargar(base, turno(1, pregunta="primera"))
        hecha = copias.copiar(ruta, CLAVE, "manual")
        cargar(base, turno(2, pregunta="segunda", chat="c1", respuesta_id="otra"), turno(3))
    return hecha


def aceptar(ventana, clave=None):
    dialogo = ventana.findChild(Restauracion)
    if clave:
        assert dialogo.clave.isVisible()
        dialogo.clave.setText(clave)
    assert dialogo.aceptar.isEnabled()
    dialogo.aceptar.click()
    esperar(ventana)


def cuantos(ventana):
    return ir(ventana, "resumen").visto.cifras.turnos


def test_the_open_window_makes_the_daily_backup(ruta, abrir_ventana, qtbot, monkeypatch):
    monkeypatch.setattr(sesion, "DEMORA_DE_LA_COPIA", 0)
    con_copia(ruta)
    abrir_ventana()
    qtbot.waitUntil(lambda: "diaria" in [c.motivo for c in copias.listar(ruta)], timeout=PACIENCIA)


def test_a_backup_is_made_and_restored_from_the_settings(ruta, abrir_ventana):
    con_copia(ruta).unlink()
    ventana = abrir_ventana()
    tarjeta = ir(ventana, "ajustes").copias
    clic(tarjeta.hacer)
    assert tarjeta.estado.text().startswith("1 copia")
    with abrir() as base:
        cargar(base, turno(4))
    clic(tarjeta.restaurar)
    aceptar(ventana)
    assert ventana.mensaje.texto.startswith("Datos recuperados")
    assert cuantos(ventana) == 3


def test_a_database_that_does_not_open_offers_its_backups(ruta, abrir_ventana):
    con_copia(ruta)
    estropear(ruta, "suma_turnos")
    ventana = abrir_ventana()
    clic(ventana.restaurar)
    aceptar(ventana)
    assert cuantos(ventana) == 1


def test_damage_that_is_found_later_offers_them_too(ruta, abrir_ventana):
    con_copia(ruta)
    estropear(ruta, "traza_textos")
    ventana = abrir_ventana()
    assert not ventana.reparar.isVisible()
    ir(ventana, "turnos")
    clic(ventana.reparar)
    aceptar(ventana)
    assert [t.pregunta for t in ventana.paginas.turnos.lista.filas] == ["primera"]


def test_a_lost_key_asks_for_the_recovery_key(ruta, abrir_ventana, monkeypatch):
    con_copia(ruta)
    monkeypatch.delenv("JMAX_DB_KEY")
    ventana = abrir_ventana()
    assert ventana.no_es_mia.isVisible()
    clic(ventana.con_clave)
    aceptar(ventana, "7c" * 32)
    assert "no abre" in ventana.findChild(Restauracion).mensaje.texto
    aceptar(ventana, CLAVE.upper())
    assert cuantos(ventana) == 3


def test_a_new_machine_restores_a_backup_and_a_failure_leaves_the_window_working(
    ruta, casa, abrir_ventana, monkeypatch
):
    copia = con_copia(ruta)
    monkeypatch.setenv("JMAX_HOME", str(casa / "otro equipo"))
    monkeypatch.delenv("JMAX_DB_KEY")
    ventana = abrir_ventana()
    clic(ventana.traer)
    dialogo = ventana.findChild(Restauracion)
    dialogo.elegir(copia)
    aceptar(ventana)
    dialogo.setParent(None)
    dialogo.reject()
    esperar(ventana)
    assert ventana.sesion.lista
    clic(ventana.traer)
    ventana.findChild(Restauracion).elegir(copia)
    aceptar(ventana)
    aceptar(ventana, CLAVE)
    assert cuantos(ventana) == 1


def test_the_recovery_key_is_suggested_once_there_is_something_to_lose(ruta, casa, abrir_ventana):
    vacia = abrir_ventana()
    assert not vacia.sugerencia.texto
    vacia.close()
    con_copia(ruta)
    ventana = abrir_ventana()
    clic(ventana.sugerencia.ver)
    dialogo = ventana.findChild(ClaveDeRecuperacion)
    assert recuperacion.de_texto(dialogo.clave.text()) == CLAVE
    dialogo.guardar(str(casa / "clave.txt"))
    esperar(ventana)
    assert recuperacion.de_archivo(casa / "clave.txt") == CLAVE
    dialogo.accept()
    assert not abrir_ventana().sugerencia.texto


def test_deleting_asks_first_and_the_pages_follow(ruta, abrir_ventana):
    con_copia(ruta)
    ventana = abrir_ventana()
    turnos = ir(ventana, "turnos")
    este, su_chat = turnos.borrar.menu().actions()
    este.trigger()
    esperar(ventana)
    QTest.keyClick(ventana.findChild(QMessageBox), Qt.Key.Key_Return)
    esperar(ventana)
    assert len(turnos.lista.filas) == 3
    este.trigger()
    confirmar(ventana)
    assert [t.id for t in turnos.lista.filas] == ["2", "1"]
    assert ventana.mensaje.texto.startswith("1 turno borrado. 1 copia")

    datos = ir(ventana, "ajustes").datos
    elegir(datos.edad, 0)
    clic(datos.borrar_texto)
    confirmar(ventana)
    ir(ventana, "turnos")
    assert turnos.panel.pregunta.toPlainText() == "—"
    su_chat.trigger()
    confirmar(ventana)
    assert ventana.portada.titulo.text() == "Todavía no hay turnos"


def test_a_source_is_deleted_whole(base, abrir_ventana):
    cargar(base, turno(1, origen="a"), turno(1, origen="b"))
    ventana = abrir_ventana()
    datos = ir(ventana, "ajustes").datos
    clic_en(datos.origenes, 0)
    clic(datos.borrar_origen)
    confirmar(ventana)
    assert [o.nombre for o in datos.origenes.filas] == ["b"]
