"""Lists of turns, newest first, and the search."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from jmax.almacen.base import Conexion
from jmax.core import indice
from jmax.core.filtro import Filtro
from jmax.core.indice import Resultado, marca
from jmax.core.turno import de_micros, guardable

PAGINA = 100
_RESUMEN = 200  # characters of the question that a list shows
_ULTIMO = 2**63 - 1


@dataclass(frozen=True, slots=True)
class Busqueda:
    """What narrows a list of turns within a filter."""

    texto: str = ""
    resultado: Resultado | None = None
    herramienta: str | None = None  # turns that called it
    falla: str | None = None  # turns in which this tool failed
    firma: str | None = None
    salida: str | None = None  # with `firma`: cases that this tool resolved
    pista: tuple[str, str] | None = None  # turns given this text after this tool failed
    peldano: str | None = None

    def marcas(self) -> list[str]:
        todas = (
            self.resultado and marca("resultado", self.resultado),
            self.herramienta and marca("herramienta", self.herramienta),
            self.falla and marca("falla", self.falla),
            self.firma and marca("firma", self.firma),
            self.firma and self.salida and marca("salida", self.firma, self.salida),
            self.pista and marca("pista", *self.pista),
            self.peldano and marca("peldano", self.peldano),
        )
        return [una for una in todas if una]


class FilaDeTurno(NamedTuple):
    n: int
    orden: int
    id: str
    origen: str
    chat: str
    respuesta_id: str
    modelo: str
    micros: int | None
    cumplio: int
    pasos: int
    fallos: int
    segundos: float | None
    agotado: str | None
    interrumpido: int
    estrellas: int | None
    puntaje: float
    pregunta: str | None

    @property
    def inicio(self) -> datetime | None:
        return de_micros(self.micros)

    @property
    def signo(self) -> str:
        return "⚠" if self.agotado else "✓" if self.cumplio else "✗"


COLUMNAS = (
    "t.n, orden, id, origen, chat_id, respuesta_id, modelo, inicio, cumplio, t.pasos, fallos,"
    " segundos, agotado, interrumpido, estrellas, puntaje,"
    f" (SELECT substr(pregunta, 1, {_RESUMEN}) FROM traza_textos WHERE turno = t.n)"
)


def turnos(
    con: Conexion,
    filtro: Filtro,
    busqueda: Busqueda | None = None,
    *,
    cuantos: int = PAGINA,
    antes_de: int | None = None,
) -> list[FilaDeTurno]:
    """A page of finished turns. The next page is `antes_de` the last row's `orden`."""
    busqueda = busqueda or Busqueda()
    marcas = busqueda.marcas()
    if filtro.modelo is not None:
        marcas.append(marca("modelo", filtro.modelo))
    if filtro.origen is not None:
        marcas.append(marca("origen", filtro.origen))
    consulta = indice.consulta(guardable(busqueda.texto), marcas)
    orden = "busqueda.rowid" if consulta else "orden"
    condicion, valores = filtro.de_turnos(orden, antes_de=antes_de)
    if consulta:
        desde = "busqueda CROSS JOIN traza_turnos t ON orden = busqueda.rowid"
        condicion += " AND busqueda MATCH ?"
        valores.append(consulta)
    else:
        desde = "traza_turnos t"
    filas = con.execute(
        f"SELECT {COLUMNAS} FROM {desde} WHERE cumplio IS NOT NULL AND {condicion}"
        f" ORDER BY {orden} DESC LIMIT ?",
        [*valores, min(cuantos, _ULTIMO)],
    )
    return list(map(FilaDeTurno._make, filas))
