import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jmax.agente import transporte
from jmax.evaluacion.falso import Jugada
from tests.apoyo import lista, python
from tests.fallos.lectores import SEMILLAS, probar

TROZOS = [
    b"",
    b"\0",
    b"\xff",
    b"\n",
    b"\r",
    b'"',
    b"\\ud800",
    b"null",
    b"[",
    b"{}",
    b"-1",
    b"1e999",
]
CAMBIO = st.tuples(
    st.floats(0, 1), st.integers(0, 12), st.sampled_from(TROZOS) | st.binary(max_size=4)
)


@pytest.mark.parametrize("lector", SEMILLAS, ids=lambda lector: lector.__name__)
def test_the_fuzzers_start_from_good_inputs(lector):
    for semilla in SEMILLAS[lector]:
        lector(semilla)


@pytest.mark.parametrize("lector", SEMILLAS, ids=lambda lector: lector.__name__)
@given(st.data(), st.lists(CAMBIO, min_size=1, max_size=3))
def test_a_mangled_input_is_read_or_refused_plainly(lector, datos, cambios):
    entrada = datos.draw(st.sampled_from(SEMILLAS[lector]))
    for parte, largo, trozo in cambios:
        sitio = int(parte * len(entrada))
        entrada = entrada[:sitio] + trozo + entrada[sitio + largo :]
    probar(lector, entrada)


_HOSTILES = r"""
from itertools import product
from jmax.core.firmas import firma
trozos = [*"a1A /\\.:'\"([{<-_\n", "a.", "a ", "a/", "a b/", "error: "]
trozos += ["\x1b[", "1,", '"msg":"', "C:\\"]
for antes, trozo in product(["", "Error: /", "{", "Traceback (most recent call last)\n"], trozos):
    firma("t", antes + trozo * (2**20 // len(trozo)) + "!")
"""


def test_a_megabyte_of_hostile_error_text_ends():
    """A pattern that backtracks would not end at all, and the process would be given up on."""
    hecho = python("-c", _HOSTILES)
    assert (hecho.returncode, hecho.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("trozo", "tope", "motivo"),
    [("y más ", {"segundos": 1}, "tope de 1 segundos"), ("x" * 50_000, {}, "no acaba nunca")],
    ids=["slowly", "fast"],
)
def test_a_reply_without_end_is_cut(servir, preguntar, base, monkeypatch, trozo, tope, motivo):
    monkeypatch.setattr(transporte, "MAX_BYTES", 2**21)
    evento = f"data: {json.dumps({'choices': [{'delta': {'content': trozo}}]})}\n\n".encode()
    sin_fin = Jugada(crudo=itertools.repeat(evento), pausa=0.01 if tope else 0)
    fin = preguntar(servir(sin_fin), tope=tope)
    assert motivo in fin.problema
    assert [t.cumplio for t in lista(base)] == [False]
