"""A user's whole way: install, import, use the window, upgrade and uninstall."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from installer import taller
from tests.windows.usuario import Usuario, escribir

pytestmark = pytest.mark.windows

ORDEN_DE_LA_GUIA = r'& "$env:LOCALAPPDATA\Programs\JMAX\python\python.exe" scripts\ver_traza.py'
PISTA = "mira primero la carpeta"


def test_the_guides_command_shows_the_real_traces_in_powershell(
    usuario: Usuario, trazas_reales: Path
) -> None:
    windows = usuario.windows
    assert "José Peña" in windows.ruta(usuario.programa)
    with gzip.open(trazas_reales) as lineas:
        turnos = [json.loads(linea) for linea in lineas]
    windows.hacer(usuario.programa / "python/python.exe", "-m", "jmax", "importar", trazas_reales)
    assert sum(cerebro["turnos"] for cerebro in usuario.traza()["cerebros"]) == len(turnos)

    carpeta = windows.c / "I+D-PROGRESO" / "inversagpt"
    shutil.copytree(taller.RAIZ / "scripts", carpeta / "scripts")
    guion = escribir(
        windows.c / "guia.ps1",
        f"cd {windows.ruta(carpeta)}\n"
        f"{ORDEN_DE_LA_GUIA} > C:\\tablero.txt\n"
        f"{ORDEN_DE_LA_GUIA} --presupuestos > C:\\topes.txt\n"
        "exit $LASTEXITCODE\n",
    )
    pwsh = taller.conda_de_windows("pwsh", ["powershell=7.5.4"]) / "powershell" / "pwsh.exe"
    # Through `start`, because under Wine PowerShell does nothing without a console of its own.
    windows.hacer(
        *("start", "/wait", pwsh, "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", guion),
        entorno={
            "JMAX_IDIOMA": "es",
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
            "POWERSHELL_UPDATECHECK": "Off",
        },
    )

    tablero = (windows.c / "tablero.txt").read_text("utf-8")
    assert "dónde" in tablero
    assert all(turno["modelo"][:20] in tablero for turno in turnos)
    assert "ESTRANGULA" in (windows.c / "topes.txt").read_text("utf-8")


def test_what_is_done_in_the_window_outlives_an_upgrade_and_an_uninstall(
    usuario: Usuario, trazas_reales: Path
) -> None:
    usuario.jmax("importar", trazas_reales)
    antes, clave = usuario.traza(), usuario.clave()
    assert len(clave) == 64

    def calificados() -> dict[str, int]:
        return {t["id"]: t["estrellas"] for t in usuario.traza()["turnos"] if t["estrellas"]}

    def fijadas() -> list[str]:
        return [firma for firma, texto in usuario.pistas().items() if texto == PISTA]

    def fijar() -> None:
        letras = ["space" if letra == " " else letra for letra in PISTA]
        usuario.windows.teclear(ventana, "ctrl+4", "Return", *letras, "ctrl+s")

    ventana, proceso = usuario.abrir_la_ventana()
    estrellas = usuario.insistir(
        "the rating", lambda: usuario.windows.teclear(ventana, "ctrl+2", "5"), calificados
    )
    usuario.capturar("ventana-turnos")
    (firma,) = usuario.insistir("the hint", fijar, fijadas)
    usuario.capturar("ventana-pistas")
    assert usuario.windows.cerrar(ventana, proceso) == 0
    assert estrellas == {antes["turnos"][0]["id"]: 5}
    assert usuario.traza()["turnos"][0]["puntaje"] == pytest.approx(
        antes["turnos"][0]["puntaje"] + 40
    )
    assert firma in {aprendida["firma"] for aprendida in antes["aprendido"]}

    # Typed after the program last ran, so only the installer's copy knows of it.
    a_mano = usuario.harness.read_text("utf-8").replace('"*":', '"ui": "Añade «esto».",\n    "*":')
    usuario.harness.write_text(a_mano, "utf-8")
    pistas = usuario.pistas()
    assert pistas["ui"] == "Añade «esto»."
    ajustes = escribir(usuario.datos / "ajustes.json", '{"tema": "oscuro"}')

    assert usuario.instalar() == (0, "", "")
    ventana, proceso = usuario.abrir_la_ventana()
    usuario.insistir("the merged hints", lambda: None, lambda: usuario.pistas() == pistas)
    usuario.capturar("ventana-tras-actualizar")
    assert usuario.windows.cerrar(ventana, proceso) == 0
    assert calificados() == estrellas
    assert json.loads(ajustes.read_text("utf-8"))["tema"] == "oscuro"
    assert not (usuario.datos / "registro" / "panel.log").exists()

    guardado = usuario.base.read_bytes()
    assert usuario.desinstalar() == (0, "", "")
    assert not usuario.programa.exists()
    assert usuario.base.read_bytes() == guardado
    assert usuario.clave() == clave

    assert usuario.instalar() == (0, "", "")
    usuario.jmax("pistas", "listar")
    assert usuario.pistas() == pistas
    assert calificados() == estrellas
    assert [c["turnos"] for c in usuario.traza()["cerebros"]] == [
        c["turnos"] for c in antes["cerebros"]
    ]
