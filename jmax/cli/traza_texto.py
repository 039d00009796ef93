"""The dashboard as text."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from jmax.cli.consola import decir, en_una_linea, tabla
from jmax.core.cortes import legible
from jmax.core.presupuestos import Tope
from jmax.idioma import _, marcar, plural
from jmax.tablero.cerebros import LUGARES, TERMINOS, Cerebro
from jmax.tablero.consejos import Aprendida, Consejos, Dada
from jmax.tablero.secciones import Catalogo, Tablero
from jmax.tablero.turnos import FilaDeTurno

if TYPE_CHECKING:
    from jmax.core.repeticion import Repeticion

FILAS = 15  # of a long section; --json has them all
_NOMBRES_DE_TOPE = {
    "vigente": marcar("vigente (el de ahora)"),
    "apretado": marcar("apretado"),
    "holgado": marcar("holgado"),
    "a medida": marcar("a medida"),
}


def informe(
    visto: Tablero, turnos: list[FilaDeTurno], repeticiones: "list[Repeticion] | None"
) -> None:
    if visto.hallazgos:
        seccion(_("Qué hacer"), "<", [(f"· {h.texto}",) for h in visto.hallazgos])
    _cerebros(visto.cerebros)
    seccion(
        _("Los últimos turnos"),
        "<<<>>>><",
        [_turno(turno) for turno in turnos],
        ("", _("cuándo"), _("modelo"), _("pasos"), _("seg"), _("puntaje"), "★", _("pregunta")),
        todas=True,
    )
    seccion(
        _("Las herramientas que más fallan"),
        "<>>>",
        [(h.herramienta, h.fallos, h.llamadas, cifra(h.seg, 2)) for h in visto.herramientas],
        (_("herramienta"), _("fallos"), _("llamadas"), _("seg")),
    )
    _pistas(visto.consejos)
    if repeticiones is not None:
        _presupuestos(repeticiones)


def cifra(valor: float | None, decimales: int) -> str:
    return "—" if valor is None else f"{valor:z.{decimales}f}"


def _porciento(valor: float | None, decimales: int) -> str:
    return "—" if valor is None else f"{valor:.{decimales}%}"


def seccion(
    titulo: str,
    alineacion: str,
    filas: Sequence[Sequence[object]],
    cabecera: Sequence[str] | None = None,
    *,
    todas: bool = False,
) -> None:
    decir(f"\n{titulo}\n{'─' * len(titulo)}")
    if not filas:
        decir("  " + _("Nada todavía."))
        return
    visibles = filas if todas else filas[:FILAS]
    tabla(alineacion, [cabecera, *visibles] if cabecera else visibles)
    if len(filas) > len(visibles):
        decir("  " + _("… y {n} más, que salen con --json.", n=len(filas) - len(visibles)))


def _cerebros(cerebros: list[Cerebro]) -> None:
    seccion(
        _("Cada cerebro: qué cumple y qué le cuesta"),
        "<<>>>>>>>",
        [
            (
                *(c.modelo, _(LUGARES[c.donde]), c.cifras.turnos, _porciento(c.cifras.cumple, 0)),
                *(cifra(c.cifras.pasos, 1), cifra(c.cifras.seg, 0), cifra(c.cifras.puntaje, 1)),
                *(c.cifras.agotados, cifra(c.cifras.estrellas, 1)),
            )
            for c in cerebros
        ],
        (
            *(_("modelo"), _("dónde"), _("turnos"), _("cumple"), _("pasos"), _("seg")),
            *(_("puntaje"), _("agotados"), "★"),
        ),
        todas=True,
    )
    seccion(
        _("Topes que dan estos turnos"),
        "<<<<",
        [
            (c.modelo, _tope(c.ajuste.pasos), _tope(c.ajuste.segundos), _en_vivo(c))
            for c in cerebros
        ],
        (_("modelo"), _("pasos"), _("segundos"), _("en vivo")),
    )


def _tope(tope: Tope) -> str:
    guia = "" if tope.guia is None else _("; guía {n}", n=tope.guia)
    return f"{tope.valor:g} ({_(TERMINOS[tope.decide])}{guia})"


def _en_vivo(cerebro: Cerebro) -> str:
    vivo = cerebro.en_vivo
    return _("el mismo") if cerebro.vivo else f"{vivo.pasos} · {vivo.segundos:g} s"


def _turno(turno: FilaDeTurno) -> tuple[object, ...]:
    nota = legible(turno.agotado) if turno.agotado else _("interrumpido") * turno.interrumpido
    pregunta = en_una_linea(turno.pregunta or "", 50)
    return (
        turno.signo,
        f"{turno.inicio.astimezone():%Y-%m-%d %H:%M}" if turno.inicio else _("sin fecha"),
        *(en_una_linea(turno.modelo, 30), turno.pasos, cifra(turno.segundos, 0)),
        *(cifra(turno.puntaje, 1), turno.estrellas or ""),
        f"«{nota}» {pregunta}" if nota else pregunta,
    )


def _pistas(consejos: Consejos) -> None:
    seccion(_("Pistas: cuáles desatascan y cuáles no"), "><<<<", [*map(_dada, consejos.dadas)])
    seccion(
        _("Lo aprendido: qué desatasca cada error"), "<<", [*map(aprendida, consejos.aprendidas)]
    )
    seccion(
        _("Huecos: lo que nadie sabe resolver"),
        "><",
        [(f"{hueco.casos}x", hueco.firma) for hueco in consejos.huecos],
    )
    seccion(
        _("Escalera de desatasco"),
        "<<>>>",
        [
            (p.modelo, p.peldano, p.probado, p.funciono, _porciento(p.tasa, 0))
            for p in consejos.escalera
        ],
        (_("modelo"), _("peldaño"), _("probado"), _("funcionó"), "%"),
        todas=True,
    )


def _dada(dada: Dada) -> tuple[object, ...]:
    nota = "⚠ " + _("reescríbela") if dada.mala else ""
    if dada.seguidas:
        nota += " " + _("otra herramienta: {bien}/{n} bien", bien=dada.sirvieron, n=dada.seguidas)
    cuenta = f"({dada.aciertos}/{dada.dadas})"
    return _porciento(dada.tasa, 1), cuenta, dada.herramienta, en_una_linea(dada.texto, 60), nota


def aprendida(una: Aprendida) -> tuple[str, str]:
    h = una.historial
    notas = [_("corrigiendo los argumentos")] * h.misma
    notas += [_("fijada")] if una.fijada else [_("en vivo")] * una.viva
    return f"{h.firma} → {h.aconseja} ({h.veces}x)", ", ".join(notas)


def _presupuestos(repeticiones: "list[Repeticion]") -> None:
    filas = [
        (
            _(_NOMBRES_DE_TOPE.get(r.nombre, r.nombre)),
            _(
                "turnos {turnos} · cumple {cumple} · ESTRANGULA {estrangula} · ahorra {ahorra}s · "
                "puntaje {puntaje}",
                turnos=r.turnos,
                cumple=_porciento(r.cumple, 1),
                estrangula=r.estrangula,
                ahorra=cifra(r.ahorra, 1),
                puntaje=cifra(r.puntaje, 2),
            )
            + (_(" · inciertos {n}", n=r.inciertos) if r.inciertos else ""),
        )
        for r in repeticiones
    ]
    seccion(_("Otros topes sobre lo ya grabado"), "<<", filas)
    decir(
        _(
            "\n  Es una estimación: no se llama al modelo. Manda ESTRANGULA, los turnos buenos que"
            "\n  ese tope habría cortado. Los inciertos ya se cortaron: con más margen no se sabe."
        )
    )


def sin_turnos(existentes: Catalogo, ruta: Path) -> None:
    if not existentes.modelos:
        decir(
            _(
                "Todavía no hay turnos en {ruta}.\nTrae los tuyos con «jmax importar ARCHIVO», o "
                "mira un ejemplo con «jmax traza --demo».",
                ruta=ruta,
            )
        )
        return
    decir(_("Ningún turno pasa ese filtro. Esto es lo que hay:"))
    filas = [
        (_("modelos"), ", ".join(existentes.modelos)),
        (_("orígenes"), ", ".join(existentes.origenes)),
        (_("días"), " … ".join(map(str, existentes.dias or ["—"]))),
    ]
    tabla("<<", filas)


def calificaciones_en_espera(visto: Tablero) -> None:
    if not visto.en_espera:
        return
    decir()
    decir(
        plural(
            "{n} calificación espera a llegar a su turno.",
            "{n} calificaciones esperan a llegar a su turno.",
            visto.en_espera,
        )
    )
    tabla(
        "<<<<",
        [
            ("★" * s.estrellas, s.chat, s.respuesta_id, _("sin turno, o con varios"))
            for s in visto.sin_turno[:FILAS]
        ],
    )
