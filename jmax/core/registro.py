"""What a host program uses: record a turn, get the hint for an error, get a model's budget."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from jmax.almacen.apertura import abrir
from jmax.almacen.base import Base
from jmax.almacen.cerrojo import Cerrojo, tomado
from jmax.core import desatascar, origenes, pistas, traza
from jmax.core.archivo import Archivo
from jmax.core.en_curso import TurnoEnCurso, cerrar, como_texto, validado
from jmax.core.filtro import PRIMER_DIA, ULTIMO_DIA, VIVO
from jmax.core.guardia import Guardia, sin_copia
from jmax.core.pistas import Pista
from jmax.core.presupuestos import Ajustador, Presupuesto
from jmax.core.promocion import Promotor
from jmax.core.turno import ORIGEN_LOCAL, Donde, Turno, guardable
from jmax.errores import ErrorJmax
from jmax.idioma import _


class Registro:
    """An open database and the hints in force. Threads may share it."""

    def __init__(self, base: Base | None = None, *, harness: Path | None = None) -> None:
        """Without `base` it opens the user's database, backs it up daily, and closes it."""
        self.base = base or abrir()
        self._promotor = Promotor(self.base, Archivo(harness))
        self.aviso: str | None = None  # why harness.py is not in use as it stands, for the user
        self._proceso = os.urandom(8).hex()
        with self.base.escritura():  # so that nobody sweeps the lock before it is taken
            self._vivo = Cerrojo(_cerrojo_de(self.base, self._proceso))
        cerrar_interrumpidos(self.base)
        self._fijas()
        self.fallo_de_copia: str | None = None  # why the daily backup was not made, for the user
        self._guardia = Guardia(self.base, self._sin_copia) if base is None else None

    def _sin_copia(self, error: ErrorJmax) -> None:
        self.fallo_de_copia = sin_copia(error)

    @contextmanager
    def turno(
        self,
        modelo: str,
        pregunta: str | None = None,
        *,
        donde: Donde | None = None,
        chat: str | None = None,
        respuesta_id: str | None = None,
        id: str | None = None,
        inicio: datetime | None = None,
        reloj: Callable[[], float] = time.monotonic,
    ) -> Iterator[TurnoEnCurso]:
        """Record one question. It is fulfilled if it ends with an answer and was not cut.

        `reloj` gives seconds; one that stands still keeps a wait out of the turn's duration.
        """
        if inicio and not PRIMER_DIA < inicio.date() < ULTIMO_DIA:
            raise ErrorJmax(_("No se puede grabar: {causa}", causa=f"inicio = {inicio}"))
        id = id or os.urandom(12).hex()
        datos = validado(
            Turno,
            id=id,
            origen=ORIGEN_LOCAL,
            modelo=modelo,
            chat=str(id if chat is None else chat),
            respuesta_id=str(id if respuesta_id is None else respuesta_id),
            pasos=[],
            donde=donde,
            inicio=(inicio or datetime.now(UTC)).astimezone(UTC),
            pregunta=pregunta,
        )
        with self.base.escritura() as con:
            n = traza.empezar(con, datos, self._proceso)
        turno = TurnoEnCurso(self.base, n, datos, reloj)
        try:
            yield turno
        except BaseException:
            datos.interrumpido = datos.respuesta is None and not datos.agotado
            raise
        finally:
            turno.terminar()

    def pista(self, herramienta: str, error: str | BaseException | None) -> Pista | None:
        """What to tell the model after this failure. Pass it on to `paso`, to measure it."""
        firma = pistas.firma(guardable(herramienta), como_texto(error))
        fijas = self._fijas()
        historial = None
        if firma is not None and firma not in fijas:
            with self.base.lectura() as con:
                historial = next(iter(pistas.historiales(con, VIVO, firma=firma)), None)
        return pistas.elegir(herramienta, firma, fijas, historial)

    def presupuesto(self, modelo: str, donde: Donde | None) -> Presupuesto:
        with self.base.lectura() as con:
            return Ajustador(con, replace(VIVO, modelo=modelo)).ajuste(modelo, donde).presupuesto

    def escalera(self, modelo: str) -> list[str]:
        """The rungs, in the order in which to try them on this model."""
        with self.base.lectura() as con:
            return desatascar.orden(desatascar.escalera(con, replace(VIVO, modelo=modelo)))

    def historia(self, chat: str, cuantos: int = 50) -> list[tuple[str, str]]:
        """The last questions and answers of a chat recorded here, oldest first."""
        with self.base.lectura() as con:
            filas: list[tuple[str, str]] = con.execute(
                "SELECT pregunta, respuesta FROM traza_turnos JOIN traza_textos ON turno = n"
                " WHERE chat_id = ? AND origen = ? AND pregunta <> '' AND respuesta <> ''"
                " ORDER BY n DESC LIMIT ?",
                (chat, ORIGEN_LOCAL, cuantos),
            ).fetchall()
        return filas[::-1]

    def aprender_de(self, origen: str, activo: bool = True) -> None:
        """Let an imported source feed the live hints, caps and ladder, or stop it."""
        origenes.activar(self.base, origen, activo)

    def _fijas(self) -> dict[str, str]:
        try:
            fijas = self._promotor.sincronizar()
            self.aviso = fijas.problema
        except ErrorJmax as error:  # the hints can be used though they cannot be recorded
            fijas = self._promotor.fijas()
            self.aviso = str(error)
        return dict(fijas.pistas)

    def cerrar(self) -> None:
        self._vivo.soltar()
        _cerrojo_de(self.base, self._proceso).unlink(missing_ok=True)
        if self._guardia:
            self._guardia.cerrar()
            self.base.cerrar()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_excepcion: object) -> None:
        self.cerrar()


def cerrar_interrumpidos(base: Base) -> None:
    """Close the turns whose process died, with the steps they had."""
    with base.lectura() as con:
        abiertos = con.execute("SELECT turno, proceso FROM turnos_abiertos").fetchall()
    for n, proceso in abiertos:
        if tomado(_cerrojo_de(base, proceso)):
            continue
        with base.lectura() as con:
            turno = traza.leer(con, n)
        turno.interrumpido = True  # its duration stays unknown
        turno.tokens = sum(paso.tokens or 0 for paso in turno.pasos) or None
        cerrar(base, n, turno)
    muertos = [r for r in _cerrojo_de(base, "x").parent.glob("*.lock") if not tomado(r)]
    if muertos:
        with base.escritura():
            for ruta in muertos:
                if not tomado(ruta):
                    ruta.unlink(missing_ok=True)


def _cerrojo_de(base: Base, proceso: str) -> Path:
    return base.ruta.with_suffix(".vivos") / f"{proceso}.lock"
