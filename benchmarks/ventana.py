"""The real window, in a process of its own: start-up, each page, stalls and peak memory.

python -m benchmarks.ventana    # on the data that JMAX_HOME names
"""

import itertools
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gui.ventana import Ventana


def medir(entorno: dict[str, str] | None = None) -> dict[str, Any]:
    """`arranque` is the seconds from starting the process until Resumen's charts are painted."""
    orden = [sys.executable, "-m", "benchmarks.ventana", str(time.time())]
    entorno = {"QT_QPA_PLATFORM": "offscreen", **os.environ, **(entorno or {})}
    hecho = subprocess.run(orden, env=entorno, capture_output=True, check=True)
    medidas: dict[str, Any] = json.loads(hecho.stdout)
    return medidas


def pico(pid: int | str = "self") -> float:
    """The most memory that a process has held, in MB; 0 where the system does not tell."""
    estado = Path(f"/proc/{pid}/status")
    hallado = estado.exists() and re.search(r"VmHWM:\s+(\d+)", estado.read_text())
    return int(hallado[1]) / 1024 if hallado else 0


def _recorrer(nacimiento: float, ventana: "Ventana", _carpeta: Path) -> None:
    from PySide6.QtCore import Qt, QTimer

    from gui.captura import esperar
    from gui.paginas.conjunto import TITULOS

    esperar(ventana)
    if ventana.error:
        raise ventana.error
    medidas: dict[str, Any] = {"arranque": time.time() - nacimiento, "al abrir": pico()}
    latidos: list[float] = []
    reloj = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    reloj.timeout.connect(lambda: latidos.append(time.perf_counter()))
    reloj.start()

    def gesto(accion: Callable[[], object]) -> tuple[float, float]:
        """The ms until it has settled, and the longest that the interface thread was away."""
        latidos[:] = [time.perf_counter()]
        accion()
        esperar(ventana)
        latidos.append(time.perf_counter())
        parada = max(b - a for a, b in itertools.pairwise(latidos))
        return 1000 * (latidos[-1] - latidos[0]), 1000 * parada

    gestos = {"all time": gesto(ventana.filtros.mostrar_todo)}
    for vuelta in ("first visit", "again"):
        for pagina in [*[*TITULOS][1:], "resumen"]:
            gestos[f"{pagina}, {vuelta}"] = gesto(partial(ventana.navegacion.ir, pagina))
    print(json.dumps(medidas | {"gestos": gestos, "pico": pico()}))


def informar(medidas: dict[str, Any]) -> None:
    print(
        f"{'window, charts drawn':34}{medidas['arranque']:8.2f} s    {medidas['al abrir']:.0f} MB"
    )
    for nombre, (total, parada) in medidas["gestos"].items():
        print(f"{f'  {nombre}':34}{total:8.0f} ms   longest stall {parada:.0f}")
    print(f"{'window, after every page':34}{medidas['pico']:8.0f} MB")


if __name__ == "__main__" and sys.argv[1:]:
    from gui import aplicacion, inicio

    vars(aplicacion)["capturar"] = partial(_recorrer, float(sys.argv[1]))
    sys.exit(inicio.main(["--captura", "."]))
elif __name__ == "__main__":
    informar(medir())
