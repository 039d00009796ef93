"""The grammar as a regular expression. Only a real server proves it: see test_llama_server.py."""

import json
import re
from typing import Literal

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jmax.agente.conversacion import Conversacion
from jmax.agente.herramientas import DE_SERIE, herramienta
from jmax.agente.rutas import Gramatica
from tests.apoyo import llama


class Punto(msgspec.Struct):
    x: float
    visible: bool = True


@herramienta()
def dibujar_año(
    puntos: list[Punto], color: Literal["rojo", 'a"zul'] | None = None, grosor: int = 1
) -> str:
    """Dibuja."""
    return f"{len(puntos)} {color} {grosor}"


@herramienta()
def esperar(a: int = 0, b: int = 0) -> None:
    """Espera."""


TODAS = [*DE_SERIE, dibujar_año, esperar]
GRAMATICA = Gramatica().cuerpo("", Conversacion([], ""), TODAS)["grammar"]
REGLAS = dict(re.findall(r"^([a-z0-9]+) ::= (.*)$", GRAMATICA, re.M))


def expresion(regla):
    def traducir(pieza):
        if pieza[0] == '"':
            return f"(?:{re.escape(json.loads(pieza))})"
        return expresion(pieza) if pieza in REGLAS else pieza.replace("(", "(?:")

    piezas = re.findall(r'"(?:[^"\\]|\\.)*"|\[(?:[^\]\\]|\\.)*\]|\w+|\S', REGLAS[regla])
    return f"(?:{''.join(map(traducir, piezas))})"


def admite(nombre, argumentos):
    texto = json.dumps({"tool": nombre, "args": argumentos}, ensure_ascii=False)
    return re.fullmatch(expresion("root"), texto) is not None


def test_every_line_is_a_rule_with_a_name_that_llama_cpp_takes():
    assert len(REGLAS) == len(GRAMATICA.strip().splitlines())


@given(st.text(), st.text())
def test_it_admits_any_text_in_a_call(ruta, contenido):
    assert admite("fs_write", {"path": ruta, "content": contenido})
    assert admite("final", {"text": contenido})


@pytest.mark.parametrize(
    ("nombre", "argumentos", "vale"),
    [
        ("fs_list", {}, True),
        ("fs_read", {"path": "a", "line": 3}, True),
        ("esperar", {"b": -1}, True),
        ("esperar", {"a": 1, "b": 2}, True),
        (
            "dibujar_año",
            {"puntos": [{"x": 1.5}, {"x": 2, "visible": False}], "color": 'a"zul'},
            True,
        ),
        ("dibujar_año", {"puntos": [], "color": None, "grosor": 2}, True),
        ("dibujar_año", {"puntos": [], "color": "verde"}, False),
        ("dibujar_año", {"puntos": [{}]}, False),
        ("fs_read", {}, False),
        ("fs_read", {"path": 1}, False),
        ("fs_read", {"path": "a", "otra": "b"}, False),
        ("volar", {}, False),
    ],
)
def test_it_admits_what_the_schema_does(nombre, argumentos, vale):
    assert admite(nombre, argumentos) == vale


def test_after_a_failure_the_model_is_asked_for_a_call_and_not_for_the_answer(servir, preguntar):
    servidor = servir(llama("fs_read", path="no.txt"), llama("fs_list", path="."))
    preguntar(servidor, ruta="grammar")
    tras_fallar, tras_acertar = (p.mensajes[-1]["content"] for p in servidor.peticiones[-2:])
    assert ('"final"' in tras_fallar, '"final"' in tras_acertar) == (False, True)
