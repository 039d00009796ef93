"""Against a real llama-server and model. Opt in as docs/evaluation.md says."""

import os
from threading import Event

import pytest

from jmax.agente import Opciones, run_turn
from jmax.agente.conversacion import Conversacion
from jmax.agente.direccion import Direccion
from jmax.agente.reloj import Reloj
from jmax.agente.rutas import Gramatica
from jmax.agente.servidor import Servidor
from jmax.agente.transporte import Transporte
from jmax.core.presupuestos import LOCAL
from tests.agente.test_gramatica import TODAS

URL = f"http://127.0.0.1:{os.environ.get('JMAX_LLAMA_PORT')}/v1"
pytestmark = pytest.mark.skipif(
    "JMAX_LLAMA_PORT" not in os.environ, reason="JMAX_LLAMA_PORT is not set"
)


def test_the_server_accepts_our_grammar():
    """Nothing in the prompt speaks of JSON, so only an accepted grammar can produce it."""
    gramatica = Gramatica().cuerpo("", Conversacion([], ""), TODAS)["grammar"]
    with Transporte(Direccion.de(URL), "") as transporte:
        servidor = Servidor(transporte, Reloj(LOCAL, Event()), print)

        def comienzo(gbnf):
            mensajes = [{"role": "user", "content": "Say hello."}]
            cuerpo = {"messages": mensajes, "grammar": gbnf, "max_tokens": 8, "temperature": 0}
            return servidor.completar(cuerpo, print).texto

        assert servidor.obedece_gramaticas("")
        assert comienzo(gramatica).startswith('{"tool":')
        assert not comienzo(gramatica.replace("call0", "call_0")).startswith("{")


@pytest.mark.parametrize("ruta", ["native", "grammar"])
def test_the_model_reads_a_file_and_is_sent_its_content(ruta, carpeta, registro):
    (carpeta / "a.txt").write_text("The code is 7431.")
    opciones = Opciones(URL, ruta=ruta, clave="", carpeta=carpeta, modo="plan", tope={"pasos": 2})
    fin = run_turn("Read the file a.txt with fs_read.", opciones, registro=registro)
    assert (fin.error, fin.ruta, fin.grabado) == (None, ruta, True)
    assert "The code is 7431." in [paso.resultado for paso in fin.pasos]
    assert fin.pasos[0].tokens > 0
