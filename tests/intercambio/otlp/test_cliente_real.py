import os
import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from jmax.evaluacion.falso import Jugada
from jmax.intercambio.otlp import acceso
from jmax.intercambio.otlp.servidor import Servidor
from tests.apoyo import llama, python
from tests.trazas import TOKEN, guardados


@pytest.mark.skipif(not find_spec("pydantic_ai"), reason="Pydantic AI comes with the dev extra")
def test_a_public_framework_with_its_stock_exporter(base, servir, carpeta):
    """The first question gets past a failing tool. The second ends in an exception."""
    (carpeta / "b.txt").write_text("tres")
    (carpeta / "c.bin").write_bytes(b"\xff")
    modelo = servir(
        *(llama("leer", ruta="a.txt"), llama("leer", ruta="b.txt"), Jugada(dice="Son tres.")),
        llama("leer", ruta="c.bin"),
    )
    with Servidor(base, TOKEN, 0) as receptor:
        entorno = {k: v for k, v in os.environ.items() if not re.search("^OTEL_|_PROXY$", k, re.I)}
        entorno |= dict(
            re.findall(r'export (\w+)="(.*)"', acceso.lineas(receptor.puerto, TOKEN, "sh"))
        )
        entorno |= {"OTEL_SERVICE_NAME": "ajeno", "OTEL_EXPORTER_OTLP_COMPRESSION": "gzip"}
        programa = Path(__file__).with_name("agente_ajeno.py")
        hecho = python(programa, modelo.url, carpeta, "¿Cuántos?", "¿Y el otro?", env=entorno)
        assert b"UnicodeDecodeError" in hecho.stderr
        bueno, malo = guardados(base)
    assert (bueno.origen, bueno.modelo, bueno.donde) == ("ajeno", "falso", "local")
    assert (bueno.pregunta, bueno.respuesta, bueno.cumplio) == ("¿Cuántos?", "Son tres.", True)
    assert bueno.tokens == int(hecho.stdout)
    fallido, logrado = bueno.pasos
    assert (fallido.herramienta, fallido.ok, fallido.argumentos) == (
        "leer",
        False,
        '{"ruta":"a.txt"}',
    )
    assert fallido.error.endswith("No such file or directory: a.txt")
    assert (logrado.ok, logrado.resultado) == (True, "tres")
    assert (malo.pregunta, malo.cumplio, malo.interrumpido) == ("¿Y el otro?", False, False)
    assert [paso.error.split(":")[0] for paso in malo.pasos] == ["UnicodeDecodeError"]
