"""Two agents, the receiver, the window and the viewer on one database."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from statistics import median

from PySide6.QtTest import QTest

from gui.paginas.conjunto import TITULOS
from jmax.core.calificaciones import calificar_turno
from tests.apoyo import LARGO, cargar, python, turno
from tests.fallos.apoyo import Obrero, comprobar, en_claro

SEGUNDOS = 600 if LARGO else 3
DIARIO_MAXIMO = 64e6


def megas(pid):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def test_nobody_finds_it_locked_and_nothing_keeps_growing(
    base, casa, harness, tmp_path, abrir_ventana
):
    cargar(base, turno(1))
    (casa / "trabajo").mkdir()
    ventana = abrir_ventana()
    fallos, vistas, diarios, memorias = [], [], [], []
    ventana.sesion.fallo.connect(fallos.append)
    ventana.sesion.aviso.connect(fallos.append)
    paginas = cycle(TITULOS)
    with ExitStack() as abiertos, ThreadPoolExecutor(1) as visor:
        obreros = []
        for ronda, trabajo in enumerate(("preguntar", "preguntar", "recibir")):
            obreros.append(obrero := Obrero(trabajo, ronda))
            abiertos.callback(obrero.matar)
        assert all(obrero.en_marcha.wait(60) for obrero in obreros)
        fin = time.monotonic() + SEGUNDOS
        while time.monotonic() < fin:
            if not vistas or vistas[-1].done():
                vistas.append(visor.submit(python, "-m", "jmax", "traza", "--presupuestos"))
            ventana.navegacion.ir(next(paginas))
            nota = 1 + len(diarios) % 5
            ventana.sesion.escribir(lambda a, n=nota: calificar_turno(a.base, "1", "importado", n))
            siguiente = time.monotonic() + 0.3
            while time.monotonic() < siguiente:
                QTest.qWait(1)
                time.sleep(0.01)  # qWait keeps the interpreter from the other threads
            diarios.append(Path(f"{base.ruta}-wal").stat().st_size)
            if LARGO:
                memorias.append([megas(p) for p in ("self", *(o.proceso.pid for o in obreros))])
    ventana.close()
    assert (fallos, [obrero.errores for obrero in obreros]) == ([], [""] * 3)
    assert {(v.result().returncode, v.result().stderr) for v in vistas} == {(0, b"")}
    assert max(diarios) < DIARIO_MAXIMO
    hechos = [hecho for obrero in obreros for hecho in obrero.hechos]
    comprobar([*hechos, ("nota", "1", nota)], harness)
    base.cerrar()
    assert en_claro(tmp_path) == []
    cuarto = len(memorias) // 4
    for serie in zip(*memorias, strict=True):  # by half-time the caches are full
        antes, despues = median(serie[2 * cuarto : 3 * cuarto]), median(serie[3 * cuarto :])
        print(f"{antes:.0f} MB, then {despues:.0f}")
        assert despues < 1.1 * antes
    print(f"{len(hechos)} acknowledged; the journal peaked at {max(diarios) / 1e6:.0f} MB")
