"""A real HTTP server for the fake model, on loopback, with llama-server's habits."""

import json
import re
import select
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Event, Thread
from typing import Any, Self

from jmax.evaluacion.falso import Jugada, Modelo, Peticion

_LATIDO = 0.02


@dataclass
class ServidorFalso:
    modelo: Modelo
    nombre: str = "modelo-falso"
    contexto: int = 8192
    bytes_por_token: float = 4.0
    con_herramientas: bool = True  # without them, `tools` is dropped silently
    con_gramatica: bool = True
    con_props: bool = True
    cargando: int = 0  # requests that get 503 first
    clave: str = ""
    peticiones: list[Peticion] = field(default_factory=list)
    colgadas: int = 0  # replies that the client hung up on
    puerto: int = 0
    cerrado: Event = field(default_factory=Event)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.puerto}/v1"

    def __enter__(self) -> Self:
        self._http = _Http(("127.0.0.1", 0), _Atencion)
        self._http.falso = self
        self.puerto = self._http.server_address[1]
        Thread(target=self._http.serve_forever, args=(_LATIDO,), daemon=True).start()
        return self

    def __exit__(self, *_excepcion: object) -> None:
        self.cerrado.set()
        self._http.shutdown()
        self._http.server_close()


class _Http(ThreadingTCPServer):
    daemon_threads = True
    falso: ServidorFalso


class _Atencion(BaseHTTPRequestHandler):
    server: _Http
    disable_nagle_algorithm = True

    def log_message(self, *_argumentos: Any) -> None:
        pass

    def do_GET(self) -> None:
        falso = self.server.falso
        modelo = {"id": falso.nombre, "owned_by": "llamacpp" if falso.con_props else "otro"}
        paginas: dict[str, object] = {"/health": {"status": "ok"}, "/v1/models": {"data": [modelo]}}
        if falso.con_props:
            paginas["/props"] = {
                "default_generation_settings": {"n_ctx": falso.contexto},
                "chat_template_caps": {"supports_tools": falso.con_herramientas},
            }
        if self._disponible():
            self._json(200, paginas[self.path]) if self.path in paginas else self._error(
                404, "Not Found"
            )

    def do_POST(self) -> None:
        falso = self.server.falso
        cuerpo = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self._disponible():
            return
        if self.path != "/v1/chat/completions":
            self._error(404, "Not Found")
            return
        tokens = int(
            len(json.dumps([cuerpo["messages"], cuerpo.get("tools")], ensure_ascii=False))
            / falso.bytes_por_token
        )
        if cuerpo.get("grammar") and cuerpo.get("tools"):
            self._error(400, "Cannot use custom grammar constraints with tools.")
            return
        if fallo := _fallo_de_la_historia(cuerpo["messages"]):
            self._error(500, fallo)
            return
        if tokens > falso.contexto:
            texto = f"request ({tokens} tokens) exceeds the available context size"
            self._error(400, texto, n_prompt_tokens=tokens, n_ctx=falso.contexto)
            return
        if not falso.con_herramientas:
            cuerpo.pop("tools", None)
        gramatica = cuerpo.get("grammar", "") if falso.con_gramatica else ""
        if fija := re.fullmatch(r'root ::= "(\w+)"', gramatica):
            jugada, gramatica = Jugada(dice=fija[1]), ""
        elif cuerpo.get("grammar") and not _es_gramatica(gramatica):
            jugada, gramatica = Jugada(dice="Texto libre."), ""
        else:
            falso.peticiones.append(peticion := Peticion(cuerpo))
            jugada = falso.modelo(peticion)
        try:
            self._jugar(jugada, bool(gramatica), tokens, cuerpo)
        except OSError:
            falso.colgadas += 1

    def _disponible(self) -> bool:
        falso = self.server.falso
        if falso.cargando:
            falso.cargando -= 1
            self._error(503, "Loading model")
        elif falso.clave and (dada := self.headers["Authorization"]) != f"Bearer {falso.clave}":
            self._error(401, f"Invalid API Key: {dada}")
        else:
            return True
        return False

    def _jugar(
        self, jugada: Jugada, con_gramatica: bool, tokens: int, cuerpo: dict[str, Any]
    ) -> None:
        if jugada.http != 200:
            self._json(jugada.http, {"error": {"message": jugada.dice}}, jugada.cabeceras)
            return
        self._empezar(200, {"Content-Type": "text/event-stream"} | jugada.cabeceras)
        if jugada.crudo is not None:
            for trozo in jugada.crudo:
                self._escribir(trozo, jugada.pausa)
            return
        self._evento({"role": "assistant", "content": None})
        while jugada.calla:
            self._escribir(b": keep-alive\n\n", _LATIDO)
        deltas = list(jugada.deltas(con_gramatica))
        for delta in deltas:
            self._evento(delta, pausa=jugada.pausa)
        if not jugada.fin:
            return
        con_llamadas = jugada.llama and not con_gramatica and jugada.fin == "stop"
        self._evento({}, "tool_calls" if con_llamadas else jugada.fin)
        if cuerpo.get("stream_options", {}).get("include_usage"):
            uso = {"prompt_tokens": tokens, "completion_tokens": len(deltas)}
            self._escribir(f"data: {json.dumps({'choices': [], 'usage': uso})}\n\n".encode())
        with suppress(OSError):
            self._escribir(b"data: [DONE]\n\n")

    def _evento(self, delta: dict[str, Any], fin: str | None = None, pausa: float = 0) -> None:
        trozo = {"choices": [{"index": 0, "delta": delta, "finish_reason": fin}]}
        self._escribir(f"data: {json.dumps(trozo, ensure_ascii=False)}\n\n".encode(), pausa)

    def _escribir(self, datos: bytes, pausa: float = 0) -> None:
        # The request is read whole, so a socket with something to read has been closed.
        colgado = pausa and select.select([self.connection], [], [], pausa)[0]
        if colgado or self.server.falso.cerrado.is_set():
            raise ConnectionAbortedError
        self.wfile.write(datos)

    def _empezar(self, estado: int, cabeceras: dict[str, str]) -> None:
        self.send_response(estado)
        for nombre, valor in cabeceras.items():
            self.send_header(nombre, valor)
        self.end_headers()

    def _json(self, estado: int, valor: object, cabeceras: dict[str, str] | None = None) -> None:
        datos = json.dumps(valor).encode()
        propias = {"Content-Type": "application/json", "Content-Length": str(len(datos))}
        with suppress(OSError):
            self._empezar(estado, propias | (cabeceras or {}))
            self.wfile.write(datos)

    def _error(self, estado: int, mensaje: str, **mas: int) -> None:
        self._json(estado, {"error": {"code": estado, "message": mensaje, **mas}})


