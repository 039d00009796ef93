"""`jmax traer`: import from another JMAX's database, through a mapping of its columns."""

import argparse
from pathlib import Path

from jmax.almacen.apertura import abrir, abrir_para_mirar
from jmax.almacen.rutas import ruta_de_la_base
from jmax.cli import argumentos, dialogo
from jmax.cli.consola import decir, en_una_linea, tabla
from jmax.errores import ErrorJmax
from jmax.idioma import _, decimal
from jmax.intercambio.ajena import mapeo as mapeos
from jmax.intercambio.ajena.archivo import Ajena, abrir_ajena
from jmax.intercambio.ajena.mapeo import Mapeo
from jmax.intercambio.ajena.propuesta import proponer
from jmax.intercambio.ajena.traer import HayDudas, origen_libre, recuerdo_de, traer, ver
from jmax.intercambio.ajena.valores import Duda
from jmax.intercambio.cifrado import NoDescifra
from jmax.intercambio.lineas import Linea


def opciones(orden: argparse.ArgumentParser) -> None:
    poner = orden.add_argument
    poner(
        "base", type=Path, metavar=_("ARCHIVO"), help=_("su jmax.db; si va cifrada, pide la clave")
    )
    poner("--mapeo", type=Path, metavar="TOML", help=_("si no, el de la última vez"))
    poner("--origen", metavar="O", help=_("si no, el de la última vez, o «jmax»"))
    sin_importar = orden.add_mutually_exclusive_group().add_argument
    sin_importar(
        "--proponer", type=Path, metavar="TOML", help=_("escribe ahí un mapeo, para revisarlo")
    )
    sin_importar("--ver", action="store_true", help=_("muestra los últimos turnos, sin guardarlos"))
    argumentos.con_repo(orden)


def ejecutar(args: argparse.Namespace) -> None:
    nuestra = ruta_de_la_base(repo=args.repo)
    mapeo = mapeos.leer(args.mapeo) if args.mapeo else None
    solo_mirar = args.ver or args.proponer
    with abrir_para_mirar(nuestra) if solo_mirar else abrir(nuestra) as base:
        recuerdo = recuerdo_de(base, args.base)
        mapeo = mapeo or (recuerdo.mapeo if recuerdo else None)
        if mapeo is None and not solo_mirar:
            raise ErrorJmax(
                _(
                    "La primera vez hace falta un mapeo de columnas. Escríbelo con --proponer "
                    "mapeo.toml, revísalo, y pásalo con --mapeo."
                )
            )
        ajena = _abrir(args.base, nuestra)
        mapeo = mapeo or proponer(ajena)
        if args.proponer:
            _escribir(args.proponer, ajena, mapeo)
            return
        if args.ver:
            _mostrar(ajena, mapeo)
            return
        origen = args.origen
        if origen is None:
            origen = recuerdo.origen if recuerdo else origen_libre(base)
        try:
            with dialogo.progreso() as mostrar:
                puesta = traer(base, ajena, mapeo, origen, mostrar)
        except HayDudas as error:
            raise ErrorJmax(_por_contestar(error.dudas)) from error
    if puesta.cancelada:
        raise ErrorJmax(str(puesta))
    decir(str(puesta))


def _abrir(ruta: Path, nuestra: Path) -> Ajena:
    try:
        return abrir_ajena(ruta, None, nuestra)
    except NoDescifra:
        return abrir_ajena(ruta, dialogo.pedir_secreto(_("Clave o frase de la base")), nuestra)


def _como_toml(dudas: list[Duda]) -> str:
    return "".join(
        f"{mapeos.comentario(duda.pregunta)}\n"
        f"{mapeos.comentario('; '.join(f'{o}: {t}' for o, t in duda.opciones.items()))}\n"
        f'{mapeos.cadena(duda.clave)} = ""\n'
        for duda in dudas
    )


def _por_contestar(dudas: list[Duda]) -> str:
    aviso = _("Antes de importar, contesta a esto en la sección [lectura] del mapeo:")
    return f"{aviso}\n{_como_toml(dudas)}".rstrip()


def _escribir(ruta: Path, ajena: Ajena, mapeo: Mapeo) -> None:
    contestadas = {clave: valor for clave, valor in mapeo.lectura.items() if valor}
    texto = mapeos.como_toml(Mapeo(mapeo.columnas, contestadas), ajena.tablas)
    try:
        pendientes = ver(ajena, mapeo).pendientes
        texto += _como_toml(pendientes)
        falta = _("Contesta a las preguntas de su sección [lectura].") if pendientes else ""
    except ErrorJmax as error:  # the file is where it will be put right
        falta = str(error)
    try:
        with ruta.open("x", encoding="utf-8") as archivo:
            archivo.write(texto)
    except FileExistsError as error:
        raise ErrorJmax(_("{ruta} ya existe, y no se ha tocado.", ruta=ruta)) from error
    except OSError as error:
        raise ErrorJmax(_("No se puede guardar {ruta}.", ruta=ruta)) from error
    hecho = _("Mapeo propuesto en {ruta}. Revísalo, y pruébalo con --mapeo y --ver.", ruta=ruta)
    decir(f"{hecho} {falta}".strip())


def _mostrar(ajena: Ajena, mapeo: Mapeo) -> None:
    vista = ver(ajena, mapeo)
    if vista.pendientes:
        raise ErrorJmax(_por_contestar(vista.pendientes))
    decir(_("Turnos en la base: {n}. Así se leen los últimos:", n=vista.total))
    titulos = (_("Cuándo"), _("Modelo"), _("Pasos"), _("Fallos"), _("Duración"), _("Estrellas"))
    tabla("<<<>>><<", [("", *titulos, _("Pregunta")), *map(_fila, vista.muestra)])
    for aviso in vista.avisos:
        decir(aviso)


def _fila(linea: Linea) -> tuple[object, ...]:
    t = linea.turno("")
    return (
        "⚠" if t.agotado else "✓" if t.cumplio else "✗",
        f"{t.inicio.astimezone():%Y-%m-%d %H:%M}" if t.inicio else "—",
        en_una_linea(t.modelo, 28),
        len(t.pasos),
        sum(not paso.ok for paso in t.pasos),
        "—" if t.segundos is None else f"{decimal(t.segundos, 1)} s",
        "★" * (linea.estrellas or 0),
        en_una_linea(t.pregunta or "", 32),
    )
