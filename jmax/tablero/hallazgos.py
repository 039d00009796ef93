"""Findings: the guide's thresholds as rules, each with its evidence and what is at stake."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from jmax.almacen.base import Conexion
from jmax.core import apartados, sumas
from jmax.core.filtro import Filtro
from jmax.idioma import _, decimal, plural
from jmax.tablero.cerebros import Cerebro
from jmax.tablero.cifras import Cifras
from jmax.tablero.comparacion import MUESTRA_MINIMA, contrastar, periodos, wilson
from jmax.tablero.consejos import Consejos
from jmax.tablero.series import dias_con_datos

CUMPLE_MINIMO = 0.8
SEGUNDOS_DE_UN_LOCAL_LENTO = 180
PARTE_DEL_TOPE_QUE_SOBRA = 0.25  # fulfilled turns that average under this share of their cap
PERDIDOS_MAS_LARGOS = 3  # and lost ones that last this many times as long
CASOS_PARA_ACTUAR = 5
POR_CLASE = 3  # bad hints, gaps or learned hints named at most
SUBIDA_DE_PASOS = 1.2
DIAS_DE_PASOS = 14
SEGUNDOS_QUE_VALE_UN_TURNO = 120  # to rank time against turns
_NOMBRE_DE_LOCAL = re.compile(r"\.gguf$|\bq\d_[k0]|^ollama", re.I)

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
    "donde",
]


@dataclass(frozen=True, slots=True)
class Hallazgo:
    tipo: Tipo
    sujeto: str  # a model, or a key of `_HINTS`
    texto: str
    gravedad: float  # a rate, so that it can be compared from one period to another
    turnos: float  # at stake
    segundos: float = 0.0

    @property
    def peso(self) -> float:
        return self.turnos + self.segundos / SEGUNDOS_QUE_VALE_UN_TURNO


def hallazgos(
    con: Conexion, filtro: Filtro, cerebros: Sequence[Cerebro], consejos: Consejos
) -> tuple[list[Hallazgo], list[Hallazgo]]:
    """Those to show and those put aside, each with the most at stake first."""
    reglas = (_cortes, _cumple, _lento, _margen, _donde)
    todos = [
        *(hallazgo for cerebro in cerebros for regla in reglas for hallazgo in regla(cerebro)),
        *_de_las_pistas(consejos, sum(cerebro.cifras.turnos for cerebro in cerebros)),
        *_de_los_pasos(con, filtro),
    ]
    limites = apartados.limites(con)
    listas: tuple[list[Hallazgo], list[Hallazgo]] = ([], [])
    for hallazgo in sorted(todos, key=lambda h: -h.peso):
        listas[hallazgo.gravedad <= limites.get((hallazgo.tipo, hallazgo.sujeto), -1)].append(
            hallazgo
        )
    return listas


def _perdido(c: Cifras) -> float:
    """The mean seconds of a turn that was not fulfilled."""
    return c.micros_perdidos / sumas.MICROS / max(c.turnos - c.cumplidos, 1)


def _cortes(cerebro: Cerebro) -> Iterator[Hallazgo]:
    modelo, c = cerebro.modelo, cerebro.cifras
    if n := c.agotados - c.callados:
        texto = plural(
            "{modelo} agotó su presupuesto en {n} turno de {total}: puede que el tope lo ahogue.",
            "{modelo} agotó su presupuesto en {n} turnos de {total}: puede que el tope lo ahogue.",
            n,
            modelo=modelo,
            total=c.turnos,
        )
        yield Hallazgo("agotados", modelo, texto, n / c.turnos, n, n * _perdido(c))
    if n := c.callados:
        texto = plural(
            "{modelo} dejó de dar señales en {n} turno: comprueba su servidor.",
            "{modelo} dejó de dar señales en {n} turnos: comprueba su servidor.",
            n,
            modelo=modelo,
        )
        yield Hallazgo("silencio", modelo, texto, n / c.turnos, n, n * cerebro.en_vivo.silencio)


def _cumple(cerebro: Cerebro) -> Iterator[Hallazgo]:
    c = cerebro.cifras
    if c.turnos >= MUESTRA_MINIMA and wilson(c.cumplidos, c.turnos).hasta < CUMPLE_MINIMO:
        texto = _(
            "{modelo} solo cumple {n} de {total} turnos: mira si falla él o una herramienta.",
            modelo=cerebro.modelo,
            n=c.cumplidos,
            total=c.turnos,
        )
        n = c.turnos - c.cumplidos
        yield Hallazgo("cumple", cerebro.modelo, texto, n / c.turnos, n, n * _perdido(c))


def _lento(cerebro: Cerebro) -> Iterator[Hallazgo]:
    c = cerebro.cifras
    if cerebro.donde != "local" or c.medidos < MUESTRA_MINIMA:
        return
    media = contrastar(c, c, "seg").a
    if media and media.desde > SEGUNDOS_DE_UN_LOCAL_LENTO:
        texto = _(
            "{modelo} tarda {n} s de media: demasiado para quien espera.",
            modelo=cerebro.modelo,
            n=round(media.valor),
        )
        de_mas = (media.valor - SEGUNDOS_DE_UN_LOCAL_LENTO) * c.medidos
        yield Hallazgo("lento", cerebro.modelo, texto, media.valor, 0, de_mas)


def _margen(cerebro: Cerebro) -> Iterator[Hallazgo]:
    """Room to spare only matters if lost turns use it up."""
    c, tope = cerebro.cifras, cerebro.en_vivo.segundos
    perdidos = c.turnos - c.cumplidos
    if c.agotados or perdidos < CASOS_PARA_ACTUAR or min(c.cumplidos, c.medidos) < MUESTRA_MINIMA:
        return
    bueno, perdido = (c.micros - c.micros_perdidos) / sumas.MICROS / c.cumplidos, _perdido(c)
    if bueno < PARTE_DEL_TOPE_QUE_SOBRA * tope and perdido > PERDIDOS_MAS_LARGOS * bueno > 0:
        texto = _(
            "{modelo} cumple en {n} s de media, pero sus turnos perdidos duran {perdido} s: un "
            "tope más bajo los cortaría antes.",
            modelo=cerebro.modelo,
            n=round(bueno),
            perdido=round(perdido),
        )
        sobra = (perdido - bueno) * perdidos
        yield Hallazgo("margen", cerebro.modelo, texto, sobra / c.turnos, 0, sobra)


def _donde(cerebro: Cerebro) -> Iterator[Hallazgo]:
    parece_local = _NOMBRE_DE_LOCAL.search(cerebro.modelo)
    if cerebro.donde == "nube" and parece_local and cerebro.cifras.turnos >= CASOS_PARA_ACTUAR:
        texto = _(
            "{modelo} tiene nombre de modelo local, pero recibe el presupuesto de la nube.",
            modelo=cerebro.modelo,
        )
        yield Hallazgo("donde", cerebro.modelo, texto, 1, cerebro.cifras.agotados)


def _de_las_pistas(consejos: Consejos, turnos: int) -> Iterator[Hallazgo]:
    fijas = {fija.clave: fija.texto for fija in consejos.fijas}
    # A bad text that has been rewritten since needs nothing more.
    malas = [d for d in consejos.dadas if d.mala and fijas.get(d.clave, d.texto) == d.texto]
    for dada in list({d.clave: d for d in reversed(malas)}.values())[-POR_CLASE:]:
        texto = _(
            "Tras fallar {herramienta}, la pista «{clave}» acertó {aciertos} de {n}: reescríbela.",
            clave=dada.clave,
            herramienta=dada.herramienta,
            aciertos=dada.aciertos,
            n=dada.dadas,
        )
        n = dada.dadas - dada.aciertos
        yield Hallazgo("pista_mala", dada.clave, texto, n / turnos, n)
    for h in consejos.huecos[:POR_CLASE]:
        if h.casos >= CASOS_PARA_ACTUAR:
            texto = _("«{firma}» aparece en {n} turnos y no tiene pista.", firma=h.firma, n=h.casos)
            yield Hallazgo("hueco", h.firma, texto, h.casos / turnos, h.casos)
    for h in [a.historial for a in consejos.aprendidas if not a.fijada][:POR_CLASE]:
        if h.veces >= CASOS_PARA_ACTUAR:
            texto = _(
                "«{firma}» se resolvió {n} veces con {herramienta}: puedes fijar esa pista.",
                firma=h.firma,
                n=h.veces,
                herramienta=h.aconseja,
            )
            # At stake are only the cases that did not take that way.
            yield Hallazgo("promover", h.firma, texto, h.casos / turnos, h.casos - h.veces)


def _de_los_pasos(con: Conexion, filtro: Filtro) -> Iterator[Hallazgo]:
    """The last two weeks that have data, against the two before, even if the filter is shorter."""
    if (limites := dias_con_datos(con, filtro)) is None:
        return
    hasta_el_ultimo = Filtro(None, limites[1], filtro.modelo, filtro.origen)
    antes, ahora = (
        {m: Cifras(*cifras) for m, *cifras in sumas.sumar(con, sumas.TURNOS, periodo, ("modelo",))}
        for periodo in periodos(con, hasta_el_ultimo, DIAS_DE_PASOS)
    )
    for modelo, c in ahora.items():
        pasos = contrastar(antes.get(modelo, Cifras()), c, "pasos")
        if (
            pasos.veredicto == "peor"
            and pasos.a
            and pasos.b
            and pasos.b.valor > SUBIDA_DE_PASOS * pasos.a.valor
        ):
            texto = _(
                "{modelo} da {n} pasos de media, y hace dos semanas daba {antes}: quizá recibe "
                "demasiadas herramientas.",
                modelo=modelo,
                n=decimal(pasos.b.valor, 1),
                antes=decimal(pasos.a.valor, 1),
            )
            de_mas = (1 - pasos.a.valor / pasos.b.valor) * c.micros / sumas.MICROS
            yield Hallazgo("pasos_suben", modelo, texto, pasos.b.valor, 0, de_mas)
