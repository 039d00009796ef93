"""Putting a model's reply together from its chunks, with the habits of real servers."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import msgspec

from jmax.agente.eventos import eventos
from jmax.agente.transporte import SinConexion, conexion_cortada
from jmax.core.turno import MAX_NOMBRE, guardable
from jmax.errores import ErrorJmax
from jmax.idioma import _

_PENSAR, _FIN_DE_PENSAR = "<think>", "</think>"
_MAX_QUEJA = 500


class Queja(ErrorJmax):
    """The server's own error."""

    def __init__(self, cuerpo: object, estado: int | None = None) -> None:
        if isinstance(cuerpo, list) and cuerpo:
            cuerpo = cuerpo[0]
        if isinstance(cuerpo, dict):
            cuerpo = cuerpo.get("error") or cuerpo
        self.campos: dict[str, Any] = cuerpo if isinstance(cuerpo, dict) else {}
        self.estado = estado
        dicho = str(self.campos.get("message") or self.campos.get("detail") or cuerpo)
        self.dicho = guardable(" ".join(dicho[:_MAX_QUEJA].split()))
        causa = f"HTTP {estado}: {self.dicho}" if estado else self.dicho
        super().__init__(_("El servidor de modelos ha dado un error: {causa}", causa=causa))


@dataclass(frozen=True, slots=True)
class Llamada:
    id: str
    nombre: str
    argumentos: dict[str, Any] | None  # None if they are not a JSON object
    crudos: str = ""  # as they came, when they are not


@dataclass(frozen=True, slots=True)
class Respuesta:
    texto: str
    llamadas: tuple[Llamada, ...] = ()
    cortada: bool = False  # by the token limit or a full context
    entrada: int | None = None  # tokens
    salida: int | None = None


def nuevo_id() -> str:
    return os.urandom(5).hex()[:9]  # the one length that every server accepts


def leer_json(texto: str | bytes) -> Any:
    """None if it is not JSON. A raw line break inside a string is taken as meant."""
    try:
        valor = json.loads(texto, strict=False)
        # Python reads half an emoji, which nothing can store or send afterwards.
        return json.loads(guardable(json.dumps(valor, ensure_ascii=False, allow_nan=False)))
    except (ValueError, RecursionError):
        return None


class _Funcion(msgspec.Struct):
    name: str | None = None
    arguments: Any = None


class _Fragmento(msgspec.Struct):
    index: int | None = None
    id: str | int | None = None
    function: _Funcion | None = None


class _Parte(msgspec.Struct):
    type: str = "text"
    text: str = ""


class _Delta(msgspec.Struct):
    content: str | list[_Parte] | None = None
    refusal: str | None = None
    reasoning_content: Any = None
    reasoning: Any = None
    tool_calls: list[_Fragmento] | None = None


class _Eleccion(msgspec.Struct):
    delta: _Delta | None = None
    message: _Delta | None = None  # from a server that does not stream
    finish_reason: str | None = None


