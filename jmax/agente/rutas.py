"""The two routes: how each writes a conversation for the server, and reads the reply."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Protocol

from jmax.agente.conversacion import Conversacion, Ronda
from jmax.agente.gramatica import gramatica
from jmax.agente.herramientas.herramienta import Descrita
from jmax.agente.respuesta import Llamada, Respuesta, leer_json, nuevo_id
from jmax.core.turno import MAX_NOMBRE

FINAL = "final"
_ESQUEMA_FINAL = {"properties": {"text": {"type": "string"}}, "required": ["text"]}
_ETIQUETA = "<tool_call>"
# Without it, a small model copies its last call instead of answering.
_Y_AHORA = f'Si ya tienes lo que se pide, responde con la herramienta "{FINAL}".'
_Y_SI_FALLA = "Escribe ahora otra llamada que lo corrija."  # or it answers with the error
_NO_VALE = "(respuesta no válida)"

Mensaje = dict[str, Any]
Escribir = Callable[[str], object]


class Ruta(Protocol):
    nombre: str

    def cuerpo(
        self, sistema: str, conversacion: Conversacion, herramientas: Sequence[Descrita]
    ) -> dict[str, Any]: ...

    def visible(self, escribir: Escribir) -> Escribir:
        """Takes the reply's text as it comes, and passes on what is meant for the user."""

    def leer(self, respuesta: Respuesta, herramientas: Sequence[Descrita]) -> Respuesta:
        """The reply with its calls and its text told apart. With neither, it is unreadable."""


def _de(papel: str, texto: str) -> Mensaje:
    return {"role": papel, "content": texto}


def _json(valor: object) -> str:
    return json.dumps(valor, ensure_ascii=False)


def _mensajes(
    sistema: str,
    conversacion: Conversacion,
    respuesta: Callable[[str], str],
    ronda: Callable[[Ronda], list[Mensaje]],
) -> list[Mensaje]:
    mensajes = [_de("system", sistema)]
    for pregunta, dicho in conversacion.anteriores:
        mensajes += [_de("user", pregunta), _de("assistant", respuesta(dicho))]
    mensajes.append(_de("user", conversacion.encargo))
    for una in conversacion.rondas:
        # A broken call in the history makes llama-server answer 500 from then on.
        rota = [_de("assistant", _NO_VALE), _de("user", una.hechas[0].texto)]
        mensajes += rota if una.rota else ronda(una)
    return mensajes


def _llamada(objeto: object) -> Llamada | None:
    """A call written as JSON, in either usual spelling."""
    if not isinstance(objeto, dict):
        return None
    nombre = objeto.get("tool") or objeto.get("name")
    argumentos: object = next(
        (objeto[c] for c in ("args", "arguments", "parameters") if c in objeto), {}
    )
    if isinstance(argumentos, str):
        argumentos = leer_json(argumentos)
    if not isinstance(nombre, str) or not isinstance(argumentos, dict):
        return None
    return Llamada(nuevo_id(), nombre[:MAX_NOMBRE], argumentos)


class Nativa:
    nombre = "native"

    def cuerpo(
        self, sistema: str, conversacion: Conversacion, herramientas: Sequence[Descrita]
    ) -> dict[str, Any]:
        funciones = [
            {"name": h.nombre, "description": h.descripcion, "parameters": h.esquema}
            for h in herramientas
        ]
        cuerpo: dict[str, Any] = {"messages": _mensajes(sistema, conversacion, str, self._ronda)}
        if funciones:
            cuerpo["tools"] = [{"type": "function", "function": f} for f in funciones]
        return cuerpo

    def _ronda(self, ronda: Ronda) -> list[Mensaje]:
        llamadas = [
            {
                "id": h.llamada.id,
                "type": "function",
                "function": {
                    "name": h.llamada.nombre,
                    "arguments": _json(h.llamada.argumentos or {}),
                },
            }
            for h in ronda.hechas
        ]
        return [
            _de("assistant", ronda.texto) | {"tool_calls": llamadas},
            *(_de("tool", h.texto) | {"tool_call_id": h.llamada.id} for h in ronda.hechas),
        ]

    def visible(self, escribir: Escribir) -> Escribir:
        comienzo: str | None = ""

        def pasar(trozo: str) -> None:
            nonlocal comienzo
            if comienzo is None:
                escribir(trozo)
            elif not comienzo.startswith(_ETIQUETA):
                comienzo += trozo
                if not _ETIQUETA.startswith(comienzo[: len(_ETIQUETA)]):
                    escribir(comienzo)
                    comienzo = None

        return pasar

    def leer(self, respuesta: Respuesta, herramientas: Sequence[Descrita]) -> Respuesta:
        """Recovers calls written as text, if the reply is nothing else and they were offered."""
        antes, *bloques = respuesta.texto.split(_ETIQUETA)
        if respuesta.llamadas or antes.strip() or not bloques:
            return respuesta
        objetos: list[object] = []
        for bloque in bloques:
            dentro, cierre, despues = bloque.rpartition("</tool_call>")
            if despues.strip() and cierre:
                return respuesta  # prose about calls
            leido = leer_json(dentro)
            objetos += leido if isinstance(leido, list) else [leido]
        ofrecidas = {h.nombre for h in herramientas}
        llamadas = [una for una in map(_llamada, objetos) if una and una.nombre in ofrecidas]
        return replace(
            respuesta, texto="", llamadas=tuple(llamadas) * (len(llamadas) == len(objetos))
        )


