"""Seeded turn files of several shapes."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from jmax.intercambio import lineas

FIN = datetime(2026, 12, 31, tzinfo=UTC)
DIAS = 365


@dataclass(frozen=True)
class Forma:
    modelos: int
    herramientas: int
    errores: int
    pasos: int  # the mean
    revuelta: bool = False  # the file is not in time order


FORMAS = {
    "tipica": Forma(modelos=6, herramientas=20, errores=60, pasos=5),
    "ancha": Forma(modelos=60, herramientas=300, errores=3000, pasos=5, revuelta=True),
    "larga": Forma(modelos=3, herramientas=20, errores=60, pasos=40),
}


class Zipf:
    """Draws from a list, the first entries most often, as words and faults come."""

    def __init__(self, azar: Random, valores: Sequence[str]) -> None:
        self._azar, self._valores = azar, valores
        self._pesos = list(accumulate(1 / puesto for puesto in range(1, len(valores) + 1)))

    def __call__(self, cuantos: int = 1) -> str:
        return " ".join(self._azar.choices(self._valores, cum_weights=self._pesos, k=cuantos))


def palabra(azar: Random) -> str:
    silabas = azar.randint(1, 4)
    return "".join(azar.choice("bcdfglmnprstv") + azar.choice("aeiouáé") for _ in range(silabas))


def _inventados(forma: Forma, cuantos: int) -> Iterator[dict[str, Any]]:
    azar = Random(1)
    texto = Zipf(azar, [palabra(azar) for _ in range(20_000)])
    modelo = Zipf(azar, [f"modelo-{i}" for i in range(forma.modelos)])
    nombres = [f"{palabra(azar)}_{palabra(azar)}" for _ in range(forma.herramientas)]
    herramienta = Zipf(azar, nombres)
    # Each tool has faults of its own.
    propios = forma.errores // forma.herramientas
    errores = {n: Zipf(azar, [f"Error: {texto(5)}" for _ in range(propios)]) for n in nombres}

    def paso() -> dict[str, Any]:
        nombre = herramienta()
        campos = {
            "herramienta": nombre,
            "argumentos": json.dumps({"path": f"{texto()}/{texto()}.txt", "texto": texto(6)}),
            "ok": azar.random() > 0.1,
            "segundos": round(azar.expovariate(1), 3),
        }
        if not campos["ok"]:
            campos["error"] = f"{errores[nombre]()} /datos/{texto()}/{azar.randrange(9999)}"
            campos["pista"] = f"Antes de repetir {nombre}, prueba con {nombres[0]}."
        return campos

    for i in range(cuantos):
        yield {
            "id": f"{azar.getrandbits(96):024x}",
            "chat": f"chat-{i // 4}",
            "respuesta_id": str(i % 4),
            "modelo": modelo(),
            "donde": "nube",
            "segundos": round(azar.lognormvariate(3, 0.8), 3),
            "cumplio": azar.random() < 0.85,
            "estrellas": azar.randint(1, 5) if azar.random() < 0.05 else None,
            "pregunta": texto(20),
            "respuesta": texto(50),
            "pasos": [paso() for _ in range(round(azar.expovariate(1 / forma.pasos)))],
        }


def _repetidos(ruta: Path, cuantos: int) -> Iterator[dict[str, Any]]:
    originales = [msgspec.to_builtins(linea) for linea, _peso in lineas.leer(ruta)]
    for i in range(cuantos):
        vuelta, turno = i // len(originales), Random(i).choice(originales)
        yield turno | {"id": f"{turno['id']}|{i}", "chat": f"{turno['chat']}|{vuelta}|{i}"}


def escribir(destino: Path, forma: str, cuantos: int) -> None:
    """A year of turns. `forma` names a shape, or a turn file to draw from again and again."""
    inventada = FORMAS.get(forma)
    turnos = _inventados(inventada, cuantos) if inventada else _repetidos(Path(forma), cuantos)
    azar = Random(2)
    with destino.open("wb") as salida:
        for i, turno in enumerate(turnos):
            parte = azar.random() if inventada and inventada.revuelta else 1 - (i + 1) / cuantos
            turno["inicio"] = (FIN - timedelta(days=DIAS * parte)).isoformat()
            salida.write(msgspec.json.encode(turno) + b"\n")
