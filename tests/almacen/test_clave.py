import sys

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail

from jmax.almacen import clave, secretos
from jmax.almacen.apertura import abrir
from jmax.almacen.fallos import FalloDeClave


class EnMemoria(KeyringBackend):
    priority = 0.1

    def __init__(self):
        self.guardadas = {}
        self.cerrado = False

    def get_password(self, servicio, cuenta):
        if self.cerrado:
            raise keyring.errors.KeyringLocked("cerrado")
        return self.guardadas.get((servicio, cuenta))

    def set_password(self, servicio, cuenta, valor):
        self.guardadas[servicio, cuenta] = valor


@pytest.fixture
def sin_almacen(monkeypatch):
    monkeypatch.delenv("JMAX_DB_KEY")
    keyring.set_keyring(fail.Keyring())
    yield
    keyring.set_keyring(fail.Keyring())


@pytest.fixture
def almacen(sin_almacen):
    keyring.set_keyring(falso := EnMemoria())
    return falso


def clave_de(ruta=None):
    with abrir(ruta) as base:
        return base.clave


def test_a_new_database_reuses_the_stored_key(almacen, tmp_path):
    primera = clave_de()
    assert list(almacen.guardadas.values()) == [primera]
    assert clave_de(tmp_path / "otra.db") == primera
    assert not secretos._archivo(clave.CUENTA).exists()


def test_no_key_is_made_for_a_database_that_exists(almacen, ruta):
    clave_de()
    almacen.guardadas.clear()
    antes = ruta.read_bytes()
    with pytest.raises(FalloDeClave, match="Falta la clave"):
        abrir()
    assert (almacen.guardadas, ruta.read_bytes()) == ({}, antes)


def test_a_locked_store_is_not_taken_for_an_empty_one(almacen, ruta):
    almacen.cerrado = True
    with pytest.raises(FalloDeClave, match="almacén de credenciales"):
        abrir()
    assert not ruta.exists()
    assert not secretos._archivo(clave.CUENTA).exists()


def test_a_store_that_forgets_makes_no_database(almacen, ruta):
    almacen.set_password = lambda *_argumentos: None
    with pytest.raises(FalloDeClave, match="no conserva"):
        abrir()
    assert not ruta.exists()


def test_without_a_store_the_key_is_a_private_file_that_still_works_once_there_is_one(sin_almacen):
    hecha = clave_de()
    assert secretos._archivo(clave.CUENTA).read_text() == hecha
    if sys.platform != "win32":
        assert secretos._archivo(clave.CUENTA).stat().st_mode & 0o777 == 0o600
    keyring.set_keyring(otro := EnMemoria())
    otro.set_password(secretos.SERVICIO, clave.CUENTA, "11" * 32)
    assert clave_de() == hecha


@pytest.mark.parametrize("valor", ["corta", "5a" * 31, "zz" * 32, "5a" * 32 + "'"])
def test_a_malformed_key_is_refused_without_being_shown(valor, monkeypatch, ruta):
    monkeypatch.setenv("JMAX_DB_KEY", valor)
    with pytest.raises(FalloDeClave, match="64 cifras") as fallo:
        abrir()
    assert valor not in str(fallo.value)
    assert not ruta.exists()
