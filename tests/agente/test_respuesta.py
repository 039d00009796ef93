import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jmax.agente.herramientas import DE_SERIE
from jmax.agente.respuesta import Acumulador
from jmax.agente.rutas import Gramatica, Nativa
from jmax.errores import ErrorJmax
from jmax.evaluacion.falso import Jugada
from tests.apoyo import RAIZ

COMPARTIDO = RAIZ.parent / "shared"
FLUJOS = sorted((COMPARTIDO / "streams").glob("*.sse"))  # none gives a skip with its reason
CAPTURAS = COMPARTIDO / "llama-server" / "captures"
ARGUMENTOS = st.dictionaries(st.text(max_size=5), st.text(max_size=20) | st.integers(), max_size=3)
NOMBRES = st.sampled_from(["fs_read", "fs_list"])


def leer(trozos, ruta=None):
    """The text, the calls that may run, and what the user saw arrive."""
    ruta, visto = ruta or Nativa(), []
    leida = Acumulador(ruta.visible(visto.append), lambda: None).de_un_flujo(trozos)
    respuesta = ruta.leer(leida, DE_SERIE)
    llamadas = [] if respuesta.cortada else [(c.nombre, c.argumentos) for c in respuesta.llamadas]
    return respuesta.texto, llamadas, "".join(visto)


def flujo(*deltas, fin="stop", salto="\n"):
    trozos = [{"choices": [{"delta": delta}]} for delta in deltas]
    trozos.append({"choices": [{"delta": {}, "finish_reason": fin}]})
    return "".join(f"data: {json.dumps(t, ensure_ascii=False)}{salto * 2}" for t in trozos).encode()


def partir(entero, cortes):
    sitios = sorted({corte % (len(entero) + 1) for corte in cortes} | {0, len(entero)})
    return [entero[a:b] for a, b in pairwise(sitios)]


def fragmento(argumentos=None, nombre=None, **campos):
    return {"tool_calls": [{"function": {"name": nombre, "arguments": argumentos}, **campos}]}


@pytest.mark.parametrize("ruta", FLUJOS, ids=lambda ruta: ruta.stem)
def test_each_reported_stream_gives_its_stated_result(ruta, servir, preguntar, carpeta):
    ficha, cuerpo = json.loads(ruta.with_suffix(".json").read_bytes()), ruta.read_bytes()
    esperado = ficha["expected"]
    llamadas = [(c["name"], c["arguments"]) for c in esperado["calls"]]
    byte_a_byte = partir(cuerpo, range(len(cuerpo)))
    if not esperado["error"]:
        for trozos in ([cuerpo], partir(cuerpo, ficha.get("split_at", ())), byte_a_byte):
            assert leer(trozos) == (esperado["text"], llamadas, esperado["text"])
    fin = preguntar(
        servir(
            modelo=lambda p: (
                Jugada(crudo=byte_a_byte) if len(p.mensajes) == 2 else Jugada(dice="Fin.")
            )
        )
    )
    if esperado["error"]:
        assert list(carpeta.iterdir()) == []
        assert fin.error or not fin.pasos[0].ok
        assert ficha.get("error_contains", "") in (fin.error or "") or "contexto" in fin.error
    else:
        assert [(p.herramienta, json.loads(p.argumentos)) for p in fin.pasos] == llamadas
        assert fin.respuesta == "Fin."


@pytest.mark.skipif(
    not CAPTURAS.exists(), reason="llama-server's captures are not beside the checkout"
)
@pytest.mark.parametrize(
    ("nombre", "ruta", "herramientas", "texto"),
    [
        ("06-native-tool-call", Nativa(), ["fs_read"], ""),
        ("07-native-parallel", Nativa(), ["fs_read", "fs_read"], ""),
        ("09-max-tokens-mid-call", Nativa(), [], ""),
        ("12-grammar", Gramatica(), ["fs_read"], ""),
        ("14-grammar-cut", Gramatica(), [], ""),
        ("15-grammar-invalid", Gramatica(), ["fs_read"], ""),
        ("17-reasoning-forced", Nativa(), [], "4"),
    ],
)
def test_a_real_servers_replies(nombre, ruta, herramientas, texto):
    leido, llamadas, _visto = leer([(CAPTURAS / f"{nombre}.body").read_bytes()], ruta)
    assert ([nombre for nombre, _argumentos in llamadas], leido) == (herramientas, texto)


