"""`jmax comparar`: a period against the one before, two models, or around each change."""

import argparse
import json
from dataclasses import replace

from jmax.almacen.base import Conexion
from jmax.cli import argumentos, mirar
from jmax.cli.consola import decir, tabla
from jmax.core.filtro import Filtro
from jmax.idioma import _
from jmax.tablero import cambios, comparacion
from jmax.tablero.comparacion import CIFRAS, VEREDICTOS, Comparacion, Intervalo

_CAMBIOS = 10


def opciones(orden: argparse.ArgumentParser) -> None:
    que = orden.add_mutually_exclusive_group().add_argument
    que("--modelos", nargs=2, type=argumentos.nombre, metavar="M", help=_("estos dos modelos"))
    que("--cambios", action="store_true", help=_("antes y después de los últimos cambios"))
    mirar.opciones(orden)


def ejecutar(args: argparse.Namespace) -> None:
    filtro = mirar.filtro(args)
    with mirar.abierta(args) as (base, _lugar), base.lectura() as con:
        todas = _comparaciones(con, filtro, args)
    if args.json:
        print(json.dumps([_como_json(*una) for una in todas], indent=1))
        return
    if not todas:
        decir(_("Nada todavía."))
    for a, b, visto in todas:
        decir()
        filas: list[tuple[str, ...]] = [
            ("", a, b, _("diferencia"), ""),
            (_("Turnos"), str(visto.a.turnos), str(visto.b.turnos), "", ""),
        ]
        for c in visto.contrastes:
            cifras = (_texto(intervalo, c.cifra) for intervalo in (c.a, c.b, c.diferencia))
            filas.append((_(CIFRAS[c.cifra][0]), *cifras, _(VEREDICTOS[c.veredicto])))
        tabla("<>>><", filas)


def _comparaciones(
    con: Conexion, filtro: Filtro, args: argparse.Namespace
) -> list[tuple[str, str, Comparacion]]:
    if args.cambios:
        return [
            (
                f"{c}: {_('antes')}",
                f"{_('desde')} {c.fecha.astimezone():%Y-%m-%d %H:%M}",
                cambios.antes_y_despues(con, filtro, c).comparacion,
            )
            for c in cambios.cambios(con, filtro)[:_CAMBIOS]
        ]
    if args.modelos:
        a, b = args.modelos
        return [
            (
                a,
                b,
                comparacion.de_filtros(con, replace(filtro, modelo=a), replace(filtro, modelo=b)),
            )
        ]
    antes, ahora = comparacion.periodos(con, filtro)
    a, b = (f"{periodo.desde} … {periodo.hasta}" for periodo in (antes, ahora))
    return [(a, b, comparacion.de_filtros(con, antes, ahora))]


def _texto(intervalo: Intervalo | None, cifra: str) -> str:
    if intervalo is None:
        return "—"
    valor, desde, hasta = (f"{v:z.1%}" if cifra == "cumple" else f"{v:z.1f}" for v in intervalo)
    return f"{valor} [{desde}, {hasta}]"


def _como_json(a: str, b: str, visto: Comparacion) -> dict[str, object]:
    cifras = {
        c.cifra: {"a": c.a, "b": c.b, "diferencia": c.diferencia, "veredicto": c.veredicto}
        for c in visto.contrastes
    }
    return {"a": a, "b": b, "turnos": [visto.a.turnos, visto.b.turnos], **cifras}
