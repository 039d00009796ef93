import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from jmax.agente import Opciones, Oyente, run_turn
from jmax.agente.herramientas import DE_SERIE, herramienta
from jmax.almacen import conexion
from jmax.almacen.apertura import abrir
from jmax.evaluacion.falso import Jugada
from jmax.evaluacion.taller import con_python
from tests.apoyo import desde_fuera, hasta_que, lista, llama, visto


def test_a_new_tool_is_one_typed_function_and_needs_permission_unless_it_only_reads(
    servir, preguntar
):
    @herramienta(solo_lee=True)
    def sumar(a: int, b: int = 1) -> dict[str, int]:
        """Suma."""
        return {"total": a + b}

    @herramienta()
    def borrar() -> None:
        """Borra."""
        raise AssertionError

    servidor = servir(llama("sumar", a="2"), llama("borrar"))
    fin = preguntar(servidor, herramientas=[*DE_SERIE, sumar, borrar], modo="preguntar")
    assert (fin.pasos[0].resultado, "permiso" in fin.pasos[1].error) == ('{"total": 3}', True)
    assert servidor.peticiones[0].cuerpo["tools"][-2]["function"]["parameters"]["required"] == ["a"]


def test_each_step_is_stored_as_it_happens_with_time_and_tokens(servir, preguntar, ruta, base):
    vistos = []

    def modelo(peticion):
        vistos.append(desde_fuera(ruta, "SELECT tokens > 0, segundos >= 0 FROM traza_pasos"))
        return llama("fs_list") if len(vistos) == 1 else Jugada(dice="Ya")

    fin = preguntar(servir(modelo=modelo))
    assert vistos == [[], [(1, 1)]]
    assert visto(base).cifras.tokens > fin.pasos[0].tokens
    assert visto(base).cerebros[0].donde == "local"


def test_the_place_can_be_overridden(servir, preguntar, base):
    preguntar(servir(), donde="nube")
    assert visto(base).cerebros[0].donde == "nube"


@pytest.mark.parametrize("cuando", ["calla", "escribe", "orden"])
def test_stop_ends_the_turn_and_hangs_up(servir, preguntar, carpeta, base, cuando):
    (carpeta / "p.py").write_text("import time; open('ya', 'w'); time.sleep(600)")
    servidor = servir(
        {
            "calla": Jugada(calla=True),
            "escribe": Jugada(dice="x" * 10**5, pausa=0.05),
            "orden": llama("bash", command=con_python("{python} p.py")),
        }[cuando]
    )
    parar = Event()
    with ThreadPoolExecutor(1) as hilo:
        futuro = hilo.submit(preguntar, servidor, parar=parar)
        hasta_que(lambda: (carpeta / "ya").exists() if cuando == "orden" else servidor.peticiones)
        parar.set()
        assert futuro.result(30).parado
    assert [(t.interrumpido, t.cumplio, t.pasos) for t in lista(base)] == [
        (1, 0, cuando == "orden")
    ]
    if cuando != "orden":
        hasta_que(lambda: servidor.colgadas)


def test_empty_chunks_are_not_signs_of_life_and_thinking_is(servir, preguntar):
    def flujo(delta):
        trozo = f"data: {json.dumps({'choices': [{'delta': delta}]})}\n\n".encode()
        fin = b'data: {"choices": [{"delta": {"content": "Ya"}, "finish_reason": "stop"}]}\n\n'
        return Jugada(crudo=[trozo] * 30 + [fin], pausa=0.05)

    tope = {"silencio": 1.0}
    assert "señales" in preguntar(servir(flujo({"content": ""})), tope=tope).agotado
    assert preguntar(servir(flujo({"reasoning_content": "mm"})), tope=tope).cumplio


@pytest.mark.parametrize("ruta", ["native", "grammar"])
def test_an_answer_cut_by_the_token_limit_is_given_and_not_fulfilled(servir, preguntar, ruta):
    fin = preguntar(servir(Jugada(dice="A medias", fin="length", rota=True)), ruta=ruta)
    assert (fin.respuesta, fin.cumplio, "límite de tokens" in fin.problema) == (
        "A medias",
        False,
        True,
    )


