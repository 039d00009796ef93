"""A new Windows under Wine, for PyInstaller, the tests and the start-up benchmark."""

import os
import re
import select
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, Self, TypeVar

from installer import taller

T = TypeVar("T")

USUARIO = "José Peña"  # puts a space and an accent in every path
PLAZO = 180.0
# No Gecko download, no menu entries on the host, no debugger to hang in. Wine 8's WMI aborts
# Python, and its C runtime lacks functions that numpy calls.
_DLLS = "mshtml=;winemenubuilder.exe,winedbg.exe,_wmi.pyd=d;ucrtbase=n,b"


class Resultado(NamedTuple):
    codigo: int
    salida: str
    errores: str


def esperar(que: str, condicion: Callable[[], T | None], *, pausa: float = 0.1) -> T:
    limite = time.monotonic() + PLAZO
    while not (valor := condicion()):
        if time.monotonic() > limite:
            raise TimeoutError(f"Waited {PLAZO:.0f} s for {que}.")
        time.sleep(pausa)
    return valor


@contextmanager
def _proceso(orden: list[str], **opciones: Any) -> Iterator[None]:
    proceso = subprocess.Popen(orden, stderr=subprocess.DEVNULL, **opciones)
    try:
        yield
    finally:
        proceso.terminate()
        proceso.wait(PLAZO)


@contextmanager
def pantalla() -> Iterator[str]:
    """An X display with a window manager, without which no window takes the keyboard."""
    with ExitStack() as pila:
        casa = Path(pila.enter_context(tempfile.TemporaryDirectory()))
        numero = pila.enter_context((casa / "numero").open("w"))
        xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-noreset"]
        pila.enter_context(_proceso(xvfb, stdout=numero))
        display = ":" + esperar("Xvfb", (casa / "numero").read_text).strip()
        entorno = {"PATH": os.environ["PATH"], "HOME": str(casa), "DISPLAY": display}
        openbox = ["openbox", "--startup", f"touch {casa}/listo"]
        pila.enter_context(_proceso(openbox, env=entorno, stdout=subprocess.DEVNULL))
        esperar("openbox", (casa / "listo").exists)
        yield display


