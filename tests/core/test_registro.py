import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from jmax.core import traza
from jmax.core.cortes import motivo
from jmax.core.registro import Registro
from jmax.core.turno import EXTRACTO
from jmax.errores import ErrorJmax
from tests.apoyo import RAIZ, cargar, desde_fuera, lista, turno, visto


def leido(base):
    with base.lectura() as con:
        return traza.leer(con, lista(base)[0].n)


def test_the_score_reproduces_the_guides_row(base):
    pasos = [5] * 13 + [6] * 4
    cargar(
        base,
        *(turno(n, *[{"herramienta": "a"}] * p, segundos=129.3) for n, p in enumerate(pasos)),
    )
    assert round(visto(base).cifras.puntaje, 1) == 76.6


def test_steps_are_stored_as_they_happen_and_the_turn_counts_when_it_ends(registro, base, ruta):
    reloj = iter([0.0, 4.0, 10.0])
    with registro.turno("m", "¿Qué?", donde="local", reloj=lambda: next(reloj)) as abierto:
        abierto.paso("fs_read", {"path": "ñ"}, error=KeyError("x"), segundos=1, tokens=5)
        assert desde_fuera(ruta, "SELECT argumentos, firma, fin FROM traza_pasos") == [
            ('{"path": "ñ"}', "fs:keyerror", 4.0)
        ]
        assert (lista(base), visto(base).herramientas) == ([], [])
        abierto.silencio(3)
        abierto.silencio(2)
        abierto.responder("Esto.", tokens=7)
    guardado = leido(base)
    assert (guardado.cumplio, guardado.origen, guardado.tokens, guardado.silencio) == (
        True,
        "local",
        12,
        3,
    )
    assert lista(base)[0].puntaje == 100 - 2 - 1


def test_a_cut_or_unanswered_turn_is_not_fulfilled(registro, base):
    with registro.turno("m"):
        pass
    with registro.turno("m") as abierto:
        abierto.responder("A medias")
        abierto.cortar(motivo("silencio", 180.0))
    assert [(t.signo, t.agotado) for t in lista(base)] == [
        ("⚠", "llevaba 180 segundos sin dar señales"),
        ("✗", None),
    ]


def test_an_exception_closes_the_turn_and_goes_on(registro, base):
    with pytest.raises(ZeroDivisionError), registro.turno("m") as abierto:
        abierto.paso("a")
        raise ZeroDivisionError
    assert [(t.cumplio, t.interrumpido, t.pasos) for t in lista(base)] == [(0, 1, 1)]
    with pytest.raises(ErrorJmax, match="ya ha terminado"):
        abierto.paso("b")


def test_a_turn_is_closed_as_interrupted_only_once_its_process_is_dead(base):
    programa = (
        "from jmax.core.registro import Registro\n"
        "with Registro() as r, r.turno('m') as t:\n"
        "    t.paso('a'); t.paso('b'); print('ya', flush=True); input()"
    )
    tubo = subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-c", programa], cwd=RAIZ, stdin=tubo, stdout=tubo
    ) as otro:
        assert otro.stdout.readline().strip() == b"ya"
        Registro(base).cerrar()
        assert lista(base) == []
        otro.kill()
    Registro(base).cerrar()
    assert [(t.interrumpido, t.pasos, t.segundos) for t in lista(base)] == [(1, 2, None)]
    assert list(base.ruta.with_suffix(".vivos").iterdir()) == []


def test_a_long_text_keeps_both_ends(registro, base):
    with registro.turno("m") as abierto:
        abierto.paso("a", "A" + "x" * 10**6 + "Z", resultado="\ud83d cortado \0")
    (paso,) = leido(base).pasos
    assert (len(paso.argumentos), paso.argumentos[0], paso.argumentos[-1]) == (EXTRACTO, "A", "Z")
    assert paso.resultado == "\ufffd cortado \0"


@pytest.mark.parametrize("campos", [{"segundos": -1}, {"segundos": float("nan")}, {"tokens": "x"}])
def test_a_bad_value_is_refused_and_the_turn_goes_on(registro, base, campos):
    with registro.turno("m") as abierto:
        with pytest.raises(ErrorJmax, match=next(iter(campos))):
            abierto.paso("a", **campos)
        abierto.paso("a")
    assert lista(base)[0].pasos == 1


def test_an_id_is_used_once(registro):
    with registro.turno("m", id="x"):
        pass
    with pytest.raises(ErrorJmax, match="Ya hay un turno"), registro.turno("m", id="x"):
        pass


def test_threads_share_one_recorder(registro, base):
    def grabar(n):
        with registro.turno("m") as abierto:
            for _paso in range(5):
                abierto.paso("a", n)
            abierto.responder("ya")

    with ThreadPoolExecutor(4) as hilos:
        list(hilos.map(grabar, range(40)))
    assert visto(base).cifras[:3] == (40, 40, 200)
