"""`jmax copias`: list, make and restore backups."""

import argparse
from pathlib import Path

from jmax.almacen import copias
from jmax.almacen.apertura import abrir
from jmax.almacen.restauracion import OtraClave, restaurar
from jmax.almacen.rutas import ruta_de_la_base
from jmax.cli import argumentos
from jmax.cli.consola import decir, tabla
from jmax.cli.recuperacion import con_archivo, pedir_la_clave
from jmax.errores import ErrorJmax
from jmax.idioma import _, decimal


def opciones(orden: argparse.ArgumentParser) -> None:
    accion = argumentos.con_acciones(orden)
    accion("listar", _("las copias que hay, la más reciente primero"))
    accion("hacer", _("hace una copia ahora, que no caduca"))
    una = accion("restaurar", _("vuelve a una copia; la base actual se guarda como otra"))
    una.add_argument(
        "copia",
        nargs="?",
        type=Path,
        metavar=_("ARCHIVO"),
        help=_("si no, la última que esté bien"),
    )
    una.add_argument(
        "--recuperacion", action="store_true", help=_("pide la clave de recuperación de la copia")
    )
    con_archivo(una)


def ejecutar(args: argparse.Namespace) -> None:
    ruta = ruta_de_la_base(repo=args.repo)
    if args.accion == "listar":
        _listar(ruta)
    elif args.accion == "hacer":
        with abrir(ruta, solo_lectura=True) as base:
            hecha = copias.copiar(base.ruta, str(base.clave), "manual")
        decir(_("Copia hecha y comprobada: {ruta}", ruta=hecha))
    else:
        de = args.copia
        if de and not de.exists() and (copias.carpeta(ruta) / de).exists():
            de = copias.carpeta(ruta) / de  # by the name that `listar` shows
        clave = pedir_la_clave(args) if args.recuperacion or args.archivo_de_clave else None
        try:
            decir(str(restaurar(ruta, de, clave)))
        except OtraClave as error:
            raise error if clave else ErrorJmax(f"{error} {_('Añade --recuperacion.')}") from None


def _listar(ruta: Path) -> None:
    if not (todas := copias.listar(ruta)):
        decir(_("No hay ninguna copia en {ruta}.", ruta=copias.carpeta(ruta)))
        return
    decir(str(copias.carpeta(ruta)))
    tabla(
        "<<><",
        (
            (
                f"{c.fecha:%Y-%m-%d %H:%M}",
                _(copias.MOTIVOS[c.motivo]),
                f"{decimal(c.bytes / 1e6, 1)} MB",
                c.ruta.name,
            )
            for c in todas
        ),
    )
