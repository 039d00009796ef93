"""How the notable caps are drawn and told, in the curve and beside it."""

from typing import TYPE_CHECKING

from gui import formato
from gui.tema import aspecto
from jmax.idioma import _, marcar

if TYPE_CHECKING:
    from jmax.tablero.margen import Prueba

ELEGIDO = marcar("El de los deslizadores")


def aspecto_de(nombre: str) -> tuple[str, str, str]:
    """Its colour, pyqtgraph's marker and the character that looks like it."""
    c = aspecto().colores
    return {
        "en vivo": (c.acento, "s", "■"),
        "guía": (c.mal, "t1", "▲"),
        "sin cortar": (c.bien, "d", "◆"),
        ELEGIDO: (c.texto, "o", "○"),
    }[nombre]


def en_palabras(prueba: "Prueba") -> str:
    return _(
        "{pasos} pasos y {segundos}: estrangula {n} y ahorra {ahorra}",
        pasos=prueba.tope.pasos,
        segundos=formato.duracion(prueba.tope.segundos),
        n=formato.numero(prueba.resultado.estrangula),
        ahorra=formato.duracion(prueba.resultado.ahorra),
    )
