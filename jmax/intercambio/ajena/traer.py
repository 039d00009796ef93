"""Previewing and importing another JMAX's database, and remembering how it was done."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from msgspec import Struct

from jmax.almacen import notas
from jmax.almacen.base import Base
from jmax.almacen.conexion import Detenido
from jmax.core.turno import guardable
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio.ajena.archivo import Ajena
from jmax.intercambio.ajena.copia import copiar
from jmax.intercambio.ajena.mapeo import Mapeo, resolver
from jmax.intercambio.ajena.valores import Duda
from jmax.intercambio.al_dia import Puesta, nombre_de_origen, poner_al_dia
from jmax.intercambio.importar import Avance, Fuente
from jmax.intercambio.lineas import Linea
from jmax.tablero.secciones import catalogo

MUESTRA = 5
_NOTA = "bases ajenas"
_ORIGEN = "jmax"


class Recuerdo(Struct, frozen=True):
    """How a file was last imported. Its key is never kept."""

    ruta: str
    origen: str
    mapeo: Mapeo


@dataclass(frozen=True, slots=True)
class Vista:
    total: int
    muestra: list[Linea]  # the last few, newest first
    dudas: list[Duda]  # answered or not
    avisos: tuple[str, ...]

    @property
    def pendientes(self) -> list[Duda]:
        return [duda for duda in self.dudas if duda.respuesta is None]


class HayDudas(ErrorJmax):
    def __init__(self, dudas: list[Duda]) -> None:
        preguntas = " ".join(duda.pregunta for duda in dudas)
        super().__init__(f"{_('No se ha importado nada: antes hay que aclarar algo.')} {preguntas}")
        self.dudas = dudas


def recuerdos(base: Base) -> list[Recuerdo]:
    """The last one used comes first."""
    return notas.leer(base, _NOTA, list[Recuerdo]) or []


def recuerdo_de(base: Base, ruta: Path) -> Recuerdo | None:
    return next((r for r in recuerdos(base) if Path(r.ruta) == ruta.resolve()), None)


def origen_libre(base: Base) -> str:
    """Two databases may both have a turn 1, so they do not share a source by default."""
    usados = {*catalogo(base).origenes, *(recuerdo.origen for recuerdo in recuerdos(base))}
    nombres = (f"{_ORIGEN}-{n}" if n > 1 else _ORIGEN for n in range(1, len(usados) + 2))
    return next(nombre for nombre in nombres if nombre not in usados)


def ver(ajena: Ajena, mapeo: Mapeo, parar: Event | None = None) -> Vista:
    """What an import would make of the last turns, and what it needs to be told."""
    # Some of the last rows may be open turns, which are not shown.
    with copiar(ajena, resolver(mapeo, ajena.tablas), parar, ultimos=4 * MUESTRA) as copia:
        muestra = [linea for linea, _peso in copia.leer()][::-1][:MUESTRA]
        avisos = () if copia.pendientes else copia.avisos()
        return Vista(copia.total, muestra, list(copia.dudas.values()), avisos)


def traer(
    base: Base,
    ajena: Ajena,
    mapeo: Mapeo,
    origen: str,
    al_avanzar: Callable[[Avance], None] = lambda _avance: None,
    parar: Event | None = None,
) -> Puesta:
    """Store what is new. `parar` stops the reading of their file, and `al_avanzar` the rest."""
    origen, mapeo = nombre_de_origen(origen), resolver(mapeo, ajena.tablas)
    try:
        with copiar(ajena, mapeo, parar) as copia:
            if copia.pendientes:
                raise HayDudas(copia.pendientes)
            if copia.terminados:
                puesta = poner_al_dia(base, Fuente(str(ajena.ruta), copia.leer), origen, al_avanzar)
            else:
                puesta = Puesta(origen=origen)
            puesta.avisos = () if puesta.cancelada else copia.avisos()
    except Detenido:
        return Puesta(cancelada=True, origen=origen)
    with base.escritura():
        otros = [r for r in recuerdos(base) if Path(r.ruta) != ajena.ruta]
        notas.guardar(base, _NOTA, [Recuerdo(guardable(str(ajena.ruta)), origen, mapeo), *otros])
    return puesta
