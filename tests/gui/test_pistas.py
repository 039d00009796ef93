import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.captura import esperar
from tests.apoyo import FIRMA, HARNESS, cargar, mal, resuelto, segun_python, turno
from tests.gui.gestos import PACIENCIA, clic, clic_en, columna, confirmar, escribir, ir, tecla

TEXTO = 'Usa "fs_search"\n<b>y\xa0luego</b> C:\\nuevo """ {0}'


@pytest.fixture
def ventana(base, abrir_ventana):
    malos = (turno(f"w{n}", mal("bash", "Sin red", pista="Lee la salida.")) for n in range(5))
    cargar(base, *map(resuelto, range(3)), *malos)
    return abrir_ventana()


@pytest.fixture
def pagina(ventana):
    return ir(ventana, "pistas")


def ver(pagina, n):
    clic(pagina.pestanas, pagina.pestanas.tabRect(n).center())


def test_a_learned_hint_is_read_edited_fixed_and_undone(pagina, harness):
    editor = pagina.editor
    assert editor.clave.text() == FIRMA
    assert editor.pruebas.resumen.text() == "Apareció en 3 turnos. Resueltos: 3 con fs_search."
    assert len(editor.pruebas.ejemplos.filas) == 3
    assert "fs_search" in editor.texto.toPlainText()
    escribir(editor, TEXTO)
    assert f'+    "{FIRMA}": "Usa \\"fs_search\\"\\n<b>' in editor.diferencias.toPlainText()
    assert harness.read_bytes() == HARNESS
    clic(editor.fijar)
    assert segun_python(harness)[FIRMA] == TEXTO
    assert (columna(pagina.aprendidas, "Estado"), editor.fijar.isEnabled()) == (["✓ Fijada"], False)
    clic(editor.deshacer)
    assert harness.read_bytes() == HARNESS
    assert columna(pagina.historial, "Cambio") == ["Cambio deshecho", "Fijada (deshecho)"]


def test_the_keyboard_alone_fixes_a_hint(ventana, harness):
    tecla(ventana, Qt.Key.Key_4, control=True)
    tecla(ventana, Qt.Key.Key_Return)
    QTest.keyClicks(ventana.focusWidget(), "Busca antes")
    tecla(ventana, Qt.Key.Key_S, control=True)
    assert segun_python(harness)[FIRMA] == "Busca antes"


def test_a_finding_opens_its_gap_and_a_hint_fills_it(ventana, harness):
    hallazgos = ventana.paginas.resumen.que_hacer.tabla
    clic_en(hallazgos, [h.tipo for h in hallazgos.filas].index("hueco"), 2)
    pagina = ventana.paginas.pistas
    assert (pagina.huecos.isVisible(), pagina.editor.fijar.isEnabled()) == (True, False)
    escribir(pagina.editor, "Espera")
    clic(pagina.editor.fijar)
    assert (segun_python(harness)["bash:sin red"], pagina.huecos.filas) == ("Espera", [])


def test_a_bad_hint_is_rewritten_then_removed_after_its_diff(pagina, harness):
    editor = pagina.editor
    ver(pagina, 3)
    assert columna(pagina.dadas, "Aciertos") == ["⚠ 0\xa0%"]
    escribir(editor, "Mejor")
    clic(editor.fijar)
    assert segun_python(harness)["bash"] == "Mejor"
    clic(editor.quitar)
    assert '-    "bash": "Mejor",' in editor.diferencias.toPlainText()
    assert "bash" in segun_python(harness)
    clic(editor.fijar)
    assert "bash" not in segun_python(harness)
    ver(pagina, 5)
    clic(pagina.deshacer)
    assert segun_python(harness)["bash"] == "Mejor"


def test_a_hint_for_any_key_can_be_written_before_there_are_turns(abrir_ventana, harness):
    pagina = ir(abrir_ventana(), "pistas")
    clic(pagina.nueva)
    escribir(pagina.editor, "Texto")
    QTest.keyClicks(pagina.editor.clave, "ui_click")
    esperar(pagina.window())
    clic(pagina.editor.fijar)
    assert segun_python(harness)["ui_click"] == "Texto"


def test_the_users_text_outlives_a_failure_a_refresh_and_a_look_elsewhere(pagina, harness, qtbot):
    editor = pagina.editor
    escribir(editor, TEXTO)
    harness.chmod(0o444)
    clic(editor.fijar)
    assert "solo lectura" in editor.mensaje.texto
    harness.chmod(0o644)
    harness.write_bytes(HARNESS.replace(b"OTRA = 1", b"OTRA = ("))
    qtbot.waitUntil(lambda: "línea 8" in pagina.problema.texto, timeout=PACIENCIA)
    assert not editor.fijar.isEnabled()
    ver(pagina, 2)
    ver(pagina, 0)
    harness.write_bytes(HARNESS.replace(b"OTRA = 1", b"OTRA = 2"))
    qtbot.waitUntil(editor.fijar.isEnabled, timeout=PACIENCIA)
    clic(editor.fijar)
    assert segun_python(harness)[FIRMA] == TEXTO
    assert b"OTRA = 2" in harness.read_bytes()


def test_hints_that_a_checkout_dropped_come_back_with_a_button(pagina, harness, qtbot):
    clic(pagina.editor.fijar)
    harness.write_bytes(HARNESS)
    qtbot.waitUntil(lambda: FIRMA in pagina.faltan.texto, timeout=PACIENCIA)
    clic(pagina.recuperar)
    assert (FIRMA in segun_python(harness), pagina.faltan.texto) == (True, "")


def test_closing_asks_before_losing_a_draft(pagina, ventana):
    escribir(pagina.editor, "A medias")
    assert not ventana.close()
    confirmar(ventana)
    assert not ventana.isVisible()
