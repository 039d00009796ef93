"""The OTLP/HTTP receiver. It listens on loopback, and answers 200 only after the commit.

What it tells a sender is English, as the specification asks.
"""

import hmac
import socket
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Lock, Semaphore, Thread
from types import ModuleType
from typing import Any, NamedTuple, Self
from urllib.parse import unquote

from jmax.almacen.base import Base
from jmax.errores import ErrorJmax
from jmax.idioma import _, marcar, plural
from jmax.intercambio.otlp import acceso, binario, buzon, cuerpo, textual
from jmax.intercambio.otlp.tramo import MAX_TRAMOS, Excesivo, Ilegible, Lote

PUERTO = 4318
CAMINO = "/v1/traces"
_A_LA_VEZ = 4  # bodies in memory
_COLA = 5.0  # seconds that a request waits for its place; exporters give up at ten
_PACIENCIA = 60.0  # with a silent connection
_DESPEDIDA = 2.0  # for a refused sender to finish, so that it can read why
_LATIDO = 0.05
_REPASO = 15.0  # between looks for traces whose root never came

_CODIFICACIONES = {binario.TIPO: binario, "application/protobuf": binario, textual.TIPO: textual}
# For each refusal: its google.rpc.Code, and what the user is told.
_RECHAZOS = {
    400: (3, marcar("Se ha rechazado un envío ilegible ({causa}).")),
    401: (
        16,
        marcar("Se ha rechazado un envío sin el token, o con otro. Copia las líneas OTEL_*."),
    ),
    404: (12, ""),  # exporters also try to send metrics and logs
    405: (12, ""),
    413: (8, marcar("Se ha rechazado un envío demasiado grande ({causa}).")),
    415: (3, marcar("Se ha rechazado un envío ilegible ({causa}).")),
    500: (13, marcar("Un envío ha dado con un fallo de JMAX ({causa}).")),
    503: (14, marcar("No se ha podido guardar un envío, y el agente lo repetirá. {causa}")),
}


class Cuenta(NamedTuple):
    """What has come since the receiver started."""

    tramos: int = 0
    turnos: int = 0

    def __str__(self) -> str:
        return plural("{n} span recibido", "{n} spans recibidos", self.tramos) + plural(
            ", {n} turno nuevo", ", {n} turnos nuevos", self.turnos
        )


class _Rechazo(Exception):
    def __init__(self, estado: int, mensaje: str, causa: str = "") -> None:
        self.estado, self.mensaje, self.causa = estado, mensaje, causa or mensaje


class Servidor:
    """A context manager. `avisar` is called from other threads, with a message for the user."""

    def __init__(
        self,
        base: Base,
        token: str,
        puerto: int = PUERTO,
        avisar: Callable[[str], object] = lambda _mensaje: None,
    ) -> None:
        self.token = token
        self.puerto = puerto
        self.cuenta = Cuenta()
        self.avisar = avisar
        self._base = base
        self._contando = Lock()

    def __enter__(self) -> Self:
        try:
            self._http = _Http(self)
        except (OSError, OverflowError) as error:
            raise ErrorJmax(
                _(
                    "No se puede escuchar en el puerto {puerto} ({causa}). Cierra el programa que "
                    "lo usa, que puede ser otro JMAX, o elige otro puerto.",
                    puerto=self.puerto,
                    causa=getattr(error, "strerror", error),
                )
            ) from error
        self.puerto = self._http.server_address[1]
        Thread(target=self._http.serve_forever, args=(_LATIDO,), daemon=True).start()
        return self

    def __exit__(self, *_excepcion: object) -> None:
        """Nothing more can come, so what still waits for its root is shown as it is."""
        self._http.parar()
        self.vencer(0)

    def guardar(self, lote: Lote) -> int:
        """Returns how many spans did not fit in their trace."""
        saldo = buzon.guardar(self._base, lote.trazas) if lote.trazas else buzon.Saldo(0, 0)
        self._contar(lote.vistos - len(lote.rechazados) - saldo.rechazados, saldo.turnos)
        return saldo.rechazados

    def vencer(self, espera: float) -> None:
        try:
            self._contar(0, buzon.vencer(self._base, espera))
        except ErrorJmax as error:  # the spans stay, for the next time
            self.avisar(str(error))

    def _contar(self, tramos: int, turnos: int) -> None:
        with self._contando:
            self.cuenta = Cuenta(self.cuenta.tramos + tramos, self.cuenta.turnos + turnos)


