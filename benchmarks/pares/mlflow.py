"""MLflow, with one worker and no job runner: its default takes several times the memory."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any, ClassVar

from benchmarks.pares.producto import PAGINA, Par, Totales

_API = "/api/3.0/mlflow/traces"


class MLflow(Par):
    nombre = "MLflow"
    requisitos = ("mlflow==3.19.0",)
    cabeceras: ClassVar[dict[str, str]] = {"x-mlflow-experiment-id": "0"}

    def __init__(self, carpeta: Path, entornos: Path) -> None:
        super().__init__(carpeta, entornos)
        self.base = carpeta / "mlflow.db"

    def escuchar(self) -> None:
        self.lanzar(
            [
                *(self.entorno / "bin" / "mlflow", "server", "--workers", 1),
                *("--host", "127.0.0.1", "--port", self.puerto),
                *("--backend-store-uri", f"sqlite:///{self.base}"),
            ],
            self.variables
            | {
                "MLFLOW_DISABLE_TELEMETRY": "true",
                "MLFLOW_MODEL_CATALOG_URI": "",
                "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
            },
            "/health",
        )

    def cifras(self, desde: float, hasta: float) -> Totales:
        def medir(clase: str, medida: str, como: str, *por: str) -> list[Any]:
            consulta = {
                "experiment_ids": ["0"],
                "start_time_ms": int(desde * 1000),
                "end_time_ms": int(hasta * 1000),
                "view_type": "SPANS",
                "filters": [f"span.type = '{clase}'"],
                "metric_name": medida,
                "aggregations": [{"aggregation_type": como}],
                "dimensions": por,
            }
            return list(self.json(f"{_API}/metrics", consulta)["data_points"])

        def contar(puntos: list[Any], estado: str | None = None) -> int:
            return sum(
                int(punto["values"]["COUNT"])
                for punto in puntos
                if estado in (None, punto["dimensions"]["span_status"])
            )

        modelos = medir("AGENT", "span_count", "COUNT", "span_model_name", "span_status")
        herramientas = medir("TOOL", "span_count", "COUNT", "span_name", "span_status")
        medir("AGENT", "latency", "AVG", "span_name")  # which it cannot give by model
        return Totales(contar(modelos), contar(modelos, "ERROR"), contar(herramientas, "ERROR"))

    def ultimas(self, palabra: str = "") -> int:
        consulta = {
            "locations": [
                {"type": "MLFLOW_EXPERIMENT", "mlflow_experiment": {"experiment_id": "0"}}
            ],
            "filter": palabra and f"trace.text LIKE '%{palabra}%'",
            "order_by": ["timestamp_ms DESC"],
            "max_results": PAGINA,
        }
        return len(self.json(f"{_API}/search", consulta).get("traces", ()))

    def calificar(self, traza: str) -> None:
        ahora = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        nota = {
            "trace_id": f"tr-{traza}",
            "assessment_name": "estrellas",
            "feedback": {"value": 4},
            "source": {"source_type": "CODE", "source_id": "benchmark"},
            "create_time": ahora,
            "last_update_time": ahora,
        }
        self.json(f"{_API}/tr-{traza}/assessments", {"assessment": nota})
