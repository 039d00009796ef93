"""One turn in full, and the example cases behind a hint."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from jmax.almacen.base import Conexion
from jmax.core import lectura, pistas, puntaje, sumas, traza
from jmax.core.filtro import Filtro
from jmax.core.lectura import Efecto
from jmax.core.turno import Paso, Turno, guardable
from jmax.tablero.cifras import totales
from jmax.tablero.turnos import COLUMNAS, Busqueda, FilaDeTurno, turnos

EJEMPLOS = 8


@dataclass(frozen=True, slots=True)
class PasoVisto:
    numero: int  # from 1
    paso: Paso
    # As fractions of the turn: when the model began to think of it, when it began, when it ended.
    tramo: tuple[float, float, float]
    medido: bool  # False if the span is only its share of the turn
    efecto: Efecto | None  # of the hint given after it
    avanzo: bool | None  # whether the rung tried after it worked


@dataclass(frozen=True, slots=True)
class Detalle:
    fila: FilaDeTurno
    turno: Turno
    pasos: list[PasoVisto]
    terminos: puntaje.Terminos
    comentario: str | None
    puntaje_del_modelo: float | None  # over the filter


@dataclass(frozen=True, slots=True)
class Ejemplo:
    fila: FilaDeTurno
    turno: Turno
    indice: int  # of the step that failed
    salida: Paso | None  # what resolved it

    @property
    def fallo(self) -> Paso:
        return self.turno.pasos[self.indice]


@dataclass(frozen=True, slots=True)
class Version:
    """One text that a key has had, and how it did."""

    texto: str
    dadas: int
    aciertos: int


@dataclass(frozen=True, slots=True)
class Evidencia:
    """What is known of a key of `_HINTS`. Only a signature has a `historial`."""

    clave: str
    historial: pistas.Historial | None
    ejemplos: list[Ejemplo]
    versiones: list[Version]  # over all time, the most given first


def detalle(con: Conexion, filtro: Filtro, n: int) -> Detalle | None:
    """None if the turn has been deleted."""
    consulta = f"SELECT {COLUMNAS} FROM traza_turnos t WHERE t.n = ? AND cumplio IS NOT NULL"
    if not (filas := con.execute(consulta, (n,)).fetchall()):
        return None
    fila = FilaDeTurno._make(filas[0])
    turno = traza.leer(con, n)
    comentarios = con.execute(
        "SELECT CAST(comentario AS TEXT) FROM calificaciones"
        " WHERE chat_id = ? AND respuesta_id = ? AND turno = ?",
        (fila.chat, fila.respuesta_id, n),
    ).fetchall()
    return Detalle(
        fila,
        turno,
        _cascada(turno),
        puntaje.del_turno(bool(fila.cumplio), fila.pasos, fila.segundos, fila.estrellas),
        comentarios[0][0] if comentarios else None,
        totales(con, replace(filtro, modelo=fila.modelo)).puntaje,
    )


def en_curso(pasos: Sequence[Paso]) -> list[PasoVisto]:
    """The steps of a turn that has not ended, of whose hints and rungs nothing is known yet."""
    turno = Turno("", "", "", "", "", list(pasos), segundos=pasos[-1].fin)
    return [replace(visto, efecto=None, avanzo=None) for visto in _cascada(turno)]


def _cascada(turno: Turno) -> list[PasoVisto]:
    efectos: Mapping[int, Efecto] = {efecto.paso: efecto for efecto in lectura.efectos(turno)}
    avances = {i: avanzo for i, _peldano, avanzo in lectura.intentos(turno)}
    finales = lectura.tiempos(turno)
    vistos = []
    anterior = 0.0
    for i, paso in enumerate(turno.pasos):
        comienzo = fin = (i + 1) / len(turno.pasos)
        medido = False
        if finales and turno.segundos:
            fin = finales[i] / turno.segundos
            comienzo = max(fin - (paso.segundos or 0) / turno.segundos, 0)
            medido = paso.segundos is not None
        tramo, anterior = (min(anterior, comienzo), comienzo, fin), fin
        vistos.append(PasoVisto(i + 1, paso, tramo, medido, efectos.get(i), avances.get(i)))
    return vistos


def evidencia(con: Conexion, filtro: Filtro, clave: str) -> Evidencia:
    """The latest cases of a signature, those resolved in the advised way first; for a tool's
    name, its latest failures."""
    historial = next(iter(pistas.historiales(con, filtro, firma=guardable(clave))), None)
    busquedas = [Busqueda(firma=clave) if historial else Busqueda(falla=clave)]
    if historial and historial.aconseja:
        busquedas.insert(0, Busqueda(firma=clave, salida=historial.aconseja))
    filas = {f.n: f for b in busquedas for f in turnos(con, filtro, b, cuantos=EJEMPLOS)}
    ejemplos = []
    for fila in list(filas.values())[:EJEMPLOS]:
        turno = traza.leer(con, fila.n)
        for firma, i, salida in lectura.casos(turno):
            if clave == (firma if historial else turno.pasos[i].herramienta):
                resuelve = None if salida is None else turno.pasos[salida]
                ejemplos.append(Ejemplo(fila, turno, i, resuelve))
                break
    return Evidencia(clave, historial, ejemplos, versiones(con, filtro, clave))


def versiones(con: Conexion, filtro: Filtro, clave: str) -> list[Version]:
    siempre = replace(filtro, desde=None, hasta=None)
    filas = sumas.sumar(con, sumas.PISTAS, siempre, ("texto",), clave=guardable(clave))
    return sorted((Version(*fila[:3]) for fila in filas), key=lambda version: -version.dadas)
