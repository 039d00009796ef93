from datetime import date, timedelta

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from gui import formato, informe
from gui.ayuda import Ayuda
from gui.captura import esperar
from gui.paginas.conjunto import TITULOS
from jmax.almacen import ajustes
from jmax.core.filtro import TODO
from jmax.evaluacion.falso import Jugada
from jmax.tablero.semana import semana
from tests.apoyo import FIRMA, bien, cargar, desde_fuera, lista, llama, mal, resuelto, turno
from tests.gui.gestos import PACIENCIA, clic, clic_en, columna, elegir, escribir, ir, tecla

AYER = f"{date.today() - timedelta(days=1)}T12:00"


def guardar_en(ventana, ruta):
    dialogo = ventana.findChildren(QFileDialog)[-1]
    dialogo.fileSelected.emit(str(ruta))
    dialogo.reject()
    esperar(ventana)


def test_every_finding_of_the_demo_leads_to_its_remedy_and_the_routine_is_a_click_away(
    abrir_ventana,
):
    ventana = abrir_ventana(demo=True)
    resumen = ventana.paginas.resumen
    clic(resumen.que_hacer.mas)
    destinos = {}
    for n, hallazgo in enumerate(list(resumen.que_hacer.tabla.filas)):
        clic_en(resumen.que_hacer.tabla, n, 2)
        destinos[hallazgo.tipo] = ventana.pagina.nombre
        abierto = {
            "pistas": ventana.paginas.pistas.editor.abierta,
            "presupuestos": ventana.paginas.presupuestos.modelo.currentData(),
        }.get(ventana.pagina.nombre, ventana.filtros.filtro.modelo)
        assert abierto == hallazgo.sujeto
        ventana.filtros.reiniciar()
        ir(ventana, "resumen")
    assert destinos == {
        **dict.fromkeys(("hueco", "promover", "pista_mala"), "pistas"),
        **dict.fromkeys(("cumple", "pasos_suben"), "herramientas"),
        "agotados": "presupuestos",
        "silencio": "turnos",
    }
    clic(resumen.ver_huecos)
    assert ventana.paginas.pistas.editor.abierta == ventana.paginas.pistas.huecos.filas[0].firma
    clic(ir(ventana, "resumen").comparar)
    assert len(ventana.paginas.comparar.tabla.filas) == 4


def test_a_finding_is_put_aside_and_brought_back(base, abrir_ventana):
    cargar(base, turno(1, cumplio=False, agotado="tope"))
    que_hacer = abrir_ventana().paginas.resumen.que_hacer
    clic_en(que_hacer.tabla, 0, 3)
    assert (que_hacer.tabla.filas, que_hacer.mas.text()) == ([], "1 apartado")
    clic(que_hacer.mas)
    clic_en(que_hacer.tabla, 0, 3)
    assert len(que_hacer.window().paginas.resumen.visto.hallazgos) == 1


def test_a_cap_is_tried_opened_applied_and_undone(base, registro, abrir_ventana):
    cargar(base, *(turno(n, *[bien("a")] * n, segundos=10) for n in range(1, 26)))
    ventana = abrir_ventana()
    pagina = ir(ventana, "presupuestos")
    pasos = pagina.deslizadores["pasos"]
    assert (pasos.valor, pagina.estrangula.valor.text(), pagina.aplicar.isEnabled()) == (
        40,
        "✓ 0",
        False,
    )
    pasos.barra.setValue(23)
    assert (pagina.estrangula.valor.text(), pagina.cumple.valor.text()) == ("⚠ 2", "92\xa0%")
    clic(pagina.estrangula)
    assert [t.id for t in ventana.paginas.turnos.lista.filas] == ["25", "24"]
    ir(ventana, "presupuestos")
    assert pasos.valor == 23
    clic(pagina.aplicar)
    assert (registro.presupuesto("m", "nube").pasos, "pasos=23" in pagina.estado.text()) == (
        23,
        True,
    )
    clic(pagina.deshacer)
    assert (registro.presupuesto("m", "nube").pasos, pasos.valor) == (40, 40)
    clic(pagina.usar)
    assert (pasos.valor, pagina.estrangula.valor.text()) == (25, "✓ 0")


