"""A Pydantic AI agent that knows nothing of JMAX. Its exporter is set by OTEL_* variables alone."""

import sys
from pathlib import Path

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic_ai import Agent, ModelRetry
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

proveedor = TracerProvider()
proveedor.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(), max_export_batch_size=2))
trace.set_tracer_provider(proveedor)
Agent.instrument_all()
url, carpeta, *preguntas = sys.argv[1:]
agente = Agent(OpenAIChatModel("falso", provider=OpenAIProvider(base_url=url, api_key="ninguna")))


@agente.tool_plain
def leer(ruta: str) -> str:
    try:
        return Path(carpeta, ruta).read_text("utf-8")
    except FileNotFoundError as error:
        raise ModelRetry(f"No such file or directory: {ruta}") from error


async def escuchar(_contexto, eventos):
    """The fake model only streams."""
    async for _evento in eventos:
        pass


for pregunta in preguntas:
    resultado = agente.run_sync(pregunta, event_stream_handler=escuchar)
    print(resultado.usage.total_tokens)
