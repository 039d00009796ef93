"""The headline figures, each against the period before."""

from collections.abc import Callable
from dataclasses import dataclass

from gui import formato
from gui.piezas.cifra import Cifra
from gui.tema import Tono
from jmax.core.indice import Resultado
from jmax.idioma import _, marcar
from jmax.tablero.cifras import variacion
from jmax.tablero.comparacion import CIFRAS, VEREDICTOS, contrastar
from jmax.tablero.secciones import Tablero

AYUDAS = {
    "agotados": marcar("Turnos que cortó un presupuesto. Con uno solo ya conviene mirar por qué."),
    "cumple": marcar("Parte de los turnos que acabó con respuesta. Preocupa por debajo del 80 %."),
    "puntaje": marcar(
        "100 si cumple, −2 por paso, −0,1 por segundo y ±20 por cada estrella sobre o bajo 3. Es "
        "una media que sirve para comparar."
    ),
    "turnos": marcar("Preguntas llevadas hasta el final."),
    "pasos": marcar("Llamadas a herramientas por turno. Si crece, el modelo está dando rodeos."),
    "seg": marcar("Duración media de los turnos cuya duración se conoce."),
}


@dataclass(frozen=True, slots=True)
class Titulo:
    campo: str  # of `Cifras`
    nombre: str
    valor: Callable[[float | None], str]
    cambio: Callable[[float], str]
    resultado: Resultado | None = None  # of the turns behind it


def _decimal(valor: float | None) -> str:
    return formato.numero(valor, 1)


def _puntos(fraccion: float) -> str:
    return _("{n} pts", n=_decimal(100 * fraccion))


TITULOS = (
    Titulo("agotados", marcar("Agotados"), formato.numero, formato.numero, "agotado"),
    Titulo("cumple", marcar("Cumple"), formato.porciento, _puntos, "fallido"),
    Titulo("puntaje", marcar("Puntaje"), _decimal, _decimal),
    Titulo("turnos", marcar("Turnos"), formato.numero, formato.numero),
    Titulo("pasos", marcar("Pasos por turno"), _decimal, _decimal),
    Titulo("seg", marcar("Duración media"), formato.duracion, formato.duracion),
)


class Titular(Cifra):
    def __init__(self, titulo: Titulo) -> None:
        super().__init__(_(titulo.nombre), _(AYUDAS[titulo.campo]))
        self.titulo = titulo

    def poner(self, visto: Tablero) -> None:
        valor = getattr(visto.cifras, self.titulo.campo)
        alerta = self.titulo.campo == "agotados" and valor > 0
        debajo, tono = self._frente_a_antes(visto)
        self.decir(
            "⚠ " * alerta + self.titulo.valor(valor), debajo, "aviso" if alerta else None, tono
        )

    def _frente_a_antes(self, visto: Tablero) -> tuple[str, Tono | None]:
        """A change is called better or worse only when chance does not explain it."""
        antes, campo = visto.anteriores, self.titulo.campo
        if antes is None:
            return _("desde siempre"), None
        cambio = variacion(visto.cifras, antes, campo)
        if cambio is None:
            return _("sin datos de antes"), None
        cuanto = self.titulo.cambio(abs(cambio))
        if cuanto == self.titulo.cambio(0):
            return _("igual que antes"), None
        flecha = "▲" if cambio > 0 else "▼"
        veredicto = contrastar(antes, visto.cifras, campo).veredicto if campo in CIFRAS else "igual"
        if veredicto in ("mejor", "peor"):
            return (
                f"{flecha} {cuanto} · {_(VEREDICTOS[veredicto])}",
                "bien" if veredicto == "mejor" else "mal",
            )
        return _("{flecha} {cuanto} vs. antes", flecha=flecha, cuanto=cuanto), None
