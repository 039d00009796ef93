"""The ways in which a database may write a moment."""

import re
from datetime import UTC, datetime, timedelta

from jmax.core.filtro import PRIMER_DIA, ULTIMO_DIA

_EPOCA = datetime(1970, 1, 1, tzinfo=UTC)
# From 2001 to 2096, a count since 1970 has a different size in each unit.
_DESDE, _HASTA = 10**9, 4 * 10**9
_POR_SEGUNDO = (1, 10**3, 10**6, 10**9)
_JULIANO = 2440587.5  # SQLite's julianday() of 1970
_DIA = 86400
_ANO_PRIMERO = re.compile(r"(\d{4})[/.](\d\d)[/.](\d\d)(.*)", re.S)
_ANO_AL_FINAL = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}),?(.*)", re.S)
_HORA_CORTA = re.compile(r"(?<=[ T])(?=\d:)")


def con_el_ano_al_final(valor: object) -> tuple[int, int] | None:
    """Its first two numbers."""
    partes = _ANO_AL_FINAL.fullmatch(valor.strip()) if isinstance(valor, str) else None
    return (int(partes[1]), int(partes[2])) if partes else None


def momento(valor: object, *, mes_primero: bool = False) -> datetime | None:
    """None for a blank or a zero, and naive if it states no zone. ValueError if unreadable."""
    if isinstance(valor, str):
        valor = valor.strip()
        if re.fullmatch(r"\d{7}\.\d+|\d{10,19}(\.\d+)?|0", valor):
            valor = float(valor)
    if not valor:
        return None
    if isinstance(valor, int | float):
        return _de_numero(valor)
    if not isinstance(valor, str):
        raise ValueError(valor)
    if partes := _ANO_AL_FINAL.fullmatch(valor):
        mes, dia = (partes[1], partes[2]) if mes_primero else (partes[2], partes[1])
        valor = f"{partes[3]}-{mes:0>2}-{dia:0>2}{partes[4]}"
    elif partes := _ANO_PRIMERO.fullmatch(valor):
        valor = f"{partes[1]}-{partes[2]}-{partes[3]}{partes[4]}"
    leido = datetime.fromisoformat(_HORA_CORTA.sub("0", re.sub(" ?UTC$", "Z", valor.upper()), 1))
    if not PRIMER_DIA < leido.date() < ULTIMO_DIA:
        raise ValueError(valor)
    return leido


def _de_numero(valor: float) -> datetime:
    for escala in _POR_SEGUNDO:
        if _DESDE * escala <= valor < _HASTA * escala:
            return _EPOCA + timedelta(seconds=valor / escala)
    if _DESDE <= (segundos := (valor - _JULIANO) * _DIA) < _HASTA:
        return _EPOCA + timedelta(milliseconds=round(segundos * 1000))
    raise ValueError(valor)
