"""`jmax topes`: try, set and undo a model's own caps."""

import argparse

from jmax.almacen.apertura import abrir
from jmax.almacen.base import Base
from jmax.almacen.rutas import ruta_de_la_base
from jmax.cli import argumentos
from jmax.cli.consola import decir, tabla
from jmax.core import topes
from jmax.core.filtro import TODO
from jmax.core.presupuestos import leer_topes
from jmax.errores import ErrorJmax
from jmax.idioma import _


def opciones(orden: argparse.ArgumentParser) -> None:
    accion = argumentos.con_acciones(orden)
    accion("listar", _("los cambios de topes"))
    probar = accion("probar", _("qué cortaría el tope en vivo, el de la guía y el recomendado"))
    fijar = accion("fijar", _("fija topes propios para un modelo"))
    quitar = accion("quitar", _("vuelve a los topes automáticos"))
    for una in (probar, fijar, quitar):
        una.add_argument("modelo", type=argumentos.nombre, metavar="M")
    fijar.add_argument("tope", metavar="T", help="pasos=8,segundos=60")
    accion("deshacer", _("deshace el último cambio de topes"))


def ejecutar(args: argparse.Namespace) -> None:
    with abrir(ruta_de_la_base(repo=args.repo)) as base:
        if args.accion == "probar":
            _probar(base, args.modelo)
        elif args.accion == "listar":
            _listar(base)
        else:
            if args.accion == "deshacer":
                modelo = topes.deshacer(base).modelo
            else:
                modelo = args.modelo
                topes.fijar(base, modelo, leer_topes(args.tope) if args.accion == "fijar" else {})
            with base.lectura() as con:
                ahora = topes.propios(con).get(modelo, {})
            decir(f"{modelo}: {topes.en_palabras(ahora)}")


def _listar(base: Base) -> None:
    with base.lectura() as con:
        cambios = topes.historial(con)
    if not cambios:
        decir(_("Nada todavía."))
    filas = [
        (
            f"{c.fecha.astimezone():%Y-%m-%d %H:%M}",
            c.modelo,
            topes.en_palabras(c.despues),
            _("deshecho") * c.deshecho,
        )
        for c in cambios
    ]
    tabla("<<<<", filas)


def _probar(base: Base, modelo: str) -> None:
    from jmax.tablero.margen import MARCAS, margen

    with base.lectura() as con:
        visto = margen(con, TODO, modelo)
    if visto is None:
        raise ErrorJmax(_("No hay turnos de {modelo}.", modelo=modelo))
    filas: list[tuple[object, ...]] = [
        ("", _("pasos"), _("segundos"), _("ESTRANGULA"), _("ahorra"))
    ]
    for nombre, p in visto.marcas.items():
        cifras = (
            p.tope.pasos,
            f"{p.tope.segundos:g}",
            p.resultado.estrangula,
            f"{p.resultado.ahorra:.1f} s",
        )
        filas.append((_(MARCAS[nombre]), *cifras))
    tabla("<>>>>", filas)
