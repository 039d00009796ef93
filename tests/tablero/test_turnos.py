from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jmax.core.filtro import TODO, Filtro
from jmax.tablero.detalle import evidencia
from jmax.tablero.turnos import Busqueda
from tests.apoyo import FIRMA, bien, cargar, lista, mal, resuelto, turno


@pytest.fixture
def tres(base):
    cargar(
        base,
        turno(
            "b", mal("fs_read"), bien("bash"), inicio="2026-02-01T12:00", respuesta="Canción ÑANDÚ"
        ),
        turno(
            "c",
            bien("fs_read", argumentos="facturas.csv"),
            inicio="2026-03-01T12:00",
            modelo="otro",
        ),
        turno(
            "a",
            pregunta='di "hola" AND canción',
            inicio="2026-01-01T12:00",
            cumplio=False,
            agotado="tope",
        ),
    )
    return base


@pytest.mark.parametrize(
    ("busqueda", "ids"),
    [
        (Busqueda(), "cba"),
        (Busqueda("CANCION"), "ba"),
        (Busqueda("nandu canción"), "b"),
        (Busqueda("factura"), "c"),
        (Busqueda("ruta indicada"), "b"),
        (Busqueda('"hola" AND'), "a"),
        (Busqueda("canción OR facturas"), ""),
        (Busqueda("***"), ""),
        (Busqueda(resultado="agotado"), "a"),
        (Busqueda("canción", resultado="cumplido"), "b"),
        (Busqueda(herramienta="fs_read"), "cb"),
        (Busqueda(falla="fs_read"), "b"),
        (Busqueda(firma=FIRMA, salida="bash"), "b"),
        (Busqueda(firma=FIRMA, salida="fs_read"), ""),
    ],
)
def test_a_search_finds_these_newest_first(tres, busqueda, ids):
    assert "".join(t.id for t in lista(tres, TODO, busqueda)) == ids


def test_the_filter_narrows_a_search(tres):
    assert [t.id for t in lista(tres, Filtro(hasta=date(2026, 1, 1)), Busqueda("canción"))] == ["a"]
    assert [t.id for t in lista(tres, Filtro(modelo="otro"), Busqueda("fs_read"))] == ["c"]


@given(st.text(st.characters() | st.sampled_from('"*:^(){}-+\0\ud800\ue000')))
def test_any_text_is_a_search_and_never_a_query(tres, texto):
    assert {t.id for t in lista(tres, TODO, Busqueda(texto + " facturas"))} <= {"c"}


@pytest.mark.parametrize("busqueda", [None, Busqueda("igual")])
def test_pages_miss_and_repeat_nothing_when_times_tie_or_are_missing(base, busqueda):
    inicios = [None, "2026-01-01", "2026-01-01T00:00:00.000001", "2026-01-02"]
    for lote in range(3):
        cargar(
            base,
            *(turno(f"{lote}-{n}", inicio=inicios[n % 4], pregunta="igual") for n in range(40)),
        )
    vistos = lista(base, TODO, busqueda, cuantos=7)
    while pagina := lista(base, TODO, busqueda, cuantos=7, antes_de=vistos[-1].orden):
        vistos += pagina
    assert len({t.id for t in vistos}) == len(vistos) == 120
    segundos = [(t.micros or 0) // 10**6 for t in vistos]
    assert segundos == sorted(segundos, reverse=True)


def test_evidence_leads_with_the_cases_behind_the_advice(base):
    cargar(base, *map(resuelto, range(3)), turno("perdido", mal("fs_read"), cumplio=False))
    with base.lectura() as con:
        ejemplos = evidencia(con, TODO, FIRMA).ejemplos
    assert [e.salida and e.salida.herramienta for e in ejemplos] == ["fs_search"] * 3 + [None]
