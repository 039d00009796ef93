"""A machine that is short of disk or of rights, or whose clock jumps."""

import os
import re
import shutil
import subprocess
import sys
import time
from datetime import UTC, date, datetime, timedelta
from random import Random

import pytest

from jmax.almacen.apertura import abrir
from jmax.core import recuento
from jmax.core.filtro import Filtro
from tests.apoyo import HARNESS, RAIZ, archivo_de, cargar, lista, resuelto, turno, visto
from tests.fallos.apoyo import Obrero, comprobar, en_claro

con_limites = pytest.mark.skipif(
    not (shutil.which("prlimit") and shutil.which("setpriv")), reason="it takes util-linux"
)


def con_disco(octetos):
    """No file may grow past this size. Python ignores the signal, so the write fails."""
    return ["prlimit", f"--fsize={octetos}"]


def sin_privilegios():
    """Root writes into a read-only folder all the same, unless it gives that right up."""
    return ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)


def ejecutar(antes, *argumentos):
    orden = [*antes, sys.executable, "-B", "-m", "jmax", *map(str, argumentos)]
    frase = "la frase de un piloto\n"
    return subprocess.run(
        orden, cwd=RAIZ, input=frase, capture_output=True, encoding="utf-8", timeout=120
    )


def es_un_mensaje(hecho):
    assert re.search("espacio|permisos", hecho.stderr)
    assert (hecho.returncode, hecho.stderr.count("\n")) == (1, 1), hecho.stderr


@pytest.fixture
def con_turnos():
    with abrir() as base:
        cargar(base, *map(resuelto, range(20)))


@con_limites
@pytest.mark.parametrize(
    "trabajo", ["grabar", "importar_sin_fin", "calificar", "promover", "recibir"]
)
def test_a_full_disk_stops_the_work_with_a_message(con_turnos, trabajo, harness, tmp_path):
    obrero = Obrero(trabajo, 0, con_disco(1_000_000))
    hechos = obrero.esperar()
    if trabajo == "recibir":  # the sender is told to try again later
        assert hechos.pop()[:2] == ("rechazo", 503)
    assert "espacio libre" in obrero.errores
    assert "Traceback" not in obrero.errores
    assert hechos
    comprobar(hechos, harness)
    assert en_claro(tmp_path) == []


@con_limites
@pytest.mark.parametrize(
    "orden", ["copias hacer", "copias restaurar", "exportar fuera.jsonl", "exportar fuera.jmax"]
)
def test_a_file_that_does_not_fit_is_not_left_half_written(jmax, casa, harness, orden):
    with abrir() as base:
        cargar(base, *(resuelto(Random(n).randbytes(64).hex()) for n in range(1000)))
    jmax("copias", "hacer")

    def archivos():
        return {r: r.read_bytes() for r in casa.rglob("*") if r.is_file() and not _es_de_paso(r)}

    antes = archivos()
    es_un_mensaje(
        ejecutar(con_disco(40_000), *(casa / a if "." in a else a for a in orden.split()))
    )
    assert archivos() == antes


def _es_de_paso(ruta):
    return ruta.suffix in (".lock", ".db-shm", ".db-wal")


@con_limites
def test_a_read_only_folder_gets_a_message_and_no_change(con_turnos, casa, ruta, harness):
    nuevos = archivo_de(casa / "nuevos.jsonl", [turno("nuevo")])
    antes = ruta.read_bytes()
    todo = [casa, *casa.rglob("*")]
    try:
        for uno in todo:
            uno.chmod(0o555 if uno.is_dir() else 0o444)
        for orden in (
            ("importar", nuevos),
            ("calificar", "c1", "r", 5),
            ("pistas", "promover", "bash", "--texto", "otra"),
            ("copias", "hacer"),
            ("borrar", "turno", 1, "--si"),
        ):
            es_un_mensaje(ejecutar(sin_privilegios(), *orden))
    finally:
        for uno in todo:
            uno.chmod(0o755)
    assert (ruta.read_bytes(), harness.read_bytes()) == (antes, HARNESS)


def test_a_clock_that_goes_back_loses_and_miscounts_no_turn(base, registro):
    ahora = datetime.now(UTC)
    for n, atras in enumerate((0, 0, 1, 86400 * 400, 0)):
        marcas = iter((100.0, 40.0, 30.0))  # even the stopwatch runs backwards
        inicio = ahora - timedelta(seconds=atras)
        with registro.turno("m", id=str(n), inicio=inicio, reloj=marcas.__next__) as abierto:
            abierto.paso("bash", "ls")
            abierto.responder("Ya")
    assert [(t.id, t.segundos) for t in lista(base)] == [(id, 0) for id in "41023"]
    assert (visto(base).series.turnos, recuento.descuadres(base)) == (5, [])


@pytest.fixture
def zona(monkeypatch):
    def poner(regla):
        monkeypatch.setenv("TZ", regla)
        time.tzset()

    yield poner
    monkeypatch.undo()
    time.tzset()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="a process cannot change its zone here")
@pytest.mark.parametrize(("dia", "horas"), [(date(2026, 3, 29), 23), (date(2026, 10, 25), 25)])
def test_the_day_that_summer_time_changes_has_all_its_hours(base, zona, dia, horas):
    zona("CET-1CEST,M3.5.0,M10.5.0/3")
    vispera = datetime(dia.year, dia.month, dia.day - 1, 0, 30, tzinfo=UTC)
    cargar(base, *(turno(n, inicio=(vispera + timedelta(hours=n)).isoformat()) for n in range(72)))
    for regla in ("CET-1CEST,M3.5.0,M10.5.0/3", "NZST-12"):  # and the user then travels
        zona(regla)
        ese_dia = Filtro(dia, dia)
        assert (visto(base, ese_dia).cifras.turnos, len(lista(base, ese_dia))) == (horas, horas)
        assert recuento.descuadres(base) == []
