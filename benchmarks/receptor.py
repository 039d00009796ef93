"""Seven-span traces a second through `jmax recibir`, each stored before it is acknowledged.

python -m benchmarks.receptor [--trazas 10000] [--forma openinference|genai]

The receiver is a process of its own. It is killed straight after the last answer, and the turns
are then counted in the file. The bodies are encoded beforehand, and sent over one connection.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

from benchmarks.datos import FIN, _palabra, _Zipf
from jmax.almacen.apertura import abrir
from jmax.almacen.clave import clave_al_azar
from jmax.intercambio.otlp import binario, textual
from jmax.intercambio.otlp.servidor import CAMINO

_TRAZAS_POR_ENVIO = (70, 10, 1)  # an SDK's full batch is 512 spans
_POR_SEGUNDO = 10**9
# The child keeps its token in memory, away from the user's store, and reports its own CPU time.
_RECEPTOR = """
import sys, threading, time
from jmax.cli import main
from jmax.intercambio.otlp import acceso
acceso.token = acceso.token_al_azar
def informar():
    for _linea in sys.stdin:
        print("CPU", time.process_time(), flush=True)
threading.Thread(target=informar, daemon=True).start()
main(["recibir", "--puerto", "0"])
"""


class _Corpus:
    """A month of turns. One call in eight fails, and one turn in seven."""

    def __init__(self, forma: str) -> None:
        self._azar = azar = Random(1)
        self._forma = forma
        self._texto = _Zipf(azar, [_palabra(azar) for _ in range(20_000)])
        self._herramientas = [f"{_palabra(azar)}_{_palabra(azar)}" for _ in range(12)]
        self._errores = [f"Error: {self._texto(5)}" for _ in range(4)]

    def trazas(self, cuantas: int) -> Iterator[list[Span]]:
        for i in range(cuantas):
            yield self._traza(
                int((FIN.timestamp() - 30 * 86400 * (1 - i / cuantas)) * _POR_SEGUNDO)
            )

    def _letras(self, cuantas: int) -> str:
        return self._texto(cuantas // 3)[:cuantas]

    def _traza(self, inicio: int) -> list[Span]:
        azar, modelo = self._azar, f"modelo-{self._azar.randrange(4)}"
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
        valores = (self._azar.choice(self._herramientas), self._letras(70), self._letras(200))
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


def _cuerpo(tipo: str, spans: list[Span]) -> bytes:
    if tipo == textual.TIPO:
        ambito = {"spans": list(map(_en_json, spans))}
        return json.dumps({"resourceSpans": [{"scopeSpans": [ambito]}]}).encode()
    peticion = ExportTraceServiceRequest()
    peticion.resource_spans.add().scope_spans.add().spans.extend(spans)
    return peticion.SerializeToString()


def _medir(tipo: str, trazas: list[list[Span]], por_envio: int) -> tuple[float, float, float]:
    """Traces a second by the clock and by the receiver's CPU time, and bytes on disk for each."""
    cuerpos = [
        _cuerpo(tipo, [span for traza in trazas[i : i + por_envio] for span in traza])
        for i in range(0, len(trazas), por_envio)
    ]
    with TemporaryDirectory() as casa:
        clave = clave_al_azar()
        with subprocess.Popen(
            [sys.executable, "-c", _RECEPTOR],
            env=os.environ | {"JMAX_HOME": casa, "JMAX_DB_KEY": clave},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        ) as receptor:
            try:
                reloj, cpu = _enviar(receptor, tipo, cuerpos)
            finally:
                receptor.kill()
        ruta = Path(casa, "backend", "data", "jmax.db")
        with abrir(ruta, clave=clave) as base, base.lectura() as con:
            (guardados,) = con.execute("SELECT count(*) FROM traza_turnos").fetchone()
        if guardados != len(trazas):
            sys.exit(f"{len(trazas)} traces were acknowledged, and {guardados} stored")
        return guardados / reloj, guardados / cpu, ruta.stat().st_size / guardados


def _enviar(
    receptor: subprocess.Popen[str], tipo: str, cuerpos: list[bytes]
) -> tuple[float, float]:
    def esperar(patron: str) -> str:
        return next(filter(None, (re.search(patron, linea) for linea in receptor.stdout or ())))[1]

    def cpu() -> float:
        print(file=receptor.stdin, flush=True)
        return float(esperar(r"^CPU (.*)"))

    puerto, token = esperar(r"127\.0\.0\.1:(\d+)"), esperar(r"Bearer%20(\w+)")
    cabeceras = {"Content-Type": tipo, "Authorization": f"Bearer {token}"}
    with closing(HTTPConnection("127.0.0.1", int(puerto))) as conexion:
        cpu_antes, comienzo = cpu(), time.perf_counter()
        for cuerpo in cuerpos:
            conexion.request("POST", CAMINO, cuerpo, cabeceras)
            respuesta = conexion.getresponse()
            if (respuesta.status, respuesta.read()) not in ((200, b""), (200, b"{}")):
                sys.exit(f"the receiver answered {respuesta.status}")
        return time.perf_counter() - comienzo, cpu() - cpu_antes


def main() -> None:
    analizador = argparse.ArgumentParser(description=__doc__)
    analizador.add_argument("--trazas", type=int, default=10_000)
    analizador.add_argument(
        "--forma",
        choices=("openinference", "genai"),
        default="openinference",
        help="an agent span and six tools; or an agent span, three model calls and three tools",
    )
    args = analizador.parse_args()
    trazas = list(_Corpus(args.forma).trazas(args.trazas))
    print("| Encoding | Traces a request | Traces a second | By CPU time | kB a trace |")
    print("|---|---|---|---|---|")
    for nombre, tipo in (("protobuf", binario.TIPO), ("JSON", textual.TIPO)):
        for por_envio in _TRAZAS_POR_ENVIO:
            reloj, cpu, disco = _medir(tipo, trazas, por_envio)
            print(
                f"| {nombre} | {por_envio} | {reloj:,.0f} | {cpu:,.0f} | {disco / 1000:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
