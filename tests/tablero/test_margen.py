from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from jmax.almacen.apertura import abrir
from jmax.core.filtro import TODO
from jmax.tablero.margen import margen
from jmax.tablero.turnos import Busqueda
from tests.apoyo import bien, cargar, lista, turno

_numeros = count()
TURNO = st.tuples(
    st.integers(0, 50), st.none() | st.floats(0, 900), st.none() | st.floats(0, 200), st.booleans()
)


@settings(max_examples=25)
@given(st.lists(TURNO, min_size=45, max_size=70))
def test_the_recommended_cap_cuts_no_good_turn_and_every_count_is_a_list_of_turns(casa, turnos):
    with abrir(casa / f"{next(_numeros)}.db") as base:
        cargar(
            base,
            *(
                turno(n, *[bien("a")] * p, segundos=s, silencio=c, cumplio=b)
                for n, (p, s, c, b) in enumerate(turnos)
            ),
        )
        with base.lectura() as con:
            visto = margen(con, TODO, "m")
        assert ("sin cortar" in visto.marcas) == (sum(t[3] for t in turnos) >= 20)
        if mejor := visto.marcas.get("sin cortar"):
            assert mejor.resultado.estrangula == 0
        for prueba in (*visto.marcas.values(), *visto.curva):
            assert (
                len(lista(base, TODO, Busqueda(estrangulados_por=prueba.tope)))
                == prueba.resultado.estrangula
            )
    cortados = [prueba.resultado.estrangula for prueba in visto.curva]
    assert cortados == sorted(cortados)
    reparto = visto.repartos["pasos"]
    assert (sum(reparto.cumplidos), sum(reparto.perdidos)) == (
        sum(t[3] for t in turnos),
        sum(not t[3] for t in turnos),
    )
