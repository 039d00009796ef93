"""What is kept of a span, whichever encoding and conventions it came in."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from msgspec import Struct

from jmax.core.turno import Donde, Paso

MAX_TRAMOS = 100_000  # in one export, and in one trace
_PADRE_REMOTO = 0x200  # of a span's flags
_SIN_PADRE = bytes(8)
_SIN_TRAZA = bytes(16)


class Clase(IntEnum):
    AJENO = 0  # no agent or model: a request, a query, an embedding
    CADENA = 1  # a framework's glue, which may know the question or the answer
    AGENTE = 2
    MODELO = 3
    HERRAMIENTA = 4


class Tramo(Struct, array_like=True, gc=False):
    """A span. It is stored by position, so a new field goes last."""

    id: bytes
    padre: bytes  # empty for the root
    inicio: int  # nanoseconds since 1970; 0 is unknown
    fin: int
    clase: Clase = Clase.AJENO
    fallo: bool = False
    remoto: bool = False  # its parent is in another process, which may never report
    tokens: int | None = None
    modelo: str | None = None
    donde: Donde | None = None
    agotado: str | None = None
    servicio: str | None = None
    chat: str | None = None
    pregunta: str | None = None
    respuesta: str | None = None
    # A framework's own JSON, which is shown only if no span has the plain words.
    pregunta_opaca: bool = False
    respuesta_opaca: bool = False
    paso: Paso | None = None
    propios: dict[str, Any] | None = None  # the `jmax.*` attributes of our own export


class Ilegible(Exception):
    """An export that cannot be decoded. The text is English, and quotes nothing of it."""


class Excesivo(Ilegible):
    """An export that is past a limit."""


class CampoMalo(Exception):
    """One span cannot be used. The text is the name of the field at fault."""


@dataclass(slots=True)
class Lote:
    """One export, decoded."""

    trazas: dict[str, list[Tramo]] = field(default_factory=lambda: defaultdict(list))
    rechazados: list[tuple[int, str]] = field(default_factory=list)  # which span, which field
    vistos: int = 0

    def contar(self) -> None:
        self.vistos += 1
        if self.vistos > MAX_TRAMOS:
            raise Excesivo(f"more than {MAX_TRAMOS} spans")


def identificar(
    traza: bytes, id: bytes, padre: bytes, inicio: int, fin: int, banderas: int
) -> tuple[str, Tramo]:
    """The trace's id in hex, and a span that has only its place in the trace."""
    if len(traza) != len(_SIN_TRAZA) or traza == _SIN_TRAZA:
        raise CampoMalo("traceId")
    if len(id) != len(_SIN_PADRE) or id == _SIN_PADRE:
        raise CampoMalo("spanId")
    if padre == _SIN_PADRE:
        padre = b""
    elif padre and len(padre) != len(_SIN_PADRE):
        raise CampoMalo("parentSpanId")
    return traza.hex(), Tramo(id, padre, inicio, fin, remoto=bool(banderas & _PADRE_REMOTO))
