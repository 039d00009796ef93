"""`jmax traza`: the dashboard, read-only."""

import argparse

from jmax.cli import argumentos, mirar, traza_json, traza_texto
from jmax.cli.consola import avisar
from jmax.core.archivo import Archivo
from jmax.core.presupuestos import leer_topes
from jmax.core.promocion import Promotor
from jmax.idioma import _
from jmax.tablero.secciones import catalogo, tablero
from jmax.tablero.turnos import turnos

TURNOS = 15


def opciones(orden: argparse.ArgumentParser) -> None:
    poner = orden.add_argument
    poner(
        "--turnos",
        type=argumentos.natural,
        default=TURNOS,
        metavar="N",
        help=_("cuántos turnos listar"),
    )
    poner("--presupuestos", action="store_true", help=_("prueba otros topes sobre lo grabado"))
    poner("--tope", metavar="T", help=_("prueba además este: pasos=8,segundos=60"))
    mirar.opciones(orden)


def ejecutar(args: argparse.Namespace) -> None:
    filtro = mirar.filtro(args)
    a_medida = None if args.tope is None else leer_topes(args.tope)
    with mirar.abierta(args) as (base, lugar), base.lectura() as con:
        fijas = Promotor(base, Archivo(lugar.harness)).fijas()
        visto = tablero(base, filtro, fijas.pistas)
        ultimos = turnos(con, filtro, cuantos=args.turnos)
        repeticiones = None
        if args.presupuestos or a_medida:
            from jmax.core.repeticion import comparar  # numpy takes longer to load than the rest

            repeticiones = comparar(base, filtro, a_medida)
        existentes = None if visto.cifras.turnos else catalogo(base)

    if fijas.problema:
        avisar(fijas.problema)
    if args.json:
        print(traza_json.informe(visto, ultimos, repeticiones, demo=args.demo))
        return
    if existentes is None:
        traza_texto.informe(visto, ultimos, repeticiones)
    else:
        traza_texto.sin_turnos(existentes, lugar.base)
    traza_texto.calificaciones_en_espera(visto)
