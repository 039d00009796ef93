import socket

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from gui.captura import esperar
from jmax.agente import buscar
from jmax.agente.direccion import Direccion
from jmax.evaluacion.falso import Jugada
from tests.apoyo import FIRMA, lista, llama, segun_python, visto
from tests.gui.gestos import PACIENCIA, clic, clic_en, columna, escribir, ir

IZQUIERDO = Qt.MouseButton.LeftButton


@pytest.fixture
def conectar(abrir_ventana, carpeta):
    def conectar(url):
        pagina = ir(abrir_ventana(), "conversar")
        pagina.conexion.servidor.setText(url)
        pagina.conexion.usar_carpeta(str(carpeta))
        return pagina

    return conectar


def enviar(pagina, texto):
    QTest.keyClicks(pagina.pregunta, texto)
    QTest.keyClick(pagina.pregunta, Qt.Key.Key_Return)
    return pagina.hilo.intercambios[-1]


def test_the_loop_closes(servir, preguntar, abrir_ventana, carpeta, harness, base, qtbot):
    """Learned from three turns, given to the fourth, rewritten in the window, sent, and rated."""
    (carpeta / "archivo").mkdir()
    (carpeta / "archivo" / "acta.txt").write_text("pintar")

    def modelo(peticion):
        if "Lee archivo/acta.txt" in peticion.nuevo or peticion.nuevo == "archivo/acta.txt":
            return llama("fs_read", path="archivo/acta.txt")
        if "No existe" in peticion.nuevo:
            return llama("fs_search", pattern="acta")
        return (
            Jugada(dice="Pintar")
            if "pintar" in peticion.nuevo
            else llama("fs_read", path="acta.txt")
        )

    servidor = servir(modelo=modelo)
    ventana = abrir_ventana()
    pistas = ir(ventana, "pistas")
    assert [preguntar(servidor).pasos[0].pista_clave for _turno in range(3)] == ["*"] * 3
    qtbot.waitUntil(lambda: columna(pistas.aprendidas, "Estado") == ["En vivo"], timeout=PACIENCIA)
    esperar(ventana)

    cuarto = preguntar(servidor)
    assert (cuarto.pasos[0].pista_clave, len(cuarto.pasos)) == (FIRMA, 3)
    assert "seguir con fs_search" in servidor.peticiones[-3].nuevo

    escribir(pistas.editor, "Lee archivo/acta.txt")
    clic(pistas.editor.fijar)
    assert segun_python(harness)[FIRMA] == "Lee archivo/acta.txt"
    quinto = preguntar(servidor)  # the same recorder, open since before the change
    assert "Pista: Lee archivo/acta.txt" in servidor.peticiones[-2].nuevo
    assert [paso.herramienta for paso in quinto.pasos] == ["fs_read", "fs_read"]
    qtbot.waitUntil(lambda: columna(pistas.fijas, "Aciertos")[-1] == "100\xa0%", timeout=PACIENCIA)

    antes = visto(base).cifras.puntaje
    panel = ir(ventana, "turnos").panel
    clic(panel.estrellas, QPoint(panel.estrellas.width() - 5, 10))
    assert ir(ventana, "resumen").visto.cifras.puntaje == pytest.approx(antes + 40 / 5)


