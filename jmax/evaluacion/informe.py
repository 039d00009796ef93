"""The verdict on a case, and the two reports of a run."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from jmax import __version__
from jmax.errores import ErrorJmax
from jmax.idioma import _


@dataclass(frozen=True, slots=True)
class Veredicto:
    caso: str
    ruta: str
    modelo: str | None
    fallos: Sequence[str]  # none if it passed
    pasos: Sequence[str]
    respuesta: str | None
    segundos: float

    def __str__(self) -> str:
        signo = "✗" if self.fallos else "✓"
        lineas = [f"{signo} {self.caso} [{self.ruta}] {self.segundos:.2f} s"]
        return "\n".join(lineas + [f"    {fallo}" for fallo in self.fallos])


def resumen(veredictos: Sequence[Veredicto]) -> str:
    bien = sum(not veredicto.fallos for veredicto in veredictos)
    return _("Pasan {n} de {total} casos.", n=bien, total=len(veredictos))


def guardar(carpeta: Path, suite: str, veredictos: Sequence[Veredicto]) -> None:
    datos = {
        "version": __version__,
        "suite": suite,
        "total": len(veredictos),
        "pasan": sum(not veredicto.fallos for veredicto in veredictos),
        "casos": [{**asdict(v), "pasa": not v.fallos} for v in veredictos],
    }
    texto = "\n".join(
        [f"agent_eval {__version__}: {suite}", resumen(veredictos), "", *map(str, veredictos)]
    )
    try:
        carpeta.mkdir(parents=True, exist_ok=True)
        (carpeta / "informe.json").write_text(json.dumps(datos, indent=1), "utf-8")
        (carpeta / "informe.txt").write_text(texto + "\n", "utf-8")
    except OSError as error:
        raise ErrorJmax(_("No se puede guardar {ruta}.", ruta=carpeta)) from error
