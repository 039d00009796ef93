"""This product: `jmax recibir` takes the traces, and the window's own functions query them."""

import os
import statistics
import sys
from datetime import date
from pathlib import Path
from typing import ClassVar

from benchmarks import ventana
from benchmarks.pares.producto import PAGINA, Producto, Totales
from jmax.almacen.apertura import abrir
from jmax.almacen.clave import clave_al_azar
from jmax.core.archivo import Archivo
from jmax.core.calificaciones import calificar_turno
from jmax.core.filtro import TODO, Filtro
from jmax.intercambio.otlp.buzon import ORIGEN
from jmax.tablero.cerebros import cerebros
from jmax.tablero.cifras import juntar, totales
from jmax.tablero.herramientas import herramientas
from jmax.tablero.turnos import Busqueda, turnos

_TOKEN = clave_al_azar()
# The real command, with a token that is not the user's.
_RECIBIR = """
import os, sys
from jmax.cli import main
from jmax.intercambio.otlp import acceso
acceso.token = lambda: os.environ["TOKEN"]
main(["recibir", "--puerto", sys.argv[1]])
"""


class Propio(Producto):
    nombre = "JMAX Panel"
    cabeceras: ClassVar[dict[str, str]] = {"Authorization": f"Bearer {_TOKEN}"}

    def __init__(self, carpeta: Path) -> None:
        super().__init__(carpeta)
        self.base = carpeta / "backend" / "data" / "jmax.db"
        (carpeta / "harness.py").write_bytes(Archivo().de_serie())
        self._variables = {
            "JMAX_HOME": str(carpeta),
            "JMAX_DB_KEY": clave_al_azar(),
            "JMAX_HARNESS": str(carpeta / "harness.py"),
        }
        self._abierta = abrir(self.base, clave=self._variables["JMAX_DB_KEY"])
        self._pico = 0.0

    def escuchar(self) -> None:
        entorno = {**os.environ, **self._variables, "TOKEN": _TOKEN, "PYTHONPATH": str(Path.cwd())}
        self.lanzar([sys.executable, "-c", _RECIBIR, self.puerto], entorno, "/")

    def guardadas(self) -> int:
        with self._abierta.lectura() as con:
            return totales(con, TODO).turnos

    def preparar(self) -> float:
        self.parar()
        self._abierta.cerrar()  # the last to close folds the journal into the file
        medidas = [ventana.medir(self._variables) for _vez in range(3)]
        self._pico = max(medida["pico"] for medida in medidas)
        self._abierta = abrir(self.base, clave=self._variables["JMAX_DB_KEY"])
        return float(statistics.median(medida["arranque"] for medida in medidas))

    def memoria(self) -> float:
        """The window's peak, after every page."""
        return self._pico

    def cifras(self, desde: float, hasta: float) -> Totales:
        filtro = Filtro(date.fromtimestamp(desde), date.fromtimestamp(hasta))
        with self._abierta.lectura() as con:
            c = juntar(cerebro.cifras for cerebro in cerebros(con, filtro))
            fallos = sum(herramienta.fallos for herramienta in herramientas(con, filtro))
        return Totales(c.turnos, c.turnos - c.cumplidos, fallos)

    def ultimas(self, palabra: str = "") -> int:
        with self._abierta.lectura() as con:
            return len(turnos(con, TODO, Busqueda(palabra), cuantos=PAGINA))

    def calificar(self, traza: str) -> None:
        calificar_turno(self._abierta, traza, ORIGEN, 4)
