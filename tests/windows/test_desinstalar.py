"""Uninstalling."""

import json

import pytest

from installer.wine import esperar
from tests.windows.usuario import Usuario, contenido, escribir

pytestmark = pytest.mark.windows

QUEDAN_DATOS = 5


def test_only_what_was_installed_goes(usuario: Usuario) -> None:
    usuario.guardar_un_turno()
    for propio in ("notas.txt", "scripts/mío.py"):
        escribir(usuario.programa / propio, "mío")
    clave, base = usuario.clave(), usuario.base.read_bytes()

    # As Windows does it. The uninstaller goes on from a copy of itself, and its key goes last.
    usuario.windows.hacer(usuario.programa / "desinstalar.exe", "/S")
    esperar("the uninstaller", lambda: usuario.registro() is None)
    assert set(contenido(usuario.programa)) == {"notas.txt", "scripts", "scripts/mío.py"}
    assert not usuario.windows.acceso.exists()
    assert (usuario.clave(), usuario.base.read_bytes()) == (clave, base)


def test_the_files_that_stay_do_not_stop_a_new_installation(usuario: Usuario) -> None:
    propio = escribir(usuario.programa / "scripts" / "mío.py", "mío")
    assert usuario.desinstalar().codigo == 0
    assert usuario.instalar().codigo == 0
    assert propio.read_text("utf-8") == "mío"


def test_the_data_and_the_key_go_when_the_user_asks_and_confirms(usuario: Usuario) -> None:
    usuario.guardar_un_turno()
    for servicio, cuenta in (("JMAX Panel", "api:https://modelos.example"), ("Otro", "yo")):
        usuario.evaluar("import keyring", f"keyring.set_password({servicio!r}, {cuenta!r}, 'x')")
    assert usuario.instalar("/IDIOMA=es").codigo == 0
    usuario.windows.lanzar(usuario.programa / "desinstalar.exe")
    usuario.leer("se conservan")
    usuario.capturar("desinstalador")
    usuario.pulsar("Borrar también mis datos y la clave")
    usuario.pulsar("Desinstalar")
    usuario.leer("No se puede deshacer")
    assert usuario.base.exists()
    usuario.pulsar("Yes")
    esperar("the uninstaller", lambda: usuario.registro() is None)
    assert not usuario.programa.exists()
    assert not usuario.datos.exists()
    assert usuario.credenciales() == {"yo": "x"}


def test_a_folder_that_the_user_chose_loses_only_our_database(usuario: Usuario) -> None:
    carpeta = escribir(usuario.windows.c / "Mis cosas" / "tesis.db", "mía").parent
    escribir(usuario.base, "la base cifrada de otro programa")
    elegida = {"carpeta_de_la_base": usuario.windows.ruta(carpeta)}
    escribir(usuario.datos / "ajustes.json", json.dumps(elegida))
    usuario.guardar_un_turno()
    assert (carpeta / "jmax.db").exists()

    assert usuario.desinstalar("/BORRARDATOS").codigo == 0
    assert set(contenido(carpeta)) == {"tesis.db"}
    assert usuario.base.read_text("utf-8") == "la base cifrada de otro programa"


def test_the_key_stays_if_the_data_cannot_be_deleted(usuario: Usuario) -> None:
    usuario.guardar_un_turno()
    clave = usuario.clave()
    usuario.sujetar(usuario.base)
    hecho = usuario.desinstalar("/BORRARDATOS")
    assert hecho.codigo == QUEDAN_DATOS
    assert "could not be deleted" in hecho.errores
    assert usuario.base.exists()
    assert usuario.clave() == clave
