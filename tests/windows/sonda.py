"""Runs on Windows, to do there what a user or another program would."""

import ctypes
import json
import os
import sys
import time
from ctypes import wintypes

assert sys.platform == "win32"
user32, kernel32 = ctypes.windll.user32, ctypes.windll.kernel32
WM_GETTEXT, WM_COMMAND, BM_SETCHECK, GWL_STYLE, BS_AUTOCHECKBOX = 0x0D, 0x111, 0xF1, -16, 3
ESPERAR_Y_CONSULTAR = 0x100000 | 0x1000


def _visibles(madre: int | None) -> list[int]:
    halladas: list[int] = []
    cada_una = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    apuntar = cada_una(lambda ventana, _: halladas.append(ventana) or True)
    if madre:
        user32.EnumChildWindows(madre, apuntar, 0)
    else:
        user32.EnumWindows(apuntar, 0)
    return [ventana for ventana in halladas if user32.IsWindowVisible(ventana)]


def _controles() -> dict[int, str]:
    """Those of the dialogs that take input now."""
    textos = {}
    for dialogo in filter(user32.IsWindowEnabled, _visibles(None)):
        for control in filter(user32.IsWindowEnabled, _visibles(dialogo)):
            texto = ctypes.create_unicode_buffer(2048)
            user32.SendMessageTimeoutW(control, WM_GETTEXT, len(texto), texto, 0, 2000, None)
            textos[control] = texto.value.replace("&", "")
    return textos


def leer() -> None:
    print(json.dumps(list(_controles().values())))


def pulsar(boton: str) -> None:
    for control, texto in _controles().items():
        if texto.strip("<> ") == boton:
            # A simulated click would be lost whenever the focus moved in the middle of it.
            if user32.GetWindowLongW(control, GWL_STYLE) & 0xF == BS_AUTOCHECKBOX:
                user32.SendMessageW(control, BM_SETCHECK, 1, 0)
            else:
                orden = (WM_COMMAND, user32.GetDlgCtrlID(control), control)
                user32.PostMessageW(user32.GetParent(control), *orden)
            print("pulsado")
            return


def _procesos() -> set[int]:
    numeros = (wintypes.DWORD * 1024)()
    kernel32.K32EnumProcesses(numeros, ctypes.sizeof(numeros), ctypes.byref(wintypes.DWORD()))
    return set(numeros)


def abrir(acceso: str) -> None:
    """Open a shortcut as Explorer does, and end when the JMAX.exe that it starts ends."""
    antes = _procesos()
    os.startfile(acceso)
    for numero in _procesos() - antes:
        proceso = kernel32.OpenProcess(ESPERAR_Y_CONSULTAR, False, numero)
        nombre, dato = ctypes.create_unicode_buffer(1024), wintypes.DWORD(1024)
        kernel32.QueryFullProcessImageNameW(proceso, 0, nombre, ctypes.byref(dato))
        if nombre.value.endswith("JMAX.exe"):
            kernel32.WaitForSingleObject(proceso, -1)
            kernel32.GetExitCodeProcess(proceso, ctypes.byref(dato))
            sys.exit(dato.value)
    sys.exit(99)


def sujetar(ruta: str, senal: str) -> None:
    """Hold a file open as an editor might, letting others read it but not move it."""
    with open(ruta, "rb"), open(senal, "w"):  # noqa: PTH123
        time.sleep(600)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
