"""A turn's steps as a waterfall, each with its error, hint and rung."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from gui import formato
from gui.piezas.basicas import HUECO
from gui.piezas.celdas import Indice, escribir, fondo, menuda, pastilla
from gui.tema import Tono, aspecto
from jmax.idioma import _, marcar
from jmax.tablero.detalle import PasoVisto

_LINEA = 28
_NOTA = 18
_ALTO_MAXIMO = 1600  # a longer turn scrolls inside the list, which only paints what shows
_SIGNOS: dict[bool, tuple[str, Tono]] = {True: ("✓", "bien"), False: ("✗", "mal")}
_RAIZ = QModelIndex()
# By whether it worked; None while the turn is still going.
_PISTA = {
    True: marcar("Pista que sirvió: {texto}"),
    False: marcar("Pista que no sirvió: {texto}"),
    None: marcar("Pista: {texto}"),
}
_PELDANO = {
    True: marcar("Peldaño «{nombre}»: avanzó"),
    False: marcar("Peldaño «{nombre}»: siguió atascado"),
    None: marcar("Peldaño «{nombre}»"),
}


def notas(visto: PasoVisto) -> list[tuple[str, Tono]]:
    paso = visto.paso
    lineas: list[tuple[str, Tono]] = []
    if not paso.ok:
        lineas.append((paso.error or paso.firma or _("Falló sin decir por qué"), "mal"))
    if paso.pista:
        sirvio = visto.efecto and (visto.efecto.acierto or visto.efecto.sirvio)
        lineas.append((_(_PISTA[sirvio], texto=paso.pista), "acento"))
    if paso.peldano:
        lineas.append((_(_PELDANO[visto.avanzo], nombre=paso.peldano), "aviso"))
    return lineas


def en_texto(visto: PasoVisto) -> str:
    """All that is kept of a step."""
    paso = visto.paso
    campos = (
        (_("Argumentos"), paso.argumentos),
        (_("Resultado"), paso.resultado),
        (_("Firma"), paso.firma),
    )
    return formato.sin_colores(
        "\n".join(
            [
                f"{visto.numero}. {paso.herramienta}",
                *(f"{nombre}: {valor}" for nombre, valor in campos if valor),
                *(texto for texto, _tono in notas(visto)),
            ]
        )
    )


def _alto(visto: PasoVisto) -> int:
    lineas = (not visto.paso.ok) + bool(visto.paso.pista) + bool(visto.paso.peldano)
    return _LINEA + (lineas * _NOTA + 4 if lineas else 0)


class _Pasos(QAbstractListModel):
    pasos: list[PasoVisto]

    def rowCount(self, padre: Indice = _RAIZ) -> int:
        return 0 if padre.isValid() else len(self.pasos)

    def data(self, indice: Indice, papel: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if indice.isValid() and papel in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            texto = en_texto(self.pasos[indice.row()])
            return texto if papel == Qt.ItemDataRole.DisplayRole else formato.ayuda(texto)
        return None


class _Pintor(QStyledItemDelegate):
    def __init__(self, modelo: _Pasos) -> None:
        super().__init__(modelo)
        self._modelo = modelo

    def sizeHint(self, _opcion: QStyleOptionViewItem, indice: Indice) -> QSize:
        return QSize(0, _alto(self._modelo.pasos[indice.row()]))

    def paint(self, pintor: QPainter, opcion: QStyleOptionViewItem, indice: Indice) -> None:
        visto = self._modelo.pasos[indice.row()]
        paso, colores = visto.paso, aspecto().colores
        x, y, ancho = opcion.rect.left() + HUECO, opcion.rect.top(), opcion.rect.width() - 2 * HUECO
        mitad = ancho // 2
        pintor.save()
        pintor.setFont(opcion.font)
        fondo(pintor, opcion, primera=True)
        signo, tono = _SIGNOS[paso.ok]
        escribir(pintor, QRect(x, y, 18, _LINEA), signo, tono)
        escribir(pintor, QRect(x + 20, y, mitad, _LINEA), paso.herramienta, "texto")
        nombre = pintor.fontMetrics().horizontalAdvance(paso.herramienta) + HUECO
        pintor.setFont(menuda(opcion.font))
        if nombre < mitad - 32:
            escribir(
                pintor,
                QRect(x + 20 + nombre, y, mitad - nombre, _LINEA),
                paso.argumentos or "",
                "tenue",
            )
        escribir(
            pintor,
            QRect(x, y, ancho, _LINEA),
            formato.duracion(paso.segundos),
            "tenue",
            derecha=True,
        )

        canal = QRect(x + 28 + mitad, y + 10, ancho - mitad - 76, 8)
        pastilla(pintor, canal, QColor(colores.realce))
        piensa, desde, hasta = (canal.left() + round(t * (canal.width() - 4)) for t in visto.tramo)
        color = colores.de("acento" if paso.ok else "mal")
        if visto.medido:
            pastilla(pintor, QRect(desde, canal.top(), hasta - desde + 4, 8), color)
        color.setAlpha(90)
        pastilla(pintor, QRect(piensa, canal.top(), hasta - piensa + 4, 8), color)

        for n, (texto, tono) in enumerate(notas(visto)):
            escribir(
                pintor, QRect(x + 20, y + _LINEA - 2 + n * _NOTA, ancho - 20, _NOTA), texto, tono
            )
        pintor.restore()


class Cascada(QListView):
    def __init__(self) -> None:
        super().__init__()
        self.modelo = _Pasos(self)
        self.modelo.pasos = []
        self.setModel(self.modelo)
        self.setItemDelegate(_Pintor(self.modelo))
        self.setAccessibleName(_("Pasos"))
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def poner(self, pasos: list[PasoVisto]) -> None:
        self.modelo.beginResetModel()
        self.modelo.pasos = pasos
        self.modelo.endResetModel()
        self.setHidden(not pasos)
        self.setFixedHeight(min(sum(map(_alto, pasos[: _ALTO_MAXIMO // _LINEA + 1])), _ALTO_MAXIMO))
