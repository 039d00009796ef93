"""Finding a model server on this machine, and listing a server's models."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

from jmax.agente.direccion import Direccion
from jmax.agente.reloj import Agotado, Parado, Reloj
from jmax.agente.servidor import Servidor
from jmax.agente.transporte import Transporte
from jmax.core.presupuestos import LOCAL
from jmax.errores import ErrorJmax
from jmax.idioma import _

PUERTOS = (8080, 11434, 1234, 8000)  # llama-server, Ollama, LM Studio, vLLM
_PACIENCIA = {"local": 3.0, "nube": 15.0}


def modelos_de(url: str, parar: Event, clave: str | None = None) -> tuple[str, ...]:
    direccion = Direccion.de(url)
    reloj = Reloj(replace(LOCAL, segundos=_PACIENCIA[direccion.donde]), parar)
    with Transporte(direccion, direccion.clave() if clave is None else clave) as via:
        try:
            return Servidor(via, reloj, lambda _aviso: None).ficha().modelos
        except (Agotado, Parado):
            raise ErrorJmax(
                _(
                    "{url} no contesta. Si está cargando un modelo, espera a que acabe.",
                    url=direccion,
                )
            ) from None


def buscar(parar: Event) -> dict[str, tuple[str, ...]]:
    """The addresses on loopback that list some model, with their models. No key is sent."""

    def mirar(url: str) -> tuple[str, ...]:
        try:
            return modelos_de(url, parar, clave="")
        except ErrorJmax:
            return ()

    urls = [f"http://127.0.0.1:{puerto}/v1" for puerto in PUERTOS]
    with ThreadPoolExecutor(len(urls)) as hilos:
        return {url: m for url, m in zip(urls, hilos.map(mirar, urls), strict=True) if m}
