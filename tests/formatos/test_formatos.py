"""A database of each format, as the product of its day wrote it, opens whole."""

import json
import shutil

import pytest

from jmax.almacen import notas
from jmax.almacen.apertura import abrir
from jmax.core.recuento import descuadres
from jmax.core.registro import Registro
from jmax.tablero.turnos import Busqueda
from tests.apoyo import desde_fuera, lista, segun_python
from tests.formatos.muestra import AQUI, contenido, orden, recibir
from tests.trazas import guardados, recuperada


@pytest.fixture(params=sorted(AQUI.glob("*.db")), ids=lambda muestra: muestra.stem)
def muestra(request, ruta):
    ruta.parent.mkdir(parents=True)
    shutil.copy(request.param, ruta)
    with abrir() as base:
        yield base, json.loads(request.param.with_suffix(".json").read_bytes())


def recortado(dado, esperado):
    """Without the keys that later releases have added."""
    if isinstance(esperado, dict):
        return {clave: recortado(dado[clave], valor) for clave, valor in esperado.items()}
    if isinstance(esperado, list):
        return [recortado(*par) for par in zip(dado, esperado, strict=True)]
    return dado


def test_the_current_format_has_its_sample(base):
    [(formato,)] = desde_fuera(base.ruta, "PRAGMA user_version")
    assert (AQUI / f"{formato:03}.db").exists()


def test_its_turns_ratings_and_figures_are_all_there(muestra, tmp_path):
    base, esperado = muestra
    assert recortado(contenido(tmp_path), esperado) == esperado
    assert descuadres(base) == []
    assert [turno.id for turno in lista(base, busqueda=Busqueda("ciguena"))] == ["vivo"]


def test_what_the_user_chose_still_holds(muestra, harness):
    base, _esperado = muestra
    orden("pistas", "recuperar")
    assert segun_python(harness)["fs_list"] == "Mira la carpeta de arriba."
    assert notas.leer(base, "muestra", str) == "una nota"
    assert desde_fuera(base.ruta, "SELECT gravedad FROM hallazgos_apartados") == [(3,)]
    with Registro(base) as registro:
        assert registro.presupuesto("qwen3", "local").pasos == 7
        assert "fs_search" in registro.pista("fs_read", "No existe la ruta indicada: /x").texto
        orden("topes", "deshacer")
        assert registro.presupuesto("qwen3", "local").pasos != 7


def test_late_spans_join_those_that_it_holds(muestra):
    base, _esperado = muestra
    recibir(base, [recuperada(1)[0], recuperada(2)[-1]])
    recibidos = [turno for turno in guardados(base) if turno.origen == "mi-agente"]
    assert [(t.pregunta, [p.tokens for p in t.pasos], t.cumplio) for t in recibidos] == [
        ("¿Cuántos años?", [100, 200], True)
    ] * 2