def test_a_change_is_marked_on_the_charts_and_has_its_before_and_after(abrir_ventana):
    ventana = abrir_ventana(demo=True)
    grafica = ventana.paginas.resumen.graficas[0]
    marcas = sorted(set(grafica.lienzo.cambios.xData))
    assert ["demasiadas peticiones" in grafica.lectura(int(n)) for n in marcas] == [True, False]
    pagina = ir(ventana, "comparar")
    pagina.pestanas.setCurrentIndex(2)
    esperar(ventana)
    clic_en(pagina.cambios, 1)
    assert (pagina.frase.text(), len(pagina.versiones.filas)) == ("✓ B puntúa mejor que A", 2)
    clic_en(pagina.cambios, 2)
    assert "pocos turnos" in pagina.frase.text()
    pagina.pestanas.setCurrentIndex(1)
    elegir(pagina.modelos[0], "nube-grande")
    elegir(pagina.modelos[1], "local-8b")
    assert pagina.frase.text() == "✗ B puntúa peor que A"


@pytest.fixture
def editor(base, abrir_ventana):
    cargar(base, *map(resuelto, range(3)))
    editor = ir(abrir_ventana(), "pistas").editor
    escribir(editor, "BUSCA")
    return editor


def test_a_draft_is_tried_on_the_reacting_model(editor, servir, casa, base):
    servidor = servir(
        modelo=lambda p: llama("fs_search", pattern="a") if "BUSCA" in p.nuevo else llama("fs_read")
    )
    ajustes.cambiar(casa, servidor=servidor.url)
    clic(editor.probar)
    ensayo = editor.ensayo
    assert columna(ensayo.resumen, "Repite la llamada") == ["3", "0"]
    assert columna(ensayo.resumen, "Toma la salida conocida") == ["0", "3"]
    assert (len(ensayo.replicas.filas), len(lista(base))) == (6, 3)


def test_a_trial_can_be_cancelled(editor, servir, casa, qtbot):
    servidor = servir(llama("fs_read"), llama("fs_read"), Jugada(calla=True))
    ajustes.cambiar(casa, servidor=servidor.url)
    editor.probar.click()
    qtbot.waitUntil(lambda: len(servidor.peticiones) == 3, timeout=PACIENCIA)
    editor.ensayo.cancelar.click()
    esperar(editor.window())
    assert "1 de 3" in editor.ensayo.mensaje.texto


def test_it_asks_before_recorded_text_goes_to_another_machine(editor, casa, monkeypatch):
    monkeypatch.delattr("jmax.agente.ensayo.Transporte")  # so that a failure reaches nobody
    ajustes.cambiar(casa, servidor="https://modelos.invalid/v1")
    clic(editor.probar)
    assert ("modelos.invalid" in editor.ensayo.mensaje.texto, editor.ensayo.enviar.isVisible()) == (
        True,
        True,
    )


def test_keys_rate_and_advance_with_a_comment_and_undo(base, abrir_ventana, ruta):
    cargar(base, *(turno(n, respuesta="x") for n in range(4)))
    ventana = abrir_ventana()
    tecla(ventana, Qt.Key.Key_7, control=True)
    pagina = ventana.paginas.calificar
    pagina.comentario.setText("flojo")
    for cual in (Qt.Key.Key_1, Qt.Key.Key_5, Qt.Key.Key_4):  # faster than the database answers
        QTest.keyClick(pagina.cola, cual)
    esperar(ventana)
    assert ([t.id for t in pagina.cola.filas], [t.id for t in pagina.malas.filas]) == (["0"], ["3"])
    tecla(ventana, Qt.Key.Key_Z, control=True)
    assert pagina.cola.elegida.id == "1"
    assert desde_fuera(ruta, "SELECT chat_id, estrellas, comentario FROM calificaciones") == [
        ("c3", 1, "flojo"),
        ("c2", 5, None),
    ]


def test_turns_are_narrowed_by_tool_signature_and_stars(base, abrir_ventana):
    cargar(
        base,
        resuelto(1, estrellas=2),
        resuelto(2),
        turno(3, bien("fs_read"), estrellas=2),
        turno(4),
    )
    pagina = ir(abrir_ventana(), "turnos")
    for caja, dato, ids in (
        (pagina.herramienta, "fs_read", "321"),
        (pagina.estrellas, "22", "31"),
        (pagina.firma, FIRMA, "1"),
        (pagina.estrellas, "00", "2"),
    ):
        elegir(caja, dato)
        assert "".join(t.id for t in pagina.lista.filas) == ids


