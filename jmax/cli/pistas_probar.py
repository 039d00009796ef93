"""`jmax pistas probar`: the current hint against a draft, on a real model."""

import argparse
from threading import Event

from jmax.agente import Opciones
from jmax.agente.contrato import URL_DE_COSTUMBRE
from jmax.agente.ensayo import REACCIONES, TEXTOS, Replica, ensayar, recuento
from jmax.almacen.base import Base
from jmax.cli.consola import avisar, decir, en_una_linea, tabla
from jmax.core.filtro import TODO
from jmax.core.promocion import Promotor
from jmax.idioma import _
from jmax.tablero.detalle import evidencia


def probar(base: Base, promotor: Promotor, args: argparse.Namespace) -> None:
    with base.lectura() as con:
        visto = evidencia(con, TODO, args.clave)
    opciones = Opciones(args.url or URL_DE_COSTUMBRE, args.modelo)
    fijas = promotor.sincronizar().pistas
    replicas: list[Replica] = []
    for pareja in ensayar(
        visto.ejemplos,
        args.texto,
        fijas,
        visto.historial,
        opciones,
        Event(),
        puede_salir=args.enviar_fuera,
        avisar=avisar,
    ):
        replicas += pareja
        for una in pareja:
            cual = f"{una.caso}/{len(visto.ejemplos)} {_(TEXTOS[una.con_borrador])}"
            decir(f"{cual}: {en_una_linea(una.texto, 100)}\n", fin="")
    decir()
    filas = [
        (_(nombre), *recuento(replicas, con_borrador).values())
        for con_borrador, nombre in TEXTOS.items()
    ]
    tabla("<>>>", [("", *map(_, REACCIONES.values())), *filas])
