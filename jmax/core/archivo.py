"""The copy of `harness.py` that is running: reading it, replacing it, and whose it is."""

import os
import shutil
import stat
import time
from dataclasses import dataclass
from pathlib import Path

from jmax.errores import ErrorJmax
from jmax.idioma import _

_REINTENTOS = (0.02, 0.05, 0.1, 0.2, 0.4)  # an antivirus holds a new file for a moment


@dataclass(frozen=True, slots=True)
class Instalacion:
    identidad: str  # its version and when it was installed
    de_serie: bytes | None  # harness.py as it was shipped


class Archivo:
    def __init__(self, ruta: Path | None = None) -> None:
        """By default the package's own file, or the one that JMAX_HARNESS names."""
        propia = os.environ.get("JMAX_HARNESS") or Path(__file__).with_name("harness.py")
        self.ruta = Path(ruta or propia).resolve()

    def instalacion(self) -> Instalacion | None:
        """The installed package that the file belongs to; None in a checkout or a loose copy."""
        if self.ruta.parts[-3:-1] != ("jmax", "core"):
            return None
        listas = self.ruta.parents[2].glob("jmax_panel-*.dist-info/RECORD")
        fechadas = [(lista.stat().st_mtime_ns, lista.parent) for lista in listas]
        if not fechadas:
            return None
        cuando, carpeta = max(fechadas)
        de_serie = carpeta / "extra_metadata" / "harness.py"
        identidad = f"{carpeta.stem}@{cuando}"
        return Instalacion(identidad, de_serie.read_bytes() if de_serie.is_file() else None)

    def leer(self) -> bytes:
        try:
            return self.ruta.read_bytes()
        except OSError as error:
            raise ErrorJmax(
                _("No se puede leer {ruta} ({causa}).", ruta=self.ruta, causa=error.strerror)
            ) from error

    def de_serie(self) -> bytes:
        """The file as it was shipped where that is known, to copy for a demo or a test."""
        instalacion = self.instalacion()
        return (instalacion and instalacion.de_serie) or self.leer()

    def reemplazar(self, esperado: bytes, nuevo: bytes) -> None:
        """Swap the content in one step, unless it is no longer `esperado`."""
        provisional = self.ruta.with_suffix(".nuevo")
        try:
            # Renaming would get round the file's read-only mark, which is the user's wish.
            if not (os.access(self.ruta, os.W_OK) and self.ruta.stat().st_mode & stat.S_IWUSR):
                raise ErrorJmax(
                    _(
                        "{ruta} es de solo lectura, así que no se ha cambiado. Dale permiso de "
                        "escritura y vuelve a intentarlo.",
                        ruta=self.ruta,
                    )
                )
            with provisional.open("wb") as salida:
                salida.write(nuevo)
                salida.flush()
                os.fsync(salida.fileno())
            shutil.copymode(self.ruta, provisional)
            self._renombrar(provisional, esperado)
        except OSError as error:
            raise ErrorJmax(
                _(
                    "No se puede escribir {ruta} ({causa}). El archivo sigue como estaba.",
                    ruta=self.ruta,
                    causa=error.strerror,
                )
            ) from error
        finally:
            if provisional.exists():
                provisional.unlink()

    def _renombrar(self, provisional: Path, esperado: bytes) -> None:
        for espera in (*_REINTENTOS, None):
            if self.leer() != esperado:
                raise archivo_cambiado()
            try:
                # Python would take a rewrite of the same size in the same second for no change.
                for compilado in self.ruta.parent.glob(f"__pycache__/{self.ruta.stem}.*.pyc"):
                    compilado.unlink(missing_ok=True)
                provisional.replace(self.ruta)
            except PermissionError:
                if espera is None:
                    raise
                time.sleep(espera)
            else:
                return


def archivo_cambiado() -> ErrorJmax:
    return ErrorJmax(
        _(
            "harness.py ha cambiado desde que se leyó, así que no se ha escrito nada. Revisa el "
            "cambio y vuelve a intentarlo."
        )
    )
