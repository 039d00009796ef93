"""Five stars: how they are drawn, and the control that sets them."""

import math
from functools import cache

from PySide6.QtCore import QEvent, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from gui import formato
from gui.tema import aspecto
from jmax.idioma import _, plural

CUANTAS = 5


@cache
def _puntas(lado: int) -> QPolygonF:
    radios = (0.42 * lado, 0.19 * lado) * CUANTAS
    return QPolygonF(
        [
            QPointF(
                radio * math.sin(i * math.pi / CUANTAS), -radio * math.cos(i * math.pi / CUANTAS)
            )
            for i, radio in enumerate(radios)
        ]
    )


def pintar(pintor: QPainter, sitio: QRect, llenas: int) -> None:
    colores = aspecto().colores
    lado = sitio.width() // CUANTAS
    pintor.save()
    pintor.setRenderHint(QPainter.RenderHint.Antialiasing)
    for i in range(CUANTAS):
        lapiz = QPen(QColor(colores.estrella if i < llenas else colores.apagado), 1.1)
        lapiz.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        pintor.setPen(lapiz)
        pintor.setBrush(QColor(colores.estrella) if i < llenas else Qt.BrushStyle.NoBrush)
        centro = QPointF(sitio.left() + (i + 0.5) * lado, sitio.center().y() + 1.5)
        pintor.drawPolygon(_puntas(lado).translated(centro))
    pintor.restore()


def bajo(sitio: QRect, x: float) -> int:
    """The star at `x`, from 1."""
    return min(max(int((x - sitio.left()) // (sitio.width() // CUANTAS)) + 1, 1), CUANTAS)


def de_la_tecla(evento: QKeyEvent) -> int | None:
    """1 to 5 rate and 0 removes the rating; None for any other key."""
    con_orden = evento.modifiers() & (
        Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
    )
    numero = evento.key() - Qt.Key.Key_0
    return numero if 0 <= numero <= CUANTAS and not con_orden else None


def en_palabras(estrellas: int | None) -> str:
    return plural("{n} estrella", "{n} estrellas", estrellas) if estrellas else _("Sin calificar")


class Estrellas(QWidget):
    """It only asks for a rating; what it shows is what the database holds."""

    elegidas = Signal(int)  # 0 removes the rating

    def __init__(self) -> None:
        super().__init__()
        self.valor = 0
        self._bajo_el_raton = 0
        self.setFixedSize(26 * CUANTAS, 30)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(_("Estrellas"))
        self.setToolTip(
            formato.ayuda(_("Califica con un clic o con las teclas 1 a 5. El 0 quita la nota."))
        )

    def poner(self, estrellas: int | None) -> None:
        self.valor = estrellas or 0
        self.setAccessibleDescription(en_palabras(estrellas))
        self.update()

    def paintEvent(self, _evento: QPaintEvent) -> None:
        with QPainter(self) as pintor:
            pintar(pintor, self.rect(), self._bajo_el_raton or self.valor)
            if self.hasFocus():
                pintor.setPen(aspecto().colores.de("acento"))
                pintor.drawRoundedRect(self.rect().adjusted(0, 0, -1, -1), 4, 4)

    def mouseMoveEvent(self, evento: QMouseEvent) -> None:
        self._bajo_el_raton = bajo(self.rect(), evento.position().x())
        self.update()

    def leaveEvent(self, _evento: QEvent) -> None:
        self._bajo_el_raton = 0
        self.update()

    def mousePressEvent(self, evento: QMouseEvent) -> None:
        if evento.button() == Qt.MouseButton.LeftButton:
            self._bajo_el_raton = 0
            self.elegidas.emit(bajo(self.rect(), evento.position().x()))

    def keyPressEvent(self, evento: QKeyEvent) -> None:
        flechas: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
        if evento.key() in flechas:
            self.elegidas.emit(min(max(self.valor + flechas[evento.key()], 0), CUANTAS))
        elif (numero := de_la_tecla(evento)) is not None:
            self.elegidas.emit(numero)
        else:
            super().keyPressEvent(evento)
