"""The headline figures, each against the period before."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy

from gui import formato
from gui.piezas.basicas import MARGEN, Renglon, Rotulo, columna
from gui.tema import Tono
from jmax.core.indice import Resultado
from jmax.idioma import _, marcar
from jmax.tablero.cifras import variacion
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
    mejor: int  # 1 if more is better, -1 if less is, 0 if neither
    resultado: Resultado | None = None  # of the turns behind it


def _decimal(valor: float | None) -> str:
    return formato.numero(valor, 1)


def _puntos(fraccion: float) -> str:
    return _("{n} pts", n=_decimal(100 * fraccion))


TITULOS = (
    Titulo("agotados", marcar("Agotados"), formato.numero, formato.numero, -1, "agotado"),
    Titulo("cumple", marcar("Cumple"), formato.porciento, _puntos, 1, "fallido"),
    Titulo("puntaje", marcar("Puntaje"), _decimal, _decimal, 1),
    Titulo("turnos", marcar("Turnos"), formato.numero, formato.numero, 0),
    Titulo("pasos", marcar("Pasos por turno"), _decimal, _decimal, -1),
    Titulo("seg", marcar("Duración media"), formato.duracion, formato.duracion, -1),
)


class Titular(QPushButton):
    def __init__(self, titulo: Titulo) -> None:
        super().__init__()
        self.titulo = titulo
        self.valor = Rotulo(formato.SIN_DATO, "cifra")
        self.cambio = Renglon(estilo="nota")
        nombre = Renglon(_(titulo.nombre), "tenue")
        self._caja = columna(nombre, self.valor, self.cambio, hueco=2)
        self._caja.setContentsMargins(MARGEN, 12, MARGEN // 2, 12)
        self.setLayout(self._caja)
        for parte in (nombre, self.valor, self.cambio):
            parte.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setProperty("estilo", "tarjeta")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(_(titulo.nombre))
        self.setToolTip(formato.ayuda(_(AYUDAS[titulo.campo])))

    def sizeHint(self) -> QSize:
        return self._caja.sizeHint()

    def poner(self, visto: Tablero) -> None:
        titulo = self.titulo
        valor = getattr(visto.cifras, titulo.campo)
        if titulo.campo == "agotados" and valor:
            self.valor.poner(f"⚠ {titulo.valor(valor)}", "aviso")
        else:
            self.valor.poner(titulo.valor(valor))
        self.cambio.poner(*self._frente_a_antes(visto))
        self.setAccessibleDescription(f"{self.valor.text()}. {self.cambio.text()}")

    def _frente_a_antes(self, visto: Tablero) -> tuple[str, Tono | None]:
        cambio = variacion(visto.cifras, visto.anteriores, self.titulo.campo)
        if cambio is None:
            return _("desde siempre") if visto.anteriores is None else _("sin datos de antes"), None
        cuanto = self.titulo.cambio(abs(cambio))
        if cuanto == self.titulo.cambio(0):
            return _("igual que antes"), None
        sentido = cambio * self.titulo.mejor
        tono: Tono | None = "bien" if sentido > 0 else "mal" if sentido < 0 else None
        return _(
            "{flecha} {cuanto} vs. antes", flecha="▲" if cambio > 0 else "▼", cuanto=cuanto
        ), tono