class Windows:
    """One Wine prefix. It shares nothing with the user's own files, variables or credentials."""

    def __init__(self, carpeta: Path, display: str = "") -> None:
        self.carpeta = carpeta
        self.c = carpeta / "drive_c"
        self.local = self.c / "users" / USUARIO / "AppData" / "Local"
        self.programa = self.local / "Programs" / "JMAX"
        self.datos = self.local / "JMAX"
        self.acceso = (
            self.local.parent / "Roaming/Microsoft/Windows/Start Menu/Programs/JMAX Panel.lnk"
        )
        self.entorno = {
            "PATH": os.environ["PATH"],
            "HOME": str(carpeta),
            "USER": USUARIO,
            "LANG": "C.UTF-8",
            "DISPLAY": display,
            "WINEPREFIX": str(carpeta),
            "WINEARCH": "win64",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _DLLS,
        }
        self._procesos: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_excepcion: object) -> None:
        self.apagar()

    def crear(self) -> None:
        self.carpeta.mkdir(exist_ok=True)
        sin_mono = {"WINEDLLOVERRIDES": f"mscoree=;{_DLLS}"}
        self.hacer("wineboot", "-i", entorno=sin_mono)
        self.hacer("winecfg", "-v", "win10", entorno=sin_mono)
        for fuente in ("Segoe UI", "MS Shell Dlg", "MS Shell Dlg 2", "Tahoma"):
            clave = r"HKCU\Software\Wine\Fonts\Replacements"
            self.hacer("reg", "add", clave, "/v", fuente, "/d", "Liberation Sans", "/f")
        self.apagar()
        sistema = self.c / "windows" / "system32"
        (sistema / "ucrtbase.dll").unlink()
        shutil.copy(taller.python_de_windows() / "ucrtbase.dll", sistema)

    def copiar_en(self, carpeta: Path) -> "Windows":
        """Far quicker than a new prefix. Windows' own files are linked, as nothing writes them."""

        def copiar(origen: str, destino: str) -> None:
            fijo = Path(origen).is_relative_to(self.c / "windows")
            (os.link if fijo else shutil.copy2)(origen, destino)

        self.apagar()
        shutil.copytree(self.carpeta, carpeta, symlinks=True, copy_function=copiar)
        return Windows(carpeta, self.entorno["DISPLAY"])

    def apagar(self) -> None:
        """End every program of this prefix, and wait until its registry is on disk."""
        for opcion in ("-k", "-w"):
            subprocess.run(["wineserver", opcion], env=self.entorno, timeout=PLAZO)
        while self._procesos:
            proceso = self._procesos.pop()
            proceso.kill()
            proceso.wait(PLAZO)

    def ruta(self, ruta: Path) -> str:
        if ruta.is_relative_to(self.c):
            return str(PureWindowsPath("C:/", ruta.relative_to(self.c)))
        return str(PureWindowsPath("Z:", ruta))

    def lanzar(
        self,
        *orden: str | Path,
        en: Path | None = None,
        entorno: Mapping[str, str] | None = None,
        flujos: Sequence[int] = (subprocess.DEVNULL, subprocess.DEVNULL),
    ) -> "subprocess.Popen[bytes]":
        if not self._procesos:
            # Debian's Wine shuts down after each program, and one that starts just then may fail.
            subprocess.run(["wineserver", "-p"], env=self.entorno, timeout=PLAZO)
        proceso = subprocess.Popen(
            ["wine", *(self.ruta(o) if isinstance(o, Path) else o for o in orden)],
            cwd=en or (self.c if self.c.exists() else self.carpeta),
            env={**self.entorno, **(entorno or {})},
            stdin=subprocess.DEVNULL,
            stdout=flujos[0],
            stderr=flujos[1],
        )
        self._procesos.append(proceso)
        return proceso

    def ejecutar(
        self,
        *orden: str | Path,
        en: Path | None = None,
        entorno: Mapping[str, str] | None = None,
        plazo: float = PLAZO,
    ) -> Resultado:
        # Wine's services inherit the pipes and hold them open, so their end is never waited for.
        lecturas, escrituras = zip(os.pipe(), os.pipe(), strict=True)
        leido = dict.fromkeys(lecturas, b"")
        limite = time.monotonic() + plazo
        try:
            proceso = self.lanzar(*orden, en=en, entorno=entorno, flujos=escrituras)
            while time.monotonic() < limite:
                acabado = proceso.poll() is not None
                listas = select.select(lecturas, [], [], 0 if acabado else 0.01)[0]
                if acabado and not listas:
                    break
                for lectura in listas:
                    leido[lectura] += os.read(lectura, 1 << 16)
        finally:
            for extremo in (*lecturas, *escrituras):
                os.close(extremo)
        textos = [texto.decode(errors="replace").replace("\r", "") for texto in leido.values()]
        if proceso.returncode is None:
            raise TimeoutError(f"{orden} took over {plazo:.0f} s:\n{''.join(textos)}")
        return Resultado(proceso.returncode, *textos)

    def hacer(
        self, *orden: str | Path, en: Path | None = None, entorno: Mapping[str, str] | None = None
    ) -> str:
        """The output of a program that has to succeed."""
        hecho = self.ejecutar(*orden, en=en, entorno=entorno)
        if hecho.codigo:
            raise taller.Fallo(
                f"{orden} exited with {hecho.codigo}:\n{hecho.salida}{hecho.errores}"
            )
        return hecho.salida

    def xdotool(self, *orden: str) -> str:
        return subprocess.run(
            ["xdotool", *orden], env=self.entorno, capture_output=True, text=True, timeout=PLAZO
        ).stdout.strip()

    def teclear(self, ventana: str, *teclas: str) -> None:
        self.xdotool("windowactivate", "--sync", ventana, "key", "--delay", "60", *teclas)

    def cerrar(self, ventana: str, proceso: "subprocess.Popen[bytes]") -> int:
        """Quit JMAX Panel. A window that has only just appeared may drop the keys."""

        def cerrada() -> bool:
            if ventana in self.ventanas("JMAX Panel"):
                self.teclear(ventana, "ctrl+q")
            return proceso.poll() is not None

        esperar("the window to close", cerrada, pausa=0.5)
        return proceso.returncode

    def ventanas(self, titulo: str) -> list[str]:
        """The X ids of the visible windows with this title, a regular expression."""
        return self.xdotool("search", "--onlyvisible", "--name", f"^{titulo}$").split()


def traer_icu() -> Path:
    return taller.conda_de_windows("icu", ["icu=78.3"]) / "Library" / "bin"


def poner_icu(windows: Windows) -> None:
    """Qt uses the ICU of Windows 10. Wine 8 has none, so a DLL forwards to conda-forge's."""
    sistema = windows.c / "windows" / "system32"
    icu = traer_icu()
    for nombre in ("icuuc78.dll", "icudt78.dll"):
        shutil.copy(icu / nombre, sistema)
    tablas = taller.ejecutar("x86_64-w64-mingw32-objdump", "-p", icu / "icuuc78.dll")
    funciones = sorted(set(re.findall(r"\] (u[a-z]*_\w+|UCNV_\w+)_78$", tablas, re.MULTILINE)))
    with tempfile.TemporaryDirectory() as carpeta:
        reenvios = Path(carpeta, "icuuc.def")
        reenvios.write_text("\n".join(["EXPORTS", *(f"{f}=icuuc78.{f}_78" for f in funciones)]))
        taller.ejecutar("x86_64-w64-mingw32-gcc", "-shared", reenvios, "-o", sistema / "icuuc.dll")
