from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from jmax.core import topes
from jmax.core.filtro import TODO
from jmax.core.promocion import Promotor
from jmax.tablero import cambios
from jmax.tablero.cifras import Cifras
from jmax.tablero.comparacion import comparar, wilson
from jmax.tablero.detalle import versiones
from tests.apoyo import FIRMA, NO_EXISTE, cargar, lista, turno


def simuladas(azar, n, cumple):
    """Skewed steps and times that go together, and some stars."""
    tamano = azar.lognormal(0, 0.8, n)
    pasos, segundos = np.ceil(4 * tamano), 30 * tamano * azar.lognormal(0, 0.5, n)
    bien, calificado = azar.random(n) < cumple, azar.random(n) < 0.2
    estrellas = azar.integers(1, 6, n) * calificado
    puntos = 100 * bien - 2 * pasos - segundos / 10 + 20 * (estrellas - 3 * calificado)
    return Cifras(
        *(n, bien.sum(), pasos.sum(), (pasos**2).sum(), segundos.sum() * 1e6, n),
        suma_segundos2=(segundos**2).sum(),
        calificados=calificado.sum(),
        suma_estrellas=estrellas.sum(),
        suma_puntaje2=(puntos**2).sum(),
    )


@pytest.mark.parametrize(("antes", "ahora"), [(20, 20), (40, 60), (300, 300), (25, 400)])
@pytest.mark.parametrize("cumple", [0.6, 0.95])
def test_when_nothing_changed_some_verdict_appears_in_at_most_5_percent(antes, ahora, cumple):
    azar = np.random.default_rng(1)
    historias = [
        comparar(simuladas(azar, antes, cumple), simuladas(azar, ahora, cumple))
        for _n in range(2000)
    ]
    con_veredicto = [any(c.veredicto in ("mejor", "peor") for c in h.contrastes) for h in historias]
    assert np.mean(con_veredicto) <= 0.05


def test_a_real_change_is_usually_seen():
    azar = np.random.default_rng(2)
    historias = [
        comparar(simuladas(azar, 200, 0.7), simuladas(azar, 200, 0.9)) for _n in range(300)
    ]
    assert np.mean([h.contrastes[0].veredicto == "mejor" for h in historias]) > 0.85


def test_few_turns_give_no_verdict_however_different():
    azar = np.random.default_rng(3)
    for pocas in (simuladas(azar, 19, 0), Cifras()):
        assert {c.veredicto for c in comparar(pocas, simuladas(azar, 500, 1)).contrastes} == {
            "pocos"
        }


def test_wilsons_interval():
    assert wilson(8, 10) == pytest.approx((0.8, 0.4902, 0.9433), abs=1e-4)


def test_a_change_is_judged_on_the_turns_that_it_touches_and_each_text_keeps_its_rate(
    registro, base
):
    ahora = datetime(2026, 5, 1, tzinfo=UTC)
    promotor = Promotor(base, reloj=lambda: ahora)
    for texto, sale_bien in (("Vieja", False), ("Nueva", True)):
        promotor.aplicar(promotor.sincronizar().proponer({FIRMA: texto}))
        for n in range(50):
            ahora += timedelta(hours=1)
            with registro.turno("m", inicio=ahora) as abierto:
                if n % 2:
                    abierto.paso(
                        "fs_read", error=NO_EXISTE, pista=registro.pista("fs_read", NO_EXISTE)
                    )
                    abierto.paso("fs_read", error=None if sale_bien else "1")
                abierto.responder("ya" * (sale_bien or not n % 2))
        ahora += timedelta(hours=1)
    cargar(base, turno(1, {"herramienta": "fs_read", "error": NO_EXISTE}, inicio="2026-05-02"))
    topes.fijar(base, "otro", {"pasos": 5}, ahora)
    with base.lectura() as con:
        tope, reescrita, primera = cambios.cambios(con, TODO)
        efecto = cambios.antes_y_despues(con, TODO, reescrita)
        assert (reescrita.antes, reescrita.despues, tope.despues) == ("Vieja", "Nueva", "pasos=5")
        assert (efecto.comparacion.a[:2], efecto.comparacion.b[:2]) == ((25, 0), (25, 25))
        assert efecto.comparacion.contrastes[0].veredicto == "mejor"
        assert cambios.antes_y_despues(con, TODO, primera).comparacion.b.turnos == 25
        assert cambios.antes_y_despues(con, TODO, tope).comparacion.a.turnos == 0
        assert {v.texto: v.aciertos for v in versiones(con, TODO, FIRMA)} == {
            "Vieja": 0,
            "Nueva": 25,
        }
    assert [len(lista(base, efecto.filtro, b)) for b in efecto.busquedas] == [25, 25]
