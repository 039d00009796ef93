from datetime import date, timedelta
from random import Random

import pytest

from jmax.core.cortes import motivo
from jmax.core.filtro import Filtro
from jmax.tablero.series import MAX_LINEAS
from tests.apoyo import bien, cargar, mal, resuelto, turno, visto


def test_unknown_stays_unknown(base):
    cargar(base, turno(1, bien("a"), segundos=10, inicio="2026-05-01"), turno(2, bien("a")))
    todo = visto(base)
    assert (todo.cifras.seg, todo.cifras.puntaje, todo.herramientas[0].seg) == (10, 97.5, None)
    assert (todo.series.turnos, todo.sin_fecha, todo.cifras.estrellas) == (1, 1, None)
    assert visto(base, Filtro(desde=date.min)).cifras.turnos == 1


def test_a_period_is_compared_with_as_many_days_before(base):
    cargar(base, *(turno(dia, inicio=f"2026-05-{dia:02}") for dia in (1, 2, 3, 4, 7)))
    tablero = visto(base, Filtro(date(2026, 5, 5), date(2026, 5, 7)))
    assert (tablero.cifras.turnos, tablero.anteriores.turnos) == (1, 3)
    assert [punto and punto.turnos for punto in tablero.series.lineas[0].puntos] == [None, None, 1]


def test_the_least_used_models_share_a_line(base):
    cargar(
        base,
        *(
            turno(f"{m}-{n}", modelo=f"m{m}", inicio="2026-05-01")
            for m in range(12)
            for n in range(m + 1)
        ),
    )
    lineas = visto(base).series.lineas
    assert (len(lineas), lineas[0].modelo, lineas[-1].modelo) == (MAX_LINEAS, "m11", None)
    assert sum(linea.puntos[0].turnos for linea in lineas) == 78


def historia(pasos=lambda dia: 4, **campos):
    azar = Random(3)
    return [
        turno(
            n,
            *[bien("a")] * (pasos(n // 5) + azar.randint(-2, 2)),
            **{
                "inicio": str(date(2026, 5, 1) + timedelta(days=n // 5)),
                "segundos": 40,
                "cumplio": azar.random() < 0.85,
                **campos,
            },
        )
        for n in range(140)
    ]


@pytest.mark.parametrize(
    ("turnos", "tipos"),
    [
        (historia(), set()),
        ([turno(n, cumplio=False) for n in range(5)], set()),
        ([turno(1, cumplio=False, agotado=motivo("pasos", 3))], {"agotados"}),
        ([turno(1, cumplio=False, agotado=motivo("silencio", 90))], {"silencio"}),
        (historia(cumplio=False), {"cumple"}),
        (historia(cumplio=False, segundos=2), {"cumple", "margen"}),
        (historia(donde="local", segundos=200), {"lento"}),
        (historia(lambda dia: 4 if dia < 14 else 7), {"pasos_suben"}),
        ([turno(n, mal("fs_read")) for n in range(5)], {"hueco"}),
        ([turno(n, mal("a", "1", pista="Ánimo")) for n in range(5)], {"pista_mala"}),
        ([resuelto(n) for n in range(5)], {"promover"}),
    ],
)
def test_each_finding_has_its_cause_and_a_healthy_history_has_none(base, turnos, tipos):
    cargar(base, *turnos)
    assert {hallazgo.tipo for hallazgo in visto(base).hallazgos} == tipos
