"""`jmax diagnostico`: check each part, and print what a support ticket needs.

It prints counts, versions and paths: never a key, a hint or a word of a conversation.
"""

import argparse
import os
import platform
import shutil
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from threading import Event

from jmax import __version__
from jmax.agente.buscar import modelos_de
from jmax.almacen import ajustes, copias, esquema, fallos
from jmax.almacen.apertura import abrir
from jmax.almacen.base import Base
from jmax.almacen.clave import claves_guardadas
from jmax.almacen.rutas import casa, ruta_de_la_base
from jmax.cli import argumentos
from jmax.cli.consola import decir
from jmax.core import calificaciones, literal, recuento
from jmax.core.archivo import Archivo
from jmax.errores import ErrorJmax
from jmax.idioma import _, decimal, idioma, plural
from jmax.tablero.datos import datos


class _NoProcede(Exception):
    """There is nothing to check, which is no fault."""


def opciones(orden: argparse.ArgumentParser) -> None:
    orden.add_argument("--url", help=_("el servidor de modelos; si no, el elegido en la ventana"))
    orden.add_argument(
        "--reparar", action="store_true", help=_("rehace las sumas si no cuadran con los turnos")
    )
    argumentos.con_repo(orden)


def ejecutar(args: argparse.Namespace) -> None:
    decir(
        f"JMAX Panel {__version__} · Python {platform.python_version()} · {sys.platform}"
        f" {platform.release()} · {idioma()}"
    )
    with ExitStack() as abiertas:
        revision = _Revision(args.repo, abiertas)
        fallidas = [
            titulo
            for titulo, comprobar in (
                (_("Clave"), _clave),
                (_("Base de datos"), revision.base),
                (_("Sumas"), partial(revision.sumas, args.reparar)),
                (_("Copias"), revision.copias),
                ("_HINTS", _pistas),
                (_("Servidor"), partial(_servidor, args.url)),
            )
            if not _informar(titulo, comprobar)
        ]
    if fallidas:
        raise ErrorJmax(_("Algo falla en: {partes}.", partes=", ".join(fallidas)))


def _informar(titulo: str, comprobar: Callable[[], str]) -> bool:
    try:
        signo, texto = "✓", comprobar()
    except _NoProcede as motivo:
        signo, texto = "·", str(motivo)
    except ErrorJmax as error:
        signo, texto = "✗", str(error)
    decir(f"{signo} {titulo}: {texto}")
    return signo != "✗"


def _clave() -> str:
    if not claves_guardadas():
        raise _NoProcede(_("no hay ninguna guardada"))
    return "JMAX_DB_KEY" if os.environ.get("JMAX_DB_KEY") else _("guardada en este equipo")


class _Revision:
    def __init__(self, repo: bool, abiertas: ExitStack) -> None:
        self._repo, self._abiertas = repo, abiertas
        self._sana: Base | None = None

    @property
    def _ruta(self) -> Path:
        return ruta_de_la_base(repo=self._repo)

    def base(self) -> str:
        try:
            base = self._abiertas.enter_context(abrir(self._ruta, solo_lectura=True))
        except fallos.BaseAusente as error:
            raise _NoProcede(error) from None
        with base.lectura() as con:
            if not copias.sana(con):
                raise fallos.BaseDanada(base.ruta)
            motor = con.execute("PRAGMA cipher_version").fetchone()[0]
        self._sana, visto = base, datos(base)
        return _(
            "{ruta}, íntegra. Formato {formato}, SQLCipher {motor}. Turnos: {turnos}; orígenes: "
            "{origenes}; calificaciones sin turno: {sueltas}. Ocupa {mb} MB, y quedan {libres} GB "
            "libres.",
            ruta=base.ruta,
            formato=esquema.version_actual(),
            motor=motor,
            turnos=sum(origen.turnos for origen in visto.origenes),
            origenes=len(visto.origenes),
            sueltas=calificaciones.en_espera(base),
            mb=decimal(visto.bytes / 1e6, 1),
            libres=decimal(shutil.disk_usage(base.ruta.parent).free / 1e9, 1),
        )

    def sumas(self, reparar: bool) -> str:
        if self._sana is None:
            raise _NoProcede(_("sin una base que leer, no se comprueban"))
        if not (tablas := ", ".join(recuento.descuadres(self._sana))):
            return _("cuadran con un recuento de los turnos")
        if not reparar:
            raise ErrorJmax(_("{tablas} no cuadran. Rehazlas con --reparar.", tablas=tablas))
        with abrir(self._ruta) as base:
            recuento.rehacer(base)
        return _("{tablas} no cuadraban, y se han rehecho", tablas=tablas)

    def copias(self) -> str:
        if not (todas := copias.listar(self._ruta)):
            raise _NoProcede(_("todavía no hay ninguna"))
        ultima = f"{todas[0].fecha:%Y-%m-%d %H:%M}"
        return _("{n}; la última, del {fecha}", n=len(todas), fecha=ultima)


def _pistas() -> str:
    archivo = Archivo()
    cuantas = len(literal.leer(archivo.leer()))
    if not (os.access(archivo.ruta, os.W_OK) and os.access(archivo.ruta.parent, os.W_OK)):
        raise ErrorJmax(_("{ruta} es de solo lectura: no admite pistas.", ruta=archivo.ruta))
    return plural("{n} pista en {ruta}", "{n} pistas en {ruta}", cuantas, ruta=archivo.ruta)


def _servidor(url: str | None) -> str:
    if not (url := url or ajustes.leer(casa()).servidor):
        raise _NoProcede(_("no hay ninguno elegido; indícalo con --url"))
    modelos = modelos_de(url, Event())
    return _("{url} contesta. Modelos: {modelos}", url=url, modelos=", ".join(modelos[:5]) or "—")
