"""OTLP in JSON, as its specification has it and as collectors and trace stores write it."""

import re
from base64 import b64decode
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Raw, Struct

from jmax.intercambio import documentos
from jmax.intercambio.otlp import convenciones
from jmax.intercambio.otlp.tramo import CampoMalo, Excesivo, Ilegible, Lote, Tramo, identificar

TIPO = "application/json"
_ERROR = (2, "2", "STATUS_CODE_ERROR", "ERROR", "Error", "error")
# Inside a string these would end in an escaped quote, so only real keys match.
_CON_GUIONES = re.compile(
    rb'"(?:(?:resource|scope|instrumentation_library)_spans|(?:trace|span|parent_span)_id'
    rb'|(?:start|end)_time_unix_nano|(?:string|int|double|bool|array|kvlist)_value)"(?=\s*:)'
)


class _Mensaje(Struct, gc=False, rename="camel"):
    """Any field may be null, and an unknown one is ignored."""


class _Valor(_Mensaje):
    string_value: str | None = None
    int_value: int | None = None
    double_value: float | None = None
    bool_value: bool | None = None
    array_value: "_Lista | None" = None
    kvlist_value: "_Pares | None" = None


class _Par(_Mensaje):
    key: str = ""
    value: _Valor | None = None


class _Lista(_Mensaje):
    values: list[_Valor] | None = None


class _Pares(_Mensaje):
    values: list[_Par] | None = None


class _Evento(_Mensaje):
    name: str | None = None
    attributes: list[_Par] | None = None


class _Estado(_Mensaje):
    code: int | str | None = None
    message: str | None = None


class _Span(_Mensaje):
    trace_id: str | None = None
    span_id: str | None = None
    parent_span_id: str | None = None
    flags: int | None = None
    name: str | None = None
    start_time_unix_nano: int | float | str | None = None
    end_time_unix_nano: int | float | str | None = None
    attributes: list[_Par] | None = None
    events: list[_Evento] | None = None
    status: _Estado | None = None


class _Ambito(_Mensaje):
    spans: list[_Span] | None = None


class _Recurso(_Mensaje):
    attributes: list[_Par] | None = None


class _DeUnRecurso(_Mensaje):
    resource: _Recurso | None = None
    scope_spans: list[_Ambito] | None = None
    instrumentation_library_spans: list[_Ambito] | None = None  # its name before OTLP 0.15


class _Exportacion(_Mensaje):
    resource_spans: list[_DeUnRecurso] | None = None
    batches: list[_DeUnRecurso] | None = None  # Tempo
    trace: "_Exportacion | None" = None  # Tempo's second API
    result: "_Exportacion | None" = None  # Jaeger's third
    con_guiones: Raw = msgspec.field(name="resource_spans", default=Raw())


_decodificador = msgspec.json.Decoder(_Exportacion, strict=False)


def leer(cuerpo: bytes) -> Lote:
    lote = Lote()
    for servicio, span in _spans(cuerpo):
        lote.contar()
        try:
            traza, tramo = _tramo(span)
        except CampoMalo as campo:
            lote.rechazados.append((lote.vistos, str(campo)))
        except RecursionError as error:
            raise Ilegible("nested too deeply") from error
        else:
            tramo.servicio = servicio
            lote.trazas[traza].append(tramo)
    return lote


def trazas(cuerpo: bytes) -> set[str]:
    """Only the ids of the traces that an export has spans of."""
    return {_id(texto, 16).hex() for texto in {span.trace_id for _servicio, span in _spans(cuerpo)}}


def _spans(cuerpo: bytes) -> Iterator[tuple[str | None, _Span]]:
    if cuerpo.count(b"{") > documentos.MAX_OBJETOS:
        raise Excesivo(f"more than {documentos.MAX_OBJETOS} objects")
    try:
        exportacion = _desenvolver(cuerpo)
        if exportacion.con_guiones:
            exportacion = _desenvolver(_CON_GUIONES.sub(_en_camello, cuerpo))
        for recurso in exportacion.resource_spans or exportacion.batches or ():
            atributos = _atributos(recurso.resource.attributes if recurso.resource else None)
            servicio = convenciones.servicio(atributos)
            for ambito in recurso.scope_spans or recurso.instrumentation_library_spans or ():
                for span in ambito.spans or ():
                    yield servicio, span
    except RecursionError as error:
        raise Ilegible("nested too deeply") from error
    except UnicodeError as error:
        raise Ilegible("not UTF-8") from error
    except msgspec.DecodeError as error:
        raise Ilegible(str(error)) from error


def _desenvolver(cuerpo: bytes) -> _Exportacion:
    exportacion = documentos.decodificar(_decodificador, cuerpo)
    return exportacion.trace or exportacion.result or exportacion


def _en_camello(clave: re.Match[bytes]) -> bytes:
    primera, *resto = clave[0].split(b"_")
    return primera + b"".join(map(bytes.capitalize, resto))


def _tramo(span: _Span) -> tuple[str, Tramo]:
    traza, tramo = identificar(
        _id(span.trace_id, 16),
        _id(span.span_id, 8),
        _id(span.parent_span_id, 8),
        _nanos(span.start_time_unix_nano, "startTimeUnixNano"),
        _nanos(span.end_time_unix_nano, "endTimeUnixNano"),
        span.flags or 0,
    )
    estado, atributos = span.status, _atributos(span.attributes)
    mensaje, excepcion = estado.message or "" if estado and estado.code in _ERROR else None, {}
    if mensaje is not None or "error.type" in atributos:
        for evento in span.events or ():
            if evento.name == "exception":
                excepcion = _atributos(evento.attributes)
    convenciones.describir(tramo, span.name or "", atributos, mensaje, excepcion)
    return traza, tramo


def _id(texto: str | None, largo: int) -> bytes:
    """Hex or base64, which differ in length. What is neither comes out with a wrong one."""
    try:
        if not texto or len(texto) == 2 * largo:
            return bytes.fromhex(texto or "")
        return b64decode(texto.rstrip("=") + "=" * (-largo % 3), b"-_", validate=True)
    except ValueError:
        return b"?"


def _nanos(valor: float | str | None, campo: str) -> int:
    try:
        if 0 <= (nanos := int(valor or 0)) < 2**64:
            return nanos
    except ValueError:
        pass
    raise CampoMalo(campo)


def _atributos(pares: list[_Par] | None) -> dict[str, Any]:
    return {par.key: v.string_value or _valor(v) for par in pares or () if (v := par.value)}


def _valor(valor: _Valor) -> Any:
    if valor.array_value:
        return [_valor(elemento) for elemento in valor.array_value.values or ()]
    if valor.kvlist_value:
        return _atributos(valor.kvlist_value.values)
    for simple in (valor.int_value, valor.string_value, valor.double_value):
        if simple is not None:
            return simple
    return valor.bool_value


def exito(rechazados: int, mensaje: str) -> bytes:
    parcial = {"partialSuccess": {"rejectedSpans": str(rechazados), "errorMessage": mensaje}}
    return msgspec.json.encode(parcial if rechazados else {})


def fallo(codigo: int, mensaje: str) -> bytes:
    return msgspec.json.encode({"code": codigo, "message": mensaje})
