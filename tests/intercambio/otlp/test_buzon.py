import json
import time
import zlib
from datetime import UTC, datetime
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from jmax.almacen.apertura import abrir
from jmax.core import calificaciones, traza
from jmax.core.cortes import POR_TOKENS
from jmax.intercambio.importar import importar
from jmax.intercambio.otlp import binario, buzon, textual
from tests.apoyo import FIRMA, NO_EXISTE, archivo_de, lista, visto
from tests.trazas import (
    PROTOBUF,
    agente,
    cuerpo,
    exportacion,
    guardados,
    herramienta,
    modelo,
    pares,
    recuperada,
    span,
)

ID = f"{1:032x}"
NUMEROS = count(1)


def llegan(base, *spans, **opciones):
    return buzon.guardar(base, textual.leer(cuerpo(spans, **opciones)).trazas)


def el_turno(base, *spans):
    llegan(base, *spans)
    (turno,) = guardados(base)
    return turno


def filas(base, tabla):
    with base.lectura() as con:
        return con.execute(f"SELECT * FROM {tabla}").fetchall()


def oi(clase, **atributos):
    nombres = {"entrada": "input.value", "salida": "output.value"}
    return {"openinference.span.kind": clase} | {nombres.get(k, k): v for k, v in atributos.items()}


def test_a_trace_is_a_turn_and_a_recovered_error_does_not_fail_it(base):
    t = el_turno(base, *recuperada())
    assert (t.id, t.origen, t.chat, t.respuesta_id) == (ID, "mi-agente", "charla", ID)
    assert (t.modelo, t.donde, t.cumplio, t.tokens, t.segundos) == ("qwen3", "local", True, 600, 10)
    assert t.inicio == datetime(2026, 11, 2, 9, 30, tzinfo=UTC)
    assert (t.pregunta, t.respuesta) == ("¿Cuántos años?", "Son tres.")
    mala, buena = t.pasos
    assert (mala.ok, mala.error, mala.firma) == (False, NO_EXISTE, FIRMA)
    assert (mala.argumentos, mala.segundos, mala.fin) == ('{"path":"a.txt"}', 2, 3)
    assert (buena.herramienta, buena.ok, buena.resultado) == ("fs_search", True, "b.txt")
    assert [(paso.ronda, paso.tokens) for paso in t.pasos] == [(1, 100), (2, 200)]


def test_openinference_gives_the_same(base):
    llamada = {
        "llm.model_name": "gpt",
        "llm.token_count.prompt": 7,
        "llm.token_count.completion": 3,
        "llm.input_messages.2.message.role": "user",
        "llm.input_messages.2.message.content": "La de antes",
        "llm.input_messages.10.message.role": "user",
        "llm.input_messages.10.message.contents.0.message_content.text": "La de ahora",
        "llm.output_messages.0.message.role": "assistant",
        "llm.output_messages.0.message.content": "Hecho",
    }
    excepcion = {"exception.type": "builtins.KeyError", "exception.message": "falta la clave"}
    t = el_turno(
        base,
        span(1, 0, 0, 9, oi("CHAIN", entrada='{"estado": 1}', **{"session.id": 7})),
        span(2, 1, 1, 2, oi("RETRIEVER", entrada="consulta", salida="documentos")),
        span(3, 1, 2, 3, oi("EMBEDDING", **{"llm.token_count.total": 99})),
        span(
            *(4, 1, 3, 4, oi("TOOL", entrada="x", **{"tool.name": "buscar"}), "falló"),
            events=[{"name": "exception", "attributes": pares(excepcion)}],
        ),
        span(5, 1, 4, 5, oi("LLM", **llamada)),
    )
    assert (t.modelo, t.tokens, t.chat, t.cumplio) == ("gpt", 10, "7", True)
    assert (t.pregunta, t.respuesta) == ("La de ahora", "Hecho")
    assert [(p.herramienta, p.argumentos, p.error) for p in t.pasos] == [
        ("buscar", "x", "KeyError: falta la clave")
    ]


