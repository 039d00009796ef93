"""Findings: the guide's thresholds as rules, each with its evidence and the turns at stake."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import count
from typing import Literal

from jmax.almacen.base import Conexion
from jmax.core import sumas
from jmax.core.filtro import Filtro
from jmax.idioma import _, decimal, plural
from jmax.tablero.cerebros import Cerebro
from jmax.tablero.cifras import Cifras
from jmax.tablero.consejos import Consejos
from jmax.tablero.series import dias_con_datos
from jmax.tablero.turnos import Busqueda

MUESTRA_MINIMA = 20
CUMPLE_MINIMO = 0.8
SEGUNDOS_DE_UN_LOCAL_LENTO = 180
PARTE_DEL_TOPE_QUE_SOBRA = 0.1  # a mean under this share of a cap that is not fitted
CASOS_PARA_ACTUAR = 5
POR_CLASE = 3  # gaps or learned hints named at most
_Z_DE_CUMPLE = 1.96
_Z_DE_PASOS = 3.0
_SUBIDA_DE_PASOS = 1.15
_QUINCENA = timedelta(days=14)

Tipo = Literal[
    "agotados",
    "margen",
    "cumple",
    "lento",
    "pista_mala",
    "hueco",
    "promover",
    "pasos_suben",
    "silencio",
]


@dataclass(frozen=True, slots=True)
class Hallazgo:
    """Its next step is the hint editor on `clave`, or else the turns of `modelo`."""

    tipo: Tipo
    texto: str
    turnos: int  # at stake
    modelo: str | None = None
    busqueda: Busqueda | None = None
    clave: str | None = None


def hallazgos(
    con: Conexion, filtro: Filtro, cerebros: Sequence[Cerebro], consejos: Consejos
) -> list[Hallazgo]:
    """The worst of each kind, then the second worst, and so on, so that the first few differ.

    Within each round, cut turns lead, as the figure that matters most; then the turns at stake.
    """
    todos = [
        *(hallazgo for cerebro in cerebros for hallazgo in _del_cerebro(cerebro)),
        *_de_las_pistas(consejos),
        *_de_los_pasos(con, filtro),
    ]
    todos.sort(key=lambda h: (h.tipo != "agotados", -h.turnos))
    rondas: dict[Tipo, count[int]] = defaultdict(count)
    return sorted(todos, key=lambda h: next(rondas[h.tipo]))


def _del_cerebro(cerebro: Cerebro) -> Iterator[Hallazgo]:
    modelo, c = cerebro.modelo, cerebro.cifras
    if cortados := c.agotados - c.callados:
        texto = plural(
            "{modelo} agotó su presupuesto en {n} turno de {total}: puede que el tope lo ahogue.",
            "{modelo} agotó su presupuesto en {n} turnos de {total}: puede que el tope lo ahogue.",
            cortados,
            modelo=modelo,
            total=c.turnos,
        )
        yield Hallazgo("agotados", texto, cortados, modelo, Busqueda(resultado="agotado"))
    if c.callados:
        texto = plural(
            "{modelo} dejó de dar señales en {n} turno: comprueba su servidor.",
            "{modelo} dejó de dar señales en {n} turnos: comprueba su servidor.",
            c.callados,
            modelo=modelo,
        )
        yield Hallazgo("silencio", texto, c.callados, modelo, Busqueda(resultado="callado"))
    perdidos = c.turnos - c.cumplidos
    if c.turnos >= MUESTRA_MINIMA and _cota_superior(c.cumplidos, c.turnos) < CUMPLE_MINIMO:
        texto = _(
            "{modelo} solo cumple {n} de {total} turnos: mira si falla él o una herramienta.",
            modelo=modelo,
            n=c.cumplidos,
            total=c.turnos,
        )
        yield Hallazgo("cumple", texto, perdidos, modelo, Busqueda(resultado="fallido"))
    if c.seg is None or c.medidos < MUESTRA_MINIMA:
        return
    if cerebro.donde == "local" and c.seg > SEGUNDOS_DE_UN_LOCAL_LENTO:
        texto = _(
            "{modelo} tarda {n} s de media: demasiado para quien espera.",
            modelo=modelo,
            n=round(c.seg),
        )
        yield Hallazgo("lento", texto, c.medidos, modelo)
    tope = cerebro.ajuste.segundos
    a_mano = tope.decide in ("tabla", "propio")
    if a_mano and perdidos and not c.agotados and c.seg < PARTE_DEL_TOPE_QUE_SOBRA * tope.valor:
        texto = _(
            "{modelo} tarda {n} s de media y nunca llega a su tope de {tope} s: uno más bajo "
            "cortaría antes los turnos perdidos.",
            modelo=modelo,
            n=round(c.seg),
            tope=round(tope.valor),
        )
        yield Hallazgo("margen", texto, perdidos, modelo, Busqueda(resultado="fallido"))


def _cota_superior(exitos: int, total: int) -> float:
    """The top of Wilson's interval: the best that the true share can plausibly be."""
    p, z2 = exitos / total, _Z_DE_CUMPLE**2
    radio = math.sqrt(z2 * (p * (1 - p) + z2 / (4 * total)) / total)
    return (p + z2 / (2 * total) + radio) / (1 + z2 / total)