def _fallo_de_la_historia(mensajes: list[dict[str, Any]]) -> str | None:
    """Each call must have JSON arguments in a string, and then its one result."""
    pendientes: list[str] = []
    for mensaje in mensajes:
        if mensaje["role"] == "tool" and mensaje.get("tool_call_id") in pendientes:
            pendientes.remove(mensaje["tool_call_id"])
        elif mensaje["role"] == "tool" or pendientes:
            return "Each tool call needs exactly one tool message."
        for llamada in mensaje.get("tool_calls", ()):
            pendientes.append(llamada["id"])
            try:
                json.loads(llamada["function"]["arguments"])
            except (ValueError, TypeError):
                return "Failed to parse tool call arguments as JSON"
    return "Each tool call needs exactly one tool message." if pendientes else None


def _es_gramatica(gramatica: str) -> bool:
    """The faults that llama.cpp answers with free text: a bad name, or a rule that is missing."""
    sin_literales = re.sub(r'"(?:[^"\\]|\\.)*"|\[(?:[^\]\\]|\\.)*\]', " ", gramatica)
    definidas = set(re.findall(r"^([A-Za-z0-9-]+) ::=", sin_literales, re.M))
    usadas = set(re.findall(r"[\w-]+", sin_literales))
    parejas = sin_literales.count("(") == sin_literales.count(")") and '"' not in sin_literales
    return "root" in definidas and usadas <= definidas and parejas
