"""A diff, as plain text with added and removed lines tinted."""

from collections.abc import Sequence

from PySide6.QtGui import QColor, QTextBlockFormat, QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QPlainTextEdit

from gui.tema import aspecto, letra_fija
from jmax.idioma import _

_LINEA_MAXIMA = 5000


class Diferencias(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(_("Cambio en harness.py"))
        self._lineas: Sequence[str] = ()
        self.setFont(letra_fija())
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setUndoRedoEnabled(False)
        aspecto().cambiado.connect(self._pintar)

    def poner(self, lineas: Sequence[str], si_no_hay: str = "") -> None:
        self.setPlaceholderText(si_no_hay)
        if lineas != self._lineas:
            self._lineas = lineas
            self._pintar()

    def _pintar(self) -> None:
        c = aspecto().colores
        tintes = {"+": (c.bien, c.fondo_bien), "-": (c.mal, c.fondo_mal)}
        self.clear()
        cursor = QTextCursor(self.document())
        for n, linea in enumerate(self._lineas):
            bloque, letra = QTextBlockFormat(), QTextCharFormat()
            tinta, papel = tintes.get(linea[:1], (c.tenue, c.fondo))
            letra.setForeground(QColor(tinta))
            bloque.setBackground(QColor(papel))
            if n:
                cursor.insertBlock()
            cursor.setBlockFormat(bloque)
            cursor.insertText(linea[:_LINEA_MAXIMA] + "…" * (len(linea) > _LINEA_MAXIMA), letra)
        # Open on the first change, not on the lines around it.
        primera = next((n for n, linea in enumerate(self._lineas) if linea[:1] in tintes), 0)
        self.setTextCursor(QTextCursor(self.document().findBlockByNumber(primera)))
