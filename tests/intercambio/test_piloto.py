import io
import json
import sys
import unicodedata
import zlib
from contextlib import closing
from random import Random

import pytest

from jmax.almacen.apertura import abrir
from jmax.core import borrado, origenes
from jmax.core.calificaciones import calificar_turno
from jmax.errores import ErrorJmax
from jmax.intercambio import piloto
from jmax.intercambio.cifrado import conectar
from jmax.intercambio.piloto import importar_piloto
from jmax.intercambio.salida.exportar import Pedido, exportar
from tests.apoyo import FIRMA, cargar, turno
from tests.intercambio.muestras import FRASE, SECRETO, con_secretos, estrellas, guardados, panel

LINEA = b'{"id": 1, "modelo": "m", "cumplio": true}\n'


@pytest.fixture
def cliente(tmp_path):
    with abrir(tmp_path / "cliente" / "jmax.db") as base:
        cargar(base, con_secretos(1), turno(2, estrellas=2), origen="p")
        cargar(base, turno(2, estrellas=5, cumplio=False), origen="q")
        yield base


def guardar(cliente, **opciones):
    ruta = cliente.ruta.with_name("acme.jmax")
    exportar(cliente, Pedido(ruta, "piloto", frase=FRASE, **opciones))
    return ruta


@pytest.fixture
def teclear(monkeypatch):
    return lambda texto: monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO(texto.encode()))
    )


def test_a_pilot_travels_by_the_commands_and_is_replayed_apart(base, jmax, teclear, tmp_path):
    cargar(base, con_secretos(1), turno(2))
    ruta = tmp_path / "acme.jmax"
    teclear("corta\n")
    assert ("10 caracteres" in jmax("exportar", ruta)[2], ruta.exists()) == (True, False)
    teclear(f"{FRASE}\n")
    assert "Va cifrado" in jmax("exportar", ruta)[1]
    teclear("otra frase cualquiera\n")
    assert "La frase no abre" in jmax("importar", ruta)[2]
    teclear(f"\ufeff{unicodedata.normalize('NFD', FRASE)} \r\n")
    assert jmax("importar", ruta)[1].startswith("2 turnos nuevos")
    assert "Ya hay un origen «acme»" in jmax("importar", ruta)[2]
    visto = json.loads(jmax("traza", "--presupuestos", "--origen", "acme", "--json")[1])
    assert (visto["presupuestos"][0]["turnos"], visto["huecos"][0]["firma"]) == (2, FIRMA)
    with base.lectura() as con:
        assert origenes.vivos(con) == {"local"}


@pytest.mark.parametrize("con_texto", [False, True])
def test_every_source_arrives_under_one_by_the_rule_on_text(base, cliente, con_texto):
    ruta = guardar(cliente, con_texto=con_texto)
    assert not any(claro in ruta.read_bytes() for claro in (b"SQLite", b"trozos"))
    importar_piloto(base, ruta, FRASE, "acme")
    assert estrellas(base) == {"p/1": 4, "p/2": 2, "q/2": 5}
    assert panel(base) == panel(cliente)
    assert (SECRETO in repr(guardados(base))) == con_texto


def test_a_later_file_brings_new_turns_and_ratings_and_keeps_ours(base, cliente):
    importar_piloto(base, guardar(cliente), FRASE, "acme")
    calificar_turno(base, "p/1", "acme", 1)
    calificar_turno(cliente, "2", "p", 3)
    calificar_turno(cliente, "2", "q", None)
    cargar(cliente, turno(3, estrellas=5), origen="p")
    puesta = importar_piloto(base, guardar(cliente), FRASE, "acme")
    assert (puesta.nuevos, puesta.repetidos, puesta.distintos, puesta.calificados) == (1, 3, 0, 2)
    assert estrellas(base) == {"p/1": 1, "p/2": 3, "q/2": None, "p/3": 5}


def test_a_deleted_pilot_comes_back_with_its_ratings(base, cliente):
    ruta = guardar(cliente)
    importar_piloto(base, ruta, FRASE, "acme")
    borrado.borrar(base, borrado.un_origen("acme"))
    importar_piloto(base, ruta, FRASE, "acme")
    assert estrellas(base) == {"p/1": 4, "p/2": 2, "q/2": 5}


def test_a_file_that_was_cut_or_altered_stores_nothing(base, cliente):
    azar = Random(1)
    cargar(cliente, turno(3, pregunta=azar.randbytes(9000).hex()))
    ruta = guardar(cliente, con_texto=True)
    bueno = ruta.read_bytes()
    malos = [b"", b"{}\n", bueno[:-1], bueno[:-4096]]
    for pagina in range(0, len(bueno), 4096):
        malos.append(bytearray(bueno))
        malos[-1][pagina + azar.randrange(4096)] ^= 1
    for malo in malos:
        ruta.write_bytes(malo)
        with pytest.raises(ErrorJmax, match="dañado"):
            importar_piloto(base, ruta, FRASE, "acme")
    assert guardados(base) == {}


@pytest.mark.parametrize(
    ("sql", "valores", "frase"),
    [
        ("PRAGMA user_version = 2", (), "más nueva"),
        ("PRAGMA application_id = 1", (), "no es el archivo de un piloto"),
        ("INSERT INTO trozos VALUES (9, ?)", (zlib.compress(b'{"id": 1}\n'),), "dañado"),
        ("INSERT INTO trozos VALUES (9, ?)", (zlib.compress(LINEA * 500),), "dañado"),
    ],
    ids=["newer", "foreign", "bad line", "over the limit"],
)
def test_what_we_did_not_write_is_refused(base, cliente, monkeypatch, sql, valores, frase):
    monkeypatch.setattr(piloto, "MAX_TROZO", 10_000)
    ruta = guardar(cliente)
    with closing(conectar(ruta, "rw", FRASE)) as con:
        con.execute(sql, valores)
    with pytest.raises(ErrorJmax, match=frase):
        importar_piloto(base, ruta, FRASE, "acme")
    assert guardados(base) == {}
