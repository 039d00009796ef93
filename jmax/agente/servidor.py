"""Talking to an OpenAI-compatible server: what it runs, what it supports, and one completion."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

from jmax.agente.direccion import Direccion
from jmax.agente.reloj import Reloj
from jmax.agente.respuesta import Acumulador, Queja, Respuesta, leer_json
from jmax.agente.transporte import Llegada, Transporte
from jmax.errores import ErrorJmax
from jmax.idioma import _

REINTENTOS = 4  # of a busy server; one that is loading gets the whole budget
_ESPERA = 0.25
_PRESCINDIBLES = ("stream_options", "temperature", "max_tokens")  # some services refuse each
_DESBORDE = re.compile(r"context[ _](size|length|window)|than the context|prompt is too long", re.I)
_CONTRASENA = "ZQX"  # nothing that a model would say unless a grammar made it
_T = TypeVar("_T")


class Desborde(Queja):
    """The prompt does not fit in the model's context."""


class SinPermiso(ErrorJmax):
    def __init__(self, queja: Queja, direccion: Direccion) -> None:
        super().__init__(
            _(
                "{queja} Comprueba la clave de la API: se guarda en Conversar, o con "
                "«jmax clave {url}».",
                queja=queja,
                url=direccion,
            )
        )


@dataclass(frozen=True, slots=True)
class Ficha:
    modelos: tuple[str, ...]
    unico: bool  # it runs one model, whatever name it is asked for
    contexto: int | None
    con_herramientas: bool | None  # None if it does not say


class Servidor:
    def __init__(
        self, transporte: Transporte, reloj: Reloj, avisar: Callable[[str], object]
    ) -> None:
        self._transporte = transporte
        self._direccion = transporte.direccion
        self._reloj = reloj
        self._avisar = avisar
        self._rechazados: set[str] = set()

    def ficha(self, *, con_modelos: bool = True) -> Ficha:
        """Without `con_modelos`, a key that may chat but not list the models will do."""
        try:
            lista = self._pedir(f"{self._direccion}/models", None, _json)
        except Queja:  # not every service lists its models
            lista = None
        except SinPermiso:
            if con_modelos:
                raise
            lista = None
        datos = lista.get("data") if isinstance(lista, dict) else None
        modelos = [m for m in datos if _en(m, "id")] if isinstance(datos, list) else []
        with self._transporte.pedir(f"{self._direccion.raiz}/props", self._reloj) as llegada:
            props = _json(llegada) if llegada.estado == 200 else None
        contexto = _en(props, "default_generation_settings", "n_ctx")
        con_herramientas = _en(props, "chat_template_caps", "supports_tools")
        return Ficha(
            tuple(str(modelo["id"]) for modelo in modelos),
            unico=len(modelos) == 1 and bool(contexto or modelos[0].get("owned_by") == "llamacpp"),
            contexto=contexto if isinstance(contexto, int) and contexto > 0 else None,
            con_herramientas=con_herramientas if isinstance(con_herramientas, bool) else None,
        )

    def obedece_gramaticas(self, modelo: str) -> bool:
        """A server that ignores a grammar answers 200 all the same."""
        prueba = {
            "model": modelo,
            "messages": [{"role": "user", "content": "?"}],
            "grammar": f'root ::= "{_CONTRASENA}"',
            "max_tokens": 8,
        }
        try:
            return self.completar(prueba, lambda _trozo: None).texto.strip() == _CONTRASENA
        except Queja:
            return False

    def completar(self, cuerpo: dict[str, Any], al_escribir: Callable[[str], object]) -> Respuesta:
        def leer(llegada: Llegada) -> Respuesta:
            acumulador = Acumulador(al_escribir, self._reloj.senal)
            if llegada.cabeceras.get("content-type", "").startswith("application/json"):
                return acumulador.de_un_cuerpo(b"".join(llegada.trozos))
            return acumulador.de_un_flujo(llegada.trozos)

        cuerpo = {**cuerpo, "stream": True, "stream_options": {"include_usage": True}}
        while True:
            cuerpo = {k: v for k, v in cuerpo.items() if k not in self._rechazados}
            try:
                return self._pedir(f"{self._direccion}/chat/completions", cuerpo, leer)
            except Queja as queja:
                if _DESBORDE.search(f"{queja.dicho} {queja.campos.get('code')}"):
                    raise Desborde(queja.campos or queja.dicho, queja.estado) from queja
                rechazados = {c for c in _PRESCINDIBLES if c in cuerpo and c in queja.dicho}
                if queja.estado not in (400, 422) or not rechazados:
                    raise
                self._rechazados |= rechazados

    def _pedir(self, url: str, cuerpo: object, leer: Callable[[Llegada], _T]) -> _T:
        for intento in range(REINTENTOS + 1):
            with self._transporte.pedir(url, self._reloj, cuerpo) as llegada:
                if llegada.estado == 200:
                    return leer(llegada)
                texto = b"".join(llegada.trozos).decode("utf-8", "replace")
            if self._transporte.clave:
                texto = texto.replace(self._transporte.clave, "…")  # some servers quote it back
            queja = Queja(leer_json(texto) or texto, llegada.estado)
            if llegada.estado in (401, 403):
                raise SinPermiso(queja, self._direccion)
            if llegada.estado not in (429, 503) or intento == REINTENTOS:
                break
            if llegada.estado == 429 or not self._esperar_a_que_cargue():
                self._esperar(_segundos(llegada.cabeceras.get("retry-after")), intento, queja)
        raise queja

    def _esperar_a_que_cargue(self) -> bool:
        """Poll `/health` while it says that the model is loading. False if it never said so."""
        cargaba = False
        while True:
            with self._transporte.pedir(f"{self._direccion.raiz}/health", self._reloj) as llegada:
                if llegada.estado != 503:
                    return cargaba
            if not cargaba:
                self._avisar(_("El servidor está cargando el modelo."))
            cargaba = True
            self._reloj.dormir(_ESPERA)

    def _esperar(self, pedidos: float | None, intento: int, queja: Queja) -> None:
        segundos = _ESPERA * 3**intento if pedidos is None else pedidos
        if self._reloj() + segundos > self._reloj.tope.segundos:
            raise ErrorJmax(
                _(
                    "{queja} Pide esperar {n} s, más de lo que le queda al turno.",
                    queja=queja,
                    n=round(segundos),
                )
            )
        if segundos > 1:
            self._avisar(_("El servidor está ocupado. Se reintenta en {n} s.", n=round(segundos)))
        self._reloj.dormir(segundos)


def _json(llegada: Llegada) -> Any:
    return leer_json(b"".join(llegada.trozos))


def _en(valor: Any, *claves: str) -> Any:
    for clave in claves:
        valor = valor.get(clave) if isinstance(valor, dict) else None
    return valor


def _segundos(retry_after: str | None) -> float | None:
    """`Retry-After` is a number of seconds or a date."""
    if retry_after and re.fullmatch(r"\d{1,9}(\.\d+)?", retry_after):
        return float(retry_after)
    try:
        cuando = parsedate_to_datetime(retry_after or "")
    except ValueError:
        return None
    return max((cuando.replace(tzinfo=cuando.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)
