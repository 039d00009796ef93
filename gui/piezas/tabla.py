"""A table over a list of results, which keeps its selection and its place when they change."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from gui import formato
from gui.piezas.basicas import MARGEN
from gui.piezas.celdas import CELDA, Celda, Columna, Indice, Pintor, T
from gui.tema import aspecto

UNA_LINEA = 32
DOS_LINEAS = 48
_RAIZ = QModelIndex()
_Papel = Qt.ItemDataRole


class Filas(QAbstractTableModel, Generic[T]):
    def __init__(self, columnas: Sequence[Columna[T]]) -> None:
        super().__init__()
        self.columnas = columnas
        self.filas: list[T] = []
        self.orden: tuple[int, bool] | None = None  # the column, and whether descending
        self.pedir_mas: Callable[[], object] | None = None  # set while there is more to load

    def poner(self, filas: Sequence[T]) -> None:
        self.beginResetModel()
        self.filas = list(filas)
        if self.orden and (clave := self.columnas[self.orden[0]].orden):
            # What is unknown goes last, whichever way the rest is sorted.
            conocidas = [fila for fila in filas if clave(fila) is not None]
            conocidas.sort(key=clave, reverse=self.orden[1])
            self.filas = conocidas + [fila for fila in filas if clave(fila) is None]
        self.endResetModel()

    def anadir(self, filas: Sequence[T]) -> None:
        if filas:
            self.beginInsertRows(_RAIZ, len(self.filas), len(self.filas) + len(filas) - 1)
            self.filas += filas
            self.endInsertRows()

    def canFetchMore(self, padre: Indice) -> bool:
        return not padre.isValid() and self.pedir_mas is not None

    def fetchMore(self, padre: Indice) -> None:
        if not padre.isValid() and (pedir := self.pedir_mas):
            self.pedir_mas = None
            pedir()

    def rowCount(self, padre: Indice = _RAIZ) -> int:
        return 0 if padre.isValid() else len(self.filas)

    def columnCount(self, padre: Indice = _RAIZ) -> int:
        return 0 if padre.isValid() else len(self.columnas)

    def data(self, indice: Indice, papel: int = _Papel.DisplayRole) -> Any:
        if not indice.isValid():
            return None
        columna = self.columnas[indice.column()]
        if papel == _Papel.TextAlignmentRole:
            return _alineacion(columna)
        if papel not in (CELDA, _Papel.DisplayRole, _Papel.AccessibleTextRole, _Papel.ToolTipRole):
            return None
        celda = columna.celda(self.filas[indice.row()])
        celda = Celda(celda) if isinstance(celda, str) else celda
        if papel == CELDA:
            return celda
        if papel == _Papel.DisplayRole:
            return celda.texto
        completo = "\n".join(filter(None, (celda.texto, celda.debajo)))
        if papel == _Papel.AccessibleTextRole:
            return celda.ayuda or completo
        return formato.ayuda(celda.ayuda or ("" if columna.cifra else completo))

    def headerData(self, n: int, sentido: Qt.Orientation, papel: int = _Papel.DisplayRole) -> Any:
        if sentido != Qt.Orientation.Horizontal or not 0 <= n < len(self.columnas):
            return None
        columna = self.columnas[n]
        match papel:
            case _Papel.DisplayRole if self.orden and self.orden[0] == n:
                return columna.titulo + (" ↓" if self.orden[1] else " ↑")
            case _Papel.DisplayRole:
                return columna.titulo
            case _Papel.ToolTipRole:
                return formato.ayuda(columna.ayuda)
            case _Papel.AccessibleTextRole:
                return columna.titulo or columna.ayuda
            case _Papel.TextAlignmentRole:
                return _alineacion(columna)
        return None


def _alineacion(columna: Columna[Any]) -> Qt.AlignmentFlag:
    lado = Qt.AlignmentFlag.AlignRight if columna.cifra else Qt.AlignmentFlag.AlignLeft
    return lado | Qt.AlignmentFlag.AlignVCenter


class Tabla(QTableView, Generic[T]):
    cambiada = Signal()  # another row is the selected one, or none is
    abierta = Signal()  # by Enter or a double click

    def __init__(
        self,
        nombre: str,
        columnas: Sequence[Columna[T]],
        clave: Callable[[T], Hashable],
        *,
        vacia: str,
        alto: int = UNA_LINEA,
    ) -> None:
        """`clave` tells a row from one refresh to the next; `vacia` says what to do with none."""
        super().__init__()
        self.modelo: Filas[T] = Filas(columnas)
        self.modelo.setParent(self)
        self.vacia = vacia
        self._clave = clave
        self._dadas: Sequence[T] | None = None
        self._recargando = False
        self.setModel(self.modelo)
        self.setItemDelegate(Pintor(self))
        self.setAccessibleName(nombre)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(alto)
        cabecera = self.horizontalHeader()
        cabecera.setHighlightSections(False)
        cabecera.setMinimumSectionSize(24)
        for n, columna in enumerate(columnas):
            modo = QHeaderView.ResizeMode
            cabecera.setSectionResizeMode(n, modo.Fixed if columna.ancho else modo.Stretch)
            cabecera.resizeSection(n, columna.ancho or 0)
        cabecera.sectionClicked.connect(self._ordenar)
        self.con_doble_clic = True
        self.doubleClicked.connect(lambda: self.abierta.emit() if self.con_doble_clic else None)

    @property
    def filas(self) -> list[T]:
        return self.modelo.filas

    @property
    def elegida(self) -> T | None:
        indice = self.currentIndex()
        return self.filas[indice.row()] if indice.isValid() else None

    def poner(self, filas: Sequence[T], *, arriba: bool = False) -> None:
        """Show these rows. The selection and the row at the top stay, unless `arriba`."""
        if filas == self._dadas and len(filas) == len(self.filas) and not arriba:
            return
        self._dadas = filas
        elegida, alto = self.elegida, self.verticalHeader().defaultSectionSize()
        desplazado = 0 if arriba else self.verticalScrollBar().value()
        primera = self.filas[desplazado // alto] if desplazado and self.filas else None
        self._recargando = True
        self.modelo.poner(filas)
        sigue = elegida is not None and self.elegir(self._clave(elegida))
        self._recargando = False
        if primera is not None and (n := self._fila_de(self._clave(primera))) is not None:
            desplazado = n * alto + desplazado % alto
        self.updateGeometries()
        self.verticalScrollBar().setValue(desplazado)
        if elegida is not None and not sigue:
            self.cambiada.emit()

    def elegir(self, clave: Hashable) -> bool:
        if (n := self._fila_de(clave)) is not None:
            self.setCurrentIndex(self.modelo.index(n, 0))
        return n is not None

    def saltar(self, filas: int) -> None:
        """Select the next row, or with -1 the previous one, if there is one."""
        if 0 <= (n := self.currentIndex().row() + filas) < len(self.filas):
            self.setCurrentIndex(self.modelo.index(n, 0))

    def elegir_alguna(self) -> None:
        if self.filas and self.elegida is None:
            self.setCurrentIndex(self.modelo.index(0, 0))

    def ajustar_el_alto(self, filas_maximas: int) -> None:
        """For a table inside a page that scrolls."""
        filas = min(len(self.filas) or 2, filas_maximas)
        cabecera = (
            0 if self.horizontalHeader().isHidden() else self.horizontalHeader().sizeHint().height()
        )
        self.setFixedHeight(cabecera + filas * self.verticalHeader().defaultSectionSize() + 2)

    def _fila_de(self, clave: Hashable) -> int | None:
        return next((n for n, fila in enumerate(self.filas) if self._clave(fila) == clave), None)

    def _ordenar(self, n: int) -> None:
        if self.modelo.columnas[n].orden:
            descendente = n > 0  # names come first and go up; figures go down
            self.modelo.orden = (n, descendente != (self.modelo.orden == (n, descendente)))
            self.poner(self._dadas or [], arriba=True)

    def currentChanged(self, actual: Indice, anterior: Indice) -> None:
        super().currentChanged(actual, anterior)
        if not self._recargando and actual.row() != anterior.row():
            self.cambiada.emit()

    def focusInEvent(self, evento: QFocusEvent) -> None:
        if evento.reason() != Qt.FocusReason.MouseFocusReason:
            self.elegir_alguna()
        super().focusInEvent(evento)
        self.viewport().update()

    def keyPressEvent(self, evento: QKeyEvent) -> None:
        if evento.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.elegida is not None:
            self.abierta.emit()
        else:
            super().keyPressEvent(evento)

    def paintEvent(self, evento: QPaintEvent) -> None:
        super().paintEvent(evento)
        if not self.filas and self._dadas is not None:
            with QPainter(self.viewport()) as pintor:
                pintor.setPen(aspecto().colores.de("tenue"))
                sitio = self.viewport().rect().adjusted(2 * MARGEN, 0, -2 * MARGEN, 0)
                pintor.drawText(
                    sitio, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.vacia
                )
