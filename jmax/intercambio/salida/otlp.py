"""OTLP in JSON, one export request a line: a trace for each turn, and a span for each step.

The attributes are OpenTelemetry's for GenAI, OpenInference's, which Phoenix reads, and ours.
"""

from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b

import msgspec

from jmax import __version__
from jmax.core import lectura
from jmax.core.turno import Paso, Turno, a_micros
from jmax.intercambio.salida.seleccion import Saliente

BYTES_POR_LINEA = 500_000  # a line is a request; a collector reads lines of up to 1 MiB
AGENTE = "JMAX"
_INTERNO = 1
_BIEN, _MAL = 1, 2
_NANOS = 10**9
_SIN_FECHA = _NANOS  # a span must have a start, and zero means that it has none
_Tramo = dict[str, object]
_codificar = msgspec.json.encode


def peticiones(salientes: Iterable[Saliente]) -> Iterator[bytes]:
    """A trace is never split between two lines."""
    trazas: list[bytes] = []
    peso = 0
    for saliente in salientes:
        traza = b",".join(map(_codificar, _tramos(saliente)))
        if trazas and peso + len(traza) > BYTES_POR_LINEA:
            yield _peticion(trazas)
            trazas, peso = [], 0
        trazas.append(traza)
        peso += len(traza)
    if trazas:
        yield _peticion(trazas)


def _peticion(trazas: list[bytes]) -> bytes:
    tramos = msgspec.Raw(b"[" + b",".join(trazas) + b"]")
    recurso = {
        "resource": {"attributes": _atributos({"service.name": "jmax"})},
        "scopeSpans": [{"scope": {"name": "jmax", "version": __version__}, "spans": tramos}],
    }
    return _codificar({"resourceSpans": [recurso]}) + b"\n"


def _tramos(saliente: Saliente) -> Iterator[_Tramo]:
    """The ids come from the turn's identity, so a server that gets it twice can tell."""
    t = saliente.turno
    traza = blake2b(_codificar((t.origen, t.id, t.inicio)), digest_size=16).hexdigest()
    raiz = _id(traza, -1)
    comienzo = a_micros(t.inicio) * 1000 if t.inicio else _SIN_FECHA
    finales = _finales(t)

    def entre(desde: float, hasta: float) -> _Tramo:
        return {
            "kind": _INTERNO,
            "startTimeUnixNano": str(comienzo + round(desde * _NANOS)),
            "endTimeUnixNano": str(comienzo + round(hasta * _NANOS)),
        }

    motivo = t.agotado or ("interrumpido" if t.interrumpido else "no cumplió")
    yield {
        "traceId": traza,
        "spanId": raiz,
        "name": f"invoke_agent {AGENTE}",
        **entre(0, max(finales, default=0) if t.segundos is None else t.segundos),
        "attributes": _atributos(_del_turno(saliente)),
        "status": {"code": _BIEN} if t.cumplio else {"code": _MAL, "message": motivo},
    }
    for i, (paso, fin) in enumerate(zip(t.pasos, finales, strict=True)):
        causa = paso.error or paso.firma or ""
        yield {
            "traceId": traza,
            "spanId": _id(traza, i),
            "parentSpanId": raiz,
            "name": f"execute_tool {paso.herramienta}",
            **entre(inicio := max(fin - (paso.segundos or 0), 0), inicio + (paso.segundos or 0)),
            "attributes": _atributos(_del_paso(paso, i)),
            "status": {"code": _BIEN} if paso.ok else {"code": _MAL, "message": causa},
        }


def _id(traza: str, paso: int) -> str:
    return blake2b(f"{traza}{paso}".encode(), digest_size=8).hexdigest()


def _finales(turno: Turno) -> list[float]:
    """When each step ended, estimated as the replay does. With no times, a microsecond apart."""
    if conocidos := lectura.tiempos(turno):
        return conocidos
    reparto = (turno.segundos or 0) / (len(turno.pasos) + 1)
    reloj, finales = 0.0, []
    for paso in turno.pasos:
        reloj += paso.segundos or reparto or 1e-6
        finales.append(reloj)
    return finales


def _del_turno(saliente: Saliente) -> dict[str, object]:
    t = saliente.turno
    return {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": AGENTE,
        "gen_ai.request.model": t.modelo,
        "gen_ai.conversation.id": t.chat,
        "gen_ai.response.id": t.respuesta_id,
        "gen_ai.input.messages": _mensaje(t.pregunta, role="user"),
        "gen_ai.output.messages": _mensaje(t.respuesta, role="assistant", finish_reason="stop"),
        "error.type": None if t.cumplio else "agotado" if t.agotado else "_OTHER",
        "openinference.span.kind": "AGENT",
        "llm.model_name": t.modelo,
        "llm.token_count.total": t.tokens,
        "session.id": t.chat,
        "input.value": t.pregunta,
        "output.value": t.respuesta,
        "jmax.id": t.id,
        "jmax.origen": t.origen,
        "jmax.donde": t.donde,
        "jmax.cumplio": t.cumplio,
        "jmax.agotado": t.agotado,
        "jmax.interrumpido": t.interrumpido or None,
        "jmax.sin_fecha": t.inicio is None or None,
        "jmax.segundos": t.segundos,
        "jmax.silencio": t.silencio,
        "jmax.puntaje": saliente.puntaje,
        "jmax.estrellas": saliente.estrellas,
        "jmax.comentario": saliente.comentario,
    }


def _del_paso(paso: Paso, posicion: int) -> dict[str, object]:
    return {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": paso.herramienta,
        "gen_ai.tool.call.arguments": paso.argumentos,
        "gen_ai.tool.call.result": paso.resultado,
        "error.type": None if paso.ok else paso.firma or "_OTHER",
        "openinference.span.kind": "TOOL",
        "tool.name": paso.herramienta,
        "input.value": paso.argumentos,
        "output.value": paso.resultado,
        "jmax.paso": posicion,
        "jmax.segundos": paso.segundos,
        "jmax.firma": paso.firma,
        "jmax.pista": paso.pista,
        "jmax.pista_clave": paso.pista_clave,
        "jmax.peldano": paso.peldano,
        "jmax.avanzo": paso.avanzo,
    }


def _mensaje(texto: str | None, **campos: str) -> str | None:
    if texto is None:
        return None
    return _codificar([{**campos, "parts": [{"type": "text", "content": texto}]}]).decode()


_TIPOS = {str: "stringValue", bool: "boolValue", int: "intValue", float: "doubleValue"}


def _atributos(valores: Mapping[str, object]) -> list[dict[str, object]]:
    return [
        {"key": clave, "value": {_TIPOS[type(valor)]: str(valor) if type(valor) is int else valor}}
        for clave, valor in valores.items()
        if valor is not None
    ]