def _de_las_pistas(consejos: Consejos) -> Iterator[Hallazgo]:
    fijas = {fija.clave: fija.texto for fija in consejos.fijas}
    # A bad text that has been rewritten since needs nothing more.
    malas = [d for d in consejos.dadas if d.mala and fijas.get(d.clave, d.texto) == d.texto]
    for dada in malas[:POR_CLASE]:
        texto = _(
            "Tras fallar {herramienta}, la pista «{clave}» acertó {aciertos} de {n}: reescríbela.",
            clave=dada.clave,
            herramienta=dada.herramienta,
            aciertos=dada.aciertos,
            n=dada.dadas,
        )
        yield Hallazgo("pista_mala", texto, dada.dadas - dada.aciertos, clave=dada.clave)
    for hueco in consejos.huecos[:POR_CLASE]:
        if hueco.casos >= CASOS_PARA_ACTUAR:
            texto = _(
                "«{firma}» aparece en {n} turnos y no tiene pista.",
                firma=hueco.firma,
                n=hueco.casos,
            )
            yield Hallazgo("hueco", texto, hueco.casos, clave=hueco.firma)
    for h in [a.historial for a in consejos.aprendidas if not a.fijada][:POR_CLASE]:
        if h.veces >= CASOS_PARA_ACTUAR:
            texto = _(
                "«{firma}» se resolvió {n} veces con {herramienta}: puedes fijar esa pista.",
                firma=h.firma,
                n=h.veces,
                herramienta=h.aconseja,
            )
            yield Hallazgo("promover", texto, h.veces, clave=h.firma)


def _de_los_pasos(con: Conexion, filtro: Filtro) -> Iterator[Hallazgo]:
    """The last two weeks that have data, against the two before, even if the filter is shorter."""
    if (limites := dias_con_datos(con, filtro)) is None:
        return
    ahora, antes = (
        {
            modelo: Cifras(*cifras)
            for modelo, *cifras in sumas.sumar(
                con,
                sumas.TURNOS,
                replace(filtro, desde=hasta - _QUINCENA + timedelta(days=1), hasta=hasta),
                ("modelo",),
            )
        }
        for hasta in (limites[1], limites[1] - _QUINCENA)
    )
    for modelo, nuevas in ahora.items():
        viejas = antes.get(modelo, Cifras())
        if min(nuevas.turnos, viejas.turnos) < MUESTRA_MINIMA:
            continue
        nueva, vieja = nuevas.pasos or 0, viejas.pasos or 0
        error = math.sqrt(_varianza_de_la_media(nuevas) + _varianza_de_la_media(viejas))
        if nueva > _SUBIDA_DE_PASOS * vieja and nueva - vieja > _Z_DE_PASOS * error:
            texto = _(
                "{modelo} da {n} pasos de media, y hace dos semanas daba {antes}: quizá recibe "
                "demasiadas herramientas.",
                modelo=modelo,
                n=decimal(nueva, 1),
                antes=decimal(vieja, 1),
            )
            yield Hallazgo("pasos_suben", texto, nuevas.turnos, modelo)


def _varianza_de_la_media(c: Cifras) -> float:
    return max(c.suma_pasos2 - c.suma_pasos**2 / c.turnos, 0) / (c.turnos - 1) / c.turnos
