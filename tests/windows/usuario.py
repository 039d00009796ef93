"""What a user does on a Windows with JMAX Panel, and what they can see of it."""

import hashlib
import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from installer import taller
from installer.wine import PLAZO, Resultado, Windows, esperar

CAPTURAS = taller.OBRA / "capturas"
CLAVE_DEL_REGISTRO = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\JMAX.Panel"
SONDA = Path(__file__).with_name("sonda.py")
TURNO = {"id": "t1", "modelo": "qwen3", "donde": "local", "cumplio": True}


def contenido(carpeta: Path) -> dict[str, str]:
    """Every file and folder in it, with a hash of each file."""
    return {
        ruta.relative_to(carpeta).as_posix(): (
            hashlib.sha1(ruta.read_bytes()).hexdigest() if ruta.is_file() else ""
        )
        for ruta in carpeta.rglob("*")
    }


def escribir(ruta: Path, texto: str) -> Path:
    ruta.parent.mkdir(parents=True, exist_ok=True)
    ruta.write_text(texto, "utf-8")
    return ruta


class Usuario:
    def __init__(self, windows: Windows, instalador: Path) -> None:
        self.windows = windows
        self.instalador = instalador
        self.programa = windows.programa
        self.datos = windows.datos
        self.base = windows.datos / "backend" / "data" / "jmax.db"
        # Another Python on the machine, which goes on working when JMAX's is gone.
        self.otro_python = taller.python_con_ruedas("pyinstaller")

    @property
    def sitio(self) -> Path:
        return self.programa / "python" / "Lib" / "site-packages"

    @property
    def harness(self) -> Path:
        return self.sitio / "jmax" / "core" / "harness.py"

    @property
    def presupuestos(self) -> Path:
        return self.harness.with_name("presupuestos.py")

    def instalar(self, *opciones: str) -> Resultado:
        return self.windows.ejecutar(self.instalador, "/S", *opciones)

    def instalar_en(self, carpeta: Path) -> Resultado:
        # NSIS takes the rest of the line as the folder, and wants no quotes around it.
        return self.instalar(*f"/D={self.windows.ruta(carpeta)}".split(" "))

    def desinstalar(self, *opciones: str) -> Resultado:
        """From a copy and with `_?=`, as the uninstaller does itself, to get its exit code."""
        copia = self.windows.c / "copia.exe"
        copia.write_bytes((self.programa / "desinstalar.exe").read_bytes())
        carpeta = f"_?={self.windows.ruta(self.programa)}".split(" ")
        return self.windows.ejecutar(copia, "/S", *opciones, *carpeta)

    def jmax(self, *orden: str | Path) -> str:
        return self.windows.hacer(self.programa / "bin" / "jmax.exe", *orden)

    def traza(self, *opciones: str) -> Any:
        guion = self.programa / "scripts" / "ver_traza.py"
        python = self.programa / "python" / "python.exe"
        return json.loads(self.windows.hacer(python, guion, "--json", *opciones))

    def evaluar(self, preparar: str, expresion: str, **entorno: str) -> Any:
        """An expression's value on the installed Python."""
        python = self.programa / "python" / "python.exe"
        codigo = f"import json\n{preparar}\nprint(json.dumps({expresion}))"
        return json.loads(self.windows.hacer(python, "-c", codigo, entorno=entorno))

    def pistas(self) -> Any:
        return self.evaluar("from jmax.core.harness import _HINTS", "_HINTS")

    def guardar_un_turno(self) -> None:
        self.jmax("importar", escribir(self.windows.c / "turno.jsonl", json.dumps(TURNO)))

    def registro(self, clave: str = CLAVE_DEL_REGISTRO) -> Any:
        """The values of one of the user's registry keys; None if it does not exist."""
        codigo = (
            "import json, sys, winreg as r\n"
            "try: c = r.OpenKey(r.HKEY_CURRENT_USER, sys.argv[1])\n"
            "except FileNotFoundError: sys.exit(print('null'))\n"
            "print(json.dumps(dict(r.EnumValue(c, n)[:2] for n in range(r.QueryInfoKey(c)[1]))))"
        )
        return json.loads(self.windows.hacer(self.otro_python, "-c", codigo, clave))

    def credenciales(self) -> Any:
        """All that the credential store holds, by account."""
        codigo = (
            "import json\nfrom win32ctypes.pywin32.win32cred import CredEnumerate\n"
            "print(json.dumps({c['UserName']: c['CredentialBlob'].decode('utf-16')"
            " for c in CredEnumerate()}))"
        )
        return json.loads(self.windows.hacer(self.otro_python, "-c", codigo))

    def clave(self) -> str:
        return str(self.credenciales()["clave-de-la-base"])

    def doble_clic(self) -> "subprocess.Popen[bytes]":
        """On the Start menu's entry. The result ends when the program does."""
        return self.windows.lanzar(self.otro_python, SONDA, "abrir", self.windows.acceso)

    def abrir_la_ventana(self) -> "tuple[str, subprocess.Popen[bytes]]":
        proceso = self.doble_clic()
        (ventana,) = esperar("the window", lambda: self.windows.ventanas("JMAX Panel"))
        return ventana, proceso

    def insistir(self, que: str, gesto: Callable[[], object], logrado: Callable[[], Any]) -> Any:
        """A window drops keys while it loads, so a harmless gesture is repeated."""

        def intento() -> Any:
            gesto()
            return logrado()

        return esperar(que, intento, pausa=1)

    def leer(self, parte: str) -> str:
        """Wait for a dialog that says `parte`, and return all that it says."""

        def textos() -> str | None:
            todo = "\n".join(json.loads(self.windows.hacer(self.otro_python, SONDA, "leer")))
            return todo if parte in todo else None

        return esperar(f"a dialog with «{parte}»", textos)

    def pulsar(self, boton: str) -> None:
        orden = (self.otro_python, SONDA, "pulsar", boton)
        esperar(f"the button «{boton}»", lambda: self.windows.hacer(*orden))

    def sujetar(self, archivo: Path) -> "subprocess.Popen[bytes]":
        senal = self.windows.c / "sujeto"
        proceso = self.windows.lanzar(self.otro_python, SONDA, "sujetar", archivo, senal)
        esperar("the file to be open", senal.exists)
        return proceso

    def capturar(self, nombre: str) -> None:
        """For people to look at. Nothing is asserted on it."""
        CAPTURAS.mkdir(parents=True, exist_ok=True)
        orden = ["import", "-window", "root", "-trim", str(CAPTURAS / f"{nombre}.png")]
        subprocess.run(orden, env=self.windows.entorno, timeout=PLAZO, check=True)
