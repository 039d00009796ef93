from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random
from threading import Event, Timer

import pytest

from jmax.almacen import compactacion, conexion, copias
from jmax.almacen.apertura import abrir
from jmax.almacen.cerrojo import Cerrojo, de_la_base
from jmax.core import borrado, origenes, recuento
from jmax.core.calificaciones import en_espera
from jmax.core.guardia import Guardia
from jmax.errores import ErrorJmax
from jmax.tablero.secciones import catalogo
from jmax.tablero.turnos import Busqueda
from tests.apoyo import CLAVE, bien, cargar, descifrado, desde_fuera, lista, mal, turno, visto


def hace(dias):
    return (datetime.now(UTC) - timedelta(days=dias, hours=1)).isoformat()


def con_texto(id, marca, largo=1, **campos):
    texto = f"{marca} " * largo
    repetido = bien("fs_list", argumentos=texto, resultado=texto, peldano="retirar")
    pasos = (mal("fs_read", f"No existe: /{texto}", pista="Mira"), repetido, repetido)
    textos = dict.fromkeys(("pregunta", "respuesta", "comentario"), texto)
    return turno(id, *pasos, estrellas=4, **textos, **campos)


def borrar(base, que, *argumentos):
    with base.lectura() as con:
        alcance = que(con, *argumentos)
    return borrado.borrar(base, alcance)


def test_a_deleted_turn_or_chat_stops_counting_and_takes_its_ratings(base, casa):
    quedan = [con_texto(1, "uno", inicio=hace(1)), con_texto(2, "dos", chat="c", origen="otro")]
    se_van = [con_texto(n, "tres", chat="c", respuesta_id=n, modelo="raro") for n in (3, 4)]
    cargar(base, *quedan, *se_van, con_texto(5, "cinco", inicio=hace(40)))
    with pytest.raises(ErrorJmax, match="varios orígenes"):
        borrar(base, borrado.un_chat, "c", None)
    assert borrar(base, borrado.un_chat, "c", "importado").turnos == 2
    assert str(borrar(base, borrado.un_turno, "5", None)) == "1 turno borrado."
    with abrir(casa / "sin ellos.db") as otra:
        cargar(otra, *quedan)
        assert (visto(base), catalogo(base)) == (visto(otra), catalogo(otra))
    assert len(desde_fuera(base.ruta, "SELECT * FROM calificaciones")) == 2
    assert (lista(base, busqueda=Busqueda("tres")), recuento.descuadres(base)) == ([], [])


def test_a_source_goes_whole_and_comes_back_without_its_opt_in(base):
    cargar(base, turno(1))
    cargar(base, con_texto(1, "piloto"), origen="piloto")
    origenes.activar(base, "piloto", True)
    desde_fuera(
        base.ruta, "INSERT INTO calificaciones VALUES ('x', 'y', 1, '', '', 'piloto', NULL)"
    )
    borrado.borrar(base, borrado.un_origen("piloto"))
    assert (catalogo(base).origenes, en_espera(base)) == (("importado",), 0)
    assert cargar(base, turno(1), origen="piloto").nuevos == 1
    with base.lectura() as con:
        assert origenes.vivos(con) == {"local"}
    assert [t.estrellas for t in lista(base)] == [None, None]


def test_old_text_goes_and_every_figure_stays(base):
    lineas = [con_texto(1, "viejo", inicio=hace(30)), con_texto(2, "nuevo", inicio=hace(29))]
    cargar(base, *lineas, con_texto(3, "sinfecha"))
    antes = visto(base)
    assert borrado.borrar(base, borrado.el_texto(30)).turnos == 1
    assert (visto(base), recuento.descuadres(base)) == (antes, [])
    hallados = {m: len(lista(base, busqueda=Busqueda(m))) for m in ("viejo", "nuevo", "sinfecha")}
    assert hallados == {"viejo": 0, "nuevo": 1, "sinfecha": 1}
    assert len(lista(base, busqueda=Busqueda(falla="fs_read"))) == 3
    assert cargar(base, *lineas).nuevos == 0  # importing it again does not bring the text back
    assert borrado.borrar(base, borrado.el_texto(0)).turnos == 2


@pytest.mark.parametrize("solo_texto", [False, True])
def test_deleted_text_is_nowhere_in_the_decrypted_file(base, solo_texto):
    azar = Random(0)  # with it, `secure_delete` alone leaves four of them
    marcas = {n: f"marca{azar.getrandbits(48):012x}" for n in range(120)}
    cargar(base, *(con_texto(n, marca, azar.randint(1, 30)) for n, marca in marcas.items()))
    entero = descifrado(base.ruta)
    assert all(marca.encode() in entero for marca in marcas.values())
    for ronda in (2, 3, 5):
        alcance = borrado.Alcance(f"CAST(id AS INTEGER) % {ronda} = 0", ())
        assert borrado.borrar(base, replace(alcance, solo_texto=solo_texto)).limpio
    entero = descifrado(base.ruta)
    # The search index shares the first letters between neighbouring words.
    quedan = {n for n, marca in marcas.items() if marca[-8:].encode() in entero}
    assert quedan == {n for n in marcas if n % 2 and n % 3 and n % 5}


def test_compacting_that_was_stopped_is_finished_before_the_next_backup(base, monkeypatch):
    cargar(base, con_texto(1, "secretodelchat"), turno(2))
    parar = Event()
    parar.set()
    with monkeypatch.context() as parche:
        parche.setattr(conexion, "_INSTRUCCIONES", 1)
        compactar = compactacion.compactar
        parche.setattr(compactacion, "compactar", lambda b, _parar: compactar(b, parar))
        assert "Quedan restos" in str(borrar(base, borrado.un_turno, "1", None))
    assert b"secretodelchat" in descifrado(base.ruta)
    Guardia(base, pytest.fail).cerrar()
    for ruta in (base.ruta, copias.listar(base.ruta)[0].ruta):
        assert b"secretodelchat" not in descifrado(ruta)


def test_the_user_is_told_that_backups_still_hold_it(base):
    cargar(base, turno(1))
    copias.copiar(base.ruta, CLAVE, "manual")
    assert "1 copia de seguridad anterior" in str(borrar(base, borrado.un_turno, "1", None))


def test_a_turn_being_recorded_is_left_alone(base, registro):
    with registro.turno("m", "hola", chat="c") as abierto:
        abierto.paso("bash", "ls")
        for alcance in (borrado.un_origen("local"), borrado.el_texto(0)):
            assert borrado.borrar(base, alcance).turnos == 0
    assert [(t.pregunta, t.pasos) for t in lista(base)] == [("hola", 1)]


def test_a_writer_outwaits_compacting_however_long_it_takes(ruta, monkeypatch):
    monkeypatch.setattr(conexion, "ESPERA", 0.02)
    with (
        abrir() as base,
        Cerrojo(de_la_base(ruta)),
        closing(conexion.conectar(ruta, CLAVE, "rw")) as compactador,
    ):
        compactador.execute("BEGIN IMMEDIATE")
        Timer(0.3, compactador.rollback).start()
        assert cargar(base, turno(1)).nuevos == 1
