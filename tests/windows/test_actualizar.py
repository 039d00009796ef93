"""Installing over an installation."""

import shutil

import pytest

from installer.wine import PLAZO, esperar
from tests.windows.usuario import Usuario, contenido, escribir

pytestmark = pytest.mark.windows

FALLO, EN_USO = 2, 4


def _hacerla_antigua(usuario: Usuario) -> None:
    """Give it a module that the new version does not have, and its bytecode."""
    escribir(usuario.sitio / "jmax" / "retirado" / "viejo.py", "")
    escribir(usuario.sitio / "jmax" / "retirado" / "__pycache__" / "viejo.cpython-312.pyc", "")
    lista = usuario.programa / "jmax-panel.lista"
    carpeta = "python\\Lib\\site-packages\\jmax\\retirado\\"
    texto = f"{carpeta}viejo.py\n{carpeta}\n{lista.read_text('utf-16')}"
    lista.write_text(texto, "utf-16", newline="\r\n")


def test_old_files_go_and_the_users_own_stay(usuario: Usuario) -> None:
    de_serie = contenido(usuario.programa)
    (ficha,) = usuario.sitio.glob("jmax_panel-*/RECORD")
    fecha = ficha.stat().st_mtime_ns
    _hacerla_antigua(usuario)
    propios = ["notas.txt", "scripts/mío.py", "python/Lib/site-packages/jmax/core/mío.py"]
    for propio in propios:
        escribir(usuario.programa / propio, propio)

    assert usuario.instalar() == (0, "", "")
    assert [(usuario.programa / p).read_text("utf-8") for p in propios] == propios
    assert {r: h for r, h in contenido(usuario.programa).items() if r not in propios} == de_serie
    assert ficha.stat().st_mtime_ns > fecha
    (copia,) = (usuario.datos / "anterior").iterdir()
    assert {archivo.name for archivo in copia.iterdir()} == {"harness.py", "harness.serie.py"}


def test_a_users_file_with_the_name_of_a_new_one_is_set_aside(usuario: Usuario) -> None:
    lista = usuario.programa / "jmax-panel.lista"
    texto = lista.read_text("utf-16").replace("scripts\\ver_traza.py\n", "")
    lista.write_text(texto, "utf-16", newline="\r\n")
    guion = escribir(usuario.programa / "scripts" / "ver_traza.py", "mío")

    assert usuario.instalar().codigo == 0
    assert guion.with_name("ver_traza.py.anterior").read_text("utf-8") == "mío"
    assert usuario.traza()["turnos"] == []


def test_an_edited_presupuestos_is_saved_and_the_user_is_told(usuario: Usuario) -> None:
    de_serie = usuario.presupuestos.read_bytes()
    editado = de_serie.replace(b"pasos=28", b"pasos=77")
    usuario.presupuestos.write_bytes(editado)

    hecho = usuario.instalar("/IDIOMA=es")
    (copia,) = (usuario.datos / "anterior").iterdir()
    assert hecho.codigo == 0
    assert (copia / "presupuestos.py").read_bytes() == editado
    assert (copia / "presupuestos.serie.py").read_bytes() == de_serie
    aviso = (copia / "aviso.txt").read_text("utf-8")
    assert "Habías editado presupuestos.py" in aviso
    assert usuario.windows.ruta(copia) in aviso
    assert aviso in hecho.errores

    usuario.abrir_la_ventana()
    esperar("the window to take the notice", lambda: not (copia / "aviso.txt").exists())
    usuario.capturar("ventana-con-aviso")


def test_nothing_changes_if_the_hints_cannot_be_saved(usuario: Usuario) -> None:
    _hacerla_antigua(usuario)
    escribir(usuario.datos / "anterior", "un archivo donde va la carpeta")
    antes = contenido(usuario.programa)
    assert usuario.instalar().codigo == FALLO
    assert usuario.desinstalar().codigo == FALLO
    assert contenido(usuario.programa) == antes


