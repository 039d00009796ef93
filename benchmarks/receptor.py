"""Seven-span traces a second through `jmax recibir`, each stored before it is acknowledged.

python -m benchmarks.receptor [--trazas 10000] [--forma openinference|genai]

The receiver is a process of its own. It is killed straight after the last answer, and the turns
are then counted in the file. The bodies are encoded beforehand, and sent over one connection.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

from opentelemetry.proto.trace.v1.trace_pb2 import Span

from benchmarks.trazas import Corpus, cuerpo
from jmax.almacen.apertura import abrir
from jmax.almacen.clave import clave_al_azar
from jmax.intercambio.otlp import binario, textual
from jmax.intercambio.otlp.servidor import CAMINO

_TRAZAS_POR_ENVIO = (70, 10, 1)  # an SDK's full batch is 512 spans
# The child keeps its token in memory, away from the user's store, and reports its own CPU time.
_RECEPTOR = """
import sys, threading, time
from jmax.cli import main
from jmax.intercambio.otlp import acceso
acceso.token = acceso.token_al_azar
def informar():
    for _linea in sys.stdin:
        print("CPU", time.process_time(), flush=True)
threading.Thread(target=informar, daemon=True).start()
main(["recibir", "--puerto", "0"])
"""


def _medir(tipo: str, trazas: list[list[Span]], por_envio: int) -> tuple[float, float, float]:
    """Traces a second by the clock and by the receiver's CPU time, and bytes on disk for each."""
    cuerpos = [
        cuerpo(tipo, [span for traza in trazas[i : i + por_envio] for span in traza])
        for i in range(0, len(trazas), por_envio)
    ]
    with TemporaryDirectory() as casa:
        clave = clave_al_azar()
        with subprocess.Popen(
            [sys.executable, "-c", _RECEPTOR],
            env=os.environ | {"JMAX_HOME": casa, "JMAX_DB_KEY": clave},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        ) as receptor:
            try:
                reloj, cpu = _enviar(receptor, tipo, cuerpos)
            finally:
                receptor.kill()
        ruta = Path(casa, "backend", "data", "jmax.db")
        with abrir(ruta, clave=clave) as base, base.lectura() as con:
            (guardados,) = con.execute("SELECT count(*) FROM traza_turnos").fetchone()
        if guardados != len(trazas):
            sys.exit(f"{len(trazas)} traces were acknowledged, and {guardados} stored")
        return guardados / reloj, guardados / cpu, ruta.stat().st_size / guardados


def _enviar(
    receptor: subprocess.Popen[str], tipo: str, cuerpos: list[bytes]
) -> tuple[float, float]:
    def esperar(patron: str) -> str:
        return next(filter(None, (re.search(patron, linea) for linea in receptor.stdout or ())))[1]

    def cpu() -> float:
        print(file=receptor.stdin, flush=True)
        return float(esperar(r"^CPU (.*)"))

    puerto, token = esperar(r"127\.0\.0\.1:(\d+)"), esperar(r"Bearer%20(\w+)")
    cabeceras = {"Content-Type": tipo, "Authorization": f"Bearer {token}"}
    with closing(HTTPConnection("127.0.0.1", int(puerto))) as conexion:
        cpu_antes, comienzo = cpu(), time.perf_counter()
        for envio in cuerpos:
            conexion.request("POST", CAMINO, envio, cabeceras)
            respuesta = conexion.getresponse()
            if (respuesta.status, respuesta.read()) not in ((200, b""), (200, b"{}")):
                sys.exit(f"the receiver answered {respuesta.status}")
        return time.perf_counter() - comienzo, cpu() - cpu_antes


def main() -> None:
    analizador = argparse.ArgumentParser(description=__doc__)
    analizador.add_argument("--trazas", type=int, default=10_000)
    analizador.add_argument(
        "--forma",
        choices=("openinference", "genai"),
        default="openinference",
        help="an agent span and six tools; or an agent span, three model calls and three tools",
    )
    args = analizador.parse_args()
    trazas = list(Corpus(args.forma).trazas(args.trazas))
    print("| Encoding | Traces a request | Traces a second | By CPU time | kB a trace |")
    print("|---|---|---|---|---|")
    for nombre, tipo in (("protobuf", binario.TIPO), ("JSON", textual.TIPO)):
        for por_envio in _TRAZAS_POR_ENVIO:
            reloj, cpu, disco = _medir(tipo, trazas, por_envio)
            print(
                f"| {nombre} | {por_envio} | {reloj:,.0f} | {cpu:,.0f} | {disco / 1000:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
