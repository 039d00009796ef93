"""`jmax exportar`: write the turns of a filter to a file. It only reads the database."""

import argparse
import json
import signal
from dataclasses import replace
from pathlib import Path

from jmax.cli import dialogo, mirar
from jmax.cli.consola import decir
from jmax.idioma import _
from jmax.intercambio.piloto import comprobar_frase
from jmax.intercambio.salida import hoja
from jmax.intercambio.salida.exportar import EXTENSIONES, Pedido, comprobar, exportar, formato_de


def opciones(orden: argparse.ArgumentParser) -> None:
    poner = orden.add_argument
    poner("archivo", type=Path, metavar=_("ARCHIVO"), help=_("si acaba en .gz, va comprimido"))
    poner(
        "--formato",
        choices=list(EXTENSIONES),
        help=_("si no, por el nombre: .csv, .otlp.jsonl, .jmax (piloto, cifrado), o jsonl"),
    )
    poner(
        "--con-texto",
        action="store_true",
        help=_("añade conversaciones, argumentos, resultados, errores y comentarios"),
    )
    poner(
        "--decimal",
        choices=["coma", "punto"],
        help=_("la marca decimal del CSV, si no es la de este equipo; con coma, separa con ;"),
    )
    mirar.opciones(orden)


def ejecutar(args: argparse.Namespace) -> None:
    pedido = Pedido(
        args.archivo,
        args.formato or formato_de(args.archivo),
        mirar.filtro(args),
        args.con_texto,
        args.decimal == "coma" if args.decimal else hoja.usa_coma(),
    )
    with mirar.abierta(args) as (base, _lugar):
        if pedido.formato == "piloto":
            comprobar(base, pedido)  # before making the user type
            pedido = replace(pedido, frase=_frase_nueva())
        # Being told to end must also take the unfinished file away.
        anterior = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with dialogo.progreso() as mostrar:
                hecho = exportar(base, pedido, mostrar)
        finally:
            signal.signal(signal.SIGTERM, anterior)
    if args.json:
        campos = {"archivo": str(pedido.ruta), "formato": pedido.formato, "turnos": hecho.turnos}
        print(json.dumps(campos | {"con_texto": pedido.con_texto, "aviso": str(hecho)}))
    else:
        decir(str(hecho))


def _frase_nueva() -> str:
    frase = dialogo.pedir_secreto(_("Frase para cifrar el archivo"))
    comprobar_frase(frase)
    if dialogo.hay_alguien():
        comprobar_frase(frase, dialogo.pedir_secreto(_("Repite la frase")))
    return frase
