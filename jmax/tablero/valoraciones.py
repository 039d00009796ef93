"""Ratings as a whole: what to rate next, and what the stars say of each model."""

from dataclasses import dataclass

from jmax.almacen.base import Base, Conexion
from jmax.core import calificaciones, sumas
from jmax.core.filtro import Filtro
from jmax.idioma import marcar
from jmax.tablero.cifras import Cifras
from jmax.tablero.turnos import COLUMNAS, SIN_CALIFICAR, Busqueda, FilaDeTurno, seleccionar, turnos

CANDIDATOS = 1000  # the latest unrated answers, among which the queue is chosen
POCAS_NOTAS = 10
LARGO = 2  # times its model's mean steps or seconds
MAL_VALORADAS = Busqueda(resultado="cumplido", estrellas=(1, 2))

# What makes a rating worth more, and by how much.
CON_FALLOS = marcar("cumplió con fallos")
MUY_LARGO = marcar("más largo de lo normal")
SIN_NOTAS = marcar("modelo con pocas notas")
_PESOS = {CON_FALLOS: 4, MUY_LARGO: 2, SIN_NOTAS: 1}


@dataclass(frozen=True, slots=True)
class Pendiente:
    fila: FilaDeTurno
    motivos: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Notas:
    modelo: str
    cifras: Cifras
    reparto: tuple[int, ...]  # turns with one star, two, and so on


@dataclass(frozen=True, slots=True)
class Valoraciones:
    cola: list[Pendiente]  # the most informative first
    modelos: list[Notas]
    malas: list[FilaDeTurno]  # fulfilled, and given one or two stars
    sin_turno: list[calificaciones.SinTurno]


def valoraciones(base: Base, filtro: Filtro) -> Valoraciones:
    with base.lectura() as con:
        medias = {m: Cifras(*c) for m, *c in sumas.sumar(con, sumas.TURNOS, filtro, ("modelo",))}
        return Valoraciones(
            _cola(con, filtro, medias),
            _notas(con, filtro, medias),
            turnos(con, filtro, MAL_VALORADAS, cuantos=CANDIDATOS),
            calificaciones.sin_turno(base, CANDIDATOS),
        )


def _cola(con: Conexion, filtro: Filtro, medias: dict[str, Cifras]) -> list[Pendiente]:
    seleccion, valores, orden = seleccionar(filtro, Busqueda(estrellas=SIN_CALIFICAR))
    filas = con.execute(
        f"SELECT {COLUMNAS} {seleccion}"
        " AND EXISTS (SELECT 1 FROM traza_textos WHERE turno = t.n AND respuesta <> '')"
        f" ORDER BY {orden} DESC LIMIT {CANDIDATOS}",
        valores,
    )
    cola = [Pendiente(f, _motivos(f, medias[f.modelo])) for f in map(FilaDeTurno._make, filas)]
    return sorted(cola, key=lambda pendiente: -sum(map(_PESOS.__getitem__, pendiente.motivos)))


def _motivos(turno: FilaDeTurno, media: Cifras) -> tuple[str, ...]:
    largo = turno.pasos > LARGO * max(media.pasos or 0, 1) or (turno.segundos or 0) > LARGO * (
        media.seg or 0
    )
    motivos = {
        CON_FALLOS: turno.cumplio and turno.fallos,
        MUY_LARGO: largo,
        SIN_NOTAS: media.calificados < POCAS_NOTAS,
    }
    return tuple(motivo for motivo, aplica in motivos.items() if aplica)


def _notas(con: Conexion, filtro: Filtro, medias: dict[str, Cifras]) -> list[Notas]:
    condicion, valores = filtro.de_turnos()
    cuentas = {
        (modelo, estrellas): n
        for modelo, estrellas, n in con.execute(
            "SELECT modelo, estrellas, count(*) FROM traza_turnos INDEXED BY turnos_calificados"
            f" WHERE estrellas IS NOT NULL AND {condicion} GROUP BY 1, 2",
            valores,
        )
    }
    todas = [
        Notas(m, c, tuple(cuentas.get((m, n), 0) for n in range(1, 6))) for m, c in medias.items()
    ]
    return sorted(todas, key=lambda notas: (-notas.cifras.calificados, -notas.cifras.turnos))
