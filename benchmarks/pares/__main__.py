"""Load the same traces into this product, MLflow and Phoenix, and print the ratios. Linux only.

python -m benchmarks.pares [--trazas 10000] [--entornos build/pares]

Each peer is installed in an environment of its own, about 600 MB, and listens on loopback.
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import trazas
from benchmarks.datos import FIN
from benchmarks.pares.mlflow import MLflow
from benchmarks.pares.phoenix import Phoenix
from benchmarks.pares.producto import PAGINA, Par, Producto, Totales
from benchmarks.pares.propio import Propio
from jmax.intercambio.otlp import binario

_COMUN, _RARA = "PermissionError", "CuotaAgotadaError"
_POR_ENVIO = 70  # 490 spans, about an exporter's full batch
_VECES = 15
_RITMO = "Traces received and stored, a second"


class _Carga:
    """The requests, and what each product must answer once it has them."""

    def __init__(self, cuantas: int) -> None:
        corpus = trazas.Corpus("openinference")
        todas = list(corpus.trazas(cuantas))
        self.modelos, self.herramientas = corpus.modelos, corpus.herramientas
        fallidas = [span for *pasos, _raiz in todas for span in pasos if span.status.message]
        for span in fallidas[1::4]:
            span.status.message = f"{_COMUN}: {span.status.message}"
        fallidas[0].status.message = f"{_RARA}: {fallidas[0].status.message}"
        perdidas = sum(bool(traza[-1].status.message) for traza in todas)
        self.totales = Totales(cuantas, perdidas, len(fallidas))
        self.ids = [traza[0].trace_id.hex() for traza in todas]
        self.cuerpos = [
            trazas.cuerpo(binario.TIPO, [s for traza in todas[i : i + _POR_ENVIO] for s in traza])
            for i in range(0, cuantas, _POR_ENVIO)
        ]


def _cargar(producto: Producto, carga: _Carga) -> float:
    """Traces a second, until the last is in the file: Phoenix answers before it stores."""
    comienzo = time.perf_counter()
    for cuerpo in carga.cuerpos:
        tipo = {"Content-Type": binario.TIPO}
        while (estado := producto.pedir("/v1/traces", cuerpo, **tipo)[0]) in (429, 503):
            time.sleep(0.5)
        if estado != 200:
            sys.exit(f"{producto.nombre} answered {estado}")
    while producto.guardadas() < len(carga.ids):
        if time.perf_counter() - comienzo > 60 + len(carga.ids):
            sys.exit(f"{producto.nombre} has not stored all that it acknowledged")
        time.sleep(0.5)
    return len(carga.ids) / (time.perf_counter() - comienzo)


def _ms(consulta: Callable[[int], object], esperado: object) -> float:
    tiempos = []
    for vez in range(_VECES):
        comienzo = time.perf_counter()
        dado = consulta(vez)
        tiempos.append(1000 * (time.perf_counter() - comienzo))
        if dado != esperado:
            sys.exit(f"got {dado} where the traces have {esperado}")
    return statistics.median(tiempos)


def _medir(p: Producto, carga: _Carga) -> dict[str, float]:
    def cifras(vez: int) -> Totales:  # the range moves, so that no cache of answers serves it
        return p.cifras(FIN.timestamp() - 32 * 86400 - 3600 * vez, FIN.timestamp() + 86400)

    try:
        p.escuchar()
        vacia = p.base.stat().st_size
        return {
            _RITMO: _cargar(p, carga),
            "Start, s": p.preparar(),
            "Disk for a trace, kB": (p.base.stat().st_size - vacia) / len(carga.ids) / 1000,
            "Figures for each model and tool, ms": _ms(cifras, carga.totales),
            f"The latest {PAGINA}, ms": _ms(lambda _vez: p.ultimas(), PAGINA),
            "Search, a common word, ms": _ms(lambda _vez: p.ultimas(_COMUN), PAGINA),
            "Search, a rare word, ms": _ms(lambda _vez: p.ultimas(_RARA), 1),
            "Store a rating, ms": _ms(lambda vez: p.calificar(carga.ids[vez]), None),
            "Memory, MB": p.memoria(),
        }
    finally:
        p.parar()


def _instalar(par: Par) -> None:
    if not par.entorno.exists():
        subprocess.run([sys.executable, "-m", "venv", par.entorno], check=True)
    subprocess.run([par.entorno / "bin" / "pip", "install", "-q", *par.requisitos], check=True)


def main() -> None:
    analizador = argparse.ArgumentParser(description=__doc__)
    analizador.add_argument("--trazas", type=int, default=10_000, help="500 or more")
    analizador.add_argument("--entornos", type=Path, default=Path("build", "pares"))
    args = analizador.parse_args()
    carga = _Carga(args.trazas)
    with TemporaryDirectory() as a, TemporaryDirectory() as b, TemporaryDirectory() as c:
        mlflow, phoenix = MLflow(Path(b), args.entornos), Phoenix(Path(c), args.entornos)
        phoenix.modelos, phoenix.herramientas = carga.modelos, carga.herramientas
        for par in (mlflow, phoenix):
            _instalar(par)
        medidas = {p.nombre: _medir(p, carga) for p in (Propio(Path(a)), mlflow, phoenix)}
    print(f"All three gave {carga.totales}.\n")
    print(f"| | {' | '.join(medidas)} | Times better than the best peer |\n{'|---' * 5}|")
    for fila in medidas[Propio.nombre]:
        nuestra, *suyas = cifras = [medida[fila] for medida in medidas.values()]
        veces = nuestra / max(suyas) if fila == _RITMO else min(suyas) / nuestra
        celdas = (
            f"{cifra:,.{0 if cifra >= 100 else 1 if cifra >= 10 else 2}f}" for cifra in cifras
        )
        print(f"| {fila} | {' | '.join(celdas)} | {veces:.1f} |")


if __name__ == "__main__":
    main()
