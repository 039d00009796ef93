"""Starting a command so that it can be ended with all that it starts."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

Lanzado = tuple["subprocess.Popen[bytes]", Callable[[], object]]  # the process, and its end


def _lanzar(orden: list[str] | str, **ajustes: Any) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        orden,
        bufsize=0,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        **ajustes,
    )


if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    _SUSPENDIDO = 0x4
    _TODO_ACCESO = 0x1FFFFF

    @contextmanager
    def lanzar(
        orden: list[str] | str, carpeta: Path, variables: Mapping[str, str]
    ) -> Iterator[Lanzado]:
        """In a Job Object, which it joins before it can start anything."""
        nucleo = ctypes.WinDLL("kernel32", use_last_error=True)
        nucleo.CreateJobObjectW.restype = nucleo.OpenProcess.restype = HANDLE
        banderas = _SUSPENDIDO | subprocess.CREATE_NO_WINDOW
        proceso = _lanzar(orden, cwd=carpeta, env=variables, creationflags=banderas)
        trabajo = HANDLE(nucleo.CreateJobObjectW(None, None))
        asa = HANDLE(nucleo.OpenProcess(_TODO_ACCESO, False, proceso.pid))
        try:
            if not nucleo.AssignProcessToJobObject(trabajo, asa):
                error = ctypes.WinError(ctypes.get_last_error())
                proceso.kill()
                raise error
            ctypes.WinDLL("ntdll").NtResumeProcess(asa)
            yield proceso, lambda: nucleo.TerminateJobObject(trabajo, 1)
        finally:
            nucleo.CloseHandle(asa)
            nucleo.CloseHandle(trabajo)

else:
    import signal

    _MARCA = "JMAX_ARBOL"

    @contextmanager
    def lanzar(
        orden: list[str] | str, carpeta: Path, variables: Mapping[str, str]
    ) -> Iterator[Lanzado]:
        """In a process group, and with a mark in the environment for those that leave it."""
        marca = os.urandom(16).hex()
        proceso = _lanzar(
            orden, cwd=carpeta, env={**variables, _MARCA: marca}, start_new_session=True
        )

        def acabar() -> None:
            with suppress(OSError):
                os.killpg(proceso.pid, signal.SIGKILL)
            for entorno in Path("/proc").glob("[0-9]*"):
                with suppress(OSError):
                    if f"{_MARCA}={marca}".encode() in (entorno / "environ").read_bytes():
                        os.kill(int(entorno.name), signal.SIGKILL)

        yield proceso, acabar
