"""Which DLLs the binaries need, read from their import tables."""

import re
import shutil
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import pefile

from installer import taller

# Part of Windows 10 and later. Wine also has the Visual C++ runtime, which Windows does not, so
# a test under Wine would never miss it: this list is what does.
_DE_WINDOWS = re.compile(
    r"""(api-ms-win-.* | advapi32 | authz | bcrypt | comdlg32 | crypt32 | d3d9 | d3d11 | d3d12
    | dnsapi | dwmapi | dwrite | dxgi | gdi32 | icuuc | imm32 | iphlpapi | kernel32 | mpr | msvcrt
    | ncrypt | netapi32 | ntdll | ole32 | oleaut32 | propsys | rpcrt4 | secur32 | setupapi | shell32
    | shlwapi | ucrtbase | uiautomationcore | user32 | userenv | uxtheme | version | winhttp
    | winmm | ws2_32 | wtsapi32)\.dll""",
    re.VERBOSE,
)
_BINARIOS = (".exe", ".dll", ".pyd")


@cache
def _importadas(binario: Path) -> set[str]:
    with pefile.PE(data=binario.read_bytes(), fast_load=True) as pe:
        pe.parse_data_directories(
            [pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]], import_dllnames_only=True
        )
        nombres = {e.dll.decode().lower() for e in getattr(pe, "DIRECTORY_ENTRY_IMPORT", ())}
    return {nombre for nombre in nombres if not _DE_WINDOWS.fullmatch(nombre)}


def necesarias(archivos: Iterable[Path], carpetas: Sequence[Path]) -> set[Path]:
    """The DLLs of `carpetas` that `archivos` load, directly or not. The first folder wins."""
    hay = {dll.name.lower(): dll for c in reversed(carpetas) for dll in c.glob("*.dll")}
    pendientes = [archivo for archivo in archivos if archivo.suffix in _BINARIOS]
    halladas: set[Path] = set()
    while pendientes:
        nuevas = {hay[n] for n in _importadas(pendientes.pop()) if n in hay} - halladas
        halladas |= nuevas
        pendientes += nuevas
    return halladas


def completar(python: Path, carpetas: Sequence[Path]) -> None:
    """Copy beside python.exe what its binaries still lack, and fail if any is nowhere."""
    binarios = [ruta for ruta in python.rglob("*") if ruta.suffix in _BINARIOS]
    for dll in necesarias(binarios, carpetas):
        binarios.append(Path(shutil.copy(dll, python)))
    hay = {binario.name.lower() for binario in binarios}
    if faltan := [f"{b.name}: {n}" for b in binarios for n in sorted(_importadas(b) - hay)]:
        raise taller.Fallo("\n  ".join(["These DLLs are neither shipped nor Windows':", *faltan]))
