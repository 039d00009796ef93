"""The fake model: a function from what it was sent to its next move."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

_LETRAS_POR_TROZO = 5


@dataclass(frozen=True, slots=True)
class Peticion:
    cuerpo: dict[str, Any]

    @property
    def mensajes(self) -> list[dict[str, Any]]:
        return list(self.cuerpo["messages"])

    @property
    def todo(self) -> str:
        return "\n".join(mensaje.get("content") or "" for mensaje in self.mensajes)

    @property
    def nuevo(self) -> str:
        """What the model has been told since it last spoke."""
        textos = []
        for mensaje in reversed(self.mensajes):
            if mensaje["role"] in ("assistant", "system"):
                break
            textos.append(mensaje["content"])
        return "\n".join(reversed(textos))

    @property
    def ofrecidas(self) -> list[str]:
        nativas = [herramienta["function"]["name"] for herramienta in self.cuerpo.get("tools", ())]
        return nativas + re.findall(r'^\w+ ::= "\\"(\w+)\\""', self.cuerpo.get("grammar", ""), re.M)


class Jugada(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """One reply. Text and arguments are always sent in small fragments."""

    dice: str = ""
    llama: list[tuple[str, dict[str, Any]]] = []
    rota: bool = False  # the last call's JSON stops short
    fin: str = "stop"  # "length" for a token limit; "" hangs up with no finish_reason
    calla: bool = False  # sends only keep-alive comments, for ever
    pausa: float = 0.0  # seconds before each fragment
    http: int = 200
    cabeceras: dict[str, str] = {}
    crudo: list[bytes] | None = None  # the exact body, in these pieces

    def deltas(self, con_gramatica: bool) -> Iterator[dict[str, Any]]:
        def como_json(valor: object, es_la_ultima: bool = True) -> str:
            texto = json.dumps(valor, ensure_ascii=False)
            return texto.rstrip('"}') if self.rota and es_la_ultima else texto

        if con_gramatica:
            nombre, argumentos = self.llama[0] if self.llama else ("final", {"text": self.dice})
            yield from (
                {"content": t} for t in _trozos(como_json({"tool": nombre, "args": argumentos}))
            )
            return
        yield from ({"content": trozo} for trozo in _trozos(self.dice))
        for n, (nombre, argumentos) in enumerate(self.llama):
            funcion = {"name": nombre, "arguments": ""}
            yield {
                "tool_calls": [{"index": n, "id": f"c{n}", "type": "function", "function": funcion}]
            }
            for trozo in _trozos(como_json(argumentos, n == len(self.llama) - 1)):
                yield {"tool_calls": [{"index": n, "function": {"arguments": trozo}}]}


Modelo = Callable[[Peticion], Jugada]


def _trozos(texto: str) -> list[str]:
    return [texto[n : n + _LETRAS_POR_TROZO] for n in range(0, len(texto), _LETRAS_POR_TROZO)]
