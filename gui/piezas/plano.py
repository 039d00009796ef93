"""A pyqtgraph plot in the window's style, which does not pan or zoom."""

import math
from collections.abc import Callable, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent

from gui.piezas.celdas import menuda
from gui.tema import aspecto


class Plano(pg.PlotWidget):  # type: ignore[misc]
    """Make its items once: a discarded one would be collected on whichever thread runs the GC."""

    def __init__(self, nombre: str) -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName(nombre)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAcceptDrops(False)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMouseEnabled(False, False)
        self.hideButtons()

    def sizeHint(self) -> QSize:
        """pyqtgraph's own would make a page scroll in a small window."""
        return QSize(320, 160)

    def vestir(self, valores: Sequence[float], eje: Callable[[float], str]) -> None:
        """Take the theme's colours, and a vertical axis that spans these values."""
        colores = aspecto().colores
        self.setBackground(colores.tarjeta)
        for borde in ("left", "bottom"):
            self.getAxis(borde).setPen(None)
            self.getAxis(borde).setTickPen(colores.trazo)
            self.getAxis(borde).setTextPen(colores.tenue)
            self.getAxis(borde).setStyle(
                tickFont=menuda(self.font()), tickLength=0, tickTextOffset=6
            )
        marcas = redondas(valores)
        rotulos = [(marca, eje(marca)) for marca in marcas]
        ancho = max(self.fontMetrics().horizontalAdvance(texto) for _marca, texto in rotulos)
        self.getAxis("left").setGrid(130)
        self.getAxis("left").setWidth(max(ancho + 6, 44))
        self.getAxis("left").setTicks([rotulos])
        self.setYRange(marcas[0], marcas[-1], padding=0.07)

    def en_pantalla(self, x: float, y: float) -> QPoint:
        return QPoint(self.mapFromScene(self.getViewBox().mapViewToScene(QPointF(x, y))))

    def mouseReleaseEvent(self, evento: QMouseEvent) -> None:
        evento.accept()  # pyqtgraph never saw the press

    def wheelEvent(self, evento: QWheelEvent) -> None:
        evento.ignore()  # it scrolls the page


def redondas(valores: Sequence[float]) -> list[float]:
    """Up to six round values that span the data."""
    abajo, arriba = min(valores), max(valores)
    bruto = (arriba - abajo or 1) / 4
    potencia = 10 ** math.floor(math.log10(bruto))
    paso = next(k * potencia for k in (1, 2, 2.5, 5, 10) if k * potencia >= bruto)
    primero = math.floor(abajo / paso)
    return [n * paso for n in range(primero, max(math.ceil(arriba / paso), primero + 1) + 1)]