def test_while_it_runs_the_installer_asks_to_close_it(usuario: Usuario) -> None:
    _hacerla_antigua(usuario)
    abierta = usuario.abrir_la_ventana()
    antes = contenido(usuario.programa)
    for hecho in (usuario.instalar(), usuario.desinstalar()):
        assert hecho.codigo == EN_USO
        assert "is running" in hecho.errores
    assert contenido(usuario.programa) == antes

    usuario.windows.lanzar(usuario.instalador, "/IDIOMA=es")
    usuario.pulsar("Siguiente")
    usuario.pulsar("Instalar")
    usuario.leer("Cierra su ventana")
    usuario.capturar("instalador-en-uso")
    assert usuario.windows.cerrar(*abierta) == 0
    usuario.pulsar("Retry")
    usuario.leer("JMAX Panel está instalado")
    assert not (usuario.sitio / "jmax" / "retirado").exists()


def test_a_part_that_cannot_be_replaced_brings_the_old_installation_back(usuario: Usuario) -> None:
    _hacerla_antigua(usuario)
    antes = contenido(usuario.programa)
    # The last part to move: by then all the others have.
    usuario.sujetar(usuario.programa / "jmax-panel.lista")
    hecho = usuario.instalar()
    assert hecho.codigo == FALLO
    assert "nothing was installed" in hecho.errores
    assert contenido(usuario.programa) == antes
    assert not list(usuario.datos.rglob("*.py"))


def test_an_installer_killed_while_unpacking_leaves_the_old_one_working(usuario: Usuario) -> None:
    de_serie = contenido(usuario.programa)
    usuario.guardar_un_turno()
    proceso = usuario.windows.lanzar(usuario.instalador, "/S")
    esperar("unpacking", (usuario.programa / "~cambio/nuevo/python").exists, pausa=0.01)
    proceso.kill()
    assert proceso.wait(PLAZO) != 0

    assert len(usuario.traza()["turnos"]) == 1
    assert usuario.instalar().codigo == 0
    assert contenido(usuario.programa) == de_serie


def test_a_swap_cut_half_way_is_mended_with_its_hints(usuario: Usuario) -> None:
    trabajo = usuario.programa / "~cambio"
    shutil.copytree(usuario.programa, usuario.windows.c / "nuevo")
    usuario.harness.write_text('_HINTS = {"ui": "a mano"}\n', "utf-8")
    propio = escribir(usuario.sitio / "mío.py", "mío")
    (trabajo / "viejo").mkdir(parents=True)
    (usuario.windows.c / "nuevo").rename(trabajo / "nuevo")
    (usuario.programa / "python").rename(trabajo / "viejo" / "python")
    (trabajo / "nuevo" / "python").rename(usuario.programa / "python")
    (usuario.programa / "JMAX.exe").rename(trabajo / "viejo" / "JMAX.exe")

    assert usuario.instalar() == (0, "", "")
    assert not trabajo.exists()
    assert propio.read_text("utf-8") == "mío"
    usuario.jmax("pistas", "listar")
    assert usuario.pistas()["ui"] == "a mano"


def test_installing_in_another_folder_moves_it_with_its_hints(usuario: Usuario) -> None:
    usuario.harness.write_text('_HINTS = {"ui": "a mano"}\n', "utf-8")
    antigua, usuario.programa = usuario.programa, usuario.windows.c / "I+D #1 100%" / "Añil"

    assert usuario.instalar_en(usuario.programa) == (0, "", "")
    assert not antigua.exists()
    assert usuario.registro("Environment")["Path"] == usuario.windows.ruta(usuario.programa / "bin")
    usuario.jmax("pistas", "listar")
    assert usuario.pistas()["ui"] == "a mano"
    assert usuario.windows.cerrar(*usuario.abrir_la_ventana()) == 0

    assert usuario.instalar().codigo == 0
    assert not antigua.exists()
