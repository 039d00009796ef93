"""A card with one large figure, which leads to the turns behind it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy

from gui import formato
from gui.piezas.basicas import MARGEN, Renglon, columna
from gui.tema import Tono


class Cifra(QPushButton):
    def __init__(self, nombre: str, ayuda: str) -> None:
        super().__init__()
        self.valor = Renglon(formato.SIN_DATO, "cifra")
        self.cambio = Renglon(estilo="nota")
        partes = (Renglon(nombre, "tenue"), self.valor, self.cambio)
        self._caja = columna(*partes, hueco=2)
        self._caja.setContentsMargins(MARGEN, 12, MARGEN // 2, 12)
        self.setLayout(self._caja)
        for parte in partes:
            parte.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setProperty("estilo", "tarjeta")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(nombre)
        self.setToolTip(formato.ayuda(ayuda))

    def sizeHint(self) -> QSize:
        return self._caja.sizeHint()

    def decir(
        self, valor: str, debajo: str, tono: Tono | None = None, tono_debajo: Tono | None = None
    ) -> None:
        self.valor.poner(valor, tono)
        self.cambio.poner(debajo, tono_debajo)
        self.setAccessibleDescription(f"{valor}. {debajo}")
