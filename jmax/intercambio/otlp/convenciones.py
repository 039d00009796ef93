"""What a span's attributes mean, by the GenAI conventions and by OpenInference's."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from jmax.agente.direccion import Direccion
from jmax.core.cortes import POR_TOKENS
from jmax.core.turno import MAX_NOMBRE, ORIGEN_LOCAL, Donde, Paso, extracto
from jmax.errores import ErrorJmax
from jmax.intercambio import mensajes
from jmax.intercambio.mensajes import como_texto, estructura
from jmax.intercambio.otlp.tramo import Clase, Tramo

Atributos = Mapping[str, Any]

MAX_TOKENS = 10**10
_CLASES = {
    # openinference.span.kind
    "agent": Clase.AGENTE,
    "chain": Clase.CADENA,
    "llm": Clase.MODELO,
    "tool": Clase.HERRAMIENTA,
    # gen_ai.operation.name
    "invoke_agent": Clase.AGENTE,
    "invoke_workflow": Clase.AGENTE,
    "chat": Clase.MODELO,
    "generate_content": Clase.MODELO,
    "text_completion": Clase.MODELO,
    "execute_tool": Clase.HERRAMIENTA,
}
# The model asked for goes first: a failed call has no other, and must count with those that work.
_MODELO = (
    *("gen_ai.request.model", "llm.request.model_name", "llm.model_name"),
    *("gen_ai.response.model", "llm.response.model_name"),
)
_ENTRADA = ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt")
_SALIDA = (
    *("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
    "llm.token_count.completion",
)
# Where frameworks keep the plain words, inside the JSON of `input.value` and `output.value`.
_DE_LA_PREGUNTA = ("input", "question", "query", "task", "prompt")
_DE_LA_RESPUESTA = ("output", "answer", "result", "response")
_APLANADO = re.compile(
    r"(?:llm\.(?P<lado>input|output)_messages|gen_ai\.(?P<antes>prompt|completion))\.(?P<n>\d{1,6})"
    r"\.(?:message\.)?(?:(?P<campo>role|content)$|(?P<llama>tool_calls)\."
    r"|contents\.\d+\.message_content\.text$)"
)
# What frameworks raise when their own budget runs out.
_TOPES = re.compile(
    r"UsageLimitExceeded|MaxTurnsExceeded|Max turns exceeded|GraphRecursionError|AgentMaxStepsError"
)


def servicio(recurso: Atributos) -> str | None:
    """The name that a sender gave itself, if it can be a source's."""
    for clave in ("service.name", "openinference.project.name"):
        nombre = _nombre(recurso.get(clave))
        if nombre and nombre.lower() != ORIGEN_LOCAL and not nombre.startswith("unknown_service"):
            return nombre
    return None


def describir(
    tramo: Tramo, nombre: str, atributos: Atributos, estado: str | None, excepcion: Atributos
) -> None:
    """Fill in a span. `estado` is the message of an error status, and None for any other status."""
    leer = atributos.get
    tramo.clase = clase = _clase(atributos)
    if chat := leer("gen_ai.conversation.id") or leer("session.id"):
        tramo.chat = _nombre(chat)
    if "jmax.id" in atributos or "jmax.paso" in atributos:
        tramo.propios = {"respuesta_id": leer("gen_ai.response.id")} | {
            clave.removeprefix("jmax."): valor
            for clave, valor in atributos.items()
            if clave.startswith("jmax.")
        }
    error = None
    if estado is not None or leer("error.type"):
        tramo.fallo = True
        error = _error(estado or "", excepcion)
    if clase is Clase.HERRAMIENTA:
        herramienta = leer("gen_ai.tool.name") or leer("tool.name")
        paso = tramo.paso = Paso(
            _nombre(herramienta) or _nombre(nombre.removeprefix("execute_tool")) or "?",
            not tramo.fallo,
            como_texto(leer("gen_ai.tool.call.arguments", leer("input.value"))),
            como_texto(leer("gen_ai.tool.call.result", leer("output.value"))),
        )
        if tramo.fallo:
            paso.error = error or paso.resultado or como_texto(leer("error.type"))
            paso.firma = _nombre(leer("jmax.firma"))
        paso.preparar()
        return
    if clase is not Clase.AJENO:
        _del_modelo(tramo, atributos)
        _conversacion(tramo, atributos)
    if error := error or como_texto(leer("error.type") or None):
        if tope := _TOPES.search(error[:MAX_NOMBRE]):
            tramo.agotado = tope[0]
        es_la_raiz = (tramo.remoto or not tramo.padre) and clase is not Clase.AJENO
        if es_la_raiz and tramo.respuesta is None and not tramo.propios:
            tramo.respuesta = f"[error] {extracto(error)}"


