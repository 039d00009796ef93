import json

import pytest

from benchmarks import calidad
from tests.apoyo import REALES, con_trazas_reales

pytestmark = con_trazas_reales


@pytest.fixture(scope="module")
def turnos():
    return calidad.cargar(REALES)


def test_they_are_imported_whole_and_once(jmax):
    assert jmax("importar", REALES)[1] == "1429 turnos nuevos con 7229 pasos; 0 ya estaban.\n"
    assert jmax("importar", REALES)[1] == "0 turnos nuevos con 0 pasos; 1429 ya estaban.\n"
    visto = json.loads(jmax("traza", "--json")[1])
    assert round(sum(c["turnos"] * c["cumple"] for c in visto["cerebros"])) == 1093
    assert sum(h["fallos"] for h in visto["herramientas"]) == 745


def test_recurring_signatures_cover_most_failures(turnos):
    assert calidad.cobertura(turnos)[0] >= 0.80


def test_on_unseen_chats_advice_is_right_and_caps_spare_good_turns(turnos):
    juicio = calidad.sumar(calidad.cruzar(turnos, range(100, 120)))
    assert juicio.acierta / juicio.habla >= 0.70
    assert juicio.estrangulados / juicio.cumplidos <= 0.01
