"""What a table's cell holds, and how it is painted. Its text is always plain."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from gui import formato
from gui.piezas import estrellas
from gui.piezas.basicas import HUECO
from gui.tema import Tono, aspecto

T = TypeVar("T")
Indice = QModelIndex | QPersistentModelIndex
CELDA = Qt.ItemDataRole.UserRole
_ANCHO_DE_CIFRA = 48  # before its bar


@dataclass(frozen=True, slots=True)
class Celda:
    texto: str
    debajo: str = ""  # a second, quieter line
    tono: Tono = "texto"
    ayuda: str = ""
    modelo: str | None = None  # puts that model's marker before the text
    barra: tuple[float, float] | None = None  # a value, and the one that would fill the bar
    tono_de_barra: Tono = "acento"
    estrellas: int | None = None
    intervalo: tuple[float, float, float] | None = None  # a value and its ends, drawn around zero
    insignia: bool = False  # the text is one sign, on a disc of its tone


@dataclass(frozen=True, slots=True)
class Columna(Generic[T]):
    titulo: str
    ayuda: str
    celda: Callable[[T], Celda | str]
    ancho: int | None = None  # None shares what is left
    cifra: bool = False  # right-aligned
    orden: Callable[[T], Any] | None = None  # makes its header sort


def escribir(
    pintor: QPainter, sitio: QRect, texto: str, tono: Tono, *, derecha: bool = False
) -> None:
    lado = Qt.AlignmentFlag.AlignRight if derecha else Qt.AlignmentFlag.AlignLeft
    corto = pintor.fontMetrics().elidedText(
        formato.en_una_linea(texto), Qt.TextElideMode.ElideRight, sitio.width()
    )
    pintor.setPen(aspecto().colores.de(tono))
    pintor.drawText(sitio, lado | Qt.AlignmentFlag.AlignVCenter, corto)


def menuda(letra: QFont) -> QFont:
    menor = QFont(letra)
    menor.setPointSizeF(8.5)
    return menor


def pastilla(pintor: QPainter, sitio: QRect, color: QColor) -> None:
    pintor.setRenderHint(QPainter.RenderHint.Antialiasing)
    pintor.setPen(Qt.PenStyle.NoPen)
    pintor.setBrush(color)
    pintor.drawRoundedRect(sitio, 3, 3)


def fondo(pintor: QPainter, opcion: QStyleOptionViewItem, *, primera: bool) -> None:
    """A row's background and rule, and the accent mark of the selected one."""
    colores, sitio = aspecto().colores, opcion.rect
    elegida = bool(opcion.state & QStyle.StateFlag.State_Selected)
    if elegida:
        pintor.fillRect(sitio, QColor(colores.seleccion))
    pintor.fillRect(sitio.left(), sitio.bottom(), sitio.width(), 1, QColor(colores.borde))
    if elegida and primera:
        enfocada = opcion.widget is not None and opcion.widget.hasFocus()
        marca = QRect(sitio.left(), sitio.top() + 6, 3, sitio.height() - 12)
        pastilla(pintor, marca, QColor(colores.acento if enfocada else colores.apagado))


def sitio_de_las_estrellas(celda: QRect) -> QRect:
    return celda.adjusted(HUECO, 0, -HUECO, 0)


class Pintor(QStyledItemDelegate):
    def paint(self, pintor: QPainter, opcion: QStyleOptionViewItem, indice: Indice) -> None:
        celda: Celda = indice.data(CELDA)
        derecha = bool(indice.data(Qt.ItemDataRole.TextAlignmentRole) & Qt.AlignmentFlag.AlignRight)
        sitio = opcion.rect.adjusted(HUECO, 0, -HUECO, 0)
        pintor.save()
        pintor.setFont(opcion.font)
        fondo(pintor, opcion, primera=indice.column() == 0)
        if celda.estrellas is not None:
            estrellas.pintar(pintor, sitio_de_las_estrellas(opcion.rect), celda.estrellas)
        elif celda.barra is not None:
            self._barra(pintor, sitio, celda, *celda.barra)
        elif celda.intervalo is not None:
            self._intervalo(pintor, sitio, celda.tono, celda.intervalo)
        elif celda.insignia:
            self._insignia(pintor, opcion.rect, celda)
        else:
            self._texto(pintor, sitio, celda, derecha)
        pintor.restore()

    def _intervalo(
        self, pintor: QPainter, sitio: QRect, tono: Tono, valores: tuple[float, float, float]
    ) -> None:
        colores, centro = aspecto().colores, sitio.center()
        escala = (sitio.width() / 2 - HUECO) / (max(map(abs, valores)) or 1)
        valor, desde, hasta = (centro.x() + round(v * escala) for v in valores)
        pintor.fillRect(
            centro.x(), sitio.top() + 6, 1, sitio.height() - 12, QColor(colores.apagado)
        )
        pastilla(pintor, QRect(desde, centro.y() - 1, hasta - desde + 1, 3), colores.de(tono))
        pintor.drawEllipse(QRect(valor - 4, centro.y() - 4, 9, 9))

    def _insignia(self, pintor: QPainter, sitio: QRect, celda: Celda) -> None:
        disco = QRect(sitio.left() + HUECO + 2, sitio.center().y() - 10, 22, 22)
        color = aspecto().colores.de(celda.tono)
        pintor.setRenderHint(QPainter.RenderHint.Antialiasing)
        pintor.setPen(color)
        pintor.drawText(disco, Qt.AlignmentFlag.AlignCenter, celda.texto)
        color.setAlpha(36)
        pintor.setPen(Qt.PenStyle.NoPen)
        pintor.setBrush(color)
        pintor.drawEllipse(disco)

    def _barra(
        self, pintor: QPainter, sitio: QRect, celda: Celda, valor: float, maximo: float
    ) -> None:
        colores = aspecto().colores
        canal = QRect(sitio.left(), sitio.center().y() - 3, sitio.width(), 8)
        canal.setLeft(sitio.left() + _ANCHO_DE_CIFRA + HUECO)
        sitio.setWidth(_ANCHO_DE_CIFRA)
        pastilla(pintor, canal, QColor(colores.borde))
        if valor and maximo:
            canal.setWidth(max(round(canal.width() * min(valor / maximo, 1)), 4))
            pastilla(pintor, canal, colores.de(celda.tono_de_barra))
        escribir(pintor, sitio, celda.texto, celda.tono, derecha=True)

    def _texto(self, pintor: QPainter, sitio: QRect, celda: Celda, derecha: bool) -> None:
        if celda.modelo is not None:
            trazo = aspecto().trazo(celda.modelo)
            pintor.setPen(QColor(trazo.color))
            pintor.drawText(sitio, Qt.AlignmentFlag.AlignVCenter, trazo.caracter)
            sitio = sitio.adjusted(20, 0, 0, 0)
        if not celda.debajo:
            escribir(pintor, sitio, celda.texto, celda.tono, derecha=derecha)
            return
        linea = QRect(sitio.left(), sitio.center().y() - 18, sitio.width(), 20)
        escribir(pintor, linea, celda.texto, celda.tono, derecha=derecha)
        pintor.setFont(menuda(pintor.font()))
        escribir(pintor, linea.translated(0, 18), celda.debajo, "tenue", derecha=derecha)
