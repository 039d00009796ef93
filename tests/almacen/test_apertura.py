import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from jmax.almacen import conexion, esquema, fallos
from jmax.almacen.apertura import abrir
from tests.apoyo import RAIZ, archivo_de, cargar, desde_fuera, lista, mal, turno


def ajena_en_claro(ruta):
    ruta.unlink()
    with closing(sqlite3.connect(ruta)) as con:
        con.executescript("PRAGMA journal_mode = WAL; CREATE TABLE clientes (nombre, saldo)")


def ajena_cifrada(ruta):
    ruta.unlink()
    desde_fuera(ruta, "CREATE TABLE clientes (nombre, saldo)")


def mas_nueva(ruta):
    desde_fuera(ruta, "PRAGMA user_version = 99")


def con_un_byte_cambiado(posicion):
    def cambiar(ruta):
        contenido = bytearray(ruta.read_bytes())
        contenido[posicion] ^= 1
        ruta.write_bytes(contenido)

    return cambiar


def con_las_paginas_rotas(ruta):
    contenido = bytearray(ruta.read_bytes())
    for posicion in range(4096 + 100, len(contenido), 4096):
        contenido[posicion] ^= 1
    ruta.write_bytes(contenido)


def con_otra_clave(ruta):
    ruta.unlink()
    abrir(ruta, clave="77" * 32).cerrar()


@pytest.mark.parametrize(
    ("estropear", "frase"),
    [
        (ajena_en_claro, "clientes(nombre, saldo)"),
        (ajena_cifrada, "clientes(nombre, saldo)"),
        (mas_nueva, "versión más nueva"),
        (con_un_byte_cambiado(200), "está dañada"),
        (con_las_paginas_rotas, "está dañada"),
        (lambda ruta: os.truncate(ruta, 8192), "está dañada"),
        (lambda ruta: os.truncate(ruta, 5000), "está dañada"),
        (lambda ruta: ruta.write_bytes(b"hola"), "está dañada"),
        (con_otra_clave, "La clave no abre"),
    ],
)
def test_an_unusable_file_is_named_by_every_command_and_left_alone(
    estropear, frase, ruta, jmax, tmp_path
):
    with abrir() as base:
        cargar(base, turno(1))
    estropear(ruta)
    antes = ruta.read_bytes()
    entrada = archivo_de(tmp_path / "t.jsonl", [turno(2)])
    for orden in (
        ["traza"],
        ["importar", entrada],
        ["calificar", "c1", "r", 5],
        ["pistas", "listar"],
    ):
        codigo, salida, error = jmax(*orden)
        assert (codigo, salida) == (1, "")
        assert frase in error
    assert ruta.read_bytes() == antes


def test_a_locked_database_is_named_and_can_still_be_read(base, jmax, monkeypatch):
    cargar(base, turno(1))
    monkeypatch.setattr(conexion, "ESPERA", 0.05)
    with base.escritura():
        codigo, _salida, error = jmax("calificar", "c1", "r", 5)
        assert codigo == 1
        assert "bloqueada" in error
        assert jmax("traza")[0] == 0
    assert lista(base)[0].estrellas is None


def test_reading_creates_nothing(jmax, casa):
    codigo, salida, _error = jmax("traza")
    assert codigo == 0
    assert "jmax importar" in salida
    assert [r.name for r in casa.iterdir()] == ["harness.py"]


def test_a_read_only_connection_cannot_write(base):
    with (
        abrir(solo_lectura=True) as vista,
        pytest.raises(fallos.ErrorBase, match="readonly"),
        vista.escritura() as con,
    ):
        con.execute("DELETE FROM origenes_vivos")


def test_processes_that_start_together_share_one_new_database(ruta):
    programa = "import sys; from jmax.cli import main; sys.exit(main(sys.argv[1:]))"
    procesos = [
        subprocess.Popen(
            [sys.executable, "-c", programa, "calificar", f"c{n}", "r", "3"],
            cwd=RAIZ,
            stdout=subprocess.DEVNULL,
        )
        for n in range(4)
    ]
    assert [proceso.wait(60) for proceso in procesos] == [0] * 4
    assert desde_fuera(ruta, "SELECT count(*) FROM calificaciones") == [(4,)]


@pytest.fixture
def siguiente_migracion(tmp_path, monkeypatch):
    with abrir() as base:
        cargar(base, turno(1))
    carpeta = shutil.copytree(esquema.MIGRACIONES, tmp_path / "migraciones")
    guion = carpeta / f"{esquema.version_actual() + 1:03}.sql"
    monkeypatch.setattr(esquema, "MIGRACIONES", carpeta)
    return guion


def test_a_migration_follows_an_encrypted_backup(siguiente_migracion, ruta):
    anterior = esquema.version_actual()
    siguiente_migracion.write_text("CREATE TABLE nueva (x);")
    with pytest.raises(fallos.ErrorBase, match="formato anterior"):
        abrir(solo_lectura=True)
    with abrir() as base:
        assert len(lista(base)) == 1
    assert desde_fuera(ruta, "PRAGMA user_version") == [(anterior + 1,)]
    (copia,) = (ruta.parent / "copias").glob("*.db")
    assert desde_fuera(copia, "PRAGMA user_version") == [(anterior,)]
    assert desde_fuera(copia, "SELECT id FROM traza_turnos") == [("1",)]


def test_a_failed_migration_changes_nothing(siguiente_migracion, ruta):
    anterior = esquema.version_actual()
    siguiente_migracion.write_text("DELETE FROM traza_turnos; SELECT * FROM no_existe;")
    with pytest.raises(fallos.ErrorBase):
        abrir()
    assert desde_fuera(ruta, "PRAGMA user_version") == [(anterior,)]
    assert desde_fuera(ruta, "SELECT id FROM traza_turnos") == [("1",)]


def test_no_text_reaches_the_disk_in_clear(registro, base, casa, tmp_path):
    marca = "secretodelchat"
    cargar(base, turno(1, mal("a", marca, argumentos=marca), pregunta=marca, estrellas=4))
    base.ruta.with_name("entrada.jsonl").unlink()
    with registro.turno("m", marca) as abierto:
        abierto.paso("a", marca, resultado=marca)
        abierto.responder(marca)
    archivos = [
        r for r in tmp_path.rglob("*") if r.is_file() and r.suffix not in (".lock", ".db-shm")
    ]
    assert {"jmax.db", "jmax.db-wal"} <= {r.name for r in archivos}
    assert [r for r in archivos if marca.encode() in r.read_bytes()] == []
    with base.lectura() as con:
        assert con.execute("PRAGMA temp_store").fetchone() == (2,)
