"""Sending an exported OTLP file to a server, a line a request, as protobuf over HTTP."""

import os
import ssl
import time
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import httpx
import msgspec
from google.protobuf.json_format import ParseDict, ParseError
from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)

from jmax.agente.direccion import Direccion
from jmax.core.turno import extracto
from jmax.errores import ErrorJmax
from jmax.idioma import _, plural
from jmax.intercambio import documentos

VARIABLE = "OTEL_EXPORTER_OTLP_HEADERS"
_SOLO_DE_TRAZAS = "OTEL_EXPORTER_OTLP_TRACES_HEADERS"
ESPERAS = (1, 2, 4, 8, 16)  # seconds before each new try, unless the server names them
_MAX_ESPERA = 60
_PLAZO = 120.0
_PASAJEROS = (429, 502, 503, 504)  # the answers that OTLP says to try again
_TIPO = "application/x-protobuf"


@dataclass(slots=True)
class Enviado:
    turnos: int = 0

    def __str__(self) -> str:
        return plural(
            "El servidor ha aceptado {n} turno.", "El servidor ha aceptado {n} turnos.", self.turnos
        )


def enviar(
    ruta: Path, url: str, al_avanzar: Callable[[Enviado], None] = lambda _enviado: None
) -> Enviado:
    """`url` is the server, or its whole path for traces. Redirections are not followed."""
    direccion = Direccion.de(url)
    destino = str(direccion)
    if not destino.endswith("/traces"):
        destino = f"{direccion.raiz}/v1/traces"
    if direccion.donde == "nube" and destino.startswith("http:"):
        raise ErrorJmax(_("Los turnos viajarían sin cifrar a {url}. Usa https.", url=destino))
    cabeceras = _cabeceras() | {"content-type": _TIPO}
    enviado = Enviado()
    try:
        with httpx.Client(
            headers=cabeceras,
            timeout=_PLAZO,
            verify=ssl.create_default_context(),  # the system's authorities, a company's too
            trust_env=direccion.donde == "nube",  # a proxy cannot reach this machine
        ) as cliente:
            for cuerpo, turnos in _peticiones(ruta):
                _pedir(cliente, destino, cuerpo)
                enviado.turnos += turnos
                al_avanzar(enviado)
    except httpx.HTTPError as error:
        causa = _("No se puede hablar con {url} ({causa}).", url=destino, causa=error)
        raise ErrorJmax(f"{causa} {enviado}") from error
    except ErrorJmax as error:
        raise ErrorJmax(f"{error} {enviado}") from error
    if not enviado.turnos:
        raise ErrorJmax(_("{ruta} no contiene ningún turno.", ruta=ruta))
    return enviado


def _cabeceras() -> dict[str, str]:
    """From the variable that every OpenTelemetry exporter reads, since they hold credentials."""
    cabeceras = {}
    dadas = os.environ.get(_SOLO_DE_TRAZAS) or os.environ.get(VARIABLE, "")
    for par in filter(str.strip, dadas.split(",")):
        nombre, igual, valor = (unquote(parte).strip() for parte in par.partition("="))
        legible = (nombre + valor).isascii() and (nombre + valor).isprintable()
        if not (igual and nombre and legible) or " " in nombre:
            raise ErrorJmax(_("{variable} va como nombre=valor,nombre=valor.", variable=VARIABLE))
        cabeceras[nombre.lower()] = valor
    return cabeceras


def _peticiones(ruta: Path) -> Iterator[tuple[bytes, int]]:
    """Each request, and how many traces it has."""
    for documento in documentos.leer(ruta):
        try:
            peticion = msgspec.json.decode(documento.texto)
            tramos = [
                tramo
                for recurso in peticion["resourceSpans"]
                for ambito in recurso["scopeSpans"]
                for tramo in ambito["spans"]
            ]
            for tramo in tramos:  # OTLP writes ids in hex, and protobuf's own JSON in base64
                for clave in tramo.keys() & {"traceId", "spanId", "parentSpanId"}:
                    tramo[clave] = b64encode(bytes.fromhex(tramo[clave])).decode()
            trazas = len({tramo["traceId"] for tramo in tramos})
            cuerpo = ParseDict(peticion, ExportTraceServiceRequest()).SerializeToString()
        except (ValueError, LookupError, TypeError, AttributeError, ParseError) as error:
            raise documentos.en_la_linea(
                ruta, documento.linea, _("no es lo que escribe «jmax exportar --formato otlp»")
            ) from error
        yield cuerpo, trazas


def _pedir(cliente: httpx.Client, url: str, cuerpo: bytes) -> None:
    respuesta = cliente.post(url, content=cuerpo)
    for espera in ESPERAS:
        if respuesta.status_code not in _PASAJEROS:
            break
        pedida = respuesta.headers.get("retry-after", "")
        time.sleep(min(float(pedida), _MAX_ESPERA) if pedida.isdecimal() else espera)
        respuesta = cliente.post(url, content=cuerpo)
    # A server's web page may answer 200 to any path.
    if not respuesta.is_success or "html" in respuesta.headers.get("content-type", ""):
        raise ErrorJmax(
            _(
                "{url} no acepta las trazas: contesta {estado} ({texto}). Revisa la dirección y "
                "{variable}.",
                url=url,
                estado=respuesta.status_code,
                texto=extracto(" ".join(respuesta.text.split()), 200) or "—",
                variable=VARIABLE,
            )
        )
    try:
        parcial = ExportTraceServiceResponse.FromString(respuesta.content).partial_success
    except DecodeError:  # some answer in JSON
        return
    if parcial.rejected_spans:
        raise ErrorJmax(
            _(
                "{url} ha rechazado {n} spans ({texto}).",
                url=url,
                n=parcial.rejected_spans,
                texto=extracto(parcial.error_message, 200),
            )
        )
