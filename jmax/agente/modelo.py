"""The model of one turn: which it is, by which route, and asking it for its next move."""

from collections.abc import Callable, Sequence
from typing import Any

from jmax.agente.contrato import Opciones
from jmax.agente.conversacion import Conversacion, Ventana
from jmax.agente.herramientas.herramienta import Descrita
from jmax.agente.respuesta import Queja, Respuesta
from jmax.agente.rutas import Gramatica, Nativa, Ruta
from jmax.agente.servidor import Desborde, Ficha, Servidor
from jmax.core.turno import Donde
from jmax.errores import ErrorJmax
from jmax.idioma import _

TEMPERATURA = 0.2
# For a server that does not say. Ollama drops what is past its own 4,096 without a word.
CONTEXTO_SUPUESTO: dict[Donde, int] = {"local": 4096, "nube": 65536}
_DESBORDES = 4
_NOMBRADOS = 20


class Modelo:
    def __init__(self, servidor: Servidor, opciones: Opciones, donde: Donde) -> None:
        self._servidor, self._opciones = servidor, opciones
        self._ficha = ficha = servidor.ficha(con_modelos=not opciones.modelo)
        self.nombre = _nombre(ficha, opciones.modelo)
        self.temperatura = TEMPERATURA
        conocidos = [n for n in (opciones.contexto, ficha.contexto) if n]
        self.ventana = Ventana(
            min(conocidos, default=CONTEXTO_SUPUESTO[donde]), opciones.max_tokens
        )
        self.ruta: Ruta = Gramatica() if opciones.ruta == "grammar" else Nativa()

    def elegir_la_ruta(self) -> None:
        """A server whose template has no tools drops them silently, so that is never tried."""
        if self._ficha.con_herramientas is False and isinstance(self.ruta, Nativa):
            self._pasar_a_la_gramatica()

    def _pasar_a_la_gramatica(self) -> None:
        if self._opciones.ruta == "native":
            raise ErrorJmax(
                _(
                    "{modelo} no admite llamadas nativas en ese servidor. Usa la ruta auto.",
                    modelo=self.nombre,
                )
            )
        if not self._servidor.obedece_gramaticas(self.nombre):
            raise ErrorJmax(
                _(
                    "{modelo} no admite herramientas en ese servidor, que tampoco obedece "
                    "gramáticas. Elige otro modelo, o sírvelo con llama-server.",
                    modelo=self.nombre,
                )
            )
        self.ruta = Gramatica()

    def pedir(
        self,
        sistema: str,
        conversacion: Conversacion,
        herramientas: Sequence[Descrita],
        escribir: Callable[[str], object],
    ) -> Respuesta:
        ajustes: dict[str, Any] = {"model": self.nombre, "temperature": self.temperatura}
        if self._opciones.max_tokens:
            ajustes["max_tokens"] = self._opciones.max_tokens
        desbordes = 0
        while True:
            cuerpo = self.ventana.ajustar(
                conversacion, lambda c: self.ruta.cuerpo(sistema, c, herramientas)
            )
            try:
                respuesta = self._servidor.completar(cuerpo | ajustes, self.ruta.visible(escribir))
            except Desborde as desborde:
                if (desbordes := desbordes + 1) > _DESBORDES:
                    raise
                self.ventana.desbordada(desborde.campos)
            except Queja as queja:
                sin_herramientas = "support tools" in queja.dicho or "--jinja" in queja.dicho
                if not (sin_herramientas and isinstance(self.ruta, Nativa)):
                    raise
                self._pasar_a_la_gramatica()
            else:
                self.ventana.contados(respuesta.entrada)
                return self.ruta.leer(respuesta, herramientas)


def _nombre(ficha: Ficha, pedido: str | None) -> str:
    if ficha.unico or (not pedido and len(ficha.modelos) == 1):
        return ficha.modelos[0]
    if pedido:
        return pedido
    if not ficha.modelos:
        raise ErrorJmax(
            _("El servidor no dice qué modelos tiene. Comprueba su dirección, o indica uno.")
        )
    lista = ", ".join(ficha.modelos[:_NOMBRADOS]) + "…" * (len(ficha.modelos) > _NOMBRADOS)
    raise ErrorJmax(_("El servidor tiene varios modelos. Elige uno: {modelos}", modelos=lista))
