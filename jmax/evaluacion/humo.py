"""`smoke10`: real tasks for a real model, judged only by their results."""

import re
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from jmax.agente import Opciones, Oyente, Resultado, run_turn
from jmax.agente.herramientas.ordenes import sin_claves
from jmax.core.archivo import Archivo
from jmax.evaluacion.informe import Veredicto
from jmax.evaluacion.taller import PYTHON, Taller, con_python, taller
from jmax.idioma import _

_PASOS = 10
# A shell cannot be fenced in. This refuses the plain ways of naming a place outside the folder.
_DE_FUERA = re.compile(r"""\.\.|[~$%]|(?:^|[\s"'=<>|;&(])(?:[/\\]|[A-Za-z]:)|\bcd\s*(?:$|[;&|])""")


class Tarea(msgspec.Struct, forbid_unknown_fields=True):
    nombre: str
    pregunta: str
    archivos: dict[str, str] = {}
    responde: list[str] = []  # patterns that the answer must hold
    disco: dict[str, str] = {}  # a pattern for the whole of each file that changes; no other may
    comprueba: str | None = None  # a script of the task's that must then succeed


def tareas() -> list[Tarea]:
    contenido = Path(__file__).with_name("smoke10.toml").read_bytes()
    return msgspec.toml.decode(contenido, type=dict[str, list[Tarea]])["tarea"]


class _Vigilante(Oyente):
    def permiso(self, herramienta: str, argumentos: Mapping[str, Any]) -> bool:
        orden = str(argumentos.get("command", "")).replace(con_python(PYTHON), "python")
        return not _DE_FUERA.search(orden)


def probar(tarea: Tarea, base: Opciones) -> Veredicto:
    comienzo = time.perf_counter()
    with taller(tarea.archivos, Archivo().de_serie()) as sitio:
        opciones = replace(base, carpeta=sitio.carpeta, modo="preguntar", tope={"pasos": _PASOS})
        fin = run_turn(
            con_python(tarea.pregunta), opciones, oyente=_Vigilante(), registro=sitio.registro
        )
        fallos = list(_juzgar(tarea, fin, sitio))
    pasos = [paso.herramienta for paso in fin.pasos]
    segundos = time.perf_counter() - comienzo
    return Veredicto(
        tarea.nombre, fin.ruta or base.ruta, fin.modelo, fallos, pasos, fin.respuesta, segundos
    )


def _juzgar(tarea: Tarea, fin: Resultado, sitio: Taller) -> Iterator[str]:
    if fin.problema:
        yield fin.problema
    for patron in tarea.responde:
        if not re.search(patron, fin.respuesta or "", re.I):
            yield _("{que}: falta «{texto}»", que=_("respuesta"), texto=patron)
    disco = sitio.disco()
    esperado = {
        ruta: re.escape(texto.strip()) for ruta, texto in tarea.archivos.items()
    } | tarea.disco
    malos = [
        ruta
        for ruta, patron in esperado.items()
        if ruta not in disco or not re.fullmatch(patron, disco[ruta].strip(), re.S)
    ]
    yield from (_("{ruta} no ha quedado como debía", ruta=ruta) for ruta in malos)
    if tarea.comprueba and not malos and not _pasa(tarea.comprueba, sitio.carpeta):
        yield _("{ruta} sigue fallando", ruta=tarea.comprueba)


def _pasa(guion: str, carpeta: Path) -> bool:
    try:
        orden = [sys.executable, "-B", guion]
        return not subprocess.run(
            orden, cwd=carpeta, env=sin_claves(), capture_output=True, timeout=30
        ).returncode
    except subprocess.TimeoutExpired:
        return False
