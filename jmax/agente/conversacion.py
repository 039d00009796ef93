"""What the model has been told so far, in neither route's form, and how it is made to fit."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from jmax.agente.respuesta import Llamada
from jmax.core.turno import extracto
from jmax.errores import ErrorJmax
from jmax.idioma import _

SISTEMA = (
    "Eres JMAX, un asistente que trabaja con herramientas en una carpeta del usuario. Las rutas "
    'son relativas a ella, como "notas.txt" o ".", y la consola es {consola}. '
    "Usa las herramientas en vez de suponer. "
    "Cuando tengas lo que se pide, responde con brevedad, en el idioma del usuario."
)
_BYTES_POR_TOKEN = 3.0  # until the server's own count says otherwise
_RESERVA_MAXIMA = 4096  # tokens kept free for the reply
_RESULTADO_MAXIMO = 24_000  # characters, however large the context
_RESULTADO_MINIMO = 120
_LINEAS_DE_RESUMEN = 12


@dataclass(frozen=True, slots=True)
class Hecha:
    llamada: Llamada
    ok: bool
    resultado: str
    nota: str = ""  # the hint and the rung, which no cut may take away

    @property
    def texto(self) -> str:
        cuerpo = (self.resultado or "(sin salida)") if self.ok else f"Error: {self.resultado}"
        return f"{cuerpo}\n\n{self.nota}" if self.nota else cuerpo


@dataclass(frozen=True, slots=True)
class Ronda:
    """One reply of the model and what came of it."""

    texto: str
    hechas: tuple[Hecha, ...]
    rota: bool = False  # nothing in it could be read as a call, so it is not sent back as one


@dataclass(slots=True)
class Conversacion:
    anteriores: list[tuple[str, str]]  # the chat's earlier questions and answers
    pregunta: str
    rondas: list[Ronda] = field(default_factory=list)
    resumen: list[str] = field(default_factory=list)  # one line for each call compacted away

    @property
    def encargo(self) -> str:
        if not self.resumen:
            return self.pregunta
        return "\n".join([self.pregunta, "", "Ya has hecho esto:", *self.resumen])

    def compactar(self, dejar: int = 1) -> None:
        """Keep only the last rounds whole."""
        viejas, self.rondas = self.rondas[:-dejar], self.rondas[-dejar:]
        lineas = [*self.resumen, *(en_una_linea(h) for ronda in viejas for h in ronda.hechas)]
        self.resumen = list(dict.fromkeys(lineas))[-_LINEAS_DE_RESUMEN:]


def en_una_linea(hecha: Hecha) -> str:
    argumentos = json.dumps(hecha.llamada.argumentos or {}, ensure_ascii=False)[:80]
    resultado = " ".join(hecha.resultado[:400].split())[:80]
    return f"- {hecha.llamada.nombre} {argumentos} {'→' if hecha.ok else 'falló:'} {resultado}"


def con_pista(texto: str) -> str:
    return f"Pista: {texto}"


def recortar(texto: str, maximo: int) -> str:
    return extracto(texto, maximo, f"\n[… recortado: el total tenía {len(texto)} caracteres …]\n")


class Ventana:
    """The model's context: how much fits in it, as far as is known."""

    def __init__(self, tokens: int, max_tokens: int | None) -> None:
        self.tokens = tokens
        self._max_tokens = max_tokens
        self._bytes_por_token = _BYTES_POR_TOKEN
        self._enviados = 0

    @property
    def _bytes(self) -> int:
        reserva = min(self._max_tokens or min(self.tokens // 4, _RESERVA_MAXIMA), self.tokens // 2)
        return int((self.tokens - reserva) * self._bytes_por_token)

    @property
    def por_resultado(self) -> int:
        return max(min(self._bytes // 3, _RESULTADO_MAXIMO), _RESULTADO_MINIMO)

    def contados(self, tokens: int | None) -> None:
        """The server counted the last prompt. Text that is dense in tokens narrows the estimate."""
        if tokens:
            self._bytes_por_token = min(_BYTES_POR_TOKEN, 0.95 * self._enviados / tokens)

    def desbordada(self, campos: dict[str, Any]) -> None:
        """The last prompt did not fit. The next will be smaller, whatever the server said."""
        contexto, contados = campos.get("n_ctx"), campos.get("n_prompt_tokens")
        if isinstance(contexto, int) and contexto > 0:
            self.tokens = contexto
        self.contados(contados if isinstance(contados, int) else None)
        if self._bytes >= self._enviados:
            self.tokens = int(self.tokens * 0.7 * self._enviados / self._bytes)

    def ajustar(
        self, conversacion: Conversacion, cuerpo_de: Callable[[Conversacion], dict[str, Any]]
    ) -> dict[str, Any]:
        """The request, once it fits. What has to go goes for good, oldest first."""
        maximo = self.por_resultado
        while True:
            cuerpo = cuerpo_de(conversacion)
            self._enviados = len(msgspec.json.encode([cuerpo["messages"], cuerpo.get("tools")]))
            if self._enviados <= self._bytes:
                return cuerpo
            # Half at a time: each change makes the server read the whole prompt again.
            if conversacion.anteriores:
                del conversacion.anteriores[: (len(conversacion.anteriores) + 1) // 2]
            elif len(conversacion.rondas) > 1:
                conversacion.compactar(len(conversacion.rondas) // 2)
            elif conversacion.rondas and maximo > _RESULTADO_MINIMO:
                maximo //= 2
                conversacion.rondas = [_encogida(conversacion.rondas[0], maximo)]
            elif conversacion.resumen:
                conversacion.resumen = conversacion.resumen[len(conversacion.resumen) // 2 + 1 :]
            else:
                raise ErrorJmax(
                    _(
                        "La pregunta y las herramientas no caben en el contexto del modelo, de "
                        "unos {n} tokens. Acórtala, o arranca el servidor con más contexto.",
                        n=self.tokens,
                    )
                )


def _encogida(ronda: Ronda, maximo: int) -> Ronda:
    def corta(llamada: Llamada) -> Llamada:
        pares = (llamada.argumentos or {}).items()
        cortos = {k: recortar(v, maximo) if isinstance(v, str) else v for k, v in pares}
        return replace(llamada, argumentos=cortos)

    hechas = (
        replace(h, llamada=corta(h.llamada), resultado=recortar(h.resultado, maximo))
        for h in ronda.hechas
    )
    return Ronda(recortar(ronda.texto, maximo), tuple(hechas), ronda.rota)
