"""HTTP requests that the turn's clock can cut at any moment."""

import socket
import ssl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import Any, Self

import msgspec

from jmax.agente.direccion import Direccion
from jmax.agente.reloj import LATIDO, Reloj
from jmax.errores import ErrorJmax
from jmax.idioma import _

MAX_BYTES = 64 * 1024 * 1024  # of one response, with each token's own envelope
_PARA_CONECTAR = 10.0


class SinConexion(ErrorJmax):
    """The server cannot be reached, or hung up."""


@dataclass(frozen=True, slots=True)
class Llegada:
    estado: int
    cabeceras: Mapping[str, str]
    trozos: Iterator[bytes]


@cache
def _certificados() -> ssl.SSLContext:
    return ssl.create_default_context()  # the system's, so that a company's own authority works


class Transporte:
    def __init__(self, direccion: Direccion, clave: str) -> None:
        import httpx  # here, so that the window can start without it

        self.direccion = direccion
        self.clave = direccion.comprobar_clave(clave)
        # llama-server closes a connection after a stream without saying so: never reuse one.
        cabeceras = {"Connection": "close", "Accept-Encoding": "identity"}
        try:
            self._cliente = httpx.Client(
                headers=cabeceras | ({"Authorization": f"Bearer {clave}"} if clave else {}),
                timeout=httpx.Timeout(None, connect=_PARA_CONECTAR),
                verify=_certificados() if direccion.origen.startswith("https:") else False,
                trust_env=direccion.donde == "nube",  # a proxy cannot reach this machine
            )
        except (ValueError, ImportError) as error:  # a proxy setting that httpx cannot use
            raise self._sin_conexion(error) from error

    @contextmanager
    def pedir(self, url: str, reloj: Reloj, cuerpo: object = None) -> Iterator[Llegada]:
        """A GET, or a POST of `cuerpo`. Leaving the block hangs up, so the server stops too."""
        cola: SimpleQueue[object] = SimpleQueue()  # the response, its pieces, then None
        enchufes: list[socket.socket] = []
        colgado = False
        cerrojo = Lock()  # once a socket is being closed, its number may go to another

        def colgar() -> None:
            with cerrojo:
                for enchufe in enchufes:
                    with suppress(OSError):  # only a shutdown wakes a thread that is reading
                        socket.socket.shutdown(enchufe, socket.SHUT_RDWR)

        def rastro(suceso: str, datos: dict[str, Any]) -> None:
            if suceso.endswith(("connect_tcp.complete", "start_tls.complete")):
                enchufes.append(datos["return_value"].get_extra_info("socket"))
                if colgado:
                    colgar()
            elif suceso.endswith("response_closed.started"):
                with cerrojo:
                    enchufes.clear()

        def recibir() -> None:
            try:
                with self._cliente.stream(
                    "GET" if cuerpo is None else "POST",
                    url,
                    content=None if cuerpo is None else msgspec.json.encode(cuerpo),
                    headers=None if cuerpo is None else {"Content-Type": "application/json"},
                    extensions={"trace": rastro},
                ) as respuesta:
                    cola.put(respuesta)
                    for trozo in respuesta.iter_bytes():
                        cola.put(trozo)
                        if respuesta.num_bytes_downloaded > MAX_BYTES:
                            raise ErrorJmax(_("La respuesta del servidor no acaba nunca."))
                cola.put(None)
            except Exception as error:
                cola.put(error)

        def siguiente() -> Any:
            while True:
                reloj.comprobar_el_silencio()
                with suppress(Empty):
                    llegado = cola.get(timeout=LATIDO)
                    break
            if isinstance(llegado, ErrorJmax):
                raise llegado
            if isinstance(llegado, Exception):
                raise self._sin_conexion(llegado) from llegado
            return llegado

        reloj.escuchar()
        Thread(target=recibir, daemon=True).start()
        try:
            respuesta = siguiente()
            yield Llegada(respuesta.status_code, respuesta.headers, iter(siguiente, None))
        finally:
            colgado = True
            colgar()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_excepcion: object) -> None:
        self._cliente.close()

    def _sin_conexion(self, error: Exception) -> SinConexion:
        import httpx

        if isinstance(error, httpx.ReadError | httpx.RemoteProtocolError | httpx.WriteError):
            return conexion_cortada()
        return SinConexion(
            _(
                "No se puede conectar con {url} ({causa}). Comprueba que el servidor de modelos "
                "está en marcha, y que esos son su dirección y su puerto.",
                url=self.direccion,
                causa=str(error) or type(error).__name__,
            )
        )


def conexion_cortada() -> SinConexion:
    return SinConexion(
        _(
            "El servidor cortó la conexión a media respuesta, y nada de ella se ha ejecutado. "
            "Comprueba que sigue en marcha y que no se ha quedado sin memoria."
        )
    )
