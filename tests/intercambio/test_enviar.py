import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)

from jmax.almacen.apertura import en_memoria
from jmax.almacen.base import Base
from jmax.intercambio.importar import importar
from jmax.intercambio.salida import otlp
from jmax.intercambio.salida.exportar import Pedido, exportar
from tests.apoyo import FIRMA, bien, cargar, turno
from tests.intercambio.muestras import SECRETO, con_secretos, guardados


@pytest.fixture
def servidor():
    """Keeps each request, and gives the answers in `guion` before it settles on 200."""

    class Atencion(BaseHTTPRequestHandler):
        def do_POST(self):
            cuerpo = self.rfile.read(int(self.headers["content-length"]))
            uno.recibidas.append((self.path, self.headers, cuerpo))
            estado, respuesta = uno.guion.pop(0) if uno.guion else (200, b"")
            self.send_response(estado)
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(respuesta)

        def log_message(self, *_argumentos):
            pass

    with HTTPServer(("127.0.0.1", 0), Atencion) as uno:
        uno.recibidas, uno.guion, uno.url = [], [], f"127.0.0.1:{uno.server_port}"
        Thread(target=uno.serve_forever, args=(0.01,)).start()
        yield uno
        uno.shutdown()


@pytest.fixture
def archivo(base, tmp_path, monkeypatch):
    for variable in ("OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_TRACES_HEADERS"):
        monkeypatch.delenv(variable, raising=False)
    cargar(base, con_secretos(1, tokens=900), turno(2, bien("a"), bien("b"), cumplio=False))
    exportar(base, Pedido(tmp_path / "t.otlp.jsonl", "otlp"))
    return tmp_path / "t.otlp.jsonl"


def test_a_turn_arrives_as_a_trace_with_a_span_for_each_step(jmax, archivo, servidor, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Basic%20YQ==, x-id=0")
    assert jmax("enviar", archivo, servidor.url)[1] == "El servidor ha aceptado 2 turnos.\n"
    [(camino, cabeceras, cuerpo)] = servidor.recibidas
    assert (camino, cabeceras["authorization"], cabeceras["x-id"]) == (
        "/v1/traces",
        "Basic YQ==",
        "0",
    )
    tramos = ExportTraceServiceRequest.FromString(cuerpo).resource_spans[0].scope_spans[0].spans
    perdido, primero, segundo, raiz, fallo, acierto = tramos
    assert [t.status.code for t in tramos] == [2, 1, 1, 1, 2, 1]
    assert (
        0 < perdido.start_time_unix_nano < primero.end_time_unix_nano < segundo.end_time_unix_nano
    )
    assert (len(raiz.trace_id), len({t.span_id for t in tramos})) == (16, 6)
    assert (fallo.trace_id, fallo.parent_span_id) == (raiz.trace_id, raiz.span_id)
    assert (fallo.name, fallo.status.message) == ("execute_tool fs_read", FIRMA)
    assert raiz.start_time_unix_nano == 1793608200 * 10**9
    duraciones = [(t.end_time_unix_nano - t.start_time_unix_nano) / 1e9 for t in (raiz, acierto)]
    assert duraciones == [41.5, 0.5]
    valores = {a.key: a.value.ListFields()[0][1] for a in raiz.attributes}
    esperados = {"gen_ai.request.model": "m", "jmax.estrellas": 4, "llm.token_count.total": 900}
    assert esperados.items() <= valores.items()


def test_our_own_reader_understands_the_export(base, archivo):
    exportar(base, Pedido(archivo, "otlp", con_texto=True))
    with Base(en_memoria(), archivo, None) as otra:
        importar(otra, [archivo])
        [t] = [g.turno for g in guardados(otra).values() if g.turno.cumplio]
    assert (t.modelo, t.chat, t.segundos, t.tokens, t.pregunta) == ("m", "c1", 41.5, 900, SECRETO)
    assert [(p.herramienta, p.firma) for p in t.pasos] == [("fs_read", FIRMA), ("fs_search", None)]


def test_each_line_is_a_small_request_of_whole_traces(base, archivo):
    cargar(base, *(con_secretos(n) for n in range(10, 400)))
    exportar(base, Pedido(archivo, "otlp"))
    lineas = archivo.read_bytes().splitlines()
    trazas = [
        {t["traceId"] for t in json.loads(linea)["resourceSpans"][0]["scopeSpans"][0]["spans"]}
        for linea in lineas
    ]
    assert (len(lineas) > 1, sum(map(len, trazas))) == (True, 392)
    assert max(map(len, lineas)) < otlp.BYTES_POR_LINEA + 1000


def test_a_busy_server_is_tried_again_at_the_path_given(jmax, archivo, servidor):
    servidor.guion = [(503, b""), (429, b"")]
    assert jmax("enviar", archivo, f"{servidor.url}/api/otel/v1/traces")[0] == 0
    assert [camino for camino, *_resto in servidor.recibidas] == ["/api/otel/v1/traces"] * 3


def test_a_refusal_is_never_reported_as_success(jmax, archivo, servidor):
    parcial = ExportTraceServiceResponse(partial_success={"rejected_spans": 3}).SerializeToString()
    for respuesta, frase in [
        ((401, b"who are you"), "401 (who are you)"),
        ((307, b""), "307"),
        ((200, parcial), "3 spans"),
    ]:
        servidor.guion = [respuesta]
        codigo, _dicho, error = jmax("enviar", archivo, servidor.url)
        assert (codigo, frase in error, "aceptado 0 turnos" in error) == (1, True, True)


def test_nothing_is_sent_from_another_file_or_with_bad_headers(
    jmax, archivo, servidor, monkeypatch
):
    otro = archivo.with_name("t.jsonl")
    jmax("exportar", otro)
    assert "línea 1" in jmax("enviar", otro, servidor.url)[2]
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", SECRETO)
    error = jmax("enviar", archivo, servidor.url)[2]
    assert ("nombre=valor" in error, SECRETO in error, servidor.recibidas) == (True, False, [])
