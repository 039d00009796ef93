"""A turn's clock: the seconds and silence budgets, and the user's stop."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

from jmax.core.cortes import motivo
from jmax.core.presupuestos import Presupuesto

LATIDO = 0.05  # the longest that any wait goes without looking at the clock


class Parado(Exception):
    """The user stopped the turn."""


class Agotado(Exception):
    """A budget cut the turn; the text is the reason."""


class Reloj:
    def __init__(self, tope: Presupuesto, parar: Event) -> None:
        self.tope = tope
        self.silencio = 0.0  # the longest so far
        self._parar = parar
        self._comienzo = time.monotonic()
        self._ultima_senal = 0.0

    def empezar(self, tope: Presupuesto) -> None:
        """Start again from zero, with the model's own budget."""
        self.tope, self._comienzo = tope, time.monotonic()

    def __call__(self) -> float:
        """Seconds since the turn began, less those spent waiting for the user."""
        return time.monotonic() - self._comienzo

    def comprobar(self) -> None:
        if self._parar.is_set():
            raise Parado
        if self() > self.tope.segundos:
            raise Agotado(motivo("segundos", self.tope.segundos))

    def escuchar(self) -> None:
        """From now on the server owes a sign of life."""
        self._ultima_senal = self()

    def senal(self) -> None:
        self.silencio = max(self.silencio, self() - self._ultima_senal)
        self.escuchar()

    def comprobar_el_silencio(self) -> None:
        self.comprobar()
        if self() - self._ultima_senal > self.tope.silencio:
            self.senal()
            raise Agotado(motivo("silencio", self.tope.silencio))

    def dormir(self, segundos: float) -> None:
        self._parar.wait(max(min(segundos, self.tope.segundos - self() + LATIDO), 0))
        self.comprobar()

    @contextmanager
    def en_pausa(self) -> Iterator[None]:
        desde = time.monotonic()
        try:
            yield
        finally:
            self._comienzo += time.monotonic() - desde
