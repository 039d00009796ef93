"""GBNF from the tools' JSON Schemas: it admits one call, or the final answer, and nothing else."""

import json
from collections.abc import Mapping
from typing import Any

# llama.cpp takes a grammar that it cannot parse for no grammar at all, and an underscore in a
# rule's name is enough. So rules are numbered, and names only appear inside literals.
_COMUNES = r"""
ws ::= " "?
string ::= "\"" ([^"\\\x00-\x1f] | "\\" (["\\/bfnrt] | "u" hex hex hex hex))* "\""
hex ::= [0-9a-fA-F]
integer ::= "-"? ("0" | [1-9] [0-9]*)
number ::= integer ("." [0-9]+)? ([eE] [-+]? [0-9]+)?
boolean ::= "true" | "false"
null ::= "null"
value ::= string | number | boolean | null | array | object
array ::= "[" (value ("," ws value)*)? "]"
object ::= "{" (string ":" ws value ("," ws string ":" ws value)*)? "}"
"""


def gramatica(esquemas: Mapping[str, Mapping[str, Any]]) -> str:
    """For replies of the form `{"tool": NAME, "args": {…}}`, given each name's schema."""
    reglas = [
        f'call{n} ::= {_constante(nombre)} "," ws {_clave("args")} {_valor(esquema)}'
        for n, (nombre, esquema) in enumerate(esquemas.items())
    ]
    opciones = " | ".join(f"call{n}" for n in range(len(reglas)))
    return "\n".join([f'root ::= "{{" {_clave("tool")} ({opciones}) "}}"', *reglas]) + _COMUNES


def _constante(valor: object) -> str:
    """The GBNF literal that matches this value's JSON."""
    return json.dumps(json.dumps(valor, ensure_ascii=False), ensure_ascii=False)


def _clave(nombre: str) -> str:
    return f'{_constante(nombre)} ":" ws'


def _valor(esquema: Mapping[str, Any]) -> str:
    if "enum" in esquema:
        return f"({' | '.join(map(_constante, esquema['enum']))})"
    if "anyOf" in esquema:
        return f"({' | '.join(map(_valor, esquema['anyOf']))})"
    if "properties" in esquema:
        return _objeto(esquema["properties"], esquema.get("required", ()))
    if isinstance(esquema.get("items"), dict):
        uno = _valor(esquema["items"])
        return f'"[" ({uno} ("," ws {uno})*)? "]"'
    tipo = esquema.get("type")
    return tipo if isinstance(tipo, str) else "value"


def _objeto(propiedades: Mapping[str, Any], obligatorias: list[str]) -> str:
    """The required properties in order, then any of the optional ones, in order."""
    pares = {nombre: f"{_clave(nombre)} {_valor(e)}" for nombre, e in propiedades.items()}
    fijos = ' "," ws '.join(pares[nombre] for nombre in pares if nombre in obligatorias)
    libres = [par for nombre, par in pares.items() if nombre not in obligatorias]

    def despues(restantes: list[str]) -> str:
        return "".join(f' ("," ws {par})?' for par in restantes)

    if fijos or not libres:
        return f'"{{" {fijos}{despues(libres)} "}}"'
    primeros = " | ".join(par + despues(libres[n + 1 :]) for n, par in enumerate(libres))
    return f'"{{" ({primeros})? "}}"'
