"""What a first installation leaves, and the folders that it refuses."""

import json
import os
import tomllib
from pathlib import Path

import pytest

from installer import taller
from installer.wine import PLAZO, esperar
from jmax import __version__
from tests.windows.usuario import Usuario, contenido, escribir

pytestmark = pytest.mark.windows

CARPETA_AJENA = 3


def test_the_installer_is_small_and_carries_its_version(instalador: Path, usuario: Usuario) -> None:
    assert instalador.stat().st_size <= 60_000_000
    codigo = (
        "import sys\nfrom PyInstaller.utils.win32 import versioninfo as v\n"
        "print(v.read_version_info_from_executable(sys.argv[1]))"
    )
    for exe in (instalador, usuario.programa / "JMAX.exe"):
        ficha = usuario.windows.hacer(usuario.otro_python, "-c", codigo, exe)
        assert f"'ProductVersion', '{__version__}'" in ficha
        assert "'ProductName', 'JMAX Panel'" in ficha


def test_it_is_listed_in_installed_apps_and_writes_no_data(usuario: Usuario) -> None:
    ficha, ruta = usuario.registro(), usuario.windows.ruta
    assert (ficha["DisplayName"], ficha["DisplayVersion"]) == ("JMAX Panel", __version__)
    assert ficha["DisplayIcon"] == ruta(usuario.programa / "JMAX.exe")
    assert ficha["UninstallString"] == f'"{ruta(usuario.programa / "desinstalar.exe")}"'
    assert not usuario.datos.exists()


def test_every_library_that_ships_is_in_the_licences(usuario: Usuario) -> None:
    carpeta = usuario.programa / "licencias"
    indice = (carpeta / "LEEME.txt").read_text("utf-8").lower().replace("_", "-")
    for fijada in (*taller.fijadas("python"), *taller.fijadas("programa")):
        assert " ".join(fijada.lower().replace("_", "-").replace("=", " ").split()) in indice
    for archivo, frase in {
        "python.txt": b"PYTHON SOFTWARE FOUNDATION LICENSE",
        "LGPL-3.0.txt": b"GNU LESSER GENERAL PUBLIC LICENSE",
        "numpy.txt": b"OpenBLAS",
        "pyinstaller.txt": b"Bootloader Exception",
    }.items():
        assert frase in (carpeta / archivo).read_bytes()


def test_each_command_of_the_project_is_on_the_path(usuario: Usuario) -> None:
    proyecto = tomllib.loads((taller.RAIZ / "pyproject.toml").read_text("utf-8"))["project"]
    ordenes = {*proyecto["scripts"], *proyecto["gui-scripts"]}
    assert {exe.stem for exe in (usuario.programa / "bin").iterdir()} == ordenes
    for orden in proyecto["scripts"]:
        assert orden in usuario.windows.hacer("cmd", "/c", orden, "--help")
    fallo = usuario.windows.ejecutar("cmd", "/c", "jmax", "importar", "no está.jsonl")
    assert fallo.codigo == 1
    assert "no está.jsonl" in fallo.errores


def test_the_installed_agent_eval_passes_with_the_fake_model(usuario: Usuario) -> None:
    salida = usuario.windows.c / "evaluación"
    orden = ("agent_eval", "--mock-harness", "--routes", "grammar,native", "--out", salida)
    usuario.windows.hacer("cmd", "/c", *orden)
    assert any(archivo.stat().st_size for archivo in salida.rglob("*.json"))


def test_a_long_path_variable_comes_back_as_it_was(nuevo: Usuario) -> None:
    camino = ";".join(f"%USERPROFILE%\\útiles {n}" for n in range(100))
    nuevo.windows.hacer(
        "reg", "add", r"HKCU\Environment", "/v", "Path", "/t", "REG_EXPAND_SZ", "/d", camino
    )
    assert nuevo.instalar().codigo == 0
    ordenes = nuevo.windows.ruta(nuevo.programa / "bin")
    assert nuevo.registro("Environment")["Path"] == f"{camino};{ordenes}"
    assert nuevo.desinstalar().codigo == 0
    assert nuevo.registro("Environment")["Path"] == camino