def test_ask_approve_rate_and_reopen(servir, conectar, abrir_ventana, carpeta, base, qtbot):
    escribe = [llama("fs_write", path=nombre, content="<b>\u202e") for nombre in "ab"]
    servidor = servir(*escribe, Jugada(dice="<i>Hecho</i>"))
    pagina = conectar(servidor.url)
    turno = enviar(pagina, "Escribe")
    qtbot.waitUntil(pagina.permiso.isVisible, timeout=PACIENCIA)
    assert pagina.permiso.detalle.toPlainText() == "path: a\ncontent: <b>\\u202e"
    qtbot.waitUntil(pagina.permiso.si.isEnabled, timeout=PACIENCIA)
    QTest.mouseClick(pagina.permiso.si, IZQUIERDO)
    qtbot.waitUntil(pagina.permiso.isVisible, timeout=PACIENCIA)
    assert turno.cascada.model().rowCount() == 1
    clic(pagina.permiso.no)
    assert ([r.name for r in carpeta.iterdir()], turno.respuesta.toPlainText()) == (
        ["a"],
        "<i>Hecho</i>",
    )
    clic(turno.estrellas, QPoint(5, 10))
    assert (lista(base)[0].estrellas, turno.estrellas.valor) == (1, 1)

    otra = ir(abrir_ventana(), "conversar")  # a new start remembers the server and the folder
    clic_en(otra.chats, 0)
    assert [(i.pregunta.toPlainText(), i.estrellas.valor) for i in otra.hilo.intercambios] == [
        ("Escribe", 1)
    ]
    enviar(otra, "Sigue")
    esperar(otra.window())
    assert "<i>Hecho</i>" in servidor.peticiones[-1].todo
    assert (len(otra.hilo.intercambios), len(otra.chats.filas)) == (2, 1)


def test_text_arrives_as_it_is_written_and_stop_ends_it(servir, conectar, base, qtbot):
    pagina = conectar(servir(Jugada(dice="palabra " * 9999, pausa=0.01)).url)
    turno = enviar(pagina, "Habla")
    qtbot.waitUntil(lambda: "palabra palabra" in turno.respuesta.toPlainText(), timeout=PACIENCIA)
    clic(pagina.parar)
    assert (turno.estado.text(), lista(base)[0].interrumpido) == ("Has parado el turno.", 1)
    assert pagina.enviar.isVisible()


def test_closing_while_it_waits_for_permission_runs_nothing(servir, conectar, carpeta, base, qtbot):
    pagina = conectar(servir(llama("fs_write", path="a", content="")).url)
    enviar(pagina, "Escribe")
    qtbot.waitUntil(pagina.permiso.isVisible, timeout=PACIENCIA)
    assert pagina.window().close()
    assert (list(carpeta.iterdir()), lista(base)[0].interrumpido) == ([], 1)


def test_a_dead_server_says_what_to_check_and_keeps_the_question(conectar):
    with socket.socket() as reservado:
        reservado.bind(("127.0.0.1", 0))
        pagina = conectar(f"127.0.0.1:{reservado.getsockname()[1]}")
        turno = enviar(pagina, "Hola")
        esperar(pagina.window())
    assert ("está en marcha" in turno.estado.text(), pagina.pregunta.toPlainText()) == (
        True,
        "Hola",
    )


def test_nothing_is_sent_until_a_folder_is_chosen(abrir_ventana):
    pagina = ir(abrir_ventana(), "conversar")
    pagina.pregunta.setPlainText("Hola")
    clic(pagina.enviar)
    assert ("carpeta" in pagina.mensaje.texto, pagina.hilo.intercambios) == (True, [])


def test_the_button_finds_a_server_and_a_key_is_stored_apart(servir, conectar, monkeypatch, casa):
    servidor = servir(nombre="qwen")
    monkeypatch.setattr(buscar, "PUERTOS", (servidor.puerto,))
    pagina = conectar("")
    conexion = pagina.conexion
    clic(conexion.buscar)
    assert (conexion.servidor.text(), conexion.modelo.currentText()) == (servidor.url, "qwen")
    QTest.keyClicks(conexion.clave, "muy-secreta")
    QTest.keyClick(conexion.clave, Qt.Key.Key_Return)
    esperar(pagina.window())
    enviar(pagina, "Hola")
    esperar(pagina.window())
    assert Direccion.de(servidor.url).clave() == "muy-secreta"
    assert "muy-secreta" not in (casa / "ajustes.json").read_text("utf-8")


def test_the_demo_talks_to_its_fake_model_and_saves_no_setting(abrir_ventana, casa):
    pagina = ir(abrir_ventana(demo=True), "conversar")
    turno = enviar(pagina, "Lee acta.txt")
    esperar(pagina.window())
    assert "fachada" in turno.respuesta.toPlainText()
    assert [ruta.name for ruta in casa.iterdir()] == ["harness.py"]
