"""The search index: a turn's words, and marks that stand for what it can be filtered by."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Literal

from jmax.core.cortes import corte_de
from jmax.core.lectura import Caso
from jmax.core.turno import Turno

MAX_PALABRAS = 32  # of a search; the rest are ignored
_PREFIJO_MINIMO = 4  # a shorter one begins too many words to be of use

Resultado = Literal["cumplido", "fallido", "agotado", "callado"]
Clase = Literal[
    "modelo", "origen", "resultado", "herramienta", "falla", "firma", "salida", "pista", "peldano"
]

# A private-use character: part of a word for the index, and on nobody's keyboard.
_SENA = "\ue000"
_SEPARADORES = re.compile(r'[\s"\0\ue000]+')


@lru_cache(maxsize=8192)
def marca(clase: Clase, *valores: str) -> str:
    """One word that only turns with this exact value hold."""
    return _SENA + blake2b(repr((clase, valores)).encode(), digest_size=8).hexdigest()


def documento(turno: Turno, casos: Sequence[Caso]) -> tuple[str, str, str, str]:
    """The values for the columns of `busqueda`."""
    pasos = turno.pasos
    marcas = {
        marca("modelo", turno.modelo),
        marca("origen", turno.origen),
        marca("resultado", "cumplido" if turno.cumplio else "fallido"),
    }
    errores = {turno.agotado: None}
    if turno.agotado:
        marcas.add(marca("resultado", "agotado"))
        if corte_de(turno.agotado) == "silencio":
            marcas.add(marca("resultado", "callado"))
    herramientas = dict.fromkeys([paso.herramienta for paso in pasos])
    marcas.update([marca("herramienta", nombre) for nombre in herramientas])
    for paso in pasos:
        if not paso.ok:
            marcas.add(marca("falla", paso.herramienta))
            errores[paso.error or paso.resultado] = errores[paso.firma] = None
        if paso.pista:
            marcas.add(marca("pista", paso.herramienta, paso.pista))
        if paso.peldano:
            marcas.add(marca("peldano", paso.peldano))
    for caso in casos:
        marcas.add(marca("firma", caso.firma))
        if caso.salida is not None:
            marcas.add(marca("salida", caso.firma, pasos[caso.salida].herramienta))
    return (
        _unir((turno.pregunta, turno.respuesta, turno.id, turno.chat)),
        _unir(herramientas | dict.fromkeys([paso.argumentos for paso in pasos])),
        _unir(errores),
        " ".join(marcas),
    )


def _unir(textos: Iterable[str | None]) -> str:
    return "\n".join(filter(None, textos))


def consulta(texto: str, marcas: Iterable[str]) -> str:
    """An FTS5 query for turns with every word and mark. A long word finds those it begins."""
    palabras = _SEPARADORES.split(texto.strip())[:MAX_PALABRAS]
    terminos = [
        f'"{palabra}"*' if len(palabra) >= _PREFIJO_MINIMO else f'"{palabra}"'
        for palabra in palabras
        if any(map(str.isalnum, palabra))
    ]
    if texto.strip() and not terminos:
        terminos = [f'"{_SENA}"']  # only punctuation, which no turn is indexed by
    return " AND ".join([*terminos, *(f'"{m}"' for m in marcas)])
