"""Importing turns: check everything first, then commit in short batches."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, starmap
from pathlib import Path
from typing import NamedTuple

from jmax.almacen.base import Base
from jmax.core import calificaciones, traza
from jmax.core.turno import MAX_NOMBRE, ORIGEN_LOCAL, Turno, guardable
from jmax.errores import ErrorJmax
from jmax.idioma import _, plural
from jmax.intercambio import formatos, lineas

ORIGEN_POR_DEFECTO = "importado"
# A batch holds the write lock for about a tenth of a second.
_TURNOS_POR_LOTE = 1000
_CARACTERES_POR_LOTE = 3_000_000
_EJEMPLOS = 3


class Avance(NamedTuple):
    """While the files are being checked, the total is not known yet."""

    hechos: int
    total: int | None

    def __str__(self) -> str:
        if self.total is None:
            return _("Comprobando… {n} turnos", n=self.hechos)
        return _("Guardando… {n} de {total} turnos", n=self.hechos, total=self.total)


class Fuente(NamedTuple):
    """Somewhere to read turns from. It is read twice, and gives the same turns each time."""

    nombre: str
    leer: Callable[[], Iterator[lineas.Leida]]


class Cancelada(Exception):
    """Raise it from `al_avanzar` to stop between batches."""


@dataclass(slots=True)
class Informe:
    total: int = 0
    nuevos: int = 0
    pasos: int = 0
    repetidos: int = 0
    distintos: int = 0  # of the repeated ones, those whose content differs
    ejemplos: list[str] = field(default_factory=list)
    cancelada: bool = False

    def __str__(self) -> str:
        frases = [
            plural("{n} turno nuevo", "{n} turnos nuevos", self.nuevos)
            + plural(" con {n} paso; ", " con {n} pasos; ", self.pasos)
            + plural("{n} ya estaba.", "{n} ya estaban.", self.repetidos)
        ]
        if self.distintos:
            frases.append(
                plural(
                    "Aviso: {n} id conocido trae otro contenido y se ha dejado como estaba "
                    "({ids}).",
                    "Aviso: {n} ids conocidos traen otro contenido y se han dejado como estaban "
                    "({ids}).",
                    self.distintos,
                    ids=", ".join(self.ejemplos + ["…"] * (self.distintos > _EJEMPLOS)),
                )
            )
        if faltan := self.total - self.nuevos - self.repetidos:
            frases.append(
                _(
                    "Faltan {n} de {total}: repite la importación para completarla.",
                    n=faltan,
                    total=self.total,
                )
            )
        elif self.cancelada:
            return _("Importación cancelada. No se ha guardado nada.")
        return " ".join(frases)


class _Entrante(NamedTuple):
    turno: Turno
    huella: bytes
    estrellas: int | None
    comentario: str | None


def importar(
    base: Base,
    de: Sequence[Path | Fuente],
    origen: str | None = None,
    al_avanzar: Callable[[Avance], None] = lambda _avance: None,
) -> Informe:
    """Store the turns that are new. Nothing is stored unless every line of every file is good."""
    if origen is not None:
        origen = guardable(origen).strip()
        if not 0 < len(origen) <= MAX_NOMBRE or origen.lower() == ORIGEN_LOCAL:
            raise ErrorJmax(
                _("El origen necesita un nombre, y «local» es el de lo grabado en este equipo.")
            )
    informe = Informe()
    try:
        lectores = formatos.lectores(
            [f for f in de if isinstance(f, Path)], lambda n: al_avanzar(Avance(n, None))
        )
        fuentes = [*starmap(Fuente, lectores), *(f for f in de if not isinstance(f, Path))]
        cuentas = _comprobar(fuentes, al_avanzar)
        informe.total = sum(cuentas)
        for lote in _lotes(fuentes, cuentas, origen):
            al_avanzar(Avance(informe.nuevos + informe.repetidos, informe.total))
            _guardar(base, lote, informe)
    except (Cancelada, KeyboardInterrupt):
        informe.cancelada = True
    except ErrorJmax as error:
        saldo = informe if informe.nuevos else _("No se ha guardado nada.")
        raise ErrorJmax(f"{error} {saldo}") from error
    return informe


def _comprobar(fuentes: Sequence[Fuente], al_avanzar: Callable[[Avance], None]) -> list[int]:
    cuentas: list[int] = []
    for fuente in fuentes:
        cuenta = 0
        for cuenta, _leida in enumerate(fuente.leer(), 1):
            if cuenta % _TURNOS_POR_LOTE == 1:
                al_avanzar(Avance(sum(cuentas) + cuenta, None))
        if not cuenta:
            raise ErrorJmax(_("{ruta} no contiene ningún turno.", ruta=fuente.nombre))
        cuentas.append(cuenta)
    return cuentas


def _lotes(
    fuentes: Sequence[Fuente], cuentas: Sequence[int], origen: str | None
) -> Iterator[list[_Entrante]]:
    """Batches ready to store. This work happens outside the write lock."""
    lote: list[_Entrante] = []
    peso = 0
    for fuente, cuenta in zip(fuentes, cuentas, strict=True):
        leidos = 0
        # A file that is still being written is taken as far as it was checked.
        for linea, caracteres in islice(fuente.leer(), cuenta):
            leidos += 1
            lote.append(_entrante(linea, origen))
            peso += caracteres
            if len(lote) == _TURNOS_POR_LOTE or peso > _CARACTERES_POR_LOTE:
                yield lote
                lote, peso = [], 0
        if leidos < cuenta:
            raise ErrorJmax(_("{ruta} ha cambiado mientras se importaba.", ruta=fuente.nombre))
    if lote:
        yield lote


def _entrante(linea: lineas.Linea, origen: str | None) -> _Entrante:
    origen = origen or (linea.origen or "").strip()
    turno = linea.turno(ORIGEN_POR_DEFECTO if origen.lower() in ("", ORIGEN_LOCAL) else origen)
    huella = lineas.huella(turno, linea.estrellas, linea.comentario)
    for paso in turno.pasos:
        paso.preparar()
    return _Entrante(turno, huella, linea.estrellas, linea.comentario)


def _guardar(base: Base, lote: list[_Entrante], informe: Informe) -> None:
    nuevos, distintos = [], []
    with base.escritura() as con:
        conocidos = {
            (id, origen): huella
            for id, origen, huella in con.execute(
                "SELECT id, origen, huella FROM traza_turnos"
                " WHERE (id, origen) IN (SELECT value ->> 0, value ->> 1 FROM json_each(?))",
                (json.dumps([(e.turno.id, e.turno.origen) for e in lote]),),
            )
        }
        for entrante in lote:
            identidad = (entrante.turno.id, entrante.turno.origen)
            if identidad not in conocidos:
                conocidos[identidad] = entrante.huella
                nuevos.append(entrante)
            elif conocidos[identidad] != entrante.huella:
                distintos.append(entrante.turno.id)
        traza.guardar(con, [(e.turno, e.huella) for e in nuevos])
        calificaciones.cruzar(base)
        for turno, _huella, estrellas, comentario in nuevos:
            if estrellas:
                calificaciones.proponer(con, turno, estrellas, comentario)
        calificaciones.cruzar(base)
    informe.nuevos += len(nuevos)
    informe.pasos += sum(len(e.turno.pasos) for e in nuevos)
    informe.repetidos += len(lote) - len(nuevos)
    informe.distintos += len(distintos)
    informe.ejemplos = (informe.ejemplos + distintos)[:_EJEMPLOS]
