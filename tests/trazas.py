"""Builders of OTLP exports, and what the tests of the receiver share."""

import json
from base64 import b64encode
from contextlib import closing
from copy import deepcopy
from http.client import HTTPConnection

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from jmax.core import traza
from tests.apoyo import NO_EXISTE

TOKEN = "un-token"
COMIENZO = 1_793_611_800  # 2026-11-02 09:30 UTC
JSON, PROTOBUF = "application/json", "application/x-protobuf"


def valor(dato):
    if isinstance(dato, list):
        return {"arrayValue": {"values": list(map(valor, dato))}}
    if isinstance(dato, dict):
        return {"kvlistValue": {"values": pares(dato)}}
    campo = {str: "stringValue", bool: "boolValue", int: "intValue", float: "doubleValue"}
    return {campo[type(dato)]: str(dato) if type(dato) is int else dato}


def pares(atributos):
    return [{"key": k, "value": valor(v)} for k, v in atributos.items() if v is not None]


def span(id, padre, desde, hasta, atributos=None, error=None, *, traza=1, **campos):
    return {
        "traceId": f"{traza:032x}",
        "spanId": f"{id:016x}",
        "parentSpanId": f"{padre:016x}" if padre else "",
        "name": "un span",
        "startTimeUnixNano": str((COMIENZO + desde) * 10**9),
        "endTimeUnixNano": str((COMIENZO + hasta) * 10**9),
        "attributes": pares(atributos or {}),
        "status": {} if error is None else {"code": 2, "message": error},
        **campos,
    }


def dicho(rol, texto):
    return texto and json.dumps([{"role": rol, "parts": [{"type": "text", "content": texto}]}])


def agente(chat=None, tokens=None):
    return {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.conversation.id": chat,
        "gen_ai.usage.input_tokens": tokens,
    }


def modelo(tokens=None, pregunta=None, respuesta=None, nombre="qwen3"):
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": nombre,
        "gen_ai.response.model": f"{nombre}-2026",
        "server.address": "127.0.0.1",
        "gen_ai.usage.input_tokens": tokens and tokens - 1,
        "gen_ai.usage.output_tokens": tokens and 1,
        "gen_ai.input.messages": dicho("user", pregunta),
        "gen_ai.output.messages": dicho("assistant", respuesta),
    }


def herramienta(nombre, argumentos=None, resultado=None):
    return {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": nombre,
        "gen_ai.tool.call.arguments": argumentos,
        "gen_ai.tool.call.result": resultado,
    }


def recuperada(traza=1):
    """A tool fails, another works, and the agent answers. In the order that a sender has."""
    return [
        span(2, 1, 0, 1, modelo(100, "¿Cuántos años?"), traza=traza),
        span(3, 1, 1, 3, herramienta("fs_read", {"path": "a.txt"}), NO_EXISTE, traza=traza),
        span(4, 1, 3, 4, modelo(200, "¿Cuántos años?"), traza=traza),
        span(5, 1, 4, 5, herramienta("fs_search", '{"p":"a"}', "b.txt"), traza=traza),
        span(6, 1, 5, 9, modelo(300, "¿Cuántos años?", "Son tres."), traza=traza),
        span(1, 0, 0, 10, agente("charla", 600), traza=traza),
    ]


def exportacion(spans, servicio="mi-agente"):
    recurso = {"attributes": pares({"service.name": servicio})}
    return {"resourceSpans": [{"resource": recurso, "scopeSpans": [{"spans": list(spans)}]}]}


def en_base64(spans):
    spans = deepcopy(spans)
    for uno in spans:
        for campo in ("traceId", "spanId", "parentSpanId"):
            uno[campo] = b64encode(bytes.fromhex(uno[campo])).decode()
    return spans


def mensaje(spans, servicio="mi-agente"):
    return ParseDict(exportacion(en_base64(spans), servicio), ExportTraceServiceRequest())


def cuerpo(spans, tipo=JSON, servicio="mi-agente"):
    if tipo == JSON:
        return json.dumps(exportacion(spans, servicio)).encode()
    return mensaje(spans, servicio).SerializeToString()


def enviar(puerto, contenido, tipo=JSON, *, token=TOKEN, a="/v1/traces", metodo="POST", **mas):
    """The status, the headers and the body of the answer."""
    cabeceras = {"Content-Type": tipo} | ({"Authorization": f"Bearer {token}"} if token else {})
    cabeceras |= {nombre.replace("_", "-"): dato for nombre, dato in mas.items()}
    with closing(HTTPConnection("127.0.0.1", puerto, timeout=60)) as conexion:
        conexion.request(metodo, a, contenido, cabeceras)
        respuesta = conexion.getresponse()
        return respuesta.status, respuesta.headers, respuesta.read()


def guardados(base):
    with base.lectura() as con:
        numeros = [n for (n,) in con.execute("SELECT n FROM traza_turnos")]
        return [guardado.turno for guardado in traza.leer_varios(con, numeros)]
