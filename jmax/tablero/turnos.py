"""Lists of turns, newest first, and the search."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from jmax.almacen.base import Conexion
from jmax.core import indice, sumas
from jmax.core.filtro import Filtro
from jmax.core.indice import Resultado, marca
from jmax.core.presupuestos import Presupuesto
from jmax.core.turno import a_micros, de_micros, guardable

PAGINA = 100
SIN_CALIFICAR = (0, 0)
_OPCIONES = 300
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
    estrellas: tuple[int, int] | None = None  # the least and the most
    entre: tuple[datetime, datetime] | None = None  # from the first moment, until the second
    estrangulados_por: Presupuesto | None = None  # fulfilled turns that it would have cut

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
    seleccion, valores, orden = seleccionar(filtro, busqueda or Busqueda(), antes_de=antes_de)
    filas = con.execute(
        f"SELECT {COLUMNAS} {seleccion} ORDER BY {orden} DESC LIMIT ?",
        [*valores, min(cuantos, _ULTIMO)],
    )
    return list(map(FilaDeTurno._make, filas))


def opciones(con: Conexion, filtro: Filtro) -> tuple[list[str], list[str]]:
    """The commonest tools and signatures in the filter, to narrow a list by."""

    def comunes(tabla: sumas.Tabla, columna: str) -> list[str]:
        filas = sumas.sumar(con, tabla, filtro, (columna,))
        return [fila[0] for fila in sorted(filas, key=lambda fila: -fila[1])[:_OPCIONES]]

    return comunes(sumas.HERRAMIENTAS, "herramienta"), comunes(sumas.FIRMAS, "firma")


def seleccionar(
    filtro: Filtro, busqueda: Busqueda, *, antes_de: int | None = None
) -> tuple[str, list[object], str]:
    """The FROM and WHERE of those turns as `t`, their values, and the column that orders them."""
    marcas = busqueda.marcas()
    if filtro.modelo is not None:
        marcas.append(marca("modelo", filtro.modelo))
    if filtro.origen is not None:
        marcas.append(marca("origen", filtro.origen))
    consulta = indice.consulta(guardable(busqueda.texto), marcas)
    orden = "busqueda.rowid" if consulta else "orden"
    if busqueda.entre:
        antes_de = min(antes_de or _ULTIMO, a_micros(busqueda.entre[1]))
    condicion, valores = filtro.de_turnos(orden, antes_de=antes_de)
    if busqueda.entre:
        condicion += f" AND {orden} >= ?"
        valores.append(a_micros(busqueda.entre[0]))
    if busqueda.estrellas == SIN_CALIFICAR:
        condicion += " AND estrellas IS NULL"
    elif busqueda.estrellas:
        condicion += " AND estrellas BETWEEN ? AND ?"
        valores += busqueda.estrellas
    if tope := busqueda.estrangulados_por:
        condicion += " AND cumplio AND (t.pasos > ? OR segundos > ? OR silencio > ?)"
        valores += [tope.pasos, tope.segundos, tope.silencio]
    desde = "traza_turnos t"
    if consulta:
        desde = f"busqueda CROSS JOIN {desde} ON orden = busqueda.rowid"
        condicion += " AND busqueda MATCH ?"
        valores.append(consulta)
    return f"FROM {desde} WHERE cumplio IS NOT NULL AND {condicion}", valores, orden
