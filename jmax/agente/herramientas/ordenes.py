"""The `bash` tool: a command in the user's shell, with bounded time and output."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from threading import Thread
from typing import IO, Annotated

from msgspec import Meta

from jmax.agente.herramientas.arbol import lanzar
from jmax.agente.herramientas.herramienta import Entorno, Fallo, herramienta
from jmax.agente.reloj import LATIDO
from jmax.almacen import ajustes
from jmax.almacen.ajustes import Consola
from jmax.almacen.rutas import casa

_EXTREMO = 64 * 1024  # bytes kept of each end of the output
_PARA_VACIAR = 0.3  # seconds; something left running may hold the pipe open for ever
_NUESTRAS_CLAVES = ("JMAX_DB_KEY", "JMAX_API_KEY")
# The command travels in a variable, which spares it a round of quoting.
_POWERSHELL = (
    "$OutputEncoding = [Console]::OutputEncoding = New-Object Text.UTF8Encoding;"
    "$ProgressPreference = 'SilentlyContinue';"
    "Invoke-Expression ($env:JMAX_ORDEN + [char]10 +"
    " 'if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }')"
)


def consola_elegida() -> Consola:
    """The one in the settings, or else the system's."""
    if elegida := ajustes.leer(casa()).consola:
        return elegida
    if sys.platform == "win32":
        import ctypes

        # Wine has a powershell.exe that does nothing.
        return "cmd" if hasattr(ctypes.WinDLL("ntdll"), "wine_get_version") else "powershell"
    return "bash" if shutil.which("bash") else "sh"


def sin_claves(secretos: Collection[str] = ()) -> dict[str, str]:
    """The environment, less our keys under any name."""
    return {
        nombre: valor
        for nombre, valor in os.environ.items()
        if nombre not in _NUESTRAS_CLAVES and not any(secreto in valor for secreto in secretos)
    }


def _orden(consola: Consola, texto: str) -> list[str] | str:
    # Windows would look in the working folder first, where the model can write.
    carpetas = [c for c in os.get_exec_path() if os.path.isabs(c)]  # noqa: PTH117
    nombre = consola + ".exe" * (os.name == "nt")
    programa = next(filter(None, (shutil.which(f"{c}{os.sep}{nombre}") for c in carpetas)), None)
    if programa is None:
        raise Fallo(f"No está instalada la consola '{consola}'")
    if consola == "cmd":
        if "\n" in texto.strip():  # cmd would run the first line and drop the rest
            raise Fallo("cmd solo admite una línea. Une las órdenes con &&.")
        return f'"{programa}" /d /s /c "chcp 65001 >nul & {texto.strip()}"'
    if consola in ("powershell", "pwsh"):
        return [programa, "-NoProfile", "-NonInteractive", "-Command", _POWERSHELL]
    return [programa, "-c", texto]


class _Salida(Thread):
    """Drains the pipe, keeping its two ends."""

    def __init__(self, tubo: IO[bytes]) -> None:
        super().__init__(daemon=True)
        self._tubo = tubo
        self._bytes = bytearray()
        self._recortada = False
        self.start()

    def run(self) -> None:
        with self._tubo:
            while trozo := self._tubo.read(_EXTREMO):
                self._bytes += trozo
                if len(self._bytes) > 3 * _EXTREMO:
                    del self._bytes[_EXTREMO:-_EXTREMO]
                    self._recortada = True

    def texto(self) -> str:
        self.join(_PARA_VACIAR)
        todo = bytes(self._bytes)
        if self._recortada:
            todo = todo[:_EXTREMO] + b"\n[...]\n" + todo[-_EXTREMO:]
        return todo.decode("utf-8", "replace").replace("\r\n", "\n").strip()


@herramienta()
def bash(entorno: Entorno, command: Annotated[str, Meta(min_length=1)]) -> str:
    """Ejecuta una orden de consola en la carpeta de trabajo."""
    variables = sin_claves(entorno.secretos)
    variables |= {"JMAX_ORDEN": command, "PYTHONIOENCODING": "utf-8", "NO_COLOR": "1"}
    limite = time.monotonic() + entorno.segundos_por_orden
    with lanzar(_orden(entorno.consola, command), entorno.carpeta, variables) as (proceso, acabar):
        assert proceso.stdout is not None
        salida = _Salida(proceso.stdout)
        try:
            while proceso.poll() is None and time.monotonic() < limite:
                entorno.comprobar()
                with suppress(subprocess.TimeoutExpired):
                    proceso.wait(LATIDO)
        finally:
            if vencida := proceso.poll() is None:
                acabar()
                proceso.wait()
    if vencida:
        tope = f"{entorno.segundos_por_orden:g}"
        raise Fallo(
            f"TimeoutError: la orden no terminó a tiempo. Tenía {tope} s.\n{salida.texto()}"
        )
    if proceso.returncode:
        raise Fallo(f"Exit code {proceso.returncode}\n{salida.texto()}")
    return salida.texto()
