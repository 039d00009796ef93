import gzip
import json
import re
import socket
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTracePartialSuccess,
    ExportTraceServiceResponse,
)

from jmax.almacen import copias, secretos
from jmax.almacen.apertura import abrir
from jmax.errores import ErrorJmax
from jmax.intercambio.otlp import acceso, binario, buzon, textual
from jmax.intercambio.otlp import cuerpo as cuerpos
from jmax.intercambio.otlp.servidor import Servidor
from jmax.intercambio.otlp.tramo import MAX_TRAMOS, Ilegible
from tests.apoyo import RAIZ, hasta_que
from tests.trazas import (
    JSON,
    PROTOBUF,
    TOKEN,
    agente,
    cuerpo,
    enviar,
    guardados,
    mensaje,
    recuperada,
    span,
)

con_ambas = pytest.mark.parametrize("tipo", [JSON, PROTOBUF])
BUENO = cuerpo(recuperada())


@pytest.fixture
def avisos():
    return []


@pytest.fixture
def puerto(base, avisos):
    """A receiver with a connection of its own, so that `base` sees only what is committed."""
    with abrir() as suya, Servidor(suya, TOKEN, 0, avisos.append) as servidor:
        yield servidor.puerto


def motivo(cabeceras, contenido):
    """The message of a google.rpc.Status, which is its second field."""
    if cabeceras["Content-Type"] == JSON:
        return json.loads(contenido)["message"]
    return ExportTracePartialSuccess.FromString(contenido).error_message


def campo(numero, contenido):
    largo, cabecera = len(contenido), bytearray([numero << 3 | 2])
    while largo > 127:
        cabecera.append(largo & 127 | 128)
        largo >>= 7
    return bytes([*cabecera, largo]) + contenido


@con_ambas
@pytest.mark.parametrize("comprimido", [False, True])
@pytest.mark.parametrize("a_trozos", [False, True])
def test_an_export_is_stored_when_it_is_acknowledged(base, puerto, tipo, comprimido, a_trozos):
    contenido, mas = cuerpo(recuperada(), tipo), {}
    if comprimido:
        contenido, mas = gzip.compress(contenido), {"Content_Encoding": "gzip"}
    contenido = iter([contenido[:9], contenido[9:]]) if a_trozos else contenido
    estado, cabeceras, respuesta = enviar(puerto, contenido, f"{tipo}; charset=utf-8", **mas)
    assert (estado, cabeceras["Content-Type"]) == (200, tipo)
    assert respuesta == {JSON: b"{}", PROTOBUF: b""}[tipo]
    assert [(t.cumplio, len(t.pasos), t.tokens) for t in guardados(base)] == [(True, 2, 600)]


@pytest.mark.parametrize(("tipo", "vacio"), [(JSON, b"{}"), (PROTOBUF, b"")])
def test_an_empty_export_succeeds(puerto, tipo, vacio):
    assert enviar(puerto, vacio, tipo)[::2] == (200, vacio)


@con_ambas
def test_bad_spans_are_a_partial_success(base, puerto, avisos, tipo):
    malos = [span(1, 0, 0, 1, agente(), traza=0), span(1, 0, 0, 1, agente(), spanId="abcd")]
    estado, _cabeceras, respuesta = enviar(puerto, cuerpo(recuperada() + malos, tipo), tipo)
    if tipo == JSON:
        cuantos, texto = json.loads(respuesta)["partialSuccess"].values()
    else:
        parcial = ExportTraceServiceResponse.FromString(respuesta).partial_success
        cuantos, texto = parcial.rejected_spans, parcial.error_message
    assert (estado, int(cuantos), texto) == (200, 2, "invalid spanId; invalid traceId")
    assert (len(guardados(base)), len(avisos)) == (1, 1)


