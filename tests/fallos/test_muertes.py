import shutil
import time
from random import Random

import pytest

from jmax.almacen import copias, esquema
from jmax.almacen.apertura import abrir
from tests.apoyo import LARGO, cargar, resuelto
from tests.fallos.apoyo import Obrero, comprobar, en_claro

TRABAJOS = (
    *("grabar", "importar_sin_fin", "recibir", "calificar"),
    *("promover", "copiar", "migrar", "borrar"),
)
MUERTES = 64 if LARGO else 2  # of each: 512 in the long form


@pytest.mark.parametrize("trabajo", TRABAJOS)
def test_a_kill_at_any_moment_loses_nothing_acknowledged(
    trabajo, casa, ruta, harness, tmp_path, monkeypatch
):
    with abrir() as base:
        cargar(base, *map(resuelto, range(20)))
    migraciones = shutil.copytree(esquema.MIGRACIONES, casa / "migraciones")
    monkeypatch.setattr(esquema, "MIGRACIONES", migraciones)
    azar = Random(trabajo)
    for ronda in range(MUERTES):
        obrero = Obrero(trabajo, ronda)
        empezo = obrero.en_marcha.wait(60)
        time.sleep(azar.uniform(0, 0.06))
        hechos = obrero.matar()
        assert (empezo, obrero.errores) == (True, "")
        assert en_claro(tmp_path) == []  # with the journal as the kill left it
        comprobar(hechos, harness)
        for copia in copias.listar(ruta):
            copia.ruta.unlink()
