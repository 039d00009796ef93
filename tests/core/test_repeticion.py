from itertools import accumulate, count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jmax.almacen.apertura import abrir
from jmax.core.cortes import motivo
from jmax.core.filtro import TODO
from jmax.core.repeticion import comparar
from tests.apoyo import bien, cargar, turno

_numeros = count()


def a_medida(base, **topes):
    return comparar(base, TODO, topes)[-1]


def test_the_usual_rows(base):
    cargar(base, turno(1, *[bien("a")] * 21, segundos=400, donde="local"))
    assert [(r.nombre, r.estrangula) for r in comparar(base, TODO)] == [
        *(("vigente", 0), ("NUBE", 1), ("LOCAL", 0), ("apretado", 1), ("holgado", 0))
    ]


def test_a_turn_at_the_cap_is_not_cut_and_one_above_loses_its_stars(base):
    cargar(base, turno(1, *[bien("a")] * 10, segundos=100, estrellas=5))
    assert a_medida(base, pasos=10, segundos=100).puntaje == 100 - 20 - 10 + 40
    cortado = a_medida(base, pasos=4)
    assert (cortado.estrangula, cortado.cumple, cortado.ahorra, cortado.puntaje) == (
        1,
        0,
        0,
        -8 - 4,
    )


def test_an_unknown_duration_is_never_cut_for_time(base):
    cargar(base, turno(1, *[bien("a")] * 10))
    assert a_medida(base, segundos=1).estrangula == 0
    assert a_medida(base, pasos=3).puntaje == -6


def test_a_long_silence_is_cut(base):
    cargar(base, turno(1, segundos=100, silencio=50, cumplio=False))
    assert a_medida(base, silencio=20).ahorra == 30


@pytest.mark.parametrize(("pasos", "inciertos"), [(5, 0), (6, 0), (7, 1)])
def test_a_turn_already_cut_is_unknown_under_a_looser_cap(base, pasos, inciertos):
    cargar(base, turno(1, *[bien("a")] * 6, cumplio=False, agotado=motivo("pasos", 6)))
    assert a_medida(base, pasos=pasos).inciertos == inciertos


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.lists(st.integers(0, 30), max_size=9), st.booleans(), st.booleans()),
        min_size=1,
    ),
    st.integers(1, 9),
    st.integers(1, 150),
)
def test_replay_equals_walking_each_turn(casa, turnos, tope_pasos, tope_segundos):
    lineas, puntos, ahorro, estrangulados = [], 0, 0, 0
    for n, (tiempos, medido, cumplio) in enumerate(turnos):
        total = sum(tiempos)
        pasos = [bien("a", segundos=t if medido else None) for t in tiempos]
        lineas.append(turno(n, *pasos, segundos=total, cumplio=cumplio))
        finales = list(accumulate(tiempos if medido else [total / len(tiempos) for _t in tiempos]))
        if len(tiempos) <= tope_pasos and total <= tope_segundos:
            puntos += 100 * cumplio - 2 * len(tiempos) - total / 10
            continue
        reloj = min(tope_segundos, finales[:tope_pasos][-1])
        puntos -= 2 * sum(fin <= reloj + 1e-7 for fin in finales[:tope_pasos]) + reloj / 10
        estrangulados += cumplio
        ahorro += 0 if cumplio else total - reloj
    with abrir(casa / f"{next(_numeros)}.db") as base:
        cargar(base, *lineas)
        fila = a_medida(base, pasos=tope_pasos, segundos=tope_segundos)
    assert (fila.estrangula, fila.ahorra, fila.puntaje) == pytest.approx(
        (estrangulados, ahorro, puntos / len(turnos)), abs=1e-6
    )