@pytest.mark.parametrize(
    ("peticion", "estado", "frase"),
    [
        ({"token": None}, 401, "Authorization"),
        ({"token": "otro"}, 401, "Authorization"),
        ({"token": "ñ", "contenido": b" " * 8_000_000}, 401, "Authorization"),
        ({"a": "/v1/metrics"}, 404, "/v1/traces"),
        ({"metodo": "GET"}, 405, "POST"),
        ({"tipo": "text/plain"}, 415, "Content-Type"),
        ({"Content_Encoding": "zstd"}, 415, "gzip"),
        ({"Content_Encoding": "gzip"}, 400, "gzip"),
        ({"Content_Length": "-1"}, 400, "Content-Length"),
        ({"Content_Length": str(cuerpos.MAX_CUERPO + 1)}, 413, "64 MiB"),
        ({"Transfer_Encoding": "chunked"}, 400, "chunk"),
        ({"Transfer_Encoding": "chunked", "contenido": b"fffffff\r\n"}, 413, "64 MiB"),
        ({"contenido": BUENO[:-5]}, 400, "truncated"),
        ({"contenido": b'{"resourceSpans": 1}'}, 400, "resourceSpans"),
        ({"contenido": b'{"x":' + b"[" * 100_000}, 400, "nested"),
        ({"contenido": b'{"resourceSpans":[' + b"{}," * 4_000_000}, 413, "objects"),
        ({"tipo": PROTOBUF}, 400, "ExportTraceServiceRequest"),
        (
            {"tipo": PROTOBUF, "contenido": campo(1, campo(2, b"\x12\0" * (MAX_TRAMOS + 1)))},
            *(413, "spans"),
        ),
    ],
    ids=lambda valor: "" if isinstance(valor, dict) else valor,
)
def test_a_refusal_has_its_status_and_says_why(base, puerto, peticion, estado, frase):
    dado, cabeceras, respuesta = enviar(puerto, **{"contenido": BUENO, **peticion})
    assert (dado, guardados(base)) == (estado, [])
    assert cabeceras["Content-Type"] == (PROTOBUF if "tipo" in peticion else JSON)
    assert frase in motivo(cabeceras, respuesta)
    assert enviar(puerto, BUENO)[0] == 200


def test_protobuf_that_is_nested_too_deeply_is_refused():
    valor = b""
    for _nivel in range(500):
        valor = campo(5, campo(1, valor))
    with pytest.raises(Ilegible, match="nested"):
        binario.leer(campo(1, campo(2, campo(2, campo(9, campo(2, valor))))))


def test_a_gzip_bomb_is_refused_in_bounded_memory(puerto):
    bomba = gzip.compress(bytes(2**22)) * 1000
    tracemalloc.start()
    try:
        assert enviar(puerto, bomba, Content_Encoding="gzip")[0] == 413
        assert tracemalloc.get_traced_memory()[1] < 3 * cuerpos.MAX_CUERPO
    finally:
        tracemalloc.stop()


def test_a_database_that_cannot_be_written_asks_for_a_retry(base, avisos):
    with abrir() as suya, Servidor(suya, TOKEN, 0, avisos.append) as servidor:
        with suya.lectura() as con:
            con.execute("PRAGMA busy_timeout = 10")
        with base.escritura():
            estado, cabeceras, _respuesta = enviar(servidor.puerto, BUENO)
        assert (estado, cabeceras["Retry-After"], guardados(base)) == (503, "1", [])
        assert "bloqueada" in avisos[0]
        assert (enviar(servidor.puerto, BUENO)[0], servidor.cuenta) == (200, (6, 1))


def test_a_bug_is_a_500_that_quotes_nothing(puerto, avisos, monkeypatch, capfd):
    monkeypatch.setattr(buzon, "guardar", lambda *_: {}["secreto"])
    estado, _cabeceras, respuesta = enviar(puerto, BUENO)
    assert (estado, "KeyError" in avisos[0]) == (500, True)
    assert "secreto" not in repr((respuesta, avisos, capfd.readouterr()))


def test_a_sender_that_asks_first_is_told_to_go_on(puerto):
    cabeceras = f"Authorization: Bearer%20{TOKEN}\r\nContent-Type: {JSON}\r\nContent-Length: 2"
    with socket.create_connection(("127.0.0.1", puerto), 60) as toma:
        toma.sendall(
            f"POST /v1/traces HTTP/1.1\r\n{cabeceras}\r\nExpect: 100-continue\r\n\r\n".encode()
        )
        assert toma.recv(999).startswith(b"HTTP/1.1 100")
        toma.sendall(b"{}")
        assert toma.recv(999).startswith(b"HTTP/1.1 200")


def test_many_senders_share_traces_and_lose_nothing(base, puerto):
    cuerpos = [cuerpo([uno]) for n in range(1, 16) for uno in recuperada(n)]
    with ThreadPoolExecutor(8) as hilos:
        assert set(hilos.map(lambda uno: enviar(puerto, uno)[0], cuerpos)) == {200}
    assert [(len(t.pasos), t.tokens) for t in guardados(base)] == [(2, 600)] * 15


def test_stopping_ends_open_connections_shows_what_waited_and_frees_the_port(base):
    cabeceras = {"Content-Type": JSON, "Authorization": f"Bearer {TOKEN}"}
    with Servidor(base, TOKEN, 0) as servidor:
        assert servidor._http.server_address[0] == "127.0.0.1"
        with pytest.raises(ErrorJmax, match=f"puerto {servidor.puerto}"):
            Servidor(base, TOKEN, servidor.puerto).__enter__()
        conexion = HTTPConnection("127.0.0.1", servidor.puerto, timeout=60)
        for uno in recuperada()[:2]:
            conexion.request("POST", "/v1/traces", cuerpo([uno]), cabeceras)
            assert conexion.getresponse().read() == b"{}"
    with closing(conexion), suppress(ConnectionError):
        assert conexion.sock.recv(1) == b""
    assert [turno.interrumpido for turno in guardados(base)] == [True]
    with Servidor(base, TOKEN, servidor.puerto):
        assert enviar(servidor.puerto, BUENO)[0] == 200
    assert [turno.cumplio for turno in guardados(base)] == [True]


