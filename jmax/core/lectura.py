"""What a finished turn's steps teach: its cases, whether its hints hit, whether its rungs worked.

Nothing here is stored with the steps. The roll-ups and the window derive it from them.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from jmax.core.turno import Paso, Turno


class Caso(NamedTuple):
    """The first failure with a signature in a turn."""

    firma: str
    paso: int
    salida: int | None  # the step that resolved it


class Efecto(NamedTuple):
    """What followed a hint."""

    paso: int
    acierto: bool  # the next call to the same tool succeeded
    seguida: bool  # the next call went to another tool, which the hint names
    sirvio: bool  # and that call succeeded


def _posteriores(pasos: Sequence[Paso]) -> list[int]:
    """For each step, the first one that the model chose after seeing its result."""
    siguientes = list(range(1, len(pasos) + 1))
    for i in range(len(pasos) - 2, -1, -1):
        if pasos[i].ronda is not None and pasos[i].ronda == pasos[i + 1].ronda:
            siguientes[i] = siguientes[i + 1]
    return siguientes


def casos(turno: Turno) -> list[Caso]:
    pasos = turno.pasos
    primeros: dict[str, int] = {}
    for i, paso in enumerate(pasos):
        if paso.firma:
            primeros.setdefault(paso.firma, i)
    if not primeros:
        return []
    posteriores = _posteriores(pasos)
    ultimo_exito = {paso.herramienta: i for i, paso in enumerate(pasos) if paso.ok}
    exito_desde: list[int | None] = [None] * (len(pasos) + 1)
    for i in range(len(pasos) - 1, -1, -1):
        exito_desde[i] = i if pasos[i].ok else exito_desde[i + 1]

    def salida(i: int) -> int | None:
        superado = turno.cumplio or ultimo_exito.get(pasos[i].herramienta, -1) >= posteriores[i]
        return exito_desde[posteriores[i]] if superado else None

    return [Caso(firma, i, salida(i)) for firma, i in primeros.items()]


def efectos(turno: Turno) -> list[Efecto]:
    pasos = turno.pasos
    if not any(paso.pista for paso in pasos):
        return []
    posteriores = _posteriores(pasos)
    resultado = []
    proxima: dict[str, bool] = {}  # for each tool, whether its next call succeeded
    visto = len(pasos)
    for i in range(len(pasos) - 1, -1, -1):
        while visto > posteriores[i]:
            visto -= 1
            proxima[pasos[visto].herramienta] = pasos[visto].ok
        paso = pasos[i]
        if paso.pista:
            otra = pasos[visto].herramienta if visto < len(pasos) else paso.herramienta
            seguida = otra != paso.herramienta and _nombra(paso.pista, otra)
            acierto = proxima.get(paso.herramienta, False)
            resultado.append(Efecto(i, acierto, seguida, seguida and pasos[visto].ok))
    return resultado[::-1]


def _nombra(texto: str, herramienta: str) -> bool:
    patron = rf"(?<!\w){re.escape(herramienta)}(?!\w)"
    return herramienta in texto and re.search(patron, texto) is not None


def intentos(turno: Turno) -> Iterator[tuple[int, str, bool]]:
    """Each rung tried, as (step, rung, whether the turn then moved on).

    Unless the recorder said, it moved on if the next call succeeded and was not a repeat, or if
    there was none and the turn was fulfilled.
    """
    pasos = turno.pasos
    for i, paso in enumerate(pasos):
        if not paso.peldano:
            continue
        if paso.avanzo is not None:
            avanzo = paso.avanzo
        elif i + 1 == len(pasos):
            avanzo = bool(turno.cumplio)
        else:
            avanzo = pasos[i + 1].ok and not _repite(pasos[i + 1], paso)
        yield i, paso.peldano, avanzo


def sin_texto(turno: Turno) -> Turno:
    """A copy with no conversation, arguments, results or raw errors, that counts the same."""
    pasos = [replace(p, argumentos=None, resultado=None, error=None) for p in turno.pasos]
    for i, _peldano, avanzo in intentos(turno):  # which was told by comparing those texts
        pasos[i].avanzo = avanzo
    return replace(turno, pasos=pasos, pregunta=None, respuesta=None)


def _repite(paso: Paso, anterior: Paso) -> bool:
    return (
        anterior.ok
        and paso.argumentos is not None
        and (paso.herramienta, paso.argumentos, paso.resultado)
        == (anterior.herramienta, anterior.argumentos, anterior.resultado)
    )


def tiempos(turno: Turno) -> list[float] | None:
    """When each step ended; None if the turn has no duration or no step has a time.

    What the steps' own durations do not explain is spread evenly among them.
    """
    pasos, total = turno.pasos, turno.segundos
    if total is None or all(paso.segundos is None and paso.fin is None for paso in pasos):
        return None
    suma = sum(paso.segundos or 0.0 for paso in pasos)
    escala = total / suma if suma > total else 1.0  # calls that ran side by side
    reparto = max(total - suma, 0.0) / len(pasos)
    reloj = 0.0
    finales = []
    for paso in pasos:
        estimado = reloj + (paso.segundos or 0.0) * escala + reparto
        reloj = min(max(reloj, estimado if paso.fin is None else paso.fin), total)
        finales.append(reloj)
    return finales