class _Uso(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Trozo(msgspec.Struct):
    choices: list[_Eleccion] | None = None
    usage: _Uso | None = None
    error: Any = None


@dataclass(slots=True)
class _EnCurso:
    indice: int | None
    id: str
    nombre: str = ""
    partes: list[str] = field(default_factory=list)

    def argumentos(self) -> dict[str, Any] | None:
        """Never repaired. Only when the plain join is not JSON is a known habit undone."""
        todo = "".join(self.partes).strip()
        mitad = todo[: len(todo) // 2]
        lecturas = [todo or "{}"]
        if all(b.startswith(a) for a, b in zip(self.partes, self.partes[1:], strict=False)):
            lecturas += self.partes[-1:]  # each chunk held everything so far
        if mitad * 2 == todo:
            lecturas.append(mitad)  # a last chunk repeated it all
        return next((v for v in map(leer_json, lecturas) if isinstance(v, dict)), None)


class Acumulador:
    def __init__(self, al_escribir: Callable[[str], object], senal: Callable[[], object]) -> None:
        self._al_escribir, self._senal = al_escribir, senal
        self._texto: list[str] = []
        self._comienzo: str | None = ""  # held back until it is known not to be thinking
        self._pensando = False
        self._llamadas: list[_EnCurso] = []
        self._fin: str | None = None
        self._uso = _Uso()

    def de_un_flujo(self, trozos: Iterable[bytes]) -> Respuesta:
        try:
            for es_error, datos in eventos(trozos):
                if es_error:
                    raise Queja(leer_json(datos) or datos)
                if datos == "[DONE]":
                    return self._terminar()
                self._anadir(datos)
        except SinConexion:
            if self._fin is None:
                raise
        if self._fin is None:
            raise conexion_cortada()
        return self._terminar()

    def de_un_cuerpo(self, cuerpo: bytes) -> Respuesta:
        self._anadir(cuerpo.decode("utf-8-sig", "replace"))
        return self._terminar()

    def _anadir(self, datos: str) -> None:
        try:
            trozo = msgspec.convert(json.loads(datos), _Trozo)
        except (ValueError, RecursionError, msgspec.ValidationError):
            raise Queja(_("no se entiende «{datos}»", datos=datos[:120])) from None
        if trozo.error:
            raise Queja(trozo.error)
        self._uso = trozo.usage or self._uso
        for eleccion in (trozo.choices or [])[:1]:
            self._fin = eleccion.finish_reason or self._fin
            delta = eleccion.delta or eleccion.message or _Delta()
            texto = delta.content or delta.refusal or ""
            if not isinstance(texto, str):
                texto = "".join(parte.text for parte in texto if parte.type == "text")
            # An empty chunk is one more way of keeping a connection alive.
            if delta.content or delta.tool_calls or delta.reasoning_content or delta.reasoning:
                self._senal()
            self._escribir(texto)
            for fragmento in delta.tool_calls or ():
                self._anadir_a_una_llamada(fragmento)

    def _escribir(self, texto: str) -> None:
        """Pass the text on, less a leading think block and the space around it."""
        if self._comienzo is not None:
            texto = self._comienzo + texto
            if not self._pensando and texto.lstrip().startswith(_PENSAR):
                self._pensando = True
            if self._pensando:
                _pensado, fin, despues = texto.partition(_FIN_DE_PENSAR)
                self._pensando, texto = not fin, despues if fin else texto[-len(_FIN_DE_PENSAR) :]
            texto = texto if self._pensando else texto.lstrip()
            if self._pensando or _PENSAR.startswith(texto):
                self._comienzo = texto
                return
            self._comienzo = None
        if texto:
            self._texto.append(texto)
            self._al_escribir(guardable(texto))

    def _anadir_a_una_llamada(self, fragmento: _Fragmento) -> None:
        funcion = fragmento.function or _Funcion()
        id, nombre = str(fragmento.id or ""), funcion.name or ""
        partes = funcion.arguments
        if partes is not None and not isinstance(partes, str):
            partes = json.dumps(partes)
        suyas = [c for c in self._llamadas if fragmento.index in (None, c.indice)]
        por_id = [c for c in suyas if id and c.id == id]
        llamada = next(reversed(por_id or suyas), None)
        if llamada and nombre and llamada.nombre:
            # A name opens another call if it has a new id, or if the last call is already whole.
            otra = (nombre, partes) != (llamada.nombre, "".join(llamada.partes))
            otra &= bool(partes) or nombre != llamada.nombre
            if (id and llamada.id and not por_id) or (not id and otra and _entera(llamada)):
                llamada = None
        if llamada is None:
            self._llamadas.append(llamada := _EnCurso(fragmento.index, id))
        llamada.nombre = nombre if nombre.startswith(llamada.nombre) else llamada.nombre + nombre
        if partes:
            llamada.partes.append(partes)

    def _terminar(self) -> Respuesta:
        if self._fin in ("error", "content_filter"):
            raise Queja(f"finish_reason: {self._fin}")
        if self._comienzo and not self._pensando:
            self._texto.append(self._comienzo)
            self._al_escribir(self._comienzo)
        llamadas: dict[str, Llamada] = {}
        for una in self._llamadas:
            id = guardable(una.id) if una.id and una.id not in llamadas else nuevo_id()
            nombre, crudos = guardable(una.nombre[:MAX_NOMBRE]), guardable("".join(una.partes))
            llamadas[id] = Llamada(id, nombre, una.argumentos(), crudos)
        return Respuesta(
            guardable("".join(self._texto)),
            tuple(llamadas.values()),
            self._fin in ("length", "max_tokens"),
            *(
                n if n is not None and 0 <= n < 10**9 else None
                for n in msgspec.structs.astuple(self._uso)
            ),
        )


def _entera(llamada: _EnCurso) -> bool:
    acaba = bool(llamada.partes) and llamada.partes[-1].rstrip().endswith("}")
    return acaba and llamada.argumentos() is not None
