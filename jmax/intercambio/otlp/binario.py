"""OTLP in protobuf: an export's spans, and the answers to it."""

from collections.abc import Iterator
from typing import Any

from google.protobuf.internal.containers import RepeatedCompositeFieldContainer
from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTracePartialSuccess,
    ExportTraceServiceResponse,
)
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.resource.v1.resource_pb2 import Resource
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

from jmax.intercambio.otlp import convenciones
from jmax.intercambio.otlp.tramo import (
    MAX_TRAMOS,
    CampoMalo,
    Excesivo,
    Ilegible,
    Lote,
    Tramo,
    identificar,
)

TIPO = "application/x-protobuf"
MAX_TRAMO = 16 * 2**20  # bytes
_MAX_CAMPOS = 10 * MAX_TRAMOS
_CON_LARGO = 2
_ANCHOS = {1: 8, 5: 4}  # of the wire types that have a fixed one
_ERROR = Status.STATUS_CODE_ERROR


def leer(cuerpo: bytes) -> Lote:
    lote = Lote()
    sobre = _Sobre(cuerpo)
    try:
        for recurso in sobre.campo(1, 0, len(cuerpo)):  # resource_spans
            servicio = None
            for desde, hasta in sobre.campo(1, *recurso):  # resource
                atributos = Resource.FromString(sobre.trozo(desde, hasta)).attributes
                servicio = convenciones.servicio(_atributos(atributos))
            for ambito in sobre.campo(2, *recurso):  # scope_spans
                for desde, hasta in sobre.campo(2, *ambito):  # spans
                    lote.contar()
                    try:
                        traza, tramo = _tramo(Span.FromString(sobre.trozo(desde, hasta)))
                    except CampoMalo as campo:
                        lote.rechazados.append((lote.vistos, str(campo)))
                    else:
                        tramo.servicio = servicio
                        lote.trazas[traza].append(tramo)
    except (DecodeError, IndexError) as error:
        raise Ilegible("not an ExportTraceServiceRequest, or nested too deeply") from error
    return lote


class _Sobre:
    """The three outer messages, walked in place.

    Parsed whole, a body of empty spans would take seventy times its size before it could be
    counted. This way only one span is in memory at a time.
    """

    def __init__(self, cuerpo: bytes) -> None:
        self._cuerpo = cuerpo
        self._campos = 0

    def trozo(self, desde: int, hasta: int) -> bytes:
        if hasta - desde > MAX_TRAMO:
            raise Excesivo(f"a span of more than {MAX_TRAMO >> 20} MiB")
        return self._cuerpo[desde:hasta]

    def campo(self, numero: int, sitio: int, fin: int) -> Iterator[tuple[int, int]]:
        """Where each message with this field number starts and ends."""
        while sitio < fin:
            self._campos += 1
            if self._campos > _MAX_CAMPOS:
                raise Excesivo(f"more than {_MAX_CAMPOS} fields around the spans")
            etiqueta, sitio = self._entero(sitio)
            tipo = etiqueta & 7
            if tipo == _CON_LARGO:
                largo, sitio = self._entero(sitio)
            elif tipo == 0:
                largo, sitio = 0, self._entero(sitio)[1]
            else:
                largo = _ANCHOS.get(tipo, fin)
            if etiqueta < 8 or sitio + largo > fin:
                raise DecodeError
            if etiqueta == numero << 3 | _CON_LARGO:
                yield sitio, sitio + largo
            sitio += largo

    def _entero(self, sitio: int) -> tuple[int, int]:
        valor = bits = 0
        while (byte := self._cuerpo[sitio]) > 127:
            valor |= (byte & 127) << bits
            bits += 7
            sitio += 1
            if bits > 63:
                raise DecodeError
        return valor | byte << bits, sitio + 1


def _tramo(span: Span) -> tuple[str, Tramo]:
    traza, tramo = identificar(
        span.trace_id,
        span.span_id,
        span.parent_span_id,
        span.start_time_unix_nano,
        span.end_time_unix_nano,
        span.flags,
    )
    estado, atributos = span.status, _atributos(span.attributes)
    mensaje, excepcion = estado.message if estado.code == _ERROR else None, {}
    if mensaje is not None or "error.type" in atributos:
        for evento in span.events:
            if evento.name == "exception":
                excepcion = _atributos(evento.attributes)
    convenciones.describir(tramo, span.name, atributos, mensaje, excepcion)
    return traza, tramo


def _atributos(pares: RepeatedCompositeFieldContainer[KeyValue]) -> dict[str, Any]:
    # A slice is one call; iterating the container is one for each element, and an exception.
    return {par.key: par.value.string_value or _valor(par.value) for par in pares[:]}


def _valor(valor: AnyValue) -> Any:
    match valor.WhichOneof("value"):
        case "array_value":
            return [_valor(elemento) for elemento in valor.array_value.values]
        case "kvlist_value":
            return _atributos(valor.kvlist_value.values)
        case "string_value" | "int_value" | "double_value" | "bool_value" as campo:
            return getattr(valor, campo)
    return None


def exito(rechazados: int, mensaje: str) -> bytes:
    if not rechazados:
        return b""
    parcial = ExportTracePartialSuccess(rejected_spans=rechazados, error_message=mensaje)
    return ExportTraceServiceResponse(partial_success=parcial).SerializeToString()


def fallo(codigo: int, mensaje: str) -> bytes:
    """A google.rpc.Status, which has the same two fields and would take another dependency."""
    return ExportTracePartialSuccess(
        rejected_spans=codigo, error_message=mensaje
    ).SerializeToString()