def test_its_python_ignores_any_other(usuario: Usuario) -> None:
    windows = usuario.windows
    version = "".join(taller.version_de_python().split(".")[:2])
    ajena = windows.c / "otro"
    del_usuario = windows.local.parent / f"Roaming/Python/Python{version}/site-packages"
    for carpeta in (ajena, del_usuario):
        for modulo in ("json", "jmax", "usercustomize", "sitecustomize"):
            escribir(carpeta / f"{modulo}.py", "import os; os._exit(9)")
    otro = {"PYTHONPATH": windows.ruta(ajena), "PYTHONHOME": windows.ruta(ajena)}
    assert windows.ejecutar(usuario.otro_python, "-c", "pass").codigo == 9

    caminos = usuario.evaluar("import sys, jmax", "sys.path", **otro)
    assert all(camino.startswith(windows.ruta(usuario.programa)) for camino in caminos)
    orden = usuario.programa / "bin" / "jmax.exe"
    assert __version__ in windows.hacer(orden, "--version", en=ajena, entorno=otro)
    fotos = windows.c / "fotos"
    windows.hacer(usuario.programa / "JMAX.exe", "--demo", "--captura", fotos, entorno=otro)
    assert (fotos / "resumen.png").stat().st_size


def test_an_edit_of_the_same_size_and_date_is_honoured(usuario: Usuario) -> None:
    usuario.guardar_un_turno()
    fecha = usuario.presupuestos.stat().st_mtime_ns
    texto = usuario.presupuestos.read_text("utf-8")
    usuario.presupuestos.write_text(texto.replace("pasos=28", "pasos=77"), "utf-8")
    os.utime(usuario.presupuestos, ns=(fecha, fecha))

    traza = json.loads(usuario.jmax("traza", "--json"))
    assert traza["cerebros"][0]["presupuesto"]["pasos"] == 77
    assert usuario.evaluar("from jmax.core.presupuestos import LOCAL", "LOCAL.pasos") == 77


@pytest.mark.parametrize(
    "archivo", ["python/python.exe", "JMAX.exe", "scripts/ver_traza.py", "jmax/core/harness.py"]
)
def test_a_foreign_jmax_is_never_overwritten(nuevo: Usuario, archivo: str) -> None:
    escribir(nuevo.programa / archivo, "de otro")
    antes = contenido(nuevo.programa)
    hecho = nuevo.instalar("/IDIOMA=es")
    assert hecho.codigo == CARPETA_AJENA
    assert f"/D={nuevo.windows.ruta(nuevo.programa)} Panel" in hecho.errores
    assert contenido(nuevo.programa) == antes
    assert nuevo.registro() is None


def test_the_wizard_offers_another_folder_beside_a_foreign_jmax(nuevo: Usuario) -> None:
    ajeno = escribir(nuevo.programa / "python" / "python.exe", "de otro")
    antes = contenido(ajeno.parents[1])
    proceso = nuevo.windows.lanzar(nuevo.instalador, "/IDIOMA=es")
    nuevo.leer("sin permisos de administrador")
    nuevo.capturar("instalador-bienvenida")
    nuevo.pulsar("Siguiente")
    nuevo.leer("El programa irá en esta carpeta")
    nuevo.capturar("instalador-carpeta")
    nuevo.pulsar("Instalar")
    nuevo.programa = nuevo.programa.with_name("JMAX Panel")
    assert nuevo.windows.ruta(nuevo.programa) in nuevo.leer("que no puso este instalador")
    nuevo.capturar("instalador-carpeta-ajena")
    nuevo.pulsar("Yes")
    nuevo.leer("JMAX Panel está instalado")
    nuevo.capturar("instalador-final")
    nuevo.pulsar("Terminar")
    assert proceso.wait(PLAZO) == 0

    esperar("the window that the last page opens", lambda: nuevo.windows.ventanas("JMAX Panel"))
    assert contenido(ajeno.parents[1]) == antes
    assert nuevo.registro()["InstallLocation"] == nuevo.windows.ruta(nuevo.programa)


def test_the_wizard_asks_for_the_language_and_can_be_cancelled(nuevo: Usuario) -> None:
    proceso = nuevo.windows.lanzar(nuevo.instalador)
    nuevo.leer("Elige un idioma")
    nuevo.capturar("instalador-idioma")
    nuevo.pulsar("OK")
    nuevo.leer("no administrator rights")
    nuevo.capturar("instalador-welcome")
    nuevo.pulsar("Cancel")
    assert proceso.wait(PLAZO) == 1
    assert not nuevo.programa.exists()


def test_a_folder_that_cannot_be_made_is_named(nuevo: Usuario) -> None:
    carpeta = escribir(nuevo.windows.c / "archivo", "no es una carpeta") / "JMAX"
    hecho = nuevo.instalar_en(carpeta)
    assert hecho.codigo == 2
    assert f"{nuevo.windows.ruta(carpeta)} cannot be written" in hecho.errores
    assert nuevo.registro() is None
