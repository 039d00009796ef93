"""What a turn and a step are, and the bounds on what is kept of them."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from msgspec import Meta, Struct

from jmax.core.firmas import firma

EXTRACTO = 2000  # characters kept of a step's arguments, result and error
MAX_SEGUNDOS = 30 * 86400
MAX_NOMBRE = 1000
MAX_PISTA = 100_000
ORIGEN_LOCAL = "local"

Nombre = Annotated[str, Meta(min_length=1, max_length=MAX_NOMBRE)]
Segundos = Annotated[float, Meta(ge=0, le=MAX_SEGUNDOS)]
Cuenta = Annotated[int, Meta(ge=0, le=10**10)]
Donde = Literal["local", "nube"]

_EPOCA = datetime(1970, 1, 1, tzinfo=UTC)
_MICRO = timedelta(microseconds=1)


class Paso(Struct, gc=False):
    """One tool call. The fields are `traza_pasos`' columns, in order."""

    herramienta: Nombre
    ok: bool
    argumentos: str | None = None
    resultado: str | None = None
    error: str | None = None
    firma: str | None = None
    segundos: Segundos | None = None
    fin: Segundos | None = None  # when it ended, from the start of the turn
    ronda: Cuenta | None = None  # calls that the model asked for together share a round
    tokens: Cuenta | None = None
    pista: str | None = None
    pista_clave: str | None = None
    peldano: str | None = None  # the rung tried after this step
    avanzo: bool | None = None  # whether that rung worked, where the recorder knows better

    def preparar(self) -> None:
        """Sign the whole error, then cut the texts down to what is stored."""
        if self.ok:
            self.firma = None
        elif not self.firma:
            self.firma = firma(self.herramienta, self.error or self.resultado)
        self.argumentos = self.argumentos and extracto(self.argumentos)
        self.resultado = self.resultado and extracto(self.resultado)
        self.error = self.error and extracto(self.error)


class Turno(Struct, gc=False):
    """One question, to its end."""

    id: str
    origen: str
    modelo: Nombre
    chat: str
    respuesta_id: str
    pasos: list[Paso]
    cumplio: bool | None = None  # None while it is open
    donde: Donde | None = None
    inicio: datetime | None = None
    segundos: float | None = None
    silencio: float | None = None  # the longest wait with no sign of life
    tokens: int | None = None
    agotado: str | None = None
    interrumpido: bool = False
    pregunta: str | None = None
    respuesta: str | None = None


def extracto(texto: str, maximo: int = EXTRACTO, hueco: str = "…") -> str:
    """Both ends of a long text: a traceback's cause is at the bottom."""
    if len(texto) <= maximo:
        return texto
    sitio = max(maximo - len(hueco), 2)
    return texto[: sitio - sitio // 2] + hueco + texto[-(sitio // 2) :]


def guardable(texto: str) -> str:
    """Without the lone surrogates that a cut emoji or an undecodable file name leaves."""
    if texto.isascii():
        return texto
    return texto.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def a_micros(momento: datetime) -> int:
    return (momento - _EPOCA) // _MICRO


def de_micros(micros: int | None) -> datetime | None:
    return None if micros is None else _EPOCA + micros * _MICRO
