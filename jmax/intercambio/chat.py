"""Reading conversations in OpenAI's chat format. Each question, to its answer, is a turn."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import blake2b
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from jmax.core.turno import MAX_NOMBRE, Nombre, Paso, Turno
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio import documentos, lineas
from jmax.intercambio.documentos import Documento
from jmax.intercambio.mensajes import SIN_MODELO, como_texto, estructura, palabras

_Id = Annotated[str, Meta(max_length=MAX_NOMBRE - 20)]  # room for the turn's number
_DESDE_MILISEGUNDOS = 10**10  # as JavaScript counts them; in seconds it is the year 2286
_TiempoUnix = Annotated[float, Meta(ge=10**8, le=10**13)]
_ROLES = ("system", "developer", "user", "assistant", "tool", "function")
# The format has no flag for a failure, so programs say it at the start of the result.
_DICE_ERROR = re.compile(
    r"\s*(?:error(?: \d{3}\b| \w+ing\b| [^\n:]{1,80}:|\s*[:!-]|$)|<\w*error>|\[error\]"
    r"|an error occurred|traceback \(most recent call last\)|[\w.]{0,80}(?:error|exception):)",
    re.I,
)


class _Funcion(Struct, gc=False):
    name: Nombre
    arguments: Any = None
    input: Any = None  # a custom tool's


class _Llamada(Struct, gc=False):
    id: str | int | None = None
    function: _Funcion | None = None
    custom: _Funcion | None = None


class _Mensaje(Struct, gc=False):
    role: str
    content: Any = None
    refusal: str | None = None
    tool_calls: list[_Llamada] | None = None
    function_call: _Funcion | None = None  # what came before `tool_calls`
    tool_call_id: str | int | None = None
    is_error: bool | None = None
    status: Any = None

    def __post_init__(self) -> None:
        self.role = self.role.strip().lower()


class _Conversacion(Struct, gc=False):
    messages: list[_Mensaje]
    id: _Id | int | None = None
    model: Annotated[str, Meta(max_length=MAX_NOMBRE)] | None = None
    created: _TiempoUnix | None = None


class _Forma(Struct, gc=False):
    role: Raw = Raw()


_forma = msgspec.json.Decoder(_Forma)
_mensaje = msgspec.json.Decoder(_Mensaje, strict=False)
_mensajes = msgspec.json.Decoder(list[_Mensaje], strict=False)
_conversacion = msgspec.json.Decoder(_Conversacion, strict=False)


def leer(ruta: Path) -> Iterator[lineas.Leida]:
    """Each turn of the file, checked. A fault raises with its line and cause."""
    for linea, conversacion, peso in _conversaciones(ruta):
        with documentos.leyendo(ruta, linea):
            turnos = _turnos(conversacion)
        for turno in turnos:
            yield lineas.Leida(lineas.linea_de(turno), peso // len(turnos))


def _conversaciones(ruta: Path) -> Iterator[tuple[int, _Conversacion, int]]:
    """Each with its line and its size. Loose messages that follow each other are one."""

    def suelto(documento: Documento) -> tuple[bool, int]:
        with documentos.leyendo(ruta, documento.linea):
            es_objeto = documento.texto.startswith(b"{")
            es_mensaje = es_objeto and documentos.decodificar(_forma, documento.texto).role
        return bool(es_mensaje), documento.lista

    for (son_mensajes, _lista), grupo in groupby(documentos.leer(ruta), suelto):
        sueltos: list[_Mensaje] = []
        primera = peso = 0
        for texto, linea, _lista in grupo:
            with documentos.leyendo(ruta, linea):
                if son_mensajes:
                    primera, peso = primera or linea, peso + len(texto)
                    if peso > documentos.MAX_DOCUMENTO:
                        raise ErrorJmax(documentos.demasiado_grande())
                    sueltos.append(documentos.decodificar(_mensaje, texto))
                    continue
                if texto.startswith(b"["):
                    conversacion = _Conversacion(documentos.decodificar(_mensajes, texto))
                else:
                    conversacion = documentos.decodificar(_conversacion, texto)
            yield linea, conversacion, len(texto)
        if sueltos:
            yield primera, _Conversacion(sueltos), peso


def _turnos(conversacion: _Conversacion) -> list[Turno]:
    """Without an id, a turn's is the digest of the conversation up to it.

    So a conversation that is imported again after it has grown brings only what is new.
    """
    turnos: list[Turno] = []
    resumen = blake2b(digest_size=16)
    dado = "" if conversacion.id is None else str(conversacion.id)
    for mensajes in _por_preguntas(conversacion.messages):
        turno = _turno(mensajes, (conversacion.model or "").strip() or SIN_MODELO)
        if turno.pregunta is None and not turno.pasos and mensajes[0].role != "user":
            continue  # a greeting
        if creada := conversacion.created:
            segundos = creada / 1000 if creada >= _DESDE_MILISEGUNDOS else creada
            turno.inicio = datetime.fromtimestamp(segundos, UTC)
        resumen.update(lineas.huella(turno))
        turno.id = f"{dado}/{len(turnos) + 1}" if dado else resumen.hexdigest()
        turno.chat = dado or (turnos[0] if turnos else turno).id
        turno.respuesta_id = str(len(turnos) + 1) if dado else turno.id
        turnos.append(turno)
    return turnos


def _por_preguntas(mensajes: list[_Mensaje]) -> Iterator[list[_Mensaje]]:
    """A last question that nobody answered is left out."""
    grupo: list[_Mensaje] = []
    for mensaje in mensajes:
        if mensaje.role not in _ROLES:
            raise ErrorJmax(
                _(
                    "«role» vale «{valor}», y tiene que ser uno de estos: {roles}",
                    valor=mensaje.role[:40],
                    roles=", ".join(_ROLES),
                )
            )
        partes = mensaje.content if isinstance(mensaje.content, list) else ()
        if any(
            isinstance(p, dict) and p.get("type") in ("tool_use", "tool_result") for p in partes
        ):
            raise ErrorJmax(
                _("sus herramientas están en el formato de Anthropic, no en el de OpenAI")
            )
        if mensaje.role == "user" and grupo and grupo[-1].role != "user":
            yield grupo
            grupo = []
        if mensaje.role not in ("system", "developer"):
            grupo.append(mensaje)
    if grupo and grupo[-1].role != "user":
        yield grupo


def _turno(mensajes: list[_Mensaje], modelo: str) -> Turno:
    """A call with no result is not a step: nothing says that it ran."""
    pasos: list[Paso] = []
    pendientes: dict[str | int | None, list[Paso]] = {}  # by the call's id, which may repeat
    for ronda, mensaje in enumerate(mensajes):
        if mensaje.role == "assistant" and (llamadas := _llamadas(mensaje)):
            pendientes = {}
            for id, funcion in llamadas:
                argumentos = funcion.input if funcion.arguments is None else funcion.arguments
                pasos.append(Paso(funcion.name, True, como_texto(argumentos), ronda=ronda))
                pendientes.setdefault(id, []).append(pasos[-1])
        elif mensaje.role in ("tool", "function"):
            _contestar(pendientes, mensaje)
    ultimo = mensajes[-1]
    acaba = ultimo.role == "assistant" and not _llamadas(ultimo)
    respuesta = (palabras(ultimo.content) or ultimo.refusal) if acaba else None
    dicho = [palabras(mensaje.content) for mensaje in mensajes if mensaje.role == "user"]
    return Turno(
        *("", "", modelo, "", ""),
        pasos=[paso for paso in pasos if (paso.resultado, paso.error) != (None, None)],
        cumplio=bool(respuesta) and not ultimo.refusal,
        interrumpido=not acaba,
        pregunta="\n\n".join(filter(None, dicho)) or None,
        respuesta=respuesta,
    )


def _llamadas(mensaje: _Mensaje) -> list[tuple[str | int | None, _Funcion]]:
    if mensaje.function_call and not mensaje.tool_calls:
        return [(None, mensaje.function_call)]
    llamadas = []
    for llamada in mensaje.tool_calls or ():
        if not (funcion := llamada.function or llamada.custom):
            raise ErrorJmax(_("falta «{campo}»", campo="tool_calls.function"))
        llamadas.append((llamada.id, funcion))
    return llamadas


def _contestar(pendientes: dict[str | int | None, list[Paso]], mensaje: _Mensaje) -> None:
    """Give a result to its call. Where either has no id, they go in order."""
    id = mensaje.tool_call_id
    if id not in pendientes and (id is None or None in pendientes):
        id = next(iter(pendientes), None)
    if id not in pendientes:
        raise ErrorJmax(
            _(
                "hay un resultado de herramienta («{id}») sin su llamada",
                id=str(mensaje.tool_call_id or "")[:40],
            )
        )
    paso = pendientes[id].pop(0)
    if not pendientes[id]:
        del pendientes[id]
    texto = palabras(mensaje.content) or como_texto(mensaje.content) or ""
    paso.ok = not _ha_fallado(mensaje, texto)
    paso.resultado, paso.error = (texto, None) if paso.ok else (None, texto)


def _ha_fallado(mensaje: _Mensaje, texto: str) -> bool:
    if mensaje.is_error is not None:
        return mensaje.is_error
    if mensaje.status in ("success", "error"):
        return bool(mensaje.status == "error")
    if isinstance(dentro := estructura(texto), dict):
        return bool(dentro.get("error") or dentro.get("isError") or dentro.get("is_error"))
    return _DICE_ERROR.match(texto) is not None
