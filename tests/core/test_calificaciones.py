import pytest
import sqlcipher3

from jmax.core import calificaciones, traza
from jmax.core.calificaciones import calificar_respuesta, calificar_turno, cruzar
from jmax.errores import ErrorJmax
from tests.apoyo import cargar, desde_fuera, lista, turno, visto

ESCRIBIR = (
    "INSERT OR REPLACE INTO calificaciones (chat_id, respuesta_id, estrellas) VALUES (?, ?, ?)"
)


def estrellas(base):
    return {(t.origen, t.id): t.estrellas for t in lista(base)}


def tabla(base):
    return desde_fuera(base.ruta, "SELECT chat_id, estrellas, comentario FROM calificaciones")


def test_new_changed_and_deleted_rows_reach_the_turn_through_calificar(base, ruta, monkeypatch):
    cargar(base, turno(1), turno(2))
    llamadas, original = [], traza.calificar
    monkeypatch.setattr(traza, "calificar", lambda *a, **k: (llamadas.append(a), original(*a, **k)))
    for sql, valores, puntaje in (
        (ESCRIBIR, ("c1", "r", 5), 120),
        (ESCRIBIR, ("c1", "r", 4), 110),
        ("UPDATE calificaciones SET estrellas = 1", (), 80),
        ("DELETE FROM calificaciones", (), 100),
    ):
        desde_fuera(ruta, sql, *valores)
        assert calificaciones.en_espera(base) == 1
        assert cruzar(base) == 1
        assert (visto(base).cifras.puntaje, calificaciones.en_espera(base)) == (puntaje, 0)
    assert llamadas == [("1", 5), ("1", 4), ("1", 1), ("1", None)]


def test_the_bridge_writes_nothing_when_nothing_changed(base, ruta):
    cargar(base, turno(1, estrellas=4))
    desde_fuera(ruta, ESCRIBIR, "sin", "turno", 2)
    cruzar(base)
    with base.lectura() as con:
        antes = con.total_changes
    assert cruzar(base) == 0
    assert con.total_changes == antes


@pytest.mark.parametrize("valor", [0, 6, 2.5, "x", None])
def test_the_table_refuses_other_stars(base, ruta, valor):
    with pytest.raises(sqlcipher3.IntegrityError):
        desde_fuera(ruta, ESCRIBIR, "c", "r", valor)


@pytest.mark.parametrize("valor", [0, 6, 2.5, "3", True])
def test_calificar_refuses_other_stars(base, valor):
    cargar(base, turno(1))
    with pytest.raises(ErrorJmax, match="de 1 a 5"):
        traza.calificar("1", valor)


def test_a_direct_call_leaves_the_table_in_agreement(base, ruta):
    cargar(base, turno(1))
    desde_fuera(ruta, ESCRIBIR, "c1", "r", 1)  # older, and not yet bridged
    assert traza.calificar("1", 5) == 140
    cruzar(base)
    assert (tabla(base), lista(base)[0].puntaje) == ([("c1", 5, None)], 140)
    traza.calificar("1", None)
    assert (tabla(base), lista(base)[0].puntaje) == ([], 100)
    with pytest.raises(ErrorJmax, match="ningún turno"):
        traza.calificar("otro", 3)


def test_a_rating_waits_for_its_turn(base, registro):
    for chat in ("c1", "vivo"):
        assert calificar_respuesta(base, chat, "r", 2) == []
    assert [s.chat for s in calificaciones.sin_turno(base)] == ["c1", "vivo"]
    cargar(base, turno(1, estrellas=5))
    with registro.turno("m", id="v", chat="vivo", respuesta_id="r"):
        cruzar(base)
        assert calificaciones.en_espera(base) == 1
    assert estrellas(base) == {("importado", "1"): 2, ("local", "v"): 2}
    assert calificaciones.en_espera(base) == 0


def test_ids_of_several_sources_are_never_guessed(base, registro):
    cargar(base, turno(1), origen="a")
    cargar(base, turno(1), origen="b")
    assert sorted(calificar_respuesta(base, "c1", "r", 4)) == ["a", "b"]
    assert set(estrellas(base).values()) == {None}
    with pytest.raises(ErrorJmax, match="varios orígenes"):
        traza.calificar("1", 3)
    calificar_respuesta(base, "c1", "r", 1, origen="b")
    with registro.turno("m", id="1", chat="c1", respuesta_id="r"):
        pass
    assert estrellas(base) == {("a", "1"): None, ("b", "1"): 1, ("local", "1"): 4}


def test_a_namesake_that_arrives_later_takes_no_stars_away(base, ruta):
    cargar(base, turno(1), origen="a")
    desde_fuera(ruta, ESCRIBIR, "c1", "r", 5)
    cruzar(base)
    cargar(base, turno(1, estrellas=2), origen="b")
    assert estrellas(base) == {("a", "1"): 5, ("b", "1"): 2}


def test_two_turns_with_the_same_ids_in_one_source_keep_their_own_stars(base):
    cargar(base, turno(1, chat="c"), turno(2, chat="c", estrellas=1))
    calificar_turno(base, "1", "importado", 5)
    assert estrellas(base) == {("importado", "1"): 5, ("importado", "2"): 1}


def test_another_programs_row_replaces_the_windows_and_keeps_the_comment(base, ruta):
    cargar(base, turno(1))
    calificar_turno(base, "1", "importado", 2, "flojo")
    desde_fuera(ruta, ESCRIBIR, "c1", "r", 4)
    cruzar(base)
    assert (tabla(base), lista(base)[0].estrellas) == ([("c1", 4, "flojo")], 4)


def test_a_row_moved_to_other_ids_leaves_its_turn(base, ruta):
    cargar(base, turno(1, estrellas=5))
    desde_fuera(ruta, "UPDATE calificaciones SET chat_id = 'c2'")
    cruzar(base)
    assert (lista(base)[0].estrellas, calificaciones.en_espera(base)) == (None, 1)
    cargar(base, turno(2))
    assert estrellas(base) == {("importado", "1"): None, ("importado", "2"): 5}
