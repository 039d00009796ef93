"""What stands in for the pages while loading, with no data yet, or when the data will not open."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QPushButton

from gui.piezas.basicas import ELASTICO, MARGEN, Parrafo, Rotulo, columna, envolver, fila
from jmax.idioma import _


class Portada(QFrame):
    def __init__(self, *botones: QPushButton) -> None:
        super().__init__()
        self.setProperty("estilo", "tarjeta")
        self._botones = botones
        logo = QLabel()
        logo.setPixmap(QApplication.windowIcon().pixmap(56, 56))
        self.titulo = Rotulo(estilo="pagina")
        self.texto = Parrafo(_("Mensaje"), 280)
        self.texto.setProperty("estilo", "tenue")
        centro = envolver(
            columna(logo, self.titulo, self.texto, fila(*botones, ELASTICO), hueco=MARGEN)
        )
        centro.setFixedWidth(760)
        caja = columna(ELASTICO, ELASTICO, margen=MARGEN)
        caja.insertWidget(1, centro, alignment=Qt.AlignmentFlag.AlignHCenter)
        self.setLayout(caja)

    def decir(self, titulo: str, texto: str = "", *botones: QPushButton) -> None:
        self.titulo.poner(titulo)
        self.texto.poner(texto)
        for uno in self._botones:
            uno.setVisible(uno in botones)
