"""A turn while it is being recorded."""

import json
import threading
from collections.abc import Callable
from typing import TypeVar

import msgspec

from jmax.almacen.base import Base
from jmax.core import calificaciones, traza
from jmax.core.pistas import Pista
from jmax.core.turno import MAX_SEGUNDOS, Paso, Turno, guardable
from jmax.errores import ErrorJmax
from jmax.idioma import _

_T = TypeVar("_T")


class TurnoEnCurso:
    """Each step is committed when it is added. One that fails to is tried again with the next."""

    def __init__(self, base: Base, n: int, datos: Turno, reloj: Callable[[], float]) -> None:
        self._base = base
        self._n = n
        self._datos = datos
        self._reloj = reloj
        self._comienzo = reloj()
        self._anadiendo = threading.Lock()
        self._sin_guardar: list[int] = []
        self.diferido = False  # set it to stop waiting for a busy database until the end
        self.id, self.chat, self.respuesta_id = datos.id, datos.chat, datos.respuesta_id

    @property
    def segundos(self) -> float:
        return min(max(self._reloj() - self._comienzo, 0.0), MAX_SEGUNDOS)

    def paso(
        self,
        herramienta: str,
        argumentos: object = None,
        *,
        resultado: object = None,
        error: str | BaseException | None = None,
        segundos: float | None = None,
        pista: Pista | str | None = None,
        peldano: str | None = None,
        avanzo: bool | None = None,
        ronda: int | None = None,
        tokens: int | None = None,
    ) -> None:
        """Add a tool call, which failed if `error` is not None."""
        paso = validado(
            Paso,
            herramienta=herramienta,
            ok=error is None,
            argumentos=como_texto(argumentos),
            resultado=como_texto(resultado),
            error=como_texto(error),
            segundos=segundos,
            fin=self.segundos,
            ronda=ronda,
            tokens=tokens,
            pista=pista.texto if isinstance(pista, Pista) else pista,
            pista_clave=pista.clave if isinstance(pista, Pista) else None,
            peldano=peldano,
            avanzo=avanzo,
        )
        paso.preparar()
        self.anadir(paso)

    def anadir(self, paso: Paso) -> None:
        """Add a step that is already prepared."""
        with self._anadiendo:
            if self._datos.cumplio is not None:
                raise ErrorJmax(_("El turno ya ha terminado: no admite más pasos."))
            self._sin_guardar.append(len(self._datos.pasos))
            self._datos.pasos.append(paso)
            self._sumar_tokens(paso.tokens)
            if not self.diferido:
                self._guardar()

    def desatascado(self) -> None:
        """The turn moved on after the last rung. It is stored with the next step, or the end."""
        with self._anadiendo:
            for i, paso in reversed(list(enumerate(self._datos.pasos))):
                if paso.peldano:
                    paso.avanzo = True
                    self._sin_guardar.append(i)
                    return

    def interrumpir(self) -> None:
        """The user stopped it."""
        self._datos.interrumpido = True

    def terminar(self) -> None:
        """Called when its block ends."""
        with self._anadiendo:
            self._datos.segundos = self.segundos
            self._guardar()
            cerrar(self._base, self._n, self._datos)

    def _guardar(self) -> None:
        if self._sin_guardar:
            with self._base.escritura() as con:
                for i in self._sin_guardar:
                    traza.anadir(con, self._n, i, self._datos.pasos[i])
            self._sin_guardar.clear()

    def responder(self, respuesta: str, *, tokens: int | None = None) -> None:
        self._datos.respuesta = guardable(respuesta)
        self._sumar_tokens(tokens)

    def cortar(self, motivo: str) -> None:
        """A budget ended the turn. `jmax.core.cortes.motivo` words the usual reasons."""
        self._datos.agotado = guardable(motivo)

    def silencio(self, segundos: float) -> None:
        """Report a wait with no sign of life; the longest is kept."""
        self._datos.silencio = min(max(self._datos.silencio or 0.0, segundos), MAX_SEGUNDOS)

    def _sumar_tokens(self, tokens: int | None) -> None:
        if tokens is not None:
            self._datos.tokens = (self._datos.tokens or 0) + tokens


def cerrar(base: Base, n: int, turno: Turno) -> None:
    """Finish an open turn, and give it any rating that was waiting."""
    with base.escritura() as con:
        turno.cumplio = bool(turno.respuesta) and not turno.agotado
        traza.cerrar(con, n, turno)
        calificaciones.cruzar(base)


def como_texto(valor: object) -> str | None:
    if valor is None:
        return None
    if isinstance(valor, BaseException):
        valor = f"{type(valor).__name__}: {valor}"
    if not isinstance(valor, str):
        try:
            valor = json.dumps(valor, ensure_ascii=False, default=repr)
        except (TypeError, ValueError):  # keys that are not text, or a cycle
            valor = repr(valor)
    return guardable(valor)


def validado(tipo: type[_T], **campos: object) -> _T:
    limpios = {k: guardable(v) if isinstance(v, str) else v for k, v in campos.items()}
    try:
        return msgspec.convert(limpios, tipo)
    except msgspec.ValidationError as error:
        raise ErrorJmax(_("No se puede grabar: {causa}", causa=error)) from error
