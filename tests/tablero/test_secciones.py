from datetime import date, timedelta
from random import Random

import pytest

from jmax.core import apartados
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
        (historia(segundos=2), set()),
        ([{**t, "segundos": 10 if t["cumplio"] else 200} for t in historia()], {"margen"}),
        (historia(modelo="qwen-Q4_K_M.gguf", donde="nube"), {"donde"}),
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


def test_noise_raises_nothing_on_steady_histories(base):
    azar = Random(5)
    cargar(
        base,
        *(
            turno(
                f"{modelo}-{n}",
                *[bien("a")] * round(azar.lognormvariate(1.2, 0.7)),
                modelo=f"m{modelo}",
                donde="local",
                inicio=str(date(2026, 5, 1) + timedelta(days=n % 28)),
                segundos=azar.lognormvariate(4.2, 0.6),
                cumplio=azar.random() < 0.88,
            )
            for modelo in range(20)
            for n in range(azar.randint(5, 200))
        ),
    )
    assert visto(base).hallazgos == []


def test_findings_are_ranked_by_what_is_at_stake_and_stay_aside_until_worse(base):
    def cortado(id):
        return turno(id, cumplio=False, agotado=motivo("segundos", 600), segundos=600)

    def tipos():
        tablero = visto(base)
        return [[h.tipo for h in lista] for lista in (tablero.hallazgos, tablero.apartados)]

    cargar(base, *historia(), cortado("c"), *(turno(f"h{n}", mal("fs_read")) for n in range(9)))
    assert tipos() == [["hueco", "agotados"], []]
    hallazgo = visto(base).hallazgos[1]
    apartados.apartar(base, hallazgo.tipo, hallazgo.sujeto, hallazgo.gravedad)
    cargar(base, turno("uno más"))
    assert tipos() == [["hueco"], ["agotados"]]
    cargar(base, *(cortado(f"c{n}") for n in range(6)))
    assert tipos() == [["agotados", "hueco"], []]
