"""The words of chat messages, in the shapes that OpenAI and the GenAI conventions give them."""

from typing import Any

import msgspec

SIN_MODELO = "desconocido"
_DEL_USUARIO = ("user", "human")
_DE_TEXTO = (None, "text", "input_text", "output_text", "refusal")


def como_texto(valor: object) -> str | None:
    return valor if valor is None or isinstance(valor, str) else msgspec.json.encode(valor).decode()


def estructura(valor: object) -> Any:
    """The object or list that a text spells in JSON; anything else is given back as it is."""
    if isinstance(valor, str) and valor.lstrip()[:1] in ("{", "["):
        try:
            return msgspec.json.decode(valor)
        except (msgspec.DecodeError, RecursionError):
            pass
    return valor


def palabras(contenido: object) -> str | None:
    """A message's content, which is text or a list of parts. Images and reasoning are left out."""
    if not isinstance(contenido, list):
        return contenido or None if isinstance(contenido, str) else None
    textos = [
        parte.get("text") or parte.get("content") or parte.get("refusal")
        if isinstance(parte, dict)
        else parte
        for parte in contenido
        if not isinstance(parte, dict) or parte.get("type") in _DE_TEXTO
    ]
    return "\n".join([texto for texto in textos if isinstance(texto, str)]) or None


def pregunta(mensajes: object) -> str | None:
    """The last thing that the user said. What comes before it is the chat's history."""
    for mensaje in reversed(mensajes) if isinstance(mensajes, list) else ():
        if (
            isinstance(mensaje, dict)
            and (mensaje.get("role") or mensaje.get("type")) in _DEL_USUARIO
            and (texto := palabras(mensaje.get("parts") or mensaje.get("content")))
        ):
            return texto
    return None


def respuesta(mensajes: object) -> str | None:
    """The last message, if it is the model's and asks for no tool."""
    if not (isinstance(mensajes, list) and mensajes and isinstance(ultimo := mensajes[-1], dict)):
        return None
    partes = ultimo.get("parts") or ultimo.get("content")
    llama = ultimo.get("tool_calls") or (
        isinstance(partes, list)
        and any(isinstance(parte, dict) and parte.get("type") == "tool_call" for parte in partes)
    )
    del_modelo = (ultimo.get("role") or ultimo.get("type")) in ("assistant", "ai", "model")
    return palabras(partes) if del_modelo and not llama else None
