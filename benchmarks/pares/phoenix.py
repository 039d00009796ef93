"""Arize Phoenix. Its API has no group-by, so each figure is a filtered field of one query."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from benchmarks.pares.producto import PAGINA, Par, Totales, puerto_libre

_FALLA = "status_code == 'ERROR'"


class Phoenix(Par):
    nombre = "Phoenix"
    requisitos = ("arize-phoenix==20.26.1", "opentelemetry-sdk<1.46")

    def __init__(self, carpeta: Path, entornos: Path) -> None:
        super().__init__(carpeta, entornos)
        self.base = carpeta / "phoenix.db"
        self.modelos: list[str] = []
        self.herramientas: list[str] = []

    def escuchar(self) -> None:
        # No setting keeps its gRPC port off the network, so this environment's copy is edited.
        (grpc,) = self.entorno.glob("lib/*/site-packages/phoenix/server/grpc_server.py")
        if "[::]" in (fuente := grpc.read_text()):
            grpc.write_text(fuente.replace("[::]", "127.0.0.1"))
        ajustes = {
            "HOST": "127.0.0.1",
            "PORT": self.puerto,
            "GRPC_PORT": puerto_libre(),
            "WORKING_DIR": self.carpeta,
            "TELEMETRY_ENABLED": "false",
            "ALLOW_EXTERNAL_RESOURCES": "false",
            "DISABLE_AGENT_ASSISTANT": "true",
        }
        variables = self.variables | {f"PHOENIX_{k}": str(v) for k, v in ajustes.items()}
        self.lanzar([self.entorno / "bin" / "phoenix", "serve"], variables, "/healthz")

    def _del_proyecto(self, campos: str) -> Any:
        consulta = f'{{ node(id: "UHJvamVjdDox") {{ ... on Project {{ {campos} }} }} }}'
        respuesta = self.json("/graphql", {"query": consulta})
        if "errors" in respuesta:
            raise SystemExit(f"Phoenix: {respuesta['errors']}")
        return respuesta["data"]["node"]

    def cifras(self, desde: float, hasta: float) -> Totales:
        inicio, fin = (datetime.fromtimestamp(t, UTC).isoformat() for t in (desde, hasta))
        de_modelo = [f"llm.model_name == {modelo!r}" for modelo in self.modelos]
        cuentas = {
            "turnos": de_modelo,
            "fallidos": [f"{condicion} and {_FALLA}" for condicion in de_modelo],
            "herramientas": [f"tool.name == {h!r} and {_FALLA}" for h in self.herramientas],
            "duracion": de_modelo,
        }
        campos = [
            f"{nombre}{n}: "
            + ("spanLatencyMsQuantile(probability: 0.5" if nombre == "duracion" else "recordCount(")
            + f' timeRange: {{start: "{inicio}", end: "{fin}"}}'
            + f" filterCondition: {json.dumps(condicion)})"
            for nombre, condiciones in cuentas.items()
            for n, condicion in enumerate(condiciones)
        ]
        dadas = self._del_proyecto(" ".join(campos))
        sumas = [sum(dadas[f"{c}{n}"] for n in range(len(cuentas[c]))) for c in cuentas]
        return Totales(*sumas[:3])

    def ultimas(self, palabra: str = "") -> int:
        condicion = f"{palabra!r} in status_message" if palabra else "parent_id is None"
        lista = self._del_proyecto(
            f"spans(first: {PAGINA} sort: {{col: startTime, dir: desc}}"
            f" filterCondition: {json.dumps(condicion)})"
            " { edges { node { id startTime latencyMs statusCode input { truncatedValue } } } }"
        )
        return len(lista["spans"]["edges"])

    def calificar(self, traza: str) -> None:
        nota = {"trace_id": traza, "name": "estrellas", "annotator_kind": "CODE"}
        self.json("/v1/trace_annotations?sync=true", {"data": [nota | {"result": {"score": 4}}]})
