"""`jmax pistas`: the fixed hints in `harness.py`."""

import argparse

from jmax.almacen.apertura import abrir
from jmax.almacen.base import Base
from jmax.almacen.rutas import ruta_de_la_base
from jmax.cli import argumentos
from jmax.cli.consola import avisar, decir, tabla
from jmax.cli.traza_texto import aprendida
from jmax.core import pistas
from jmax.core.filtro import TODO
from jmax.core.promocion import TIPOS, Promotor, Propuesta
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.tablero.consejos import consejos


def opciones(orden: argparse.ArgumentParser) -> None:
    accion = argumentos.con_acciones(orden)
    accion("listar", _("las pistas fijas y las aprendidas"))
    promover = accion("promover", _("fija una pista en _HINTS"))
    quitar = accion("quitar", _("quita una pista fija"))
    for una in (promover, quitar):
        una.add_argument(
            "clave",
            type=argumentos.nombre,
            metavar=_("CLAVE"),
            help=_("una firma, una herramienta o *"),
        )
        una.add_argument("--ver", action="store_true", help=_("muestra el cambio sin escribirlo"))
    promover.add_argument("--texto", metavar="T", help=_("el texto; sin él, el aprendido"))
    poner = accion("probar", _("compara en un modelo la pista actual con un borrador")).add_argument
    poner(
        "clave",
        type=argumentos.nombre,
        metavar=_("CLAVE"),
        help=_("una firma, una herramienta o *"),
    )
    poner("--texto", required=True, metavar="T", help=_("el borrador"))
    poner("--url", help=_("la dirección del servidor"))
    poner(
        "--modelo",
        type=argumentos.nombre,
        metavar="M",
        help=_("el modelo, si el servidor tiene varios"),
    )
    poner(
        "--enviar-fuera", action="store_true", help=_("permite enviar texto grabado a otro equipo")
    )
    accion("historial", _("los cambios de harness.py"))
    accion("deshacer", _("deshace el último cambio que no se hizo a mano")).add_argument(
        "n", nargs="?", type=argumentos.natural, metavar="N", help=_("o este cambio del historial")
    )
    accion("recuperar", _("vuelve a escribir tus pistas que faltan en el archivo"))


def ejecutar(args: argparse.Namespace) -> None:
    with abrir(ruta_de_la_base(repo=args.repo)) as base:
        promotor = Promotor(base)
        if args.accion == "listar":
            _listar(base, promotor)
        elif args.accion == "probar":
            from jmax.cli.pistas_probar import probar

            probar(base, promotor, args)
        elif args.accion == "historial":
            _historial(promotor)
        elif args.accion == "deshacer":
            _mostrar(promotor.deshacer(args.n))
            decir(_("Deshecho en {ruta}.", ruta=promotor.archivo.ruta))
        else:
            _cambiar(base, promotor, args)


def _cambiar(base: Base, promotor: Promotor, args: argparse.Namespace) -> None:
    fijas = promotor.sincronizar()
    if args.accion == "recuperar":
        propuesta = fijas.proponer(promotor.faltan())
    elif args.accion == "quitar":
        propuesta = fijas.proponer({args.clave: None})
    else:
        texto = _aprendida(base, args.clave) if args.texto is None else args.texto
        propuesta = fijas.proponer({args.clave: texto})
    if propuesta.antes == propuesta.despues:
        decir(_("harness.py ya está así. No hay nada que cambiar."))
        return
    _mostrar(propuesta)
    if not getattr(args, "ver", False):
        promotor.aplicar(propuesta)
        decir(
            _("Escrito en {ruta}. «jmax pistas deshacer» lo revierte.", ruta=promotor.archivo.ruta)
        )


def _aprendida(base: Base, clave: str) -> str:
    with base.lectura() as con:
        for historial in pistas.historiales(con, TODO, firma=clave):
            if texto := historial.consejo():
                return texto
    raise ErrorJmax(
        _(
            "No hay ninguna pista aprendida para «{clave}». Escribe la tuya con --texto.",
            clave=clave,
        )
    )


def _mostrar(propuesta: Propuesta) -> None:
    decir("\n".join(propuesta.diff()))


def _listar(base: Base, promotor: Promotor) -> None:
    fijas = promotor.sincronizar()
    with base.lectura() as con:
        aprendidas = consejos(con, TODO, fijas.pistas).aprendidas
    decir(_("Fijas, en {ruta}", ruta=promotor.archivo.ruta))
    tabla("<<", fijas.pistas.items())
    if aprendidas:
        decir("\n" + _("Aprendidas"))
        tabla("<<", map(aprendida, aprendidas))
    if faltan := promotor.faltan():
        decir("\n" + _("Tuyas que faltan en el archivo («jmax pistas recuperar» las escribe)"))
        tabla("<<", faltan.items())
    if fijas.problema:
        avisar(fijas.problema)


def _historial(promotor: Promotor) -> None:
    if problema := promotor.sincronizar().problema:
        avisar(problema)
    cambios = promotor.historial()
    if not cambios:
        decir(_("Nada todavía."))
    tabla(
        "><<<<",
        [
            (
                *(cambio.n, f"{cambio.fecha.astimezone():%Y-%m-%d %H:%M}", _(TIPOS[cambio.tipo])),
                ", ".join(diferencia.clave for diferencia in cambio.claves),
                _("deshecho") if cambio.deshecho else "",
            )
            for cambio in cambios
        ],
    )
