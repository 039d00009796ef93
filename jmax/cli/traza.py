"""`jmax traza`: the dashboard, read-only."""

import argparse
from contextlib import ExitStack

from jmax.almacen.apertura import abrir_para_mirar
from jmax.almacen.rutas import ruta_de_la_base
from jmax.cli import argumentos, traza_json, traza_texto
from jmax.cli.consola import avisar, decir
from jmax.core.archivo import Archivo
from jmax.core.filtro import Filtro
from jmax.core.lugar import Lugar
from jmax.core.presupuestos import leer_topes
from jmax.core.promocion import Promotor
from jmax.errores import ErrorJmax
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
    poner("--json", action="store_true", help=_("escribe JSON, sin redondear"))
    poner("--desde", type=argumentos.dia, metavar="D", help=_("primer día, como 2026-11-02"))
    poner("--hasta", type=argumentos.dia, metavar="D", help=_("último día, incluido"))
    poner("--modelo", type=argumentos.nombre, metavar="M", help=_("solo este modelo"))
    poner("--origen", type=argumentos.nombre, metavar="O", help=_("solo este origen"))
    argumentos.con_repo(orden, o_demo=True)


def ejecutar(args: argparse.Namespace) -> None:
    if args.desde and args.hasta and args.desde > args.hasta:
        raise ErrorJmax(_("--desde es posterior a --hasta."))
    filtro = Filtro(args.desde, args.hasta, args.modelo, args.origen)
    a_medida = None if args.tope is None else leer_topes(args.tope)
    with ExitStack() as pila:
        if args.demo:
            from jmax.demo import demo

            lugar = pila.enter_context(demo())
        else:
            lugar = Lugar(ruta_de_la_base(repo=args.repo))
        base = pila.enter_context(abrir_para_mirar(lugar.base, clave=lugar.clave))
        con = pila.enter_context(base.lectura())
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
    if args.demo:
        decir(_("DATOS DE EJEMPLO: uso simulado, no el tuyo."))
    if existentes is None:
        traza_texto.informe(visto, ultimos, repeticiones)
    else:
        traza_texto.sin_turnos(existentes, lugar.base)
    traza_texto.calificaciones_en_espera(visto)
