"""Each reader that we wrote, as a function of any bytes that reads them or refuses them.

With atheris installed, this fuzzes one of them, guided by coverage:

python -m tests.fallos.lectores NAME -max_total_time=180
"""

import ast
import json
import sys
import warnings
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from jmax.agente.respuesta import Acumulador
from jmax.agente.rutas import Gramatica, Nativa
from jmax.almacen.apertura import en_memoria
from jmax.almacen.base import Base
from jmax.core import literal, recuento
from jmax.core.firmas import firma
from jmax.errores import ErrorJmax
from jmax.intercambio.importar import importar
from jmax.intercambio.otlp import binario, buzon
from jmax.intercambio.otlp.tramo import Ilegible
from tests.apoyo import HARNESS, bien, mal, turno
from tests.fallos.apoyo import spans


def flujo(datos):
    for ruta in (Nativa(), Gramatica()):
        acumulador = Acumulador(ruta.visible(str.encode), lambda: None)
        mitad = len(datos) // 2
        respuesta = ruta.leer(acumulador.de_un_flujo([datos[:mitad], datos[mitad:]]), ())
        msgspec.json.encode(respuesta)  # it can be stored, and sent back


def archivo(datos):
    with TemporaryDirectory() as carpeta, closing(en_memoria()) as con:
        (ruta := Path(carpeta, "turnos")).write_bytes(datos)
        base = Base(con, ruta, None)
        assert importar(base, [ruta]).nuevos > 0
        assert recuento.descuadres(base) == []


def protobuf(datos):
    with closing(en_memoria()) as con:
        base = Base(con, Path(), None)
        buzon.guardar(base, binario.leer(datos).trazas)
        buzon.vencer(base, 0)
        assert recuento.descuadres(base) == []


def error(datos):
    if resultado := firma("fs_read", datos.decode("utf-8", "replace")):
        assert resultado.startswith("fs:")
        assert resultado == " ".join(resultado.split())
        assert len(resultado) < 400


def hints(datos):
    with warnings.catch_warnings(action="ignore"):
        antes = literal.leer(datos)
        cambios = {"nueva": 'a"\\\n', **dict.fromkeys(list(antes)[:1])}
        despues = literal.editar(datos, cambios)
        ast.parse(despues)
        assert literal.leer(despues) == {
            k: v for k, v in (antes | cambios).items() if v is not None
        }


def _json(*valores):
    return b"\n".join(json.dumps(valor).encode() for valor in valores)


def _eventos(*deltas):
    trozos = [{"choices": [{"delta": delta, "finish_reason": "stop"}]} for delta in deltas]
    return b"".join(b"data: %b\n\n" % _json(trozo) for trozo in trozos) + b"data: [DONE]\n\n"


def _en_protobuf():
    peticion = ExportTraceServiceRequest()
    destino = peticion.resource_spans.add().scope_spans.add().spans
    for span in spans("ab" * 16):
        ids = (bytes.fromhex(span[clave]) for clave in ("traceId", "spanId", "parentSpanId"))
        nuevo = destino.add(name="leer", start_time_unix_nano=10**18, end_time_unix_nano=10**18 + 9)
        nuevo.trace_id, nuevo.span_id, nuevo.parent_span_id = ids
        for par in span["attributes"]:
            nuevo.attributes.add(key=par["key"]).value.string_value = par["value"]["stringValue"]
    return peticion.SerializeToString()


_LLAMADA = {"index": 0, "id": "c", "function": {"name": "bash", "arguments": '{"command": "ls"}'}}
_CHAT = [
    {"role": "user", "content": "Hola"},
    {"role": "assistant", "tool_calls": [_LLAMADA]},
    {"role": "tool", "tool_call_id": "c", "content": "Error: no existe"},
    {"role": "assistant", "content": "Ya"},
]
_FECHADO = {"inicio": "2026-11-02T09:30:00+01:00", "segundos": 4.5, "estrellas": 4, "tokens": 9}
# Good inputs, for a fuzzer to start from.
SEMILLAS = {
    flujo: [
        _eventos({"content": "<think>a</think>"}, {"tool_calls": [_LLAMADA]}),
        _eventos({"content": '{"tool": "final", "args": {"text": "\\ud83d\\ude00 a\\n"}}'}),
        _eventos({"content": '<tool_call>{"name": "bash", "arguments": {}}</tool_call>'}),
    ],
    archivo: [
        _json(turno(1, mal("a", pista="b", peldano="c"), bien("b", segundos=1), **_FECHADO)),
        _json({"model": "m", "messages": _CHAT}),
        _json({"resourceSpans": [{"scopeSpans": [{"spans": list(spans("ab" * 16))}]}]}),
    ],
    protobuf: [_en_protobuf()],
    error: [
        b"Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'x'",
        b'{"error": {"message": "HTTP 404 Not Found: https://a.b/c"}}',
        rb"bash: line 3: C:\a b\c.txt: No such file or directory",
    ],
    hints: [
        HARNESS,
        b"# coding: latin-1\r\n_HINTS = {'\xf1': ('a' 'b'), 'c': '''d\n'''}; x = 1\r\n",
    ],
}


def probar(lector, datos):
    with suppress(ErrorJmax, Ilegible):
        lector(datos)


if __name__ == "__main__":
    import atheris

    elegido = globals()[sys.argv[1]]
    atheris.instrument_all()
    with TemporaryDirectory() as corpus:
        for n, semilla in enumerate(SEMILLAS[elegido]):
            Path(corpus, str(n)).write_bytes(semilla)
        atheris.Setup([sys.argv[0], corpus, *sys.argv[2:]], lambda datos: probar(elegido, datos))
        atheris.Fuzz()