class Gramatica:
    nombre = "grammar"
    _ANTES_DEL_TEXTO = re.compile(rf'\{{\s*"tool":\s*"{FINAL}",\s*"args":\s*\{{\s*"text":\s*"')
    # Whole characters and whole escapes; half a surrogate pair waits for the other half.
    _LEGIBLE = re.compile(r'(?:[^"\\]|\\[^u]|\\u[dD][89abAB]..\\u....|\\u(?![dD][89abAB])....)*+')

    def cuerpo(
        self, sistema: str, conversacion: Conversacion, herramientas: Sequence[Descrita]
    ) -> dict[str, Any]:
        instrucciones = [
            sistema,
            'Responde siempre con un solo objeto JSON: {"tool": NOMBRE, "args": {…}}.',
            "Herramientas:",
            *(f"- {h.firma}: {h.descripcion}" for h in herramientas),
            f"- {FINAL}(text): Da la respuesta al usuario y termina.",
        ]
        esquemas = {h.nombre: h.esquema for h in herramientas} | {FINAL: _ESQUEMA_FINAL}
        return {
            "messages": _mensajes(
                "\n".join(instrucciones),
                conversacion,
                lambda dicho: _json({"tool": FINAL, "args": {"text": dicho}}),
                self._ronda,
            ),
            "grammar": gramatica(esquemas),
        }

    def _ronda(self, ronda: Ronda) -> list[Mensaje]:
        mensajes = []
        for hecha in ronda.hechas:
            llamada = {"tool": hecha.llamada.nombre, "args": hecha.llamada.argumentos or {}}
            sigue = _Y_AHORA if hecha.ok else _Y_SI_FALLA
            resultado = f"Resultado de {hecha.llamada.nombre}:\n{hecha.texto}\n\n{sigue}"
            mensajes += [_de("assistant", _json(llamada)), _de("user", resultado)]
        return mensajes

    def visible(self, escribir: Escribir) -> Escribir:
        pendiente, dentro = "", False

        def pasar(trozo: str) -> None:
            nonlocal pendiente, dentro
            pendiente += trozo
            if not dentro and (comienzo := self._ANTES_DEL_TEXTO.match(pendiente)):
                pendiente, dentro = pendiente[comienzo.end() :], True
            if dentro and (legible := self._LEGIBLE.match(pendiente)) and legible[0]:
                escribir(leer_json(f'"{legible[0]}"') or "")
                pendiente = pendiente[legible.end() :]

        return pasar

    def leer(self, respuesta: Respuesta, herramientas: Sequence[Descrita]) -> Respuesta:
        if respuesta.llamadas:  # the server read the JSON as a call by itself
            return replace(respuesta, texto="")
        llamada = _llamada(leer_json(respuesta.texto))
        if llamada and llamada.nombre != FINAL:
            return replace(respuesta, texto="", llamadas=(llamada,))
        texto = (llamada.argumentos or {}).get("text") if llamada else None
        if respuesta.cortada and (comienzo := self._ANTES_DEL_TEXTO.match(respuesta.texto)):
            legible = self._LEGIBLE.match(respuesta.texto, comienzo.end())
            texto = legible and leer_json(f'"{legible[0]}"')
        return replace(respuesta, texto=texto if isinstance(texto, str) else "")
