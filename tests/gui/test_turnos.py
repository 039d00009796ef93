from datetime import datetime, timedelta
from threading import Event

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from gui.captura import esperar
from jmax.core.calificaciones import calificar_turno
from jmax.tablero.turnos import PAGINA
from tests.apoyo import CLAVE, bien, cargar, desde_fuera, mal, python, turno
from tests.gui.gestos import PACIENCIA, clic, clic_en, columna, elegir, ir, tecla


def test_a_click_on_the_stars_changes_the_turns_and_the_models_score(base, abrir_ventana, ruta):
    cargar(base, turno(1), turno(2, bien("a"), segundos=10))
    ventana = abrir_ventana()
    pagina = ir(ventana, "turnos")
    assert pagina.panel.puntaje.text() == "97,0"
    clic(pagina.panel.estrellas, QPoint(pagina.panel.estrellas.width() - 5, 10))
    assert desde_fuera(ruta, "SELECT chat_id, estrellas FROM calificaciones") == [("c2", 5)]
    assert (pagina.panel.puntaje.text(), pagina.panel.estrellas.valor) == ("137,0", 5)
    assert pagina.panel.del_modelo.text().endswith("118,50")
    clic_en(pagina.lista, 1, 5, parte=0.15)
    assert columna(pagina.lista, "Puntaje") == ["137,0", "60,0"]
    assert columna(ir(ventana, "resumen").cerebros, "Puntaje") == ["98,5"]


def test_a_rating_made_during_a_slow_read_shows_when_that_read_ends(base, abrir_ventana):
    cargar(base, turno(1))
    ventana = abrir_ventana()
    lista, sesion, suelta = ir(ventana, "turnos").lista, ventana.sesion, Event()
    sesion.findChild(QTimer).stop()
    sesion.leer("lenta", lambda _acceso, _con: suelta.wait(60), lambda _nada: None)
    sesion.escribir(lambda a: calificar_turno(a.base, "1", "importado", 1), lambda _: suelta.set())
    esperar(ventana)
    assert columna(lista, "Puntaje") == ["60,0"]


def test_the_keyboard_rates_and_unrates(base, abrir_ventana):
    cargar(base, turno(1), turno(2))
    ventana = abrir_ventana()
    tecla(ventana, Qt.Key.Key_2, control=True)
    for cual in (Qt.Key.Key_4, Qt.Key.Key_Down, Qt.Key.Key_1, Qt.Key.Key_0):
        tecla(ventana, cual)
    assert columna(ventana.paginas.turnos.lista, "Estrellas") == ["4 estrellas", "Sin calificar"]


def test_a_rating_by_another_process_shows_by_itself(base, abrir_ventana, ruta, qtbot):
    cargar(base, turno(1))
    ventana = abrir_ventana()
    panel = ir(ventana, "turnos").panel
    programa = (
        "import sqlcipher3, sys; c = sqlcipher3.connect(sys.argv[1]);"
        f"c.execute('''PRAGMA key = \"x'{CLAVE}'\"''');"
        'c.execute("INSERT INTO calificaciones (chat_id, respuesta_id, estrellas)'
        " VALUES ('c1', 'r', 1)\"); c.commit()"
    )
    assert python("-c", programa, ruta).returncode == 0
    qtbot.waitUntil(lambda: panel.puntaje.text() == "60,0", timeout=PACIENCIA)
    assert columna(ir(ventana, "resumen").cerebros, "Puntaje") == ["60,0"]


def test_the_list_loads_as_it_scrolls_and_keeps_its_place_when_turns_arrive(
    base, registro, abrir_ventana, qtbot
):
    ahora = datetime.now()
    cargar(base, *(turno(n, inicio=str(ahora - timedelta(minutes=n + 1))) for n in range(350)))
    ventana = abrir_ventana()
    lista = ir(ventana, "turnos").lista
    assert len(lista.filas) == PAGINA
    lista.scrollToBottom()
    esperar(ventana)
    assert len(lista.filas) == 2 * PAGINA
    clic_en(lista, 95, 1)
    arriba = lista.filas[lista.rowAt(0)].id
    with registro.turno("m", id="nuevo"):
        pass
    qtbot.waitUntil(lambda: lista.filas[0].id == "nuevo", timeout=PACIENCIA)
    assert (lista.elegida.id, lista.filas[lista.rowAt(0)].id) == ("95", arriba)
    assert len(lista.filas) == 2 * PAGINA + 1
    for _vez in range(3):
        lista.scrollToBottom()
        esperar(ventana)
    assert [t.id for t in lista.filas] == ["nuevo", *map(str, range(350))]


def test_search_and_outcome_narrow_the_list(base, abrir_ventana, qtbot):
    cargar(
        base, turno(1, pregunta="Canción"), turno(2, pregunta="canción", cumplio=False), turno(3)
    )
    ventana = abrir_ventana()
    tecla(ventana, Qt.Key.Key_F, control=True)
    pagina = ventana.paginas.turnos
    QTest.keyClicks(ventana.focusWidget(), "CANCION")
    qtbot.waitUntil(lambda: [t.id for t in pagina.lista.filas] == ["2", "1"], timeout=PACIENCIA)
    elegir(pagina.resultado, "cumplido")
    assert pagina.panel.pregunta.toPlainText() == "Canción"
    elegir(pagina.resultado, "agotado")
    assert (pagina.lista.filas, pagina.panel.detalle) == ([], None)


def test_the_panel_shows_each_error_hint_and_rung(base, abrir_ventana):
    fallo = mal("a", "Sin red", argumentos="{x}", pista="Espera", peldano="retirar", segundos=1)
    cargar(base, turno(1, fallo, *[bien("a")] * 999, segundos=50))
    panel = ir(abrir_ventana(), "turnos").panel
    assert panel.cascada.model().rowCount() == 1000
    clic(panel.cascada.viewport(), QPoint(60, 10))
    assert panel.paso.toPlainText().splitlines() == [
        "1. a",
        "Argumentos: {x}",
        "Firma: a:sin red",
        "Sin red",
        "Pista que sirvió: Espera",
        "Peldaño «retirar»: avanzó",
    ]
