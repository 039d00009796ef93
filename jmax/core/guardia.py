"""The care that the data get while anything runs: the daily backup, and unfinished compacting."""

from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from typing import Self

from jmax.almacen import compactacion, copias
from jmax.almacen.apertura import abrir
from jmax.almacen.base import Base
from jmax.almacen.conexion import Detenido
from jmax.almacen.fallos import BaseBloqueada
from jmax.errores import ErrorJmax
from jmax.idioma import _

CADA = 900.0  # seconds between two rounds


def sin_copia(causa: ErrorJmax) -> str:
    return _("No se ha podido hacer la copia de seguridad de hoy. {causa}", causa=causa)


class Guardia:
    """A thread that makes a round now, and again every so often, on connections of its own."""

    def __init__(
        self,
        base: Base,
        al_fallar: Callable[[ErrorJmax], object],
        *,
        demora: float = 0,
        paciente: bool = True,
    ) -> None:
        """A `paciente` one ends its round when closed: else short runs would never make a copy."""
        self._ruta, self._clave, self._al_fallar = base.ruta, base.clave, al_fallar
        self._demora = demora
        self._fin = Event()
        self._parar = None if paciente else self._fin
        self._hilo = Thread(target=self._rondar, name="jmax-guardia", daemon=True)
        self._hilo.start()

    def _rondar(self) -> None:
        if self._demora and self._fin.wait(self._demora):
            return
        dicho = None
        while True:
            try:
                with suppress(Detenido, BaseBloqueada):  # locked: another process is at it
                    self._ronda()
            except ErrorJmax as error:
                if dicho != (dicho := str(error)):
                    self._al_fallar(error)
            if self._fin.wait(CADA):
                return

    def _ronda(self) -> None:
        with abrir(self._ruta, clave=self._clave, solo_lectura=True) as base:
            with base.lectura() as con:
                hay_turnos = con.execute("SELECT 1 FROM grupos LIMIT 1").fetchall()
            # In this order, so that the copy holds nothing that was deleted.
            compactacion.compactar(base, self._parar)
            if hay_turnos and base.clave:  # an empty copy would only push out a good one
                copias.copiar_si_toca(base.ruta, base.clave, self._parar)

    def cerrar(self) -> None:
        self._fin.set()
        self._hilo.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_excepcion: object) -> None:
        self.cerrar()