@pytest.mark.parametrize("ruta", ["native", "grammar"])
@pytest.mark.parametrize("con_props", [True, False])
def test_a_long_turn_stays_within_the_context(servir, preguntar, carpeta, ruta, con_props):
    for n in range(12):
        (carpeta / str(n)).write_text(f"contenido {n} " + "日本語 " * 3000, "utf-8")
    jugadas = [llama("fs_read", path=str(n)) for n in range(12)]
    jugadas.insert(6, llama("fs_write", path="grande", content="x" * 30_000))
    servidor = servir(*jugadas, contexto=2048, bytes_por_token=2.2, con_props=con_props)
    fin = preguntar(servidor, "Mi objetivo", ruta=ruta)
    assert (fin.problema, len(fin.pasos)) == (None, 13)
    assert "Mi objetivo" in servidor.peticiones[-1].todo
    assert "contenido 11" in servidor.peticiones[-1].nuevo


def test_a_question_that_cannot_fit_says_so(servir, preguntar):
    assert "no caben" in preguntar(servir(contexto=2048), "x" * 50_000).error


def test_a_chat_remembers_only_itself(servir, preguntar):
    servidor = servir(Jugada(dice="Primera"))
    chat = preguntar(servidor, "Uno").chat
    preguntar(servidor, "Otro chat")
    preguntar(servidor, "Dos", chat=chat)
    assert [m["content"] for m in servidor.peticiones[-1].mensajes[1:]] == ["Uno", "Primera", "Dos"]


def test_with_no_database_the_user_gets_the_answer_and_is_told(servir, carpeta, monkeypatch):
    abrir().cerrar()
    monkeypatch.setenv("JMAX_DB_KEY", "00" * 32)
    servidor = servir(llama("fs_read", path="no"))
    fin = run_turn("Hola", Opciones(servidor.url, carpeta=carpeta))
    assert (fin.respuesta, fin.grabado) == ("Fin.", False)
    assert "no se ha podido grabar. La clave no abre" in fin.avisos[0]
    assert "Prueba otra cosa." in servidor.peticiones[1].nuevo


def test_any_failure_to_record_a_step_still_gives_the_answer(servir, preguntar, ruta):
    desde_fuera(
        ruta, "CREATE TRIGGER no BEFORE INSERT ON traza_pasos BEGIN SELECT RAISE(ABORT, 'no'); END"
    )
    fin = preguntar(servir(llama("fs_list")))
    assert (fin.respuesta, fin.grabado, len(fin.avisos)) == ("Fin.", False, 1)


def test_steps_that_met_a_locked_database_are_stored_at_the_end(servir, carpeta, base, monkeypatch):
    monkeypatch.setattr(conexion, "ESPERA", 0.05)
    bloqueo = base.escritura()

    class Bloqueador(Oyente):
        def llamada(self, herramienta, argumentos):
            bloqueo.__enter__()

        def paso(self, paso):
            bloqueo.__exit__(None, None, None)

    opciones = Opciones(servir(llama("fs_list")).url, carpeta=carpeta)
    fin = run_turn("Hola", opciones, oyente=Bloqueador())
    assert (fin.grabado, fin.avisos) == (True, ())
    assert desde_fuera(base.ruta, "SELECT herramienta FROM traza_pasos") == [("fs_list",)]


def test_the_command_prints_the_answer_and_says_no_with_nobody_to_ask(servir, jmax, carpeta):
    def orden(servidor, *mas):
        return jmax("preguntar", "Hola", "--url", servidor.url, "--carpeta", carpeta, *mas)

    escribir = llama("fs_write", path="a", content="x")
    codigo, salida, error = orden(servir(escribir))
    assert (codigo, salida, "no se ejecuta" in error, list(carpeta.iterdir())) == (
        0,
        "Fin.\n",
        True,
        [],
    )
    assert orden(servir(escribir), "--modo", "auto", "--ruta", "grammar") == (0, "Fin.\n", "")
    assert (carpeta / "a").read_text() == "x"
    assert orden(servir(escribir, escribir), "--modo", "auto", "--tope", "pasos=1") == (
        1,
        "",
        "El turno se ha cortado: se alcanzó el tope de 1 pasos.\n",
    )
