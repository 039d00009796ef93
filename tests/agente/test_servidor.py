import json
import socket
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from threading import Event

import pytest

from jmax.agente import buscar
from jmax.agente.direccion import Direccion
from jmax.errores import ErrorJmax
from jmax.evaluacion.falso import Jugada
from tests.apoyo import lista, llama


@pytest.fixture
def puerto_muerto():
    with socket.socket() as reservado:
        reservado.bind(("127.0.0.1", 0))
        yield reservado.getsockname()[1]


@pytest.mark.parametrize(
    ("escrita", "url", "donde"),
    [
        (" localhost:11434 ", "http://localhost:11434/v1", "local"),
        ("http://[::1]:8080/v1/", "http://[::1]:8080/v1", "local"),
        ("http://192.168.1.9:8080/v1/chat/completions", "http://192.168.1.9:8080/v1", "local"),
        ("API.example.com/api/v1", "https://api.example.com/api/v1", "nube"),
        ("https://localhost.example.com", "https://localhost.example.com/v1", "nube"),
    ],
)
def test_an_address_as_people_type_it(escrita, url, donde):
    assert (str(Direccion.de(escrita)), Direccion.de(escrita).donde) == (url, donde)


@pytest.mark.parametrize("escrita", ["", "ftp://a", "a:b", "http://u:secreto@a", "a b", "http://["])
def test_a_bad_address_is_refused_without_being_quoted(escrita):
    with pytest.raises(ErrorJmax, match="no vale") as fallo:
        Direccion.de(escrita)
    assert "secreto" not in str(fallo.value)


def test_a_key_is_never_set_to_cross_the_internet_in_clear():
    with pytest.raises(ErrorJmax, match="https"):
        Direccion.de("http://example.com").guardar_clave("abc")


def test_a_stored_key_goes_only_to_its_server_and_is_never_shown(servir, preguntar, carpeta):
    uno, otro = (servir(llama("fs_read", path=".env"), clave="clave-buena") for _n in "12")
    (carpeta / ".env").write_text("K=clave-buena")
    Direccion.de(uno.url).guardar_clave(" clave-buena\n")
    assert preguntar(uno).pasos[0].resultado == "K=[clave]"
    assert "jmax clave" in preguntar(otro).error
    assert "clave-mala" not in preguntar(otro, clave="clave-mala").error


def test_a_dead_server_says_what_to_check_and_records_nothing(
    servir, preguntar, puerto_muerto, base
):
    fin = preguntar(servir(), url=f"127.0.0.1:{puerto_muerto}")
    assert "está en marcha" in fin.error
    assert lista(base) == []


def test_no_proxy_is_used_for_this_machine(servir, preguntar, puerto_muerto, monkeypatch):
    for nombre in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(nombre, f"http://127.0.0.1:{puerto_muerto}")
    for nombre in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(nombre, raising=False)
    assert preguntar(servir()).cumplio


def test_the_search_finds_only_ports_with_a_model(servir, puerto_muerto, monkeypatch):
    servidor = servir(nombre="qwen")
    monkeypatch.setattr(buscar, "PUERTOS", (puerto_muerto, servidor.puerto))
    assert buscar.buscar(Event()) == {servidor.url: ("qwen",)}


def test_the_recorded_model_is_the_one_that_llama_server_runs(servir, preguntar):
    assert preguntar(servir(nombre="real"), modelo="otro").modelo == "real"
    assert preguntar(servir(nombre="real", con_props=False), modelo="otro").modelo == "otro"


def test_a_loading_model_is_waited_for_within_the_budget(servir, preguntar):
    fin = preguntar(servir(cargando=3))
    assert (fin.cumplio, fin.avisos) == (True, ("El servidor está cargando el modelo.",))
    assert "segundos" in preguntar(servir(cargando=10**6), tope={"segundos": 0.3}).agotado


@pytest.mark.parametrize(
    "en",
    [lambda s: str(s), lambda s: format_datetime(datetime.now(UTC) + timedelta(seconds=s), True)],
)
def test_retry_after_is_read_in_both_forms(servir, preguntar, en):
    def ocupado(segundos):
        return Jugada(http=429, dice="slow down", cabeceras={"Retry-After": en(segundos)})

    assert preguntar(servir(ocupado(0))).cumplio
    assert "Pide esperar 3" in preguntar(servir(ocupado(3500))).error


def test_a_field_that_a_service_refuses_is_dropped(servir, preguntar):
    def exigente(peticion):
        if "temperature" in peticion.cuerpo:
            return Jugada(http=400, dice="Unsupported value: 'temperature'")
        return Jugada(dice="Vale")

    assert preguntar(servir(modelo=exigente)).respuesta == "Vale"


def test_a_server_that_does_not_stream_is_understood(servir, preguntar):
    cuerpo = json.dumps({"choices": [{"message": {"content": "Entera"}, "finish_reason": "stop"}]})
    jugada = Jugada(crudo=[cuerpo.encode()], cabeceras={"Content-Type": "application/json"})
    assert preguntar(servir(jugada)).respuesta == "Entera"


@pytest.mark.parametrize(
    ("ajustes", "ruta", "resultado"),
    [
        ({}, "auto", "native"),
        ({"con_props": False}, "auto", "native"),
        ({"con_herramientas": False}, "auto", "grammar"),
        ({"con_herramientas": False}, "native", "no admite llamadas nativas"),
        ({"con_herramientas": False, "con_gramatica": False}, "auto", "tampoco obedece"),
    ],
)
def test_the_route_follows_what_the_server_supports(servir, preguntar, ajustes, ruta, resultado):
    fin = preguntar(servir(**ajustes), ruta=ruta)
    assert resultado in (fin.error or fin.ruta)


def test_auto_leaves_native_when_the_server_only_says_so_afterwards(servir, preguntar):
    servidor = servir(Jugada(http=400, dice="gemma does not support tools"), con_props=False)
    assert preguntar(servidor).ruta == "grammar"
