"""An on/off switch with its label, drawn as Windows 11 draws one."""

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox

from gui.piezas.basicas import HUECO
from gui.tema import aspecto

_ANCHO, _ALTO, _AIRE = 40, 20, 3


class Interruptor(QCheckBox):
    """A check box for the keyboard and for screen readers."""

    def __init__(self, texto: str) -> None:
        super().__init__(texto)
        self.setAccessibleName(texto)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        letras = self.fontMetrics().size(0, self.text())
        return QSize(
            _ANCHO + 2 * _AIRE + HUECO + letras.width(), max(_ALTO, letras.height()) + 2 * _AIRE + 2
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hitButton(self, punto: QPoint) -> bool:
        return self.rect().contains(punto)

    def paintEvent(self, _evento: QPaintEvent) -> None:
        colores, encendido = aspecto().colores, self.isChecked()
        trazo = colores.acento if encendido else colores.tenue
        trazo = trazo if self.isEnabled() else colores.apagado
        via = QRectF(_AIRE + 0.5, (self.height() - _ALTO) // 2 + 0.5, _ANCHO - 1, _ALTO - 1)
        with QPainter(self) as pintor:
            pintor.setRenderHint(QPainter.RenderHint.Antialiasing)
            pintor.setPen(QColor(colores.texto if self.isEnabled() else colores.apagado))
            pintor.drawText(
                self.rect().adjusted(_ANCHO + 2 * _AIRE + HUECO, 0, 0, 0),
                Qt.AlignmentFlag.AlignVCenter,
                self.text(),
            )
            if self.hasFocus():
                aro = via.adjusted(-_AIRE, -_AIRE, _AIRE, _AIRE)
                pintor.drawRoundedRect(aro, aro.height() / 2, aro.height() / 2)
            pintor.setPen(QColor(trazo))
            if encendido:
                pintor.setBrush(QColor(trazo))
            pintor.drawRoundedRect(via, via.height() / 2, via.height() / 2)
            pintor.setPen(Qt.PenStyle.NoPen)
            pintor.setBrush(QColor(colores.sobre_acento if encendido else trazo))
            x = via.right() - via.height() / 2 if encendido else via.left() + via.height() / 2
            pintor.drawEllipse(QPointF(x, via.center().y()), 6, 6)