def test_the_token_is_kept_until_a_new_one_is_asked_for():
    primero = acceso.token()
    assert (acceso.token(), secretos.leer(acceso.CUENTA)) == (primero, [primero])
    assert primero != acceso.token(nuevo=True) == acceso.token()


RECIBIR = (
    "import pathlib, sys; from jmax.almacen import secretos; from jmax.cli import main;"
    "secretos.carpeta_privada = lambda: pathlib.Path(sys.argv[1]);"
    "main(['recibir', '--puerto', '0'])"
)


def test_the_command_makes_the_daily_backup(base, tmp_path):
    buzon.guardar(base, textual.leer(cuerpo(recuperada())).trazas)
    orden = [sys.executable, "-c", RECIBIR, tmp_path / "privado"]
    with subprocess.Popen(orden, stdout=subprocess.DEVNULL, cwd=RAIZ) as proceso:
        try:
            hasta_que(lambda: copias.listar(base.ruta))
        finally:
            proceso.kill()
    assert [copia.motivo for copia in copias.listar(base.ruta)] == ["diaria"]


def test_the_command_loses_nothing_acknowledged_when_it_is_killed(base, tmp_path):
    orden = [sys.executable, "-c", RECIBIR, tmp_path / "privado"]
    spans = [uno for n in range(1, 41) for uno in recuperada(n)]
    for parte in (spans[:123], spans[123:]):  # a trace is cut in two
        with subprocess.Popen(orden, stdout=subprocess.PIPE, encoding="utf-8", cwd=RAIZ) as proceso:
            try:
                dicho = ""
                while "export OTEL_EXPORTER_OTLP_HEADERS" not in dicho:
                    dicho += proceso.stdout.readline() or pytest.fail(dicho)
                puerto = int(re.search(r'\$env:\w+ENDPOINT = "http://127.0.0.1:(\d+)"', dicho)[1])
                token = re.search(r"Bearer%20(\w+)", dicho)[1]
                assert enviar(puerto, cuerpo(parte), token=token)[0] == 200
            finally:
                proceso.kill()
        assert token == acceso.token()
    assert [(t.cumplio, len(t.pasos)) for t in guardados(base)] == [(True, 2)] * 40


@pytest.mark.parametrize(("lector", "tipo"), [(textual, JSON), (binario, PROTOBUF)])
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), st.binary(max_size=3)), max_size=3))
def test_a_damaged_export_is_refused_or_stored_and_never_crashes(base, lector, tipo, cambios):
    contenido = bytearray(cuerpo(recuperada(), tipo))
    for donde, quitados, puestos in cambios:
        sitio = int(donde * len(contenido))
        contenido[sitio : sitio + quitados] = puestos
    with suppress(Ilegible):
        buzon.guardar(base, lector.leer(bytes(contenido)).trazas)
        buzon.vencer(base, 0)


_CLAVES = sorted(
    set(
        re.findall(
            r'"([a-z_]+\.[a-z_.]+)"',
            (RAIZ / "jmax/intercambio/otlp/convenciones.py").read_text("utf-8"),
        )
    )
    | {"llm.input_messages.0.message.role", "gen_ai.completion.0.content"}
)
_SIMPLES = st.one_of(
    st.text(max_size=5),
    st.sampled_from(["chat", "execute_tool", "AGENT", "user", "assistant", "[1]", '{"input": []}']),
    *(st.integers(-(2**63), 2**63 - 1), st.floats(allow_nan=False, allow_infinity=False)),
    st.booleans(),
)
_VALORES = st.recursive(
    _SIMPLES,
    lambda hijos: (
        st.lists(hijos, max_size=2)
        | st.dictionaries(st.sampled_from(["role", "parts", "content", "type"]), hijos, max_size=3)
    ),
    max_leaves=5,
)


@given(
    st.sampled_from(["chat", "execute_tool", "invoke_agent"]),
    st.dictionaries(st.sampled_from(_CLAVES), _VALORES, max_size=6),
    st.none() | st.text(max_size=5),
)
def test_any_attributes_read_the_same_in_both_encodings(base, operacion, atributos, error):
    spans = [span(1, 0, 0, 1, {"gen_ai.operation.name": operacion} | atributos, error)]
    trazas = textual.leer(cuerpo(spans)).trazas
    assert trazas == binario.leer(mensaje(spans).SerializeToString()).trazas
    buzon.guardar(base, {f"{len(guardados(base)) + 1:032x}": t for t in trazas.values()})