@pytest.mark.parametrize(
    ("entrada", "pregunta"),
    [
        ("Hola", "Hola"),
        ({"task": "Hola", "stream": False}, "Hola"),
        ({"messages": [{"type": "human", "content": "Hola"}]}, "Hola"),
        ({"otra": 1}, '{"otra": 1}'),
    ],
)
def test_the_question_is_taken_out_of_a_frameworks_json(base, entrada, pregunta):
    texto = entrada if isinstance(entrada, str) else json.dumps(entrada)
    assert el_turno(base, span(1, 0, 0, 1, oi("AGENT", entrada=texto))).pregunta == pregunta


@pytest.mark.parametrize(("del_agente", "total"), [(None, 35), (35, 35), (50, 50), (5, 35)])
def test_tokens_count_once_however_the_spans_nest(base, del_agente, total):
    turno = el_turno(
        base,
        span(1, 0, 0, 9, agente(tokens=del_agente)),
        span(2, 1, 0, 2, modelo(10)),
        span(3, 2, 0, 2),
        span(4, 3, 0, 2, modelo(10)),  # the same call, from the client library
        span(5, 1, 2, 6, herramienta("delegar")),
        span(6, 5, 2, 6, agente(tokens=25)),
        span(7, 6, 2, 3, modelo(20, nombre="otro")),
        span(8, 6, 3, 4, modelo(5, nombre="otro")),
        span(9, 6, 4, 5, modelo(nombre="otro")),
    )
    assert (turno.tokens, turno.modelo) == (total, "qwen3")


def test_a_call_that_two_layers_report_is_one_step(base):
    turno = el_turno(
        base,
        span(1, 0, 0, 9, agente()),
        span(2, 1, 0, 3, herramienta("a")),
        span(3, 2, 1, 2, herramienta("a")),
        span(4, 1, 3, 8, herramienta("b")),
        span(5, 4, 4, 7, agente()),
        span(6, 5, 5, 6, herramienta("b")),
    )
    assert [(p.herramienta, p.segundos) for p in turno.pasos] == [("a", 3), ("b", 5), ("b", 1)]


@pytest.mark.parametrize(
    ("spans", "cumplio", "agotado", "respuesta"),
    [
        ([span(1, 0, 0, 5, agente(), "Se rompió")], False, None, "[error] Se rompió"),
        ([span(1, 0, 0, 5, agente() | {"error.type": "500"})], False, None, "[error] 500"),
        ([span(1, 0, 0, 5), span(2, 1, 1, 4, agente(), "")], False, None, None),
        (
            [span(1, 0, 0, 5), span(2, 1, 1, 2, modelo(), "429"), span(3, 1, 2, 3, modelo())],
            *(True, None, None),
        ),
        ([span(1, 0, 0, 5, agente()), span(2, 1, 1, 4, herramienta("a"), "No")], True, None, None),
        (
            [span(1, 0, 0, 5, agente(), "MaxTurnsExceeded")],
            *(False, "MaxTurnsExceeded", "[error] MaxTurnsExceeded"),
        ),
        (
            [span(1, 0, 0, 5, modelo() | {"gen_ai.response.finish_reasons": ["length"]})],
            *(False, POR_TOKENS, None),
        ),
    ],
)
def test_how_the_agent_ended_decides_the_turn(base, spans, cumplio, agotado, respuesta):
    turno = el_turno(base, *spans)
    assert (turno.cumplio, turno.agotado, turno.respuesta) == (cumplio, agotado, respuesta)


@pytest.mark.parametrize(
    ("despues", "cumplio"),
    [
        ([], False),
        ([span(4, 1, 5, 6, modelo())], True),
        ([span(4, 1, 0, 8, oi("CHAIN", salida="Ya"))], True),
    ],
)
def test_an_inner_agent_that_failed_fails_the_turn_unless_it_went_on(base, despues, cumplio):
    respuesta = json.dumps([{"output": [{"type": "function_call"}]}])
    turno = el_turno(
        base,
        span(1, 0, 0, 9, oi("AGENT")),
        span(2, 1, 1, 4, oi("AGENT"), "Max turns exceeded: {'max_turns': 10}"),
        span(3, 2, 2, 3, oi("LLM", salida=respuesta)),
        *despues,
    )
    assert (turno.cumplio, turno.agotado) == (cumplio, None if cumplio else "Max turns exceeded")
    assert turno.respuesta in (None, "Ya")


