import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jmax.errores import ErrorJmax
from jmax.intercambio import chat
from jmax.intercambio.importar import importar
from tests.apoyo import FIRMA, NO_EXISTE, archivo_de, lista
from tests.trazas import guardados


def dice(rol, texto):
    return {"role": rol, "content": texto}


def pide(*nombres):
    llamadas = [
        {"id": f"c{n}", "type": "function", "function": {"name": nombre, "arguments": '{"a":1}'}}
        for n, nombre in enumerate(nombres)
    ]
    return {"role": "assistant", "content": None, "tool_calls": llamadas}


def resulta(n, texto, **campos):
    return {"role": "tool", "tool_call_id": f"c{n}", "content": texto, **campos}


MENSAJES = [
    dice("system", "Ayuda."),
    dice("assistant", "¡Hola!"),
    dice("user", "Lee a.txt"),
    pide("fs_read", "fs_list"),
    resulta(1, "b.txt"),
    resulta(0, f"Error: {NO_EXISTE}"),
    pide("fs_read"),
    resulta(0, "años"),
    dice("assistant", "Dice años."),
    dice("user", "Gracias"),
    dice("assistant", "De nada."),
    dice("user", "Adiós"),
]
LIMPIO = json.dumps({"messages": MENSAJES})


@pytest.fixture
def archivo(tmp_path):
    return tmp_path / "charlas"


def leidos(archivo, *mensajes):
    return [linea for linea, _peso in chat.leer(archivo_de(archivo, [{"messages": mensajes}]))]


@pytest.mark.parametrize("creada", [1793611800, 1793611800000])
def test_each_question_is_a_turn_and_each_call_a_step(base, archivo, creada):
    conversacion = {"id": 7, "model": "gpt", "created": creada, "messages": MENSAJES}
    importar(base, [archivo_de(archivo, [conversacion])])
    uno, dos = guardados(base)
    assert (uno.pregunta, uno.respuesta, uno.cumplio) == ("Lee a.txt", "Dice años.", True)
    assert (uno.modelo, uno.origen, uno.inicio.year, uno.segundos) == (
        "gpt",
        "importado",
        2026,
        None,
    )
    assert [(p.herramienta, p.firma, p.resultado) for p in uno.pasos] == [
        ("fs_read", FIRMA, None),
        ("fs_list", None, "b.txt"),
        ("fs_read", None, "años"),
    ]
    assert uno.pasos[0].ronda == uno.pasos[1].ronda != uno.pasos[2].ronda
    assert (dos.id, dos.chat, dos.respuesta_id, dos.pasos) == ("7/2", "7", "2", [])


FORMAS = {
    "indented": json.dumps({"messages": MENSAJES}, indent=1, ensure_ascii=False).encode(
        "utf-8-sig"
    ),
    "gzip": gzip.compress(LIMPIO.encode()),
    "array": f"[{LIMPIO}]",
    "capitals": LIMPIO.replace('"user"', '"User "'),
    "bare": json.dumps(MENSAJES),
    "array of bare": json.dumps([MENSAJES]),
    "a message a line": "\r\n".join(map(json.dumps, MENSAJES)),
    "parts": LIMPIO.replace('"Gracias"', '[{"type": "text", "text": "Gracias"}, {"type": "file"}]'),
    "parsed arguments": LIMPIO.replace('"{\\"a\\":1}"', '{"a": 1}'),
}


@pytest.mark.parametrize("contenido", FORMAS.values(), ids=FORMAS)
def test_every_way_of_writing_it_gives_the_same_turns(base, archivo, contenido):
    assert contenido != LIMPIO
    archivo.write_text(LIMPIO)
    importar(base, [archivo])
    archivo.write_bytes(contenido if isinstance(contenido, bytes) else contenido.encode())
    informe = importar(base, [archivo])
    assert (informe.nuevos, informe.repetidos, informe.distintos) == (0, 2, 0)


