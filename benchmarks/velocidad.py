"""Speed and memory through each way in, beside plain SQL on the same database in the same run.

python -m benchmarks.velocidad [--turnos 100000] [--forma tipica|ancha|larga|TURNS.jsonl.gz]
"""

import argparse
import os
import shutil
import statistics
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from functools import partial
from http.client import HTTPConnection
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from benchmarks import datos, ventana
from benchmarks.proceso import proceso
from jmax.agente import Opciones, run_turn
from jmax.almacen.apertura import abrir
from jmax.almacen.base import Base
from jmax.almacen.clave import clave_al_azar
from jmax.core.archivo import Archivo
from jmax.core.calificaciones import calificar_turno
from jmax.core.filtro import TODO, Filtro
from jmax.core.presupuestos import LOCAL, NUBE
from jmax.core.registro import Registro
from jmax.core.repeticion import Grabados
from jmax.evaluacion.falso import Jugada, Peticion
from jmax.evaluacion.servidor import ServidorFalso
from jmax.tablero.secciones import catalogo, tablero
from jmax.tablero.semana import semana
from jmax.tablero.turnos import PAGINA, Busqueda, turnos
from jmax.tablero.valoraciones import valoraciones

# What the models and tools sections alone cost with no roll-ups.
_AGRUPAR = (
    "SELECT modelo, donde, count(*), avg(cumplio), avg(pasos), avg(segundos), avg(puntaje)"
    " FROM traza_turnos GROUP BY 1, 2",
    "SELECT herramienta, count(*), sum(NOT ok), avg(segundos) FROM traza_pasos GROUP BY 1",
)
_LIKE = (
    "SELECT n FROM traza_turnos t WHERE EXISTS (SELECT 1 FROM traza_textos WHERE turno = t.n"
    " AND (pregunta LIKE ?1 OR respuesta LIKE ?1)) OR EXISTS (SELECT 1 FROM traza_pasos"
    " WHERE turno = t.n AND (argumentos LIKE ?1 OR error LIKE ?1))"
    f" ORDER BY orden DESC LIMIT {PAGINA}"
)


def _ms(trabajo: Callable[[], object]) -> float:
    comienzo = time.perf_counter()
    trabajo()
    return 1000 * (time.perf_counter() - comienzo)


def _consulta(titulo: str, consulta: Callable[[Base], object], sin_indice: float = 0) -> None:
    """The first run on a new connection, which decrypts each page, then the median of nine."""
    with abrir(solo_lectura=True) as base, base.lectura():
        primera, *otras = (_ms(partial(consulta, base)) for _vez in range(10))
    mediana = statistics.median(otras)
    frente = f"   plain SQL {sin_indice:.1f} ms, {sin_indice / mediana:.1f}x" if sin_indice else ""
    print(f"{titulo:34}{mediana:8.1f} ms   first {primera:.1f}{frente}")


def _sql(base: Base, *sentencias: str, valores: tuple[str, ...] = ()) -> float:
    with base.lectura() as con:
        return min(
            _ms(lambda: [con.execute(sql, valores).fetchall() for sql in sentencias]) for _n in "12"
        )


def _pagina(filtro: Filtro, busqueda: Busqueda, base: Base) -> object:
    with base.lectura() as con:
        return turnos(con, filtro, busqueda)


def _consultas(base: Base) -> None:
    fin = datos.FIN.date()
    _consulta("dashboard, all time", lambda b: tablero(b, TODO, {}), _sql(base, *_AGRUPAR))
    for dias in (30, 365):
        filtro = Filtro(fin - timedelta(days=dias - 1), fin)
        _consulta(f"dashboard, {dias} days", partial(tablero, filtro=filtro, fijas={}))
    raro = Filtro(modelo=tablero(base, TODO, {}).cerebros[-1].modelo)
    _consulta("page of turns", partial(_pagina, TODO, Busqueda()))
    _consulta("page of the rarest model", partial(_pagina, raro, Busqueda()))
    with base.lectura() as con:
        texto = " ".join(turno.pregunta or "" for turno in turnos(con, TODO))
    palabras = [palabra for palabra in texto.lower().split() if palabra.isalpha()]
    for titulo, buscado in (
        ("the commonest word", statistics.mode(palabras)),
        ("the commonest long word", statistics.mode(p for p in palabras if len(p) > 3)),
        ("three words", " ".join(palabras[:3])),
        ("a word in no turn", "inexistente"),
    ):
        like = 0 if " " in buscado else _sql(base, _LIKE, valores=(f"%{buscado}%",))
        _consulta(f"search, {titulo}", partial(_pagina, TODO, Busqueda(buscado)), like)


