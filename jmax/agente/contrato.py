"""What a caller gives `run_turn`, hears from it, and gets back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from jmax.agente.herramientas import DE_SERIE
from jmax.agente.herramientas.herramienta import Herramienta
from jmax.almacen.ajustes import Consola, Ruta
from jmax.core.cortes import corte_de, legible
from jmax.core.en_curso import como_texto
from jmax.core.turno import Donde, Paso
from jmax.idioma import _

Modo = Literal["plan", "preguntar", "auto"]
URL_DE_COSTUMBRE = "http://127.0.0.1:8080/v1"


@dataclass(frozen=True, slots=True)
class Opciones:
    url: str = URL_DE_COSTUMBRE
    modelo: str | None = None  # None: the one that the server runs
    ruta: Ruta = "auto"
    donde: Donde | None = None  # None: it follows from the address
    clave: str | None = field(default=None, repr=False)  # None: the stored API key; "": none
    carpeta: Path = Path()
    modo: Modo = "preguntar"
    tope: Mapping[str, Any] = field(default_factory=dict)  # fields of the budget to replace
    herramientas: Sequence[Herramienta] = DE_SERIE
    consola: Consola | None = None  # None: the one in the settings
    segundos_por_orden: float = 120.0
    contexto: int | None = None  # tokens; None: what the server says
    max_tokens: int | None = None


class Oyente:
    """Hears a turn as it goes, on the turn's own thread. This one is nobody, and says no."""

    def texto(self, trozo: str) -> None:
        """More of what the model is writing."""

    def llamada(self, herramienta: str, argumentos: Mapping[str, Any]) -> None:
        """A call is about to be dealt with. Any text before it was not the answer."""

    def paso(self, paso: Paso) -> None:
        """A call has ended."""

    def aviso(self, texto: str) -> None:
        """Something that the user should know."""

    def permiso(self, herramienta: str, argumentos: Mapping[str, Any]) -> bool:
        """Whether a write or a command may run. The wait counts against no budget."""
        return False


@dataclass(frozen=True, slots=True)
class Resultado:
    chat: str
    id: str  # of the turn, and of its answer
    respuesta: str | None = None
    agotado: str | None = None  # why a budget cut it
    error: str | None = None  # why it could not go on
    parado: bool = False
    grabado: bool = False
    modelo: str | None = None
    ruta: str | None = None
    pasos: tuple[Paso, ...] = ()
    avisos: tuple[str, ...] = ()

    @property
    def cumplio(self) -> bool:
        return bool(self.respuesta) and not self.agotado

    @property
    def problema(self) -> str | None:
        """Why it was not fulfilled, for the user."""
        if self.agotado:
            consejo = _(" Comprueba que el servidor sigue vivo.") * (
                corte_de(self.agotado) == "silencio"
            )
            return _("El turno se ha cortado: {motivo}.", motivo=legible(self.agotado)) + consejo
        return _("Has parado el turno.") if self.parado else self.error


def en_claro(argumentos: Mapping[str, Any]) -> str:
    """A call's arguments for whoever must allow it: whole, and with nothing invisible."""
    texto = "\n".join(f"{nombre}: {como_texto(valor)}" for nombre, valor in argumentos.items())
    return "".join(c if c.isprintable() or c in "\n\t" else repr(c)[1:-1] for c in texto)
