"""Seeded OpenTelemetry traces of seven spans, and the requests that carry them."""

import json
from collections.abc import Iterator
from random import Random
from typing import Any

from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

from benchmarks.datos import FIN, Zipf, palabra
from jmax.intercambio.otlp import textual

_POR_SEGUNDO = 10**9


class Corpus:
    """A month of turns. One call in eight fails, and one turn in seven."""

    def __init__(self, forma: str) -> None:
        self._azar = azar = Random(1)
        self._forma = forma
        self._texto = Zipf(azar, [palabra(azar) for _ in range(20_000)])
        self.herramientas = [f"{palabra(azar)}_{palabra(azar)}" for _ in range(12)]
        self.modelos = [f"modelo-{n}" for n in range(4)]
        self._errores = [f"Error: {self._texto(5)}" for _ in range(4)]

    def trazas(self, cuantas: int) -> Iterator[list[Span]]:
        for i in range(cuantas):
            yield self._traza(
                int((FIN.timestamp() - 30 * 86400 * (1 - i / cuantas)) * _POR_SEGUNDO)
            )

    def _letras(self, cuantas: int) -> str:
        return self._texto(cuantas // 3)[:cuantas]

    def _traza(self, inicio: int) -> list[Span]:
        azar, modelo = self._azar, self._azar.choice(self.modelos)
        raiz = Span(trace_id=azar.randbytes(16), span_id=azar.randbytes(8), name="agente")
        raiz.start_time_unix_nano = raiz.end_time_unix_nano = inicio
        pregunta, respuesta = self._letras(145), self._letras(350)
        spans = []
        for i in range(6):
            span = Span(trace_id=raiz.trace_id, span_id=azar.randbytes(8), name="paso")
            span.parent_span_id, span.start_time_unix_nano = raiz.span_id, raiz.end_time_unix_nano
            raiz.end_time_unix_nano += azar.randrange(3 * _POR_SEGUNDO)
            span.end_time_unix_nano = raiz.end_time_unix_nano
            if self._forma == "genai" and i % 2 == 0:
                _poner(span, self._llamada(modelo, pregunta, respuesta if i == 4 else None))
            else:
                _poner(span, self._herramienta())
                if azar.random() < 0.12:
                    _fallar(span, f"{azar.choice(self._errores)} {azar.randrange(9999)}")
            spans.append(span)
        if self._forma == "genai":
            _poner(raiz, {"gen_ai.operation.name": "invoke_agent"})
        else:
            _poner(raiz, {"openinference.span.kind": "AGENT", "llm.model_name": modelo})
            _poner(raiz, {"input.value": pregunta, "output.value": respuesta})
        if azar.random() < 0.15:
            _fallar(raiz, "el turno ha fallado")
        return [*spans, raiz]

    def _herramienta(self) -> dict[str, Any]:
        valores = (self._azar.choice(self.herramientas), self._letras(70), self._letras(200))
        if self._forma == "genai":
            claves = ("gen_ai.tool.name", "gen_ai.tool.call.arguments", "gen_ai.tool.call.result")
            return {
                "gen_ai.operation.name": "execute_tool",
                **dict(zip(claves, valores, strict=True)),
            }
        claves = ("tool.name", "input.value", "output.value")
        return {"openinference.span.kind": "TOOL", **dict(zip(claves, valores, strict=True))}

    def _llamada(self, modelo: str, pregunta: str, respuesta: str | None) -> dict[str, Any]:
        def mensaje(rol: str, **parte: object) -> str:
            return json.dumps([{"role": rol, "parts": [parte]}])

        return {
            "gen_ai.operation.name": "chat",
            "gen_ai.request.model": modelo,
            "gen_ai.usage.input_tokens": self._azar.randrange(4000),
            "gen_ai.usage.output_tokens": self._azar.randrange(400),
            "gen_ai.input.messages": mensaje("user", type="text", content=pregunta),
            "gen_ai.output.messages": mensaje(
                "assistant", type="text" if respuesta else "tool_call", content=respuesta
            ),
        }


def _poner(span: Span, atributos: dict[str, Any]) -> None:
    for clave, valor in atributos.items():
        campo = "string_value" if isinstance(valor, str) else "int_value"
        setattr(span.attributes.add(key=clave).value, campo, valor)


def _fallar(span: Span, mensaje: str) -> None:
    span.status.code, span.status.message = Status.STATUS_CODE_ERROR, mensaje


def _en_json(span: Span) -> dict[str, Any]:
    ids = {"traceId": span.trace_id, "spanId": span.span_id, "parentSpanId": span.parent_span_id}
    return MessageToDict(span, use_integers_for_enums=True) | {c: v.hex() for c, v in ids.items()}


def cuerpo(tipo: str, spans: list[Span]) -> bytes:
    if tipo == textual.TIPO:
        ambito = {"spans": list(map(_en_json, spans))}
        return json.dumps({"resourceSpans": [{"scopeSpans": [ambito]}]}).encode()
    peticion = ExportTraceServiceRequest()
    peticion.resource_spans.add().scope_spans.add().spans.extend(spans)
    return peticion.SerializeToString()