@given(
    st.lists(st.tuples(NOMBRES, ARGUMENTOS), min_size=1, max_size=3),
    st.sampled_from(["index id", "index", "id", "cero id"]),
    st.sampled_from(["suelto", "acumulado", "repetido", "objeto"]),
    st.booleans(),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.lists(st.integers(0, 10**4), max_size=6),
)
def test_any_mix_of_habits_and_cuts_gives_the_same_calls(
    llamadas, marcas, modo, con_nombre, salto, cortes
):
    deltas = []
    for n, (nombre, argumentos) in enumerate(llamadas):
        indice = {"index": n} if "index" in marcas else {"index": 0} if "cero" in marcas else {}
        id = {"id": f"c{n}"} if "id" in marcas else {}
        partes = partir(json.dumps(argumentos, ensure_ascii=False), cortes)
        partes = {
            "suelto": partes,
            "acumulado": ["".join(partes[: i + 1]) for i in range(len(partes))],
            "repetido": [*partes, "".join(partes)],
            "objeto": [argumentos],
        }[modo]
        deltas.append(fragmento(None, nombre, **indice, **id))
        deltas += [fragmento(p, nombre if con_nombre else None, **indice) for p in partes]
    assert leer(partir(flujo(*deltas, salto=salto), cortes))[1] == llamadas


def test_another_name_on_the_same_index_opens_another_call():
    deltas = [fragmento(a, n, index=0) for a, n in (("{}", "fs_list"), ("", "bash"), ("{}", None))]
    assert leer([flujo(*deltas)])[1] == [("fs_list", {}), ("bash", {})]


def test_whole_calls_with_neither_index_nor_id_stay_apart():
    cuerpo = flujo(fragmento('{"path": "a"}', "fs_read"), fragmento('{"path": "b"}', "fs_read"))
    assert leer([cuerpo])[1] == [("fs_read", {"path": "a"}), ("fs_read", {"path": "b"})]


@pytest.mark.parametrize("partes", [['{"a": 1'], ['{"a": 1}', '{"a": 2}'], ["[1]"], ['{"a": NaN}']])
def test_broken_arguments_are_never_repaired(partes):
    cuerpo = flujo(fragmento(None, "bash", index=0), *(fragmento(p, index=0) for p in partes))
    assert leer([cuerpo])[1] == [("bash", None)]


@given(st.text(min_size=1).map(lambda t: "a" + t), st.booleans(), st.lists(st.integers(0, 999)))
def test_the_user_sees_the_answer_arrive_on_both_routes(texto, escapado, cortes):
    pensado = f" <think>a</think b></think>\n{texto}"
    como_json = json.dumps({"tool": "final", "args": {"text": texto}}, ensure_ascii=escapado)
    for ruta, contenido in ((Nativa(), pensado), (Gramatica(), como_json)):
        cuerpo = flujo(*({"content": parte} for parte in partir(contenido, cortes)))
        assert leer([cuerpo], ruta) == (texto, [], texto)


@pytest.mark.parametrize(
    "texto",
    [
        'Así: <tool_call>{"name": "bash", "arguments": {}}</tool_call>',
        '<tool_call>{"name": "bash", "arguments": {}}</tool_call> es un ejemplo',
        '<tool_call>{"name": "otra", "arguments": {}}</tool_call>',
        '<tool_call>{"name": "bash", "arguments": {}}',
    ],
)
def test_text_that_is_not_wholly_offered_calls_runs_nothing(texto):
    assert leer([flujo({"content": texto})])[1] == []


CAMPOS = "choices delta content tool_calls function name arguments error usage"
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda hijos: (
        st.lists(hijos, max_size=2)
        | st.dictionaries(
            st.sampled_from(CAMPOS.split()),
            hijos,
        )
    ),
)


@given(st.lists(st.binary(max_size=20) | JSON.map(lambda v: f"data: {json.dumps(v)}\n\n".encode())))
def test_any_bytes_give_a_reply_or_a_plain_error(trozos):
    try:
        texto, _llamadas, _visto = leer([*trozos, b"\n\n" + flujo()])
    except ErrorJmax as error:
        assert "servidor" in str(error)
    else:
        assert texto.encode().decode() == texto
