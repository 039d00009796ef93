"""Labels, buttons, cards and rows, spaced on an 8-pixel grid."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QTextCursor, QTextOption
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QTextEdit,
    QWidget,
)

from gui import formato
from gui.tema import Tono
from jmax.idioma import _

HUECO = 8
MARGEN = 16
ELASTICO = None  # among a row's parts, the space that grows
_MAX_A_LA_VISTA = 50_000  # characters; laying out more would stall the window

_W = TypeVar("_W", bound=QWidget)
Parte = QWidget | QLayout | None


def _caja(
    sentido: QBoxLayout.Direction, partes: tuple[Parte, ...], hueco: int, margen: int, crece: Parte
) -> QBoxLayout:
    caja = QBoxLayout(sentido)
    caja.setSpacing(hueco)
    caja.setContentsMargins(margen, margen, margen, margen)
    for parte in partes:
        if parte is ELASTICO:
            caja.addStretch(1)
        elif isinstance(parte, QLayout):
            caja.addLayout(parte, int(parte is crece))
        else:
            caja.addWidget(parte, int(parte is crece))
    return caja


def fila(*partes: Parte, hueco: int = HUECO, margen: int = 0, crece: Parte = None) -> QBoxLayout:
    return _caja(QBoxLayout.Direction.LeftToRight, partes, hueco, margen, crece)


def columna(*partes: Parte, hueco: int = HUECO, margen: int = 0, crece: Parte = None) -> QBoxLayout:
    return _caja(QBoxLayout.Direction.TopToBottom, partes, hueco, margen, crece)


def envolver(caja: QLayout) -> QWidget:
    envoltorio = QWidget()
    envoltorio.setLayout(caja)
    return envoltorio


def tarjeta(*partes: Parte, crece: Parte = None, margen: int = MARGEN) -> QFrame:
    marco = QFrame()
    marco.setProperty("estilo", "tarjeta")
    marco.setLayout(columna(*partes, margen=margen, crece=crece))
    return marco


def desplazable(caja: QLayout) -> QScrollArea:
    lienzo = envolver(caja)
    lienzo.setObjectName("lienzo")
    area = QScrollArea(widgetResizable=True)
    area.setWidget(lienzo)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def partida(izquierda: QWidget, derecha: QWidget, pesos: tuple[int, int]) -> QSplitter:
    division = QSplitter(childrenCollapsible=False, handleWidth=MARGEN)
    for lado in (izquierda, derecha):
        division.addWidget(lado)
    division.setSizes([1000 * peso for peso in pesos])
    return division


def boton(
    texto: str, accion: Callable[[], object], estilo: str = "", ayuda: str = ""
) -> QPushButton:
    nuevo = QPushButton(texto)
    nuevo.setProperty("estilo", estilo)
    nuevo.setToolTip(formato.ayuda(ayuda))
    nuevo.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    nuevo.setAutoDefault(True)  # so that Enter presses it
    nuevo.clicked.connect(lambda: accion())
    return nuevo


def con_nombre(pieza: _W, nombre: str) -> _W:
    """Give a control the name that a screen reader says."""
    pieza.setAccessibleName(nombre)
    return pieza


def entonar(pieza: QWidget, tono: Tono | None) -> None:
    if pieza.property("tono") != tono:
        pieza.setProperty("tono", tono)
        pieza.style().polish(pieza)


class Rotulo(QLabel):
    """A label whose text is never taken for HTML."""

    def __init__(self, texto: str = "", estilo: str = "", *, partido: bool = False) -> None:
        super().__init__(texto, textFormat=Qt.TextFormat.PlainText, wordWrap=partido)
        self.setProperty("estilo", estilo)
        if partido:
            self.setMinimumWidth(1)  # else a long word would widen the window

    def poner(self, texto: str, tono: Tono | None = None) -> None:
        self.setText(texto)
        entonar(self, tono)


class Renglon(Rotulo):
    """One line that ends in an ellipsis when it does not fit, and is whole in its tooltip."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def poner(self, texto: str, tono: Tono | None = None) -> None:
        super().poner(formato.en_una_linea(texto), tono)
        self.setToolTip(formato.ayuda(texto))

    def paintEvent(self, _evento: QPaintEvent) -> None:
        corto = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width() + 1
        )
        with QPainter(self) as pintor:
            pintor.drawText(self.rect(), self.alignment(), corto)


class Parrafo(QTextEdit):
    """Plain text to read and copy, as tall as it needs up to `alto_maximo`."""

    def __init__(self, nombre: str, alto_maximo: int = 160) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self._alto_maximo = alto_maximo
        self._texto: str | None = None
        self.setUndoRedoEnabled(False)
        self.setAccessibleName(nombre)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._ajustar)

    def poner(self, texto: str) -> None:
        if texto == self._texto:
            return  # a refresh keeps the selection and the scroll position
        self._texto = texto
        if sobran := len(texto[_MAX_A_LA_VISTA:]):
            texto = texto[:_MAX_A_LA_VISTA] + _("… (y {n} caracteres más)", n=sobran)
        self.setPlainText(texto)

    def anadir(self, trozo: str) -> None:
        """More text at the end, without laying out the rest again."""
        self._texto = None
        if self.document().characterCount() < _MAX_A_LA_VISTA:
            cursor = QTextCursor(self.document())
            cursor.movePosition(QTextCursor.MoveOperation.End)
            cursor.insertText(trozo)

    def _ajustar(self) -> None:
        self.setFixedHeight(min(int(self.document().size().height()) + 2, self._alto_maximo))
