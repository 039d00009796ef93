"""A trace that JMAX exported. Its `jmax.*` attributes have what the conventions cannot say."""

from collections.abc import Sequence
from typing import Any

import msgspec

from jmax.intercambio.lineas import Linea
from jmax.intercambio.otlp.armado import momento
from jmax.intercambio.otlp.tramo import Tramo

# The export leaves these out where they are unknown, and makes up times to draw the spans.
_DESCONOCIDOS = dict.fromkeys(("segundos", "fin", "firma"))


def linea(tramos: Sequence[Tramo]) -> Linea | None:
    """None for anyone else's trace. It refuses a value that a turn file would not take either."""
    if not (raiz := next((t for t in tramos if t.propios and not t.paso), None)):
        return None
    propios = raiz.propios or {}
    pasos = [_paso(tramo) for tramo in tramos if tramo.paso]
    campos = {
        "modelo": raiz.modelo,
        "chat": raiz.chat,
        "inicio": None if propios.get("sin_fecha") else momento(raiz.inicio),
        "tokens": raiz.tokens,
        "pregunta": raiz.pregunta,
        "respuesta": raiz.respuesta,
        **propios,
        "pasos": sorted(pasos, key=lambda paso: msgspec.convert(paso.get("paso", 0), int)),
    }
    leida = msgspec.convert(msgspec.to_builtins(campos), Linea)
    leida.comienzo()
    leida.lugar()
    return leida


def _paso(tramo: Tramo) -> dict[str, Any]:
    campos: dict[str, Any] = msgspec.to_builtins(tramo.paso) | _DESCONOCIDOS | (tramo.propios or {})
    if campos["error"] in (campos["firma"], "_OTHER"):  # as in an export without text
        campos["error"] = None
    return campos
