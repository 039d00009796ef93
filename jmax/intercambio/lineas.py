"""Reading turn files: JSON Lines, plain or gzipped, one turn a line."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from jmax.core.filtro import PRIMER_DIA, ULTIMO_DIA
from jmax.core.turno import MAX_NOMBRE, MAX_PISTA, Cuenta, Donde, Nombre, Paso, Segundos, Turno
from jmax.errores import ErrorJmax
from jmax.idioma import _

MAX_LINEA = 16_000_000  # characters

_Corto = Annotated[str, Meta(max_length=MAX_NOMBRE)]
_LUGARES: dict[str, Donde | None] = {"local": "local", "nube": "nube", "cloud": "nube", "": None}
_ESCAPES = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.I)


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
                _texto(p.argumentos),
                _texto(p.resultado),
                _texto(p.error),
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


_decodificar = msgspec.json.Decoder(Linea, strict=False).decode


def _texto(valor: object) -> str | None:
    return valor if valor is None or isinstance(valor, str) else msgspec.json.encode(valor).decode()


def leer(ruta: Path) -> Iterator[Leida]:
    """Each turn of the file, checked. A bad line raises with its number and cause."""
    numero = 0
    try:
        if ruta.exists() and not ruta.is_file():
            raise ErrorJmax(_("{ruta} no es un archivo.", ruta=ruta))
        with ruta.open("rb") as crudo:
            flujo = gzip.GzipFile(fileobj=crudo) if crudo.peek(2)[:2] == b"\x1f\x8b" else crudo
            with io.TextIOWrapper(flujo, "utf-8", "surrogateescape") as archivo:
                while texto := archivo.readline(MAX_LINEA + 1):
                    numero += 1
                    if linea := _linea(texto, ruta, numero):
                        yield Leida(linea, len(texto))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ErrorJmax(
            _("{ruta}: el gzip está cortado o dañado tras la línea {n}.", ruta=ruta, n=numero)
        ) from error
    except FileNotFoundError as error:
        raise ErrorJmax(_("No existe el archivo {ruta}.", ruta=ruta)) from error
    except OSError as error:
        raise ErrorJmax(
            _("No se puede leer {ruta} ({causa}).", ruta=ruta, causa=error.strerror)
        ) from error


def _linea(texto: str, ruta: Path, numero: int) -> Linea | None:
    try:
        if len(texto) > MAX_LINEA:
            raise ErrorJmax(
                _("pasa del límite de {n} millones de caracteres", n=MAX_LINEA // 10**6)
            )
        # Files joined end to end carry a byte order mark each.
        if not (texto := texto.lstrip("\ufeff").strip()):
            return None
        try:
            linea = _decodificar(texto)
        except msgspec.DecodeError:
            # Cutting a text in the middle of an emoji leaves half of it, which is valid JSON.
            linea = _decodificar(_ESCAPES.sub(lambda m: r"\ufffd" if m[1] else m[0], texto))
        linea.comienzo()
        linea.lugar()
    except (ErrorJmax, msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ErrorJmax(
            _("{ruta}, línea {n}: {causa}.", ruta=ruta, n=numero, causa=_causa(error, texto))
        ) from error
    return linea


def _causa(error: Exception, texto: str) -> str:
    if isinstance(error, ErrorJmax):
        return str(error)
    if isinstance(error, UnicodeError) or "\0" in texto:
        return _("no es texto en UTF-8; guarda el archivo con esa codificación")
    if isinstance(error, RecursionError):
        return _("el JSON tiene demasiados niveles")
    if not texto.startswith("{") or texto == "{":
        return _("se esperaba un turno entero en cada línea, como un objeto JSON entre llaves")
    if not isinstance(error, msgspec.ValidationError):
        return _("no es JSON válido ({detalle})", detalle=error)
    detalle, _en, campo = str(error).partition(" - at `$.")
    campo = campo.rstrip("`")
    if falta := re.search(r"missing required field `(\w+)`", detalle):
        return _("falta «{campo}»", campo=".".join(filter(None, (campo, falta[1]))))
    return _("el valor de «{campo}» no vale ({detalle})", campo=campo, detalle=detalle)
