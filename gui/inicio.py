"""The `jmax-panel` command: its options, and the checks that come before Qt is loaded."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from gui.diario import abrir_el_diario
from jmax.cli import argumentos
from jmax.cli.consola import avisar, preparar_salida
from jmax.errores import ErrorJmax
from jmax.idioma import _


def sin_pantalla(causa: object) -> str:
    return _(
        "No hay una pantalla en la que abrir la ventana ({causa}). «jmax traza» muestra el mismo "
        "tablero en la consola.",
        causa=causa,
    )


def main(argv: Sequence[str] | None = None) -> int:
    preparar_salida()
    analizador = argumentos.Analizador(prog="jmax-panel", description=_("La ventana de JMAX."))
    analizador.con_version()
    argumentos.con_repo(analizador, o_demo=True)
    analizador.add_argument(
        "--captura", type=Path, metavar="DIR", help=_("guarda un PNG de cada página y sale")
    )
    args = analizador.parse_args(argv)
    pantallas = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, pantallas)):
        avisar(sin_pantalla(_("falta DISPLAY")))
        return 1
    abrir_el_diario()
    try:
        from gui.aplicacion import ejecutar
    except ImportError as error:
        if sys.stderr is None:  # nobody would read it; the launcher shows a dialog
            raise
        avisar(sin_pantalla(error))
        return 1
    try:
        return ejecutar(
            demo=args.demo, repo=args.repo, captura=args.captura, sin_pantalla=sin_pantalla
        )
    except ErrorJmax as error:
        avisar(str(error))
        return 1