def test_previous_next_side_by_side_and_markdown(base, abrir_ventana):
    trampa = "```\n# título ![x](http://a) <b>"
    cargar(base, turno(1, mal("a`b", trampa), pregunta=trampa), turno(2), turno(3))
    pagina = ir(abrir_ventana(), "turnos")
    for accion, id in (
        (pagina.panel.siguiente, "2"),
        (pagina.panel.anterior, "3"),
        (pagina.al_lado, "2"),
        (pagina.panel.siguiente, "1"),
    ):
        clic(accion)
        assert pagina.panel.detalle.fila.id == id
    assert (pagina.fijo.isVisible(), pagina.fijo.detalle.fila.id) == (True, "3")
    clic(pagina.panel.copiar)
    documento = QTextDocument()
    documento.setMarkdown(QApplication.clipboard().text())
    assert (documento.toPlainText().count(trampa), "a`b" in documento.toPlainText()) == (2, True)


def test_a_chart_saves_as_png_and_the_review_as_a_pdf_with_no_conversation(
    base, abrir_ventana, tmp_path
):
    paso = mal("<b>leer", "Sin red: 'secreto'", argumentos="secreto", resultado="secreto")
    cargar(
        base,
        *(
            turno(
                n,
                paso,
                inicio=AYER,
                pregunta="secreto",
                respuesta="secreto",
                estrellas=1,
                comentario="secreto",
            )
            for n in range(6)
        ),
    )
    ventana = abrir_ventana()
    clic(ventana.paginas.resumen.graficas[0].exportar)
    guardar_en(ventana, tmp_path / "a.png")
    assert QImage(str(tmp_path / "a.png")).width() > 400
    clic(ventana.paginas.resumen.informe)
    guardar_en(ventana, tmp_path / "a.pdf")
    assert (tmp_path / "a.pdf").read_bytes().count(b"/Subtype /Image") >= 4
    impreso = informe._como_html(semana(base, TODO, {}), "", False)
    assert ("&lt;b&gt;leer:sin red" in impreso, "secreto" in impreso) == (True, False)
    ventana.guardar_el_informe(str(tmp_path / "no" / "a.pdf"))
    esperar(ventana)
    assert "No se puede guardar" in ventana.mensaje.texto


def test_size_and_filters_are_remembered(base, abrir_ventana):
    cargar(base, turno(1, inicio=AYER), turno(2, modelo="otro", inicio=AYER))
    ventana = abrir_ventana()
    elegir(ventana.filtros.periodo, 7)
    elegir(ventana.filtros.modelo, "otro")
    filtro, geometria = ventana.filtros.filtro, ventana.saveGeometry().data()
    ventana.close()
    assert ajustes.leer(base.ruta.parents[2]).geometria == geometria
    assert abrir_ventana().filtros.filtro == filtro


def test_settings_reach_the_harness_and_the_commands(
    base, registro, abrir_ventana, jmax, monkeypatch
):
    cargar(base, *map(resuelto, range(3)))
    ventana = abrir_ventana()
    pagina = ir(ventana, "ajustes")
    clic_en(pagina.datos.origenes, 0)
    clic(pagina.datos.alternar)
    assert registro.pista("fs_read", "No existe la ruta indicada: a").clave == FIRMA
    elegir(pagina.conexion.ruta, "grammar")
    assert ir(ventana, "conversar").conexion.ruta.currentData() == "grammar"
    elegir(pagina.idioma, "en")
    monkeypatch.delenv("JMAX_IDIOMA")
    assert "The latest turns" in jmax("traza")[1]


def test_f1_lists_the_shortcuts_and_each_page_explains_itself(abrir_ventana):
    ventana = abrir_ventana()
    clic(ventana.explicar)
    assert len({ir(ventana, nombre) and ventana.explicacion.texto for nombre in TITULOS}) == len(
        TITULOS
    )
    tecla(ventana, Qt.Key.Key_F1)
    assert ventana.findChild(Ayuda).isVisible()


@pytest.mark.parametrize(
    ("region", "numero"), [("es_ES", "−12.345,6"), ("es_MX", "−12,345.6"), ("de_CH", "−12’345.6")]
)
def test_numbers_follow_the_users_region(monkeypatch, region, numero):
    monkeypatch.setattr(formato, "region", lambda: QLocale(region))
    assert formato.numero(-12345.6, 1).replace("'", "’") == numero
