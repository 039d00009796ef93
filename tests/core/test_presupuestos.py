import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jmax.core import topes
from jmax.core.presupuestos import LOCAL, NUBE, Presupuesto, ajustar, percentil
from tests.apoyo import bien, cargar, turno, visto


def test_the_table_is_the_guides():
    assert (Presupuesto(40, 300.0, 3, 90.0), Presupuesto(28, 600.0, 2, 180.0)) == (NUBE, LOCAL)


@given(st.lists(st.floats(0, 1e4), min_size=1), st.integers(0, 100))
def test_percentiles_are_linear(valores, p):
    assert percentil(sorted(valores), p) == pytest.approx(np.percentile(valores, p))


@pytest.mark.parametrize(
    ("pasos", "segundos", "esperado", "decide"),
    [
        ([20] * 19, [100] * 19, (28, 600), ("tabla", "tabla")),
        ([20] * 20, [100] * 19, (30, 600), ("percentil", "tabla")),
        ([21] * 20, [100.1] * 20, (32, 151), ("percentil", "percentil")),
        ([2] * 20, [3] * 20, (12, 60), ("suelo", "suelo")),
        ([100] * 20, [5000] * 20, (120, 1200), ("techo", "techo")),
    ],
)
def test_which_term_decides(pasos, segundos, esperado, decide):
    ajuste = ajustar(pasos, segundos, "local")
    assert ajuste.presupuesto == Presupuesto(*esperado, LOCAL.desatascos, LOCAL.silencio)
    assert (ajuste.pasos.decide, ajuste.segundos.decide) == decide


def test_refitting_on_the_turns_that_survive_does_not_ratchet_down():
    azar = np.random.default_rng(1)
    cumplidos, cortados = [], 0
    for pasos in np.ceil(azar.lognormal(1.4, 0.7, 3000)):
        if pasos > ajustar(cumplidos[-1000:], [], "nube").presupuesto.pasos:
            cortados += 1
        else:
            cumplidos.append(pasos)
    assert cortados / 3000 <= 0.01


def test_caps_come_from_the_last_thousand_fulfilled_turns_of_live_sources(base, registro):
    viejos = [turno(n, segundos=700, inicio="2026-01-01") for n in range(300)]
    nuevos = [turno(f"n{n}", segundos=100, inicio="2026-02-01") for n in range(1000)]
    perdidos = [turno(f"p{n}", segundos=900, inicio="2026-03-01", cumplio=False) for n in range(99)]
    cargar(base, *nuevos, *viejos, *perdidos)
    (cerebro,) = visto(base).cerebros
    assert (cerebro.ajuste.presupuesto.segundos, cerebro.en_vivo, cerebro.vivo) == (
        150,
        NUBE,
        False,
    )
    assert registro.presupuesto("m", "local") == LOCAL
    registro.aprender_de("importado")
    assert registro.presupuesto("m", "local") == Presupuesto(12, 150, 2, 180)


def test_the_users_own_cap_overrides_both(base, registro):
    cargar(base, *(turno(n, bien("a")) for n in range(20)))
    topes.fijar(base, "m", {"pasos": 7, "silencio": 20})
    assert registro.presupuesto("m", "nube") == Presupuesto(7, 300, 3, 20)
    assert visto(base).cerebros[0].ajuste.pasos.decide == "propio"
