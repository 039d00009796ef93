import pytest

from jmax.core.pistas import Pista
from jmax.core.promocion import Promotor
from tests.apoyo import FIRMA, NO_EXISTE, bien, cargar, mal, resuelto, turno, visto


def aprendido(base):
    return [
        (a.historial.firma, a.historial.aconseja, a.historial.veces)
        for a in visto(base).consejos.aprendidas
    ]


def test_advice_needs_three_cases_and_until_then_is_a_gap(base):
    cargar(base, resuelto(1), resuelto(2))
    assert aprendido(base) == []
    assert [(h.firma, h.casos) for h in visto(base).consejos.huecos] == [(FIRMA, 2)]
    assert visto(base, fijas={FIRMA: "x"}).consejos.huecos == []
    assert len(visto(base, fijas={"fs_read": "x", "*": "y"}).consejos.huecos) == 1
    cargar(base, resuelto(3))
    assert aprendido(base) == [(FIRMA, "fs_search", 3)]
    assert visto(base).consejos.huecos == []


@pytest.mark.parametrize(("otras", "aconseja"), [(2, True), (3, False)])
def test_the_way_must_dominate(base, otras, aconseja):
    cargar(base, *map(resuelto, range(3)), *(resuelto(f"o{n}", f"otra{n}") for n in range(otras)))
    assert bool(aprendido(base)) == aconseja


def test_a_turn_gives_one_case_however_often_it_fails(base):
    cargar(base, turno(1, *[mal("fs_read"), bien("fs_search")] * 4))
    (hueco,) = visto(base).consejos.huecos
    assert (hueco.casos, hueco.fallos) == (1, 4)


def test_a_case_is_resolved_only_if_the_turn_got_past_the_failure(base):
    cargar(base, *(resuelto(n, cumplio=False) for n in range(3)))
    assert aprendido(base) == []
    pasos = (mal("fs_read"), mal("x", "Otro"), bien("fs_list"), bien("fs_read"))
    cargar(base, *(turno(f"b{n}", *pasos, cumplio=False) for n in range(3)))
    assert aprendido(base) == [(FIRMA, "fs_list", 3)]


def test_a_call_made_before_the_model_saw_the_error_resolves_nothing(base):
    pasos = (mal("fs_read", ronda=1), bien("a_la_vez", ronda=1), bien("despues", ronda=2))
    cargar(base, *(turno(n, *pasos) for n in range(3)))
    assert aprendido(base) == [(FIRMA, "despues", 3)]


@pytest.mark.parametrize(
    ("despues", "aciertos"),
    [
        ([bien("fs_read")], 1),
        ([bien("otra"), bien("fs_read")], 1),
        ([mal("fs_read"), bien("fs_read")], 0),
        ([bien("otra")], 0),
        ([], 0),
    ],
)
def test_a_hint_hits_when_the_next_call_to_the_same_tool_succeeds(base, despues, aciertos):
    cargar(base, turno(1, mal("fs_read", pista="Mira"), *despues))
    (dada,) = visto(base).consejos.dadas
    assert (dada.dadas, dada.aciertos) == (1, aciertos)


@pytest.mark.parametrize(
    ("texto", "mala"), [("Usa fs_search.", False), ("Usa fs_searching.", True)]
)
def test_a_hint_that_works_through_the_tool_it_names_is_not_bad(base, texto, mala):
    cargar(base, *(turno(n, mal("fs_read", pista=texto), bien("fs_search")) for n in range(5)))
    (dada,) = visto(base).consejos.dadas
    assert (dada.aciertos, dada.sirvieron, dada.mala) == (0, 0 if mala else 5, mala)


def test_the_order_of_choice(registro, base):
    promotor = Promotor(base)

    def fijar(clave):
        promotor.aplicar(promotor.fijas().proponer({clave: f"de {clave}"}))

    assert registro.pista("fs_read", NO_EXISTE) == Pista("*", "Prueba otra cosa.")
    fijar("fs_read")
    assert registro.pista("fs_read", NO_EXISTE).texto == "de fs_read"
    cargar(base, *(resuelto(n, pregunta="privado") for n in range(3)))
    assert registro.pista("fs_read", NO_EXISTE).texto == "de fs_read"  # imported is not live
    assert not visto(base).consejos.aprendidas[0].viva
    registro.aprender_de("importado")
    assert visto(base).consejos.aprendidas[0].viva
    assert registro.pista("fs_read", NO_EXISTE) == Pista(
        FIRMA, f"Ante el error «{FIRMA}», lo que suele funcionar es seguir con fs_search."
    )
    assert "corrige los argumentos" in registro.pista("fs_search", NO_EXISTE).texto
    fijar(FIRMA)
    assert registro.pista("fs_read", NO_EXISTE).texto == f"de {FIRMA}"


def test_a_rung_with_five_cases_reorders_that_models_ladder(registro):
    def probar(peldano, avanza):
        with registro.turno("m") as abierto:
            abierto.paso("a", error="Mal", peldano=peldano)
            abierto.paso("b", error=None if avanza else "Mal")

    inicial = registro.escalera("m")
    for _vez in range(4):
        probar("recordar", False)
        probar("temperatura", True)
    assert registro.escalera("m") == inicial
    probar("recordar", False)
    probar("temperatura", True)
    assert registro.escalera("m") == ["temperatura", "retirar", "compactar", "recordar"]
    assert registro.escalera("otro") == inicial
