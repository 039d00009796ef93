"""The reasons for which a budget cuts a turn, as they are stored and as they are shown."""

import re
from typing import Literal

from jmax.idioma import _, marcar

Corte = Literal["pasos", "segundos", "desatascos", "silencio"]

_MOTIVOS: dict[Corte, str] = {
    "pasos": marcar("se alcanzó el tope de {n} pasos"),
    "segundos": marcar("se alcanzó el tope de {n} segundos"),
    "desatascos": marcar("seguía atascado tras {n} intentos de desatasco"),
    "silencio": marcar("llevaba {n} segundos sin dar señales"),
}
POR_TOKENS = marcar("la respuesta llegó al límite de tokens")
# Other recorders word their reasons freely. Silence goes first: it also speaks of seconds.
_INDICIOS: dict[Corte, str] = {
    "silencio": r"señal|silenc",
    "desatascos": r"atasc|stuck",
    "pasos": r"paso|step",
    "segundos": r"segundo|second|tiempo|reloj|time",
}


def motivo(corte: Corte, tope: float) -> str:
    """The text for `agotado`. It is stored in Spanish, whatever the interface language."""
    return _MOTIVOS[corte].format(n=f"{tope:g}")


def corte_de(agotado: str | None) -> Corte | None:
    """Which budget a reason speaks of, if it can be told."""
    if not agotado:
        return None
    return next((c for c, pista in _INDICIOS.items() if re.search(pista, agotado, re.I)), None)


def legible(agotado: str) -> str:
    """One of our own reasons in the interface language; any other as it was given."""
    for plantilla in _MOTIVOS.values():
        if igual := re.fullmatch(plantilla.format(n=r"([\d.]+)"), agotado):
            return _(plantilla, n=igual[1])
    return _(POR_TOKENS) if agotado == POR_TOKENS else agotado