def _clase(atributos: Atributos) -> Clase:
    tipo = atributos.get("openinference.span.kind")
    operacion = atributos.get("gen_ai.operation.name")
    if tipo or operacion:
        clase = _CLASES.get(str(tipo).strip().lower())
        return clase or _CLASES.get(str(operacion).strip().lower(), Clase.AJENO)
    # Instrumentations older than `gen_ai.operation.name`.
    if "gen_ai.tool.name" in atributos:
        return Clase.HERRAMIENTA
    if "gen_ai.request.model" in atributos and atributos.get("llm.request.type") != "embedding":
        return Clase.MODELO
    return Clase.AJENO


def _nombre(valor: object) -> str | None:
    return (como_texto(valor) or "").strip()[:MAX_NOMBRE] or None


def _error(estado: str, excepcion: Atributos) -> str:
    mensaje = como_texto(excepcion.get("exception.message")) or ""
    if estado and mensaje in estado:
        return estado
    tipo = (como_texto(excepcion.get("exception.type")) or "").rpartition(".")[2]
    return ": ".join(filter(None, (tipo, mensaje)))


def _del_modelo(tramo: Tramo, atributos: Atributos) -> None:
    leer = atributos.get
    tramo.modelo = _nombre(next(filter(None, map(leer, _MODELO)), None))
    entrada, salida = _cuenta(atributos, _ENTRADA), _cuenta(atributos, _SALIDA)
    tramo.tokens = _cuenta(atributos, ("llm.token_count.total",))
    if tramo.tokens is None and (entrada, salida) != (None, None):
        tramo.tokens = min((entrada or 0) + (salida or 0), MAX_TOKENS)
    if isinstance(maquina := leer("server.address"), str):
        tramo.donde = _donde(maquina[:MAX_NOMBRE])
    finales = leer("gen_ai.response.finish_reasons") or leer("llm.finish_reason")
    if finales and re.search("length|max_tokens", str(finales), re.I):
        tramo.agotado = POR_TOKENS


def _cuenta(atributos: Atributos, claves: tuple[str, ...]) -> int | None:
    for clave in claves:
        if (valor := atributos.get(clave)) is not None:
            try:
                return cuenta if 0 <= (cuenta := int(valor)) <= MAX_TOKENS else None
            except (ValueError, TypeError, OverflowError):
                return None
    return None


@lru_cache(maxsize=64)
def _donde(maquina: str) -> Donde | None:
    try:
        return Direccion.de(f"[{maquina}]" if "::" in maquina else maquina).donde
    except ErrorJmax:
        return None


def _conversacion(tramo: Tramo, atributos: Atributos) -> None:
    leer = atributos.get
    entrada, salida = _aplanados(atributos) if tramo.clase is Clase.MODELO else ([], [])
    entrada = estructura(leer("gen_ai.input.messages")) or entrada
    salida = estructura(leer("gen_ai.output.messages")) or salida
    tramo.pregunta, tramo.respuesta = mensajes.pregunta(entrada), mensajes.respuesta(salida)
    if not entrada and (valor := leer("input.value") or leer("gen_ai.prompt")):
        tramo.pregunta, tramo.pregunta_opaca = _sacar(valor, _DE_LA_PREGUNTA, mensajes.pregunta)
    if not salida and (valor := leer("output.value") or leer("gen_ai.completion")):
        tramo.respuesta, tramo.respuesta_opaca = _sacar(valor, _DE_LA_RESPUESTA, mensajes.respuesta)
        if tramo.respuesta_opaca and tramo.clase is Clase.MODELO:  # the provider's raw reply
            tramo.respuesta = None


def _aplanados(atributos: Atributos) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The messages in and out, from keys such as `llm.input_messages.0.message.role`."""
    entrada: dict[int, dict[str, Any]] = {}
    salida: dict[int, dict[str, Any]] = {}
    for clave in filter(None, map(_APLANADO.match, atributos)):
        entra = clave["lado"] == "input" or clave["antes"] == "prompt"
        mensaje = (entrada if entra else salida).setdefault(
            int(clave["n"]), {"role": None if entra else "assistant"}
        )
        if campo := clave["campo"] or clave["llama"]:
            mensaje[campo] = atributos[clave.string]
        else:
            mensaje.setdefault("parts", []).append(atributos[clave.string])
    return [entrada[n] for n in sorted(entrada)], [salida[n] for n in sorted(salida)]


def _sacar(
    valor: object, claves: tuple[str, ...], de_mensajes: Callable[[object], str | None]
) -> tuple[str | None, bool]:
    """The plain words in a value, or else all of it and True."""
    dentro = estructura(valor)
    if isinstance(dentro, str):
        return dentro, False
    if isinstance(dentro, list) and dentro and isinstance(dentro[-1], dict):
        dentro = dentro[-1] if "output" in dentro[-1] else dentro  # replies of the Responses API
    if isinstance(dentro, dict):
        dentro = next(filter(None, map(dentro.get, ("messages", *claves))), None)
    if texto := dentro if isinstance(dentro, str) else de_mensajes(dentro):
        return texto, False
    return como_texto(valor), True
