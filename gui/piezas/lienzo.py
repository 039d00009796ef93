"""The plot inside a chart of time."""

import math
from collections.abc import Callable, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip

from gui.piezas.plano import Plano
from gui.tema import aspecto
from jmax.idioma import _
from jmax.tablero.series import MAX_LINEAS

_ANCHO_DE_FECHA = 72
_POCAS_FECHAS = 20
_SEPARACION = 0.1
_CERCA = 12  # pixels within which a click means a model's point, not the whole span

Lineas = Sequence[tuple[str | None, list[float]]]


class Lienzo(Plano):
    _fechas: Sequence[str] = ()  # pyqtgraph resizes itself while it is being built

    def __init__(
        self, nombre: str, lectura: Callable[[int], str], abrir: Callable[[int, str | None], None]
    ) -> None:
        super().__init__(nombre)
        self._lectura, self._abrir = lectura, abrir
        self._lineas: Lineas = ()
        self._senalado = 0
        self.setAccessibleDescription(_("Las flechas recorren las fechas; Intro abre sus turnos."))
        self.cambios = self.plot(connect="pairs", antialias=True)
        self.curvas = [self.plot(connect="finite", antialias=True) for _n in range(MAX_LINEAS)]
        self._guia = pg.InfiniteLine()
        self._guia.hide()
        self.addItem(self._guia, ignoreBounds=True)

    def dibujar(
        self,
        lineas: Lineas,
        fechas: Sequence[str],
        eje: Callable[[float], str],
        limites: tuple[float | None, float | None],
        cambios: Sequence[int],
    ) -> None:
        self._lineas, self._fechas = lineas, fechas
        self._senalado = len(fechas) - 1
        colores = aspecto().colores
        self._guia.setPen(pg.mkPen(colores.apagado, style=Qt.PenStyle.DashLine))
        for n, curva in enumerate(self.curvas):
            curva.setVisible(n < len(lineas))
            if n < len(lineas):
                trazo = aspecto().trazo(lineas[n][0])
                # With few dates, the models stand side by side instead of hiding each other.
                lado = (n - (len(lineas) - 1) / 2) * _SEPARACION * (len(fechas) <= _POCAS_FECHAS)
                curva.setData(
                    [x + lado for x in range(len(fechas))],
                    lineas[n][1],
                    # "The others" are other models from one span to the next: no trend to draw.
                    pen=None if lineas[n][0] is None else pg.mkPen(trazo.color, width=1.6),
                    symbol=trazo.simbolo,
                    symbolSize=9 if len(fechas) <= _POCAS_FECHAS else 5,
                    symbolBrush=trazo.color,
                    symbolPen=None,
                )
        valores = [v for _modelo, linea in lineas for v in linea if not math.isnan(v)]
        self.vestir([*valores, *(limite for limite in limites if limite is not None)], eje)
        self.cambios.setData(
            [n for n in cambios for _extremo in range(2)],
            self.viewRange()[1] * len(cambios),
            pen=pg.mkPen(colores.tenue, width=1.4, style=Qt.PenStyle.DotLine),
        )
        self.setXRange(-0.5, len(fechas) - 0.5, padding=0.02)
        self._rotular()

    def _rotular(self) -> None:
        cada = math.ceil(len(self._fechas) / max(self.width() // _ANCHO_DE_FECHA - 1, 1))
        self.getAxis("bottom").setTicks([list(enumerate(self._fechas))[cada // 2 :: cada]])

    def _senalar(self, n: int, junto_a: QPoint | None = None) -> None:
        self._senalado = n = min(max(n, 0), len(self._fechas) - 1)
        self._guia.setPos(n)
        self._guia.show()
        sitio = junto_a or QPoint(self.en_pantalla(n, 0).x(), 0)
        QToolTip.showText(self.mapToGlobal(sitio), self._lectura(n), self)

    def resizeEvent(self, evento: QResizeEvent) -> None:
        super().resizeEvent(evento)
        if self._fechas:
            self._rotular()

    def mouseMoveEvent(self, evento: QMouseEvent) -> None:
        sitio = evento.position().toPoint()
        self._senalar(round(self.getViewBox().mapSceneToView(self.mapToScene(sitio)).x()), sitio)

    def mousePressEvent(self, evento: QMouseEvent) -> None:
        if evento.button() != Qt.MouseButton.LeftButton:
            return
        self.mouseMoveEvent(evento)
        n = self._senalado
        distancias = {
            modelo: abs(self.en_pantalla(n, valores[n]).y() - evento.position().y())
            for modelo, valores in self._lineas
            if not math.isnan(valores[n])
        }
        if distancias:
            cercano = min(distancias, key=distancias.__getitem__)
            QToolTip.hideText()
            self._abrir(n, cercano if distancias[cercano] <= _CERCA else None)

    def keyPressEvent(self, evento: QKeyEvent) -> None:
        flechas: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
        if evento.key() in flechas:
            self._senalar(self._senalado + flechas[evento.key()])
        elif evento.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._abrir(self._senalado, None)
        else:
            evento.ignore()

    def focusInEvent(self, _evento: QFocusEvent) -> None:
        self._senalar(self._senalado)

    def focusOutEvent(self, _evento: QFocusEvent) -> None:
        self._guia.hide()

    def leaveEvent(self, _evento: QEvent) -> None:
        self._guia.hide()
