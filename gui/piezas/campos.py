"""Drop-down lists and labelled fields."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QStyledItemDelegate, QWidget

from gui import formato
from gui.piezas.basicas import Rotulo, columna, con_nombre, envolver

_LISTA_MAXIMA = 560  # pixels


def desplegable(nombre: str, ancho: int | None) -> QComboBox:
    """With no `ancho`, it shares its row's width."""
    caja = con_nombre(QComboBox(maxVisibleItems=16), nombre)
    caja.setItemDelegate(QStyledItemDelegate(caja))  # the default one ignores the style sheet
    caja.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    caja.setToolTip(formato.ayuda(nombre))
    if ancho:
        caja.setFixedWidth(ancho)
    return caja


def con_opciones(nombre: str, ancho: int | None, opciones: Mapping[str, object]) -> QComboBox:
    caja = desplegable(nombre, ancho)
    for texto, valor in opciones.items():
        caja.addItem(texto, valor)
    return caja


def poner(caja: QComboBox, valor: object) -> None:
    """Choose the entry with this value, or else the first."""
    caja.setCurrentIndex(max(caja.findData(valor), 0))


def ofrecer(caja: QComboBox, nombres: Sequence[str], *, fijas: int = 1) -> None:
    """Replace what follows the first `fijas` entries. What was chosen stays chosen."""
    if {caja.itemData(n) for n in range(fijas, caja.count())} == set(nombres):
        return
    elegido = caja.currentData()
    caja.model().removeRows(fijas, caja.count() - fijas)
    for nombre in nombres:
        caja.addItem(formato.en_una_linea(nombre), nombre)
        caja.setItemData(caja.count() - 1, formato.ayuda(nombre), Qt.ItemDataRole.ToolTipRole)
    poner(caja, elegido)
    caja.view().setMinimumWidth(min(caja.view().sizeHintForColumn(0) + 32, _LISTA_MAXIMA))


def campo(titulo: str, control: QWidget) -> QWidget:
    return envolver(columna(Rotulo(titulo, "nota"), con_nombre(control, titulo), hueco=2))