def test_unknown_times_stay_unknown(base):
    turno = el_turno(
        base, span(1, 0, 0, 1, agente(), startTimeUnixNano=0), span(2, 1, 5, 1, herramienta("a"))
    )
    assert (turno.inicio, turno.segundos, turno.pasos[0].segundos) == (None, None, None)
    assert (turno.modelo, turno.tokens, turno.donde) == ("desconocido", None, None)


@pytest.mark.parametrize("servicio", [None, "Local", "unknown_service:python", " "])
def test_a_received_turn_is_never_local(base, servicio):
    llegan(base, *recuperada(), servicio=servicio)
    assert lista(base)[0].origen == "otlp"


def test_a_trace_with_no_agent_is_no_turn_and_is_forgotten(base):
    llegan(base, span(1, 0, 0, 2, {"http.route": "/"}), span(2, 1, 0, 1, oi("EMBEDDING")))
    llegan(base, span(1, 0, 0, 2, oi("CHAIN", entrada="plantilla"), traza=2))
    assert buzon.vencer(base, 0, time.time() + buzon.ESPERA_AJENA) == 0
    assert (guardados(base), filas(base, "tramos_en_espera")) == ([], [])


def test_spans_wait_for_their_root_across_a_restart():
    *hijos, raiz = recuperada()
    with abrir() as base:
        llegan(base, *hijos)
        assert (buzon.vencer(base), guardados(base)) == (0, [])
    with abrir() as base:
        turno = el_turno(base, raiz)
        assert (turno.cumplio, len(turno.pasos), filas(base, "tramos_en_espera")) == (True, 2, [])


def test_a_trace_whose_root_never_comes_is_interrupted_until_it_does(base):
    *hijos, raiz = recuperada()
    llegan(base, *hijos)
    assert buzon.vencer(base, ahora=time.time() + buzon.ESPERA) == 1
    (turno,) = guardados(base)
    assert (turno.cumplio, turno.interrumpido, len(turno.pasos)) == (False, True, 2)
    turno = el_turno(base, raiz)
    assert (turno.cumplio, turno.interrumpido, visto(base).cifras[:2]) == (True, False, (1, 1))


def test_an_agent_called_from_another_process_needs_no_root(base):
    assert el_turno(base, span(1, 99, 0, 5, agente(), flags=0x301)).cumplio
    llegan(base, span(1, 99, 0, 5, agente(), traza=2))
    assert buzon.vencer(base, 0) == 1
    assert guardados(base)[1].cumplio


def test_spans_that_are_each_others_parents_or_very_deep_end(base):
    llegan(base, span(1, 2, 0, 1, modelo(5)), span(2, 1, 0, 1, modelo(5)), span(3, 3, 0, 1))
    llegan(base, *(span(n + 1, n, 0, 1, modelo(5), traza=2) for n in range(3000)))
    buzon.vencer(base, 0)
    assert [turno.tokens for turno in guardados(base)] == [5, 5]


def test_a_late_span_keeps_the_rating_even_if_it_names_another_chat(base):
    llegan(base, span(1, 0, 0, 10, agente()))
    calificaciones.calificar_turno(base, ID, "mi-agente", 5, "bien")
    for tardio in (span(2, 1, 1, 2, herramienta("a")), span(3, 1, 2, 3, agente("otra"))):
        assert llegan(base, tardio).turnos == 0
    (fila,) = lista(base)
    assert (fila.estrellas, fila.pasos, fila.puntaje) == (5, 1, 137)
    assert calificaciones.en_espera(base) == 0


