"""`--captura`: a picture of each page, once it has loaded."""

import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication

from gui.paginas.conjunto import TITULOS
from gui.ventana import Ventana
from jmax.errores import ErrorJmax
from jmax.idioma import _

TAMANO = QSize(1360, 860)  # the same on any screen


def esperar(ventana: Ventana) -> None:
    """Run the event loop until no job is pending and the layout has settled."""
    while ventana.sesion.pendientes:
        # Not WaitForMoreEvents: Windows delivers the last result and then waits for the next poll,
        # which is a job too.
        time.sleep(0.001)
        QApplication.processEvents()
    for _vuelta in range(4):  # a change of size climbs one layout a pass
        QApplication.processEvents()


def capturar(ventana: Ventana, carpeta: Path) -> None:
    fallos: list[str] = []
    ventana.sesion.fallo.connect(fallos.append)
    ventana.resize(TAMANO)
    esperar(ventana)
    if ventana.error:
        raise ventana.error
    for pagina in TITULOS:
        ventana.navegacion.ir(pagina)
        esperar(ventana)
        ruta = carpeta / f"{pagina}.png"
        with suppress(OSError):  # saving fails next, and says so
            carpeta.mkdir(parents=True, exist_ok=True)
        if not ventana.grab().save(str(ruta)):
            raise ErrorJmax(_("No se puede guardar {ruta}.", ruta=ruta))
    if fallos:
        raise ErrorJmax(fallos[0])
