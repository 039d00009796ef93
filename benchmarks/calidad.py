"""Quality on recorded turns: fit on half of the chats, judge on the other half.

python -m benchmarks.calidad TURNS.jsonl.gz
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from jmax.almacen.apertura import abrir
from jmax.almacen.clave import clave_al_azar
from jmax.core import lectura, pistas, traza
from jmax.core.filtro import TODO
from jmax.core.presupuestos import Ajustador
from jmax.core.turno import Turno
from jmax.intercambio import lineas

# It has one tool, so any advice about it would be right.
SIN_ELECCION = "bashkit"


@dataclass(frozen=True)
class Juicio:
    resueltos: int
    conocidos: int  # whose signature had three resolved cases in the fitted half
    habla: int
    acierta: int
    reintento: int  # cases that "try the same tool again" gets right
    cumplidos: int
    estrangulados: int
    por_la_guia: int  # fulfilled turns that the bare percentile rule would cut


def cargar(ruta: Path) -> list[Turno]:
    turnos = [linea.turno(linea.origen or "importado") for linea, _peso in lineas.leer(ruta)]
    for turno in turnos:
        for paso in turno.pasos:
            paso.preparar()
    return turnos


def partir(turnos: Sequence[Turno], semilla: int) -> tuple[list[Turno], list[Turno]]:
    chats = sorted({turno.chat for turno in turnos})
    mitad = set(Random(semilla).sample(chats, len(chats) // 2))
    return [t for t in turnos if t.chat in mitad], [t for t in turnos if t.chat not in mitad]


def juzgar(ajuste: Sequence[Turno], prueba: Sequence[Turno]) -> Juicio:
    with (
        TemporaryDirectory() as carpeta,
        abrir(Path(carpeta, "jmax.db"), clave=clave_al_azar()) as base,
        base.escritura() as con,
    ):
        traza.guardar(con, [(t, b"") for t in ajuste if t.origen != SIN_ELECCION])
        consejo = {
            h.firma: h.aconseja or ""
            for h in pistas.historiales(con, TODO)
            if h.resueltos >= pistas.CASOS_MINIMOS
        }
        traza.guardar(con, [(t, b"") for t in ajuste if t.origen == SIN_ELECCION])
        ajustador = Ajustador(con, TODO)
        topes = {c: ajustador.ajuste(*c) for c in {(t.modelo, t.donde) for t in prueba}}
    casos = [
        (consejo.get(caso.firma), t.pasos[caso.paso].herramienta, t.pasos[caso.salida].herramienta)
        for t in prueba
        for caso in lectura.casos(t)
        if t.origen != SIN_ELECCION and caso.salida is not None
    ]
    buenos = [(t, topes[t.modelo, t.donde]) for t in prueba if t.cumplio]
    return Juicio(
        len(casos),
        conocidos=sum(dicho is not None for dicho, _fallida, _salida in casos),
        habla=sum(bool(dicho) for dicho, _fallida, _salida in casos),
        acierta=sum(dicho == salida for dicho, _fallida, salida in casos),
        reintento=sum(fallida == salida for _dicho, fallida, salida in casos),
        cumplidos=len(buenos),
        estrangulados=sum(_corta(t, a.pasos.valor, a.segundos.valor) for t, a in buenos),
        por_la_guia=sum(
            _corta(t, a.pasos.guia or a.pasos.valor, a.segundos.guia or a.segundos.valor)
            for t, a in buenos
        ),
    )


def _corta(turno: Turno, pasos: float, segundos: float) -> bool:
    return len(turno.pasos) > pasos or (turno.segundos or 0) > segundos


def cruzar(turnos: Sequence[Turno], semillas: range) -> list[Juicio]:
    """For each seed, both halves judged in turn, so that every turn is judged once."""
    juicios = []
    for semilla in semillas:
        una, otra = partir(turnos, semilla)
        juicios.append(sumar([juzgar(una, otra), juzgar(otra, una)]))
    return juicios


def sumar(juicios: Sequence[Juicio]) -> Juicio:
    return Juicio(*map(sum, zip(*(vars(j).values() for j in juicios), strict=True)))


def cobertura(turnos: Sequence[Turno]) -> tuple[float, float, float]:
    """The share of failures whose signature is seen three times, in three turns, and at all."""
    fallos = Counter(paso.firma for t in turnos for paso in t.pasos if not paso.ok)
    casos = Counter(caso.firma for t in turnos for caso in lectura.casos(t))
    firmados = {firma: veces for firma, veces in fallos.items() if firma}
    return (
        sum(v for v in firmados.values() if v >= pistas.CASOS_MINIMOS) / fallos.total(),
        sum(v for f, v in firmados.items() if casos[f] >= pistas.CASOS_MINIMOS) / fallos.total(),
        sum(firmados.values()) / fallos.total(),
    )


def main() -> None:
    analizador = argparse.ArgumentParser(description=__doc__)
    analizador.add_argument("archivo", type=Path)
    analizador.add_argument("--semillas", type=int, nargs=2, default=(100, 150), metavar="N")
    args = analizador.parse_args()
    turnos = cargar(args.archivo)
    juicios = cruzar(turnos, range(*args.semillas))
    for titulo, parte, total in (
        ("advice is right, where it speaks", "acierta", "habla"),
        ("advice speaks, of resolved cases", "habla", "resueltos"),
        ("  the most it could, with 3 cases", "conocidos", "resueltos"),
        ("'try the same tool again' is right", "reintento", "resueltos"),
        ("fitted caps cut, of fulfilled turns", "estrangulados", "cumplidos"),
        ("the bare percentile rule cuts", "por_la_guia", "cumplidos"),
    ):
        todas, *cada = (getattr(j, parte) / getattr(j, total) for j in (sumar(juicios), *juicios))
        print(f"{titulo:38}{todas:7.2%}   ({min(cada):.1%} to {max(cada):.1%} by split)")
    veces, en_turnos, con_firma = cobertura(turnos)
    print(f"{'failures with a signature':38}{con_firma:7.2%}")
    print(f"{'  seen three times or more':38}{veces:7.2%}")
    print(f"{'  seen in three turns or more':38}{en_turnos:7.2%}")


if __name__ == "__main__":
    main()