def test_the_skeleton_has_no_text_and_goes_with_its_turn(base):
    llegan(base, *recuperada())
    ((n, paquete),) = filas(base, "tramos_recibidos")
    esqueleto = zlib.decompress(paquete, -15)
    assert b"qwen3" in esqueleto
    assert not [t for t in ("años", "tres", "a.txt", "b.txt", "existe") if t.encode() in esqueleto]
    with base.escritura() as con:
        traza.quitar(con, [n])
    assert filas(base, "tramos_recibidos") == []


def test_text_that_was_deleted_does_not_come_back_with_a_late_span(base):
    llegan(base, *recuperada())
    with base.escritura() as con:
        con.execute("UPDATE traza_textos SET pregunta = NULL, respuesta = NULL")
        con.execute("UPDATE traza_pasos SET argumentos = NULL, resultado = NULL, error = NULL")
    turno = el_turno(base, *recuperada(), span(7, 1, 9, 10, herramienta("tarde")))
    assert (turno.pregunta, turno.respuesta, turno.pasos[0].error) == (None, None, None)
    assert (turno.pasos[0].firma, len(turno.pasos)) == (FIRMA, 3)


def test_a_trace_is_one_turn_by_file_and_by_socket(base, tmp_path):
    llegan(base, *recuperada(1))
    archivo = archivo_de(tmp_path / "t.json", [exportacion(recuperada(1) + recuperada(2))])
    informe = importar(base, [archivo])
    assert (informe.nuevos, informe.repetidos, informe.distintos) == (1, 1, 0)
    assert (llegan(base, *recuperada(2)).turnos, len(guardados(base))) == (0, 2)


def test_a_trace_past_the_limit_takes_no_more_spans(base, monkeypatch):
    monkeypatch.setattr(buzon, "MAX_TRAMOS", 6)
    llegan(base, *recuperada())
    assert llegan(base, span(7, 1, 9, 10, herramienta("a"))).rechazados == 1
    assert len(guardados(base)[0].pasos) == 2


_textos = st.none() | st.text(min_size=1, max_size=8)
_tokens = st.none() | st.integers(2, 99)
_atributos = st.one_of(
    st.just({}),
    st.builds(agente, _textos, _tokens),
    st.builds(modelo, _tokens, _textos, _textos, st.sampled_from("mn")),
    st.builds(herramienta, st.sampled_from("ab"), _textos, _textos),
    st.builds(oi, st.just("CHAIN"), entrada=st.sampled_from(["{}", "x"]), salida=_textos),
)


@st.composite
def _arboles(draw):
    cuantos = draw(st.integers(1, 7))
    tiempos = draw(st.permutations(range(1, 2 * cuantos + 1)))
    spans = [span(1, 0, 0, 20, agente(), draw(_textos))]
    for n in range(cuantos):
        desde, hasta = sorted(tiempos[2 * n : 2 * n + 2])
        padre = draw(st.integers(1, n + 1))
        spans.append(span(n + 2, padre, desde, hasta, draw(_atributos), draw(_textos)))
    return spans


@settings(max_examples=60)
@given(_arboles(), st.randoms(use_true_random=True))
def test_order_batches_repeats_and_encoding_do_not_change_the_turn(base, spans, azar):
    de_golpe, a_trozos = (f"{next(NUMEROS):032x}" for _vez in range(2))
    llegan(base, *(uno | {"traceId": de_golpe} for uno in spans))
    cola = [uno | {"traceId": a_trozos} for uno in spans + azar.choices(spans, k=2)]
    azar.shuffle(cola)
    while cola:
        cuantos = azar.randint(1, 3)
        trozo, cola = cola[:cuantos], cola[cuantos:]
        buzon.guardar(base, binario.leer(cuerpo(trozo, PROTOBUF)).trazas)
        if azar.random() < 0.3:
            buzon.vencer(base, 0)
    turnos = {turno.id: turno for turno in guardados(base)}
    uno, otro = (
        replace(turnos[id], id="", respuesta_id="", chat=turnos[id].chat.replace(id, ""))
        for id in (de_golpe, a_trozos)
    )
    assert uno == otro
    assert visto(base).cifras[:2] == (len(turnos), sum(t.cumplio for t in turnos.values()))