def _decisiones(base: Base) -> None:
    _consulta("rating queue", lambda b: valoraciones(b, TODO))
    _consulta("weekly review", lambda b: semana(b, TODO, {}))
    with base.lectura() as con:
        grabados = Grabados(con, TODO)  # every turn, as if all were one model's
    topes = [
        [replace(NUBE, pasos=n, segundos=5 * n)] * len(grabados.cerebros) for n in range(1, 41)
    ]
    tiempos = [min(_ms(partial(grabados.repetir, "", tope)) for _vez in range(3)) for tope in topes]
    print(
        f"{'a move of a slider':34}{statistics.median(tiempos):8.1f} ms   worst {max(tiempos):.1f}"
    )


def _escrituras(base: Base) -> None:
    with Registro(base) as registro, registro.turno("m") as turno:
        pasos = [
            _ms(partial(turno.paso, "fs_read", {"path": "a"}, resultado="x" * 500))
            for _n in range(500)
        ]
    with base.lectura() as con:
        filas = turnos(con, TODO)
    notas = [_ms(partial(calificar_turno, base, f.id, f.origen, 1 + f.n % 5)) for f in filas]
    print(f"{'record a step':34}{statistics.median(pasos):8.2f} ms")
    print(f"{'rate a turn, on disk':34}{statistics.median(notas):8.2f} ms")


def _harness(base: Base, carpeta: Path) -> None:
    """A turn's time for each step, beside the same requests sent bare to the same fake model.

    Every other step fails, and so looks up its hint among all that is stored.
    """
    (carpeta / "a.txt").write_text("texto " * 100)
    pasos = LOCAL.pasos

    def modelo(peticion: Peticion) -> Jugada:
        n = len(peticion.mensajes) // 2 - 1
        argumentos = {"path": f"no-{n}" if n % 2 else "./" * n + "a.txt"}
        return Jugada(llama=[("fs_read", argumentos)]) if n < pasos else Jugada(dice="Ya")

    def sin_harness() -> None:
        for peticion in servidor.peticiones[: pasos + 1]:
            with closing(HTTPConnection("127.0.0.1", servidor.puerto)) as conexion:
                conexion.request(
                    "POST", "/v1/chat/completions", msgspec.json.encode(peticion.cuerpo)
                )
                conexion.getresponse().read()

    cerebro = tablero(base, TODO, {}).cerebros[0].modelo
    with Registro(base) as registro, ServidorFalso(modelo, cerebro, contexto=65536) as servidor:
        for origen in catalogo(base).origenes:
            registro.aprender_de(origen)
        opciones = Opciones(servidor.url, clave="", carpeta=carpeta, tope={"pasos": pasos})

        def turno() -> None:
            if not (fin := run_turn("Lee", opciones, registro=registro)).cumplio:
                raise SystemExit(fin.problema)

        con, sin = (
            statistics.median(_ms(f) for _vez in range(9)) / pasos for f in (turno, sin_harness)
        )
    print(f"{'a step of run_turn':34}{con:8.2f} ms   bare HTTP {sin:.2f} ms, {con / sin:.1f}x")


def _ventana(**entorno: str) -> dict[str, Any]:
    """Of three runs, the one with the median start."""
    return sorted((ventana.medir(entorno) for _vez in range(3)), key=itemgetter("arranque"))[1]


def main() -> None:
    analizador = argparse.ArgumentParser(description=__doc__)
    analizador.add_argument("--turnos", type=int, default=100_000)
    analizador.add_argument("--forma", default="tipica")
    args = analizador.parse_args()
    with TemporaryDirectory() as nombre:
        carpeta = Path(nombre)
        harness = shutil.copy(Archivo().ruta, nombre)
        os.environ.update(JMAX_DB_KEY=clave_al_azar(), JMAX_HARNESS=harness)
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        for cuantos in (args.turnos // 10, args.turnos):  # the two peaks show if memory is flat
            os.environ["JMAX_HOME"] = str(carpeta / str(cuantos))
            datos.escribir(carpeta / "turnos.jsonl", args.forma, cuantos)
            segundos, memoria = proceso("jmax", "importar", carpeta / "turnos.jsonl")
            print(f"{f'jmax importar, {cuantos} turns':34}{cuantos / segundos:8.0f} /s   {memoria}")
        with abrir() as base:
            print(f"{'disk for a turn':34}{base.ruta.stat().st_size / args.turnos:8.0f} B")
            _consultas(base)
            _decisiones(base)
            _escrituras(base)
            _harness(base, carpeta)
        for titulo, orden in (
            ("jmax traza", ("jmax", "traza")),
            ("jmax traza --presupuestos", ("jmax", "traza", "--presupuestos")),
        ):
            segundos, memoria = sorted(proceso(*orden) for _vez in range(3))[1]
            print(f"{titulo:34}{segundos:8.2f} s    {memoria}")
        vacia = _ventana(JMAX_HOME=str(carpeta / "vacia"))
        print(f"{'window, on an empty database':34}{vacia['arranque']:8.2f} s")
        ventana.informar(_ventana())


if __name__ == "__main__":
    main()
