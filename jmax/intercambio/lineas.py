"""Reading turn files: JSON Lines, plain or gzipped, one turn a line."""

import io
from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from jmax.core.filtro import PRIMER_DIA, ULTIMO_DIA
from jmax.core.turno import MAX_NOMBRE, MAX_PISTA, Cuenta, Donde, Nombre, Paso, Segundos, Turno
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio import documentos
from jmax.intercambio.mensajes import como_texto

MAX_LINEA = 16_000_000  # characters

_Corto = Annotated[str, Meta(max_length=MAX_NOMBRE)]
_LUGARES: dict[str, Donde | None] = {"local": "local", "nube": "nube", "cloud": "nube", "": None}


class _Paso(Struct, gc=False):
    herramienta: Nombre
    ok: bool | None = None
    argumentos: Any = None
    resultado: Any = None
    error: Any = None
    firma: _Corto | None = None
    segundos: Segundos | None = None
    fin: Segundos | None = None
    ronda: Cuenta | None = None
    tokens: Cuenta | None = None
    pista: Annotated[str, Meta(max_length=MAX_PISTA)] | None = None
    pista_clave: _Corto | None = None
    peldano: _Corto | None = None
    avanzo: bool | None = None


class Linea(Struct, gc=False):
    """A turn as a file gives it. Ids may be numbers; keys that we do not know are ignored."""

    id: Nombre | int
    modelo: Nombre
    cumplio: bool
    origen: _Corto | None = None
    donde: _Corto | None = None
    inicio: _Corto | None = None
    segundos: Segundos | None = None
    silencio: Segundos | None = None
    tokens: Cuenta | None = None
    agotado: _Corto | None = None
    interrumpido: bool | None = None
    chat: _Corto | int | None = None
    respuesta_id: _Corto | int | None = None
    pregunta: str | None = None
    respuesta: str | None = None
    estrellas: Annotated[int, Meta(ge=1, le=5)] | None = None
    comentario: str | None = None
    pasos: list[_Paso] | None = None

    def comienzo(self) -> datetime | None:
        """A time with no zone is this machine's."""
        if not (texto := (self.inicio or "").strip()):
            return None
        try:
            momento = datetime.fromisoformat(texto.upper())
            if PRIMER_DIA < momento.date() < ULTIMO_DIA:
                return momento.astimezone(UTC)
        except ValueError:
            pass
        raise ErrorJmax(
            _(
                "«inicio» vale «{valor}», y tiene que ser una fecha ISO 8601 posterior a 1970, "
                "como 2026-11-02T09:30:00+01:00, o null",
                valor=texto,
            )
        )

    def lugar(self) -> Donde | None:
        try:
            return _LUGARES[(self.donde or "").strip().lower()]
        except KeyError:
            raise ErrorJmax(
                _("«donde» vale «{valor}», y tiene que ser local, nube o null", valor=self.donde)
            ) from None

    def turno(self, origen: str) -> Turno:
        id = str(self.id)
        pasos = [
            Paso(
                p.herramienta,
                not p.error if p.ok is None else p.ok,
                como_texto(p.argumentos),
                como_texto(p.resultado),
                como_texto(p.error),
                p.firma,
                p.segundos,
                p.fin,
                p.ronda,
                p.tokens,
                p.pista or None,
                p.pista_clave,
                p.peldano or None,
                p.avanzo,
            )
            for p in self.pasos or ()
        ]
        return Turno(
            id=id,
            origen=origen,
            modelo=self.modelo,
            chat=id if self.chat in (None, "") else str(self.chat),
            respuesta_id=id if self.respuesta_id in (None, "") else str(self.respuesta_id),
            pasos=pasos,
            cumplio=self.cumplio,
            donde=self.lugar(),
            inicio=self.comienzo(),
            segundos=self.segundos,
            silencio=self.silencio,
            tokens=self.tokens,
            agotado=self.agotado or None,
            interrumpido=bool(self.interrumpido),
            pregunta=self.pregunta,
            respuesta=self.respuesta,
        )


class Leida(NamedTuple):
    linea: Linea
    caracteres: int


def linea_de(turno: Turno) -> Linea:
    """A finished turn, for a reader that builds whole ones."""
    return msgspec.convert(msgspec.to_builtins(turno), Linea)


def huella(turno: Turno, estrellas: int | None = None, comentario: str | None = None) -> bytes:
    """What tells a turn that comes again from another with the same id."""
    return blake2b(msgspec.msgpack.encode((turno, estrellas, comentario)), digest_size=8).digest()


_decodificador = msgspec.json.Decoder(Linea, strict=False)


def leer(ruta: Path) -> Iterator[Leida]:
    """Each turn of the file, checked. A bad line raises with its number and cause."""
    numero = 0
    with (
        documentos.abrir(ruta) as flujo,
        io.TextIOWrapper(flujo, "utf-8", "surrogateescape") as archivo,
    ):
        while texto := archivo.readline(MAX_LINEA + 1):
            numero += 1
            if linea := _linea(texto, ruta, numero):
                yield Leida(linea, len(texto))


def _linea(texto: str, ruta: Path, numero: int) -> Linea | None:
    try:
        if len(texto) > MAX_LINEA:
            raise ErrorJmax(
                _("pasa del límite de {n} millones de caracteres", n=MAX_LINEA // 10**6)
            )
        # Files joined end to end carry a byte order mark each.
        if not (texto := texto.lstrip("\ufeff").strip()):
            return None
        linea = documentos.decodificar(_decodificador, texto.encode())
        linea.comienzo()
        linea.lugar()
    except documentos.FALLOS as error:
        raise documentos.en_la_linea(ruta, numero, _causa(error, texto)) from error
    return linea


def _causa(error: Exception, texto: str) -> str:
    if isinstance(error, msgspec.DecodeError):
        if "\0" in texto:
            return documentos.causa(UnicodeError())
        if not texto.startswith("{") or texto == "{":
            return _("se esperaba un turno entero en cada línea, como un objeto JSON entre llaves")
    return documentos.causa(error)
