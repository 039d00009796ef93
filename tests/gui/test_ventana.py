import math
import sqlite3
from contextlib import closing
from datetime import date, timedelta

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QFileDialog,
    QLabel,
    QToolTip,
    QWidget,
)

from gui.captura import esperar
from gui.paginas.conjunto import TITULOS
from gui.piezas.tabla import Tabla
from gui.tema import CLARO, OSCURO, aspecto
from jmax.almacen.apertura import abrir
from tests.apoyo import FIRMA, HARNESS, archivo_de, bien, cargar, mal, resuelto, turno
from tests.gui.gestos import PACIENCIA, clic, clic_en, columna, elegir, ir

HOY = date.today()


def hace(dias):
    return f"{HOY - timedelta(days=dias)}T12:00"


def titulares(ventana):
    return {
        t.titulo.campo: (t.valor.text(), t.cambio.text()) for t in ventana.paginas.resumen.titulares
    }


def soltar(ventana, ruta):
    datos = QMimeData()
    datos.setUrls([QUrl.fromLocalFile(str(ruta))])
    resto = (
        Qt.DropAction.CopyAction,
        datos,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    QApplication.sendEvent(ventana, QDragEnterEvent(QPoint(9, 9), *resto))
    QApplication.sendEvent(ventana, QDropEvent(QPointF(9, 9), *resto))


def test_with_no_data_it_offers_the_demo_which_touches_nothing(abrir_ventana, harness):
    ventana = abrir_ventana()
    assert (ventana.portada.isVisible(), ventana.sello.isVisible()) == (True, False)
    clic(ventana.ver_demo)
    assert (ventana.sello.isVisible(), len(ventana.paginas.resumen.cerebros.filas)) == (True, 3)
    clic(ir(ventana, "pistas").editor.fijar)
    assert "Fijada" in ventana.paginas.pistas.editor.mensaje.texto
    clic(ventana.salir_de_la_demo)
    assert (harness.read_bytes(), ventana.paginas.pistas.historial.filas) == (HARNESS, [])
    ir(ventana, "resumen")
    assert ventana.portada.titulo.text() == "Todavía no hay turnos"


def test_the_first_turn_that_jmax_records_appears_by_itself(abrir_ventana, registro, qtbot):
    ventana = abrir_ventana()
    with registro.turno("m") as abierto:
        abierto.responder("ya")
    qtbot.waitUntil(lambda: titulares(ventana)["turnos"][0] == "1", timeout=PACIENCIA)
    assert ventana.paginas.resumen.isVisible()


def test_files_are_imported_by_drop_and_by_menu(abrir_ventana, tmp_path):
    ventana = abrir_ventana()
    soltar(ventana, archivo_de(tmp_path / "a.jsonl", [turno(1, inicio=hace(1))]))
    esperar(ventana)
    assert ventana.importacion.banda.texto.startswith("1 turno nuevo")
    for lineas, frase in (([turno(2), {"id": 3}], "línea 2"), ([turno(2)], "1 turno nuevo")):
        ventana.menuBar().actions()[0].menu().actions()[0].trigger()
        dialogo = ventana.findChildren(QFileDialog)[-1]
        dialogo.filesSelected.emit([str(archivo_de(tmp_path / "b.jsonl", lineas))])
        dialogo.reject()
        esperar(ventana)
        assert frase in ventana.importacion.banda.texto
    assert titulares(ventana)["turnos"][0] == "2"  # the undated one too


def test_an_import_can_be_cancelled_and_says_how_far_it_got(base, abrir_ventana, tmp_path, qtbot):
    ventana = abrir_ventana()
    importacion = ventana.importacion
    with base.escritura():  # holds the import at its first batch
        soltar(ventana, archivo_de(tmp_path / "a.jsonl", map(turno, range(2500))))
        qtbot.waitUntil(lambda: importacion.progreso.maximum() == 2500, timeout=PACIENCIA)
        QTest.mouseClick(importacion.cancelar, Qt.MouseButton.LeftButton)
    esperar(ventana)
    assert "Faltan 1500 de 2500" in importacion.banda.texto


def test_closing_during_an_import_leaves_whole_batches(abrir_ventana, tmp_path):
    ventana = abrir_ventana()
    soltar(ventana, archivo_de(tmp_path / "a.jsonl", map(turno, range(20_000))))
    assert ventana.close()
    with abrir() as base, base.lectura() as con:
        (guardados,) = con.execute("SELECT count(*) FROM traza_turnos").fetchone()
    assert guardados % 1000 == 0
    assert guardados < 20_000


def test_a_foreign_database_is_named_and_another_folder_is_remembered(
    abrir_ventana, ruta, tmp_path, jmax
):
    ruta.parent.mkdir(parents=True)
    with closing(sqlite3.connect(ruta)) as con:
        con.execute("CREATE TABLE traza_turnos (otra, cosa)")
    antes = ruta.read_bytes()
    ventana = abrir_ventana()
    assert "traza_turnos(otra, cosa)" in ventana.portada.texto.toPlainText()
    clic(ventana.otra_carpeta)
    dialogo = ventana.findChild(QFileDialog)
    dialogo.fileSelected.emit(str(tmp_path))
    dialogo.reject()
    esperar(ventana)
    assert (ventana.error, (tmp_path / "jmax.db").exists()) == (None, True)
    assert (jmax("traza")[0], ruta.read_bytes()) == (0, antes)


def test_a_wrong_key_is_named(base, abrir_ventana, monkeypatch):
    monkeypatch.setenv("JMAX_DB_KEY", "00" * 32)
    ventana = abrir_ventana()
    assert "La clave no abre" in ventana.portada.texto.toPlainText()
    assert not ventana.otra_carpeta.isVisible()


def test_it_opens_on_all_time_only_when_the_usual_period_is_empty(base, abrir_ventana):
    cargar(base, turno(1, inicio=hace(40)), turno(2, inicio=hace(45), cumplio=False))
    assert titulares(abrir_ventana())["turnos"] == ("2", "desde siempre")
    cargar(base, turno(3, inicio=hace(2)))
    assert titulares(abrir_ventana())["cumple"] == ("100\xa0%", "▲ 50,0 pts vs. antes")


def test_the_filter_drives_every_page(base, abrir_ventana):
    cargar(base, *map(resuelto, range(3)), turno(9, mal("web", "Sin red"), modelo="otro"))
    ventana = abrir_ventana()
    elegir(ventana.filtros.modelo, "otro")
    assert columna(ventana.paginas.resumen.cerebros, "Modelo") == ["otro"]
    assert [t.id for t in ir(ventana, "turnos").lista.filas] == ["9"]
    assert columna(ir(ventana, "herramientas").tabla, "Herramienta") == ["web"]
    assert ir(ventana, "pistas").aprendidas.filas == []
    clic(ventana.filtros.quitar)
    assert len(ventana.paginas.pistas.aprendidas.filas) == 1


def test_each_figure_leads_to_its_turns(base, abrir_ventana):
    cargar(base, resuelto(1), turno(2, bien("fs_read"), agotado="tope", cumplio=False), turno(3))
    ventana = abrir_ventana()

    def ids():
        assert ventana.paginas.turnos.isVisible()
        return [t.id for t in ventana.paginas.turnos.lista.filas]

    clic(ventana.paginas.resumen.titulares[0])
    assert ids() == ["2"]
    clic_en(ir(ventana, "herramientas").tabla, 0, doble=True)
    assert ids() == ["2", "1"]
    assert columna(ir(ventana, "herramientas").firmas, "Firma") == [FIRMA]
    clic_en(ventana.paginas.herramientas.firmas, 0, doble=True)
    assert ids() == ["1"]


def test_a_chart_leaves_gaps_reads_out_opens_its_turns_and_follows_the_theme(base, abrir_ventana):
    cargar(base, turno(1, inicio=hace(2)), turno(2, inicio=hace(0), cumplio=False))
    ventana = abrir_ventana()
    lienzo = ventana.paginas.resumen.graficas[0].lienzo
    antes, hueco, ahora = lienzo.curvas[0].yData[-3:]
    assert (antes, math.isnan(hueco), ahora) == (1, True, 0)
    for tema, colores in (("oscuro", OSCURO), ("claro", CLARO)):
        aspecto().elegir(tema)
        assert lienzo.grab().toImage().pixelColor(2, 2).name() == colores.tarjeta
        assert lienzo.curvas[0].opts["pen"].color().name() in colores.series
    lienzo.setFocus()
    for _vez in range(2):
        QTest.keyClick(lienzo, Qt.Key.Key_Left)
    assert "100\xa0%" in QToolTip.text()
    QTest.keyClick(lienzo, Qt.Key.Key_Return)
    esperar(ventana)
    assert [t.id for t in ventana.paginas.turnos.lista.filas] == ["1"]


def test_trace_text_is_never_taken_for_html(base, abrir_ventana):
    html = '<img src="x"><h1>a</h1>'
    pasos = (mal(html, f"Mal {html}", pista=html, peldano=html, argumentos=html), bien(html))
    campos = dict.fromkeys(("modelo", "origen", "pregunta", "respuesta", "agotado"), html)
    cargar(base, *(turno(n, *pasos, inicio=hace(1), **campos) for n in range(5)))
    ventana = abrir_ventana()
    for nombre in TITULOS:
        ir(ventana, nombre)
    ricos = [pieza.toolTip() for pieza in ventana.findChildren(QWidget)]
    ricos += [
        r.text() for r in ventana.findChildren(QLabel) if r.textFormat() != Qt.TextFormat.PlainText
    ]
    ricos.append(ventana.paginas.resumen.graficas[0].lectura(28))
    for vista in ventana.findChildren(QAbstractItemView):
        modelo = vista.model()
        columnas = modelo.columnCount() if isinstance(vista, Tabla) else 1
        indices = [modelo.index(f, c) for f in range(modelo.rowCount()) for c in range(columnas)]
        ricos += [indice.data(Qt.ItemDataRole.ToolTipRole) or "" for indice in indices]
    con_html = [texto for texto in ricos if "src" in texto]
    assert len(con_html) > 20
    for texto in con_html:
        documento = QTextDocument()
        documento.setHtml(texto)
        assert '<img src="x">' in documento.toPlainText()
    assert ventana.paginas.turnos.panel.respuesta.toPlainText() == html


def test_every_page_fits_is_named_and_has_sound_models(abrir_ventana, qtmodeltester):
    ventana = abrir_ventana(demo=True)
    ventana.filtros.acotar("local-8b", (HOY - timedelta(days=20), HOY))  # the widest filter bar
    for nombre in TITULOS:
        pagina = ir(ventana, nombre)
        assert ventana.minimumSizeHint().width() <= 1280
        assert ventana.minimumSizeHint().height() <= 680
        for tabla in pagina.findChildren(Tabla):
            assert tabla.filas or not tabla.isVisible()
            assert all(c.ayuda for c in tabla.modelo.columnas)
            assert not tabla.horizontalScrollBar().isVisible()
            tabla.modelo.pedir_mas = None
            qtmodeltester.check(tabla.model())
        for pieza in pagina.findChildren(QWidget):
            if pieza.isVisible() and pieza.focusPolicy() & Qt.FocusPolicy.TabFocus:
                texto = pieza.text() if isinstance(pieza, QAbstractButton) else ""
                es_interior = isinstance(pieza.parent(), QAbstractItemView) or pieza.focusProxy()
                assert pieza.accessibleName() or texto or es_interior, pieza