class _Http(ThreadingTCPServer):
    # On Windows this option would let two programs have the port at once.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64

    def __init__(self, servidor: Servidor) -> None:
        self.servidor = servidor
        self.plazas = Semaphore(_A_LA_VEZ)
        self._conexiones: set[socket.socket] = set()
        self._repaso = 0.0
        super().__init__((acceso.MAQUINA, servidor.puerto), _Atencion)

    def process_request(self, request: Any, client_address: Any) -> None:
        self._conexiones.add(request)
        super().process_request(request, client_address)

    def close_request(self, request: Any) -> None:
        self._conexiones.discard(request)
        super().close_request(request)

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A sender hung up. The default would print a traceback."""

    def service_actions(self) -> None:
        if time.monotonic() >= self._repaso:
            self.servidor.vencer(buzon.ESPERA)
            self._repaso = time.monotonic() + _REPASO

    def parar(self) -> None:
        """A sender that is cut off has had no 200, so it sends again."""
        self.shutdown()
        for conexion in list(self._conexiones):
            with suppress(OSError):
                conexion.shutdown(socket.SHUT_RDWR)
        self.server_close()  # which waits for the threads


class _Atencion(BaseHTTPRequestHandler):
    server: _Http
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = _PACIENCIA

    def log_message(self, *_argumentos: Any) -> None:
        pass

    def handle_expect_100(self) -> bool:
        return True  # answered once the headers have been accepted

    def do_POST(self) -> None:
        codificacion = _CODIFICACIONES.get(self.headers.get_content_type())
        try:
            respuesta = self._atender(codificacion)
        except _Rechazo as rechazo:
            self._rechazar(codificacion or binario, rechazo)
        else:
            self._responder(200, (codificacion or binario).TIPO, respuesta)

    do_GET = do_PUT = do_DELETE = do_PATCH = do_OPTIONS = do_POST

    def _atender(self, codificacion: ModuleType | None) -> bytes:
        self._autorizar()
        if self.path.partition("?")[0].rstrip("/") != CAMINO:
            raise _Rechazo(404, f"only traces are accepted, at {CAMINO}")
        if self.command != "POST":
            raise _Rechazo(405, "use POST")
        if codificacion is None:
            raise _Rechazo(415, f"Content-Type must be {binario.TIPO} or {textual.TIPO}")
        compresion = self.headers.get("Content-Encoding", "").strip().lower()
        if compresion not in ("", "identity", "gzip"):
            raise _Rechazo(415, "the only Content-Encoding is gzip")
        if not self.server.plazas.acquire(timeout=_COLA):
            raise _Rechazo(503, "busy", _("Llegan demasiados a la vez."))
        try:
            return self._recibir(codificacion, compresion == "gzip")
        except Ilegible as error:
            raise _Rechazo(413 if isinstance(error, Excesivo) else 400, str(error)) from error
        except ErrorJmax as error:
            raise _Rechazo(503, "the database cannot be written now", str(error)) from error
        except OSError:
            raise
        except Exception as error:  # its message may quote a conversation
            sitio = traceback.extract_tb(error.__traceback__)[-1]
            raise _Rechazo(500, f"{type(error).__name__} in {sitio.name}:{sitio.lineno}") from error
        finally:
            self.server.plazas.release()

    def _autorizar(self) -> None:
        # Some exporters pass the variable's %20 on as it is.
        esquema, _espacio, dado = unquote(self.headers.get("Authorization", "")).partition(" ")
        coincide = hmac.compare_digest(dado.strip().encode(), self.server.servidor.token.encode())
        if esquema.lower() != "bearer" or not coincide:
            raise _Rechazo(401, "send the header Authorization: Bearer <the token that JMAX shows>")

    def _recibir(self, codificacion: ModuleType, comprimido: bool) -> bytes:
        largo = cuerpo.largo(self.headers)
        if self.headers.get("Expect", "").lower() == "100-continue":
            self.wfile.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        lote: Lote = codificacion.leer(cuerpo.leer(self.rfile, largo, comprimido))
        sobrantes = self.server.servidor.guardar(lote)
        causas = sorted({f"invalid {campo}" for _numero, campo in lote.rechazados})
        causas += [f"more than {MAX_TRAMOS} spans in a trace"] * bool(sobrantes)
        if rechazados := len(lote.rechazados) + sobrantes:
            self.server.servidor.avisar(
                _("Se han rechazado algunos spans de un envío ({causa}).", causa="; ".join(causas))
            )
        return bytes(codificacion.exito(rechazados, "; ".join(causas)))

    def _rechazar(self, codificacion: ModuleType, rechazo: _Rechazo) -> None:
        codigo, aviso = _RECHAZOS[rechazo.estado]
        if aviso and self.command == "POST":
            self.server.servidor.avisar(_(aviso, causa=rechazo.causa))
        propia = {401: "WWW-Authenticate: Bearer", 405: "Allow: POST", 503: "Retry-After: 1"}
        self._responder(
            rechazo.estado,
            codificacion.TIPO,
            codificacion.fallo(codigo, rechazo.mensaje),
            *filter(None, ("Connection: close", propia.get(rechazo.estado))),
        )
        # Closing with the body unread would reset the connection, and lose the answer.
        self.close_connection = True
        self.connection.shutdown(socket.SHUT_WR)
        self.connection.settimeout(_DESPEDIDA)
        limite = time.monotonic() + _DESPEDIDA
        while self.connection.recv(2**16) and time.monotonic() < limite:
            pass

    def _responder(self, estado: int, tipo: str, contenido: bytes, *cabeceras: str) -> None:
        """In one write, which is one packet."""
        renglones = (
            f"HTTP/1.1 {estado} {HTTPStatus(estado).phrase}",
            *(f"Content-Type: {tipo}", f"Content-Length: {len(contenido)}", *cabeceras),
        )
        self.wfile.write("\r\n".join(renglones).encode() + b"\r\n\r\n" + contenido)
