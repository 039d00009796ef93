"""Command-line parsing in the interface language, and the options that commands share."""

import argparse
import re
from collections.abc import Callable
from datetime import date
from typing import Any, NoReturn

from jmax import __version__
from jmax.idioma import _, marcar

# argparse words its own errors in English.
_QUEJAS = {
    r"the following arguments are required: (?P<que>.*)": marcar("falta {que}"),
    r"unrecognized arguments: (?P<que>.*)": marcar("no entiendo {que}"),
    r"argument (?P<que>\S+): expected .*": marcar("a {que} le falta su valor"),
    r"argument (?P<que>\S+): not allowed with argument (?P<otro>.*)": marcar(
        "{que} no se puede usar con {otro}"
    ),
    r"argument \S+: invalid choice: (?P<que>.*) \(choose from (?P<otro>.*)\)": marcar(
        "{que} no vale; elige entre {otro}"
    ),
    r"argument (?P<que>\S+): (?P<otro>.*)": marcar("{que}: {otro}"),
}


class _Formato(argparse.HelpFormatter):
    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None = None) -> None:
        super().add_usage(usage, actions, groups, _("uso: ") if prefix is None else prefix)


class Analizador(argparse.ArgumentParser):
    def __init__(self, **ajustes: Any) -> None:
        super().__init__(**ajustes, add_help=False, allow_abbrev=False, formatter_class=_Formato)
        self._positionals.title, self._optionals.title = _("argumentos"), _("opciones")
        self.add_argument("-h", "--help", action="help", help=_("muestra esta ayuda"))

    def con_version(self) -> None:
        self.add_argument(
            "--version", action="version", version=__version__, help=_("muestra la versión")
        )

    def error(self, message: str) -> NoReturn:
        for patron, plantilla in _QUEJAS.items():
            if queja := re.fullmatch(patron, message, re.S):
                message = _(plantilla, **queja.groupdict())
                break
        self.exit(
            2, _("{orden}: {causa}. Mira {orden} --help.", orden=self.prog, causa=message) + "\n"
        )


def con_repo(analizador: argparse.ArgumentParser, *, o_demo: bool = False) -> None:
    grupo = analizador.add_mutually_exclusive_group()
    grupo.add_argument(
        "--repo", action="store_true", help=_("usa la base de desarrollo, la del código fuente")
    )
    if o_demo:
        grupo.add_argument(
            "--demo", action="store_true", help=_("usa datos de ejemplo, sin tocar los tuyos")
        )


def con_acciones(orden: argparse.ArgumentParser) -> Callable[[str, str], argparse.ArgumentParser]:
    """Gives the function that adds an action, by its name and its help, to a command."""
    acciones = orden.add_subparsers(dest="accion", required=True, title=_("acciones"))

    def accion(nombre: str, ayuda: str) -> argparse.ArgumentParser:
        una = acciones.add_parser(nombre, help=ayuda, description=ayuda)
        con_repo(una)
        return una

    return accion


def natural(texto: str) -> int:
    if not re.fullmatch(r"\s*[0-9]{1,15}\s*", texto):
        raise argparse.ArgumentTypeError(
            _("«{valor}» no es un número entero de 0 en adelante", valor=texto)
        )
    return int(texto)


def dia(texto: str) -> date:
    """Year first, which is the only order that cannot be misread."""
    if partes := re.fullmatch(r"\s*(\d{4})[-/.]?(\d\d|\d(?=\D))[-/.]?(\d\d?)\s*", texto):
        try:
            return date(*map(int, partes.groups()))
        except ValueError:
            pass
    raise argparse.ArgumentTypeError(
        _("«{valor}» no es un día escrito como año-mes-día, por ejemplo 2026-11-02", valor=texto)
    )


def nombre(texto: str) -> str:
    """Any text that can be stored. Bytes that the system could not decode cannot."""
    try:
        texto.encode()
    except UnicodeError:
        raise argparse.ArgumentTypeError(_("tiene caracteres que no son texto válido")) from None
    return texto