def test_a_conversation_that_has_grown_brings_only_what_is_new(base, archivo):
    importar(base, [archivo_de(archivo, [MENSAJES[:9]])])
    informe = importar(base, [archivo_de(archivo, [MENSAJES, MENSAJES[9:]])])
    assert (informe.nuevos, informe.repetidos) == (2, 1)
    assert len({turno.chat for turno in guardados(base)}) == 2


def test_a_conversation_that_stops_at_a_call_is_interrupted(archivo):
    (linea,) = leidos(archivo, dice("user", "Va"), pide("a", "b"), resulta(0, ""))
    assert (linea.cumplio, linea.interrumpido, len(linea.pasos)) == (False, True, 1)


def test_the_older_function_calls_are_steps(archivo):
    llamada = {"role": "assistant", "function_call": {"name": "a", "arguments": "{}"}}
    (linea,) = leidos(
        archivo, dice("user", "Va"), llamada, dice("function", "3"), dice("assistant", "3")
    )
    assert [(paso.herramienta, paso.resultado) for paso in linea.pasos] == [("a", "3")]


@pytest.mark.parametrize(
    ("resultado", "ok"),
    [
        (resulta(0, "Error executing tool a"), False),
        (resulta(0, "ValueError: no"), False),
        (resulta(0, "Traceback (most recent call last):"), False),
        (resulta(0, '{"error": {"message": "no"}}'), False),
        (resulta(0, "No pudo", is_error=True), False),
        (resulta(0, "No pudo", status="error"), False),
        (resulta(0, "Error: es lo que dice el archivo", is_error=False), True),
        (resulta(0, '{"error": null}'), True),
        (resulta(0, "error.log\nerrors.py"), True),
        (resulta(0, "Sin error: todo bien"), True),
    ],
)
def test_a_result_says_whether_the_call_failed(archivo, resultado, ok):
    assert leidos(archivo, dice("user", "Va"), pide("a"), resultado)[0].pasos[0].ok is ok


@pytest.mark.parametrize(
    ("conversacion", "causa"),
    [
        ({"mensajes": []}, "falta «messages»"),
        ({"messages": [{"content": "x"}]}, "falta «messages[0].role»"),
        ({"messages": [dice("robot", "x")]}, "«robot»"),
        ({"messages": [dice("user", "x"), pide("a"), resulta(5, "x")]}, "«c5») sin su llamada"),
        ({"messages": [pide("")]}, "function.name"),
        ({"messages": [dice("assistant", [{"type": "tool_use"}])]}, "Anthropic"),
        ({"messages": [], "created": 1793611800000000}, "«created»"),
    ],
)
def test_a_bad_conversation_is_named_and_nothing_is_stored(base, archivo, conversacion, causa):
    with pytest.raises(ErrorJmax) as fallo:
        importar(base, [archivo_de(archivo, [{"messages": MENSAJES}, conversacion])])
    for frase in ("charlas, línea 2", causa, "No se ha guardado nada"):
        assert frase in str(fallo.value)
    assert lista(base) == []


_texto = st.text(min_size=1, max_size=9)
_rondas = st.lists(st.lists(st.tuples(_texto, st.booleans()), min_size=1, max_size=3), max_size=3)


@settings(max_examples=50)
@given(st.lists(st.tuples(_texto, _rondas, _texto), min_size=1, max_size=3), st.randoms())
def test_any_conversation_is_read_as_it_was_written(archivo, turnos, azar):
    mensajes = []
    for pregunta, rondas, respuesta in turnos:
        mensajes.append(dice("user", pregunta))
        for ronda in rondas:
            resultados = [resulta(n, "x", is_error=not ok) for n, (_nombre, ok) in enumerate(ronda)]
            azar.shuffle(resultados)
            mensajes += [pide(*(nombre for nombre, _ok in ronda)), *resultados]
        mensajes.append(dice("assistant", respuesta))
    lineas = leidos(archivo, *mensajes)
    assert [
        (t.pregunta, [(p.herramienta, p.ok) for p in t.pasos], t.respuesta) for t in lineas
    ] == [
        (pregunta, [paso for ronda in rondas for paso in ronda], respuesta)
        for pregunta, rondas, respuesta in turnos
    ]
    assert len({linea.id for linea in lineas}) == len(turnos)
