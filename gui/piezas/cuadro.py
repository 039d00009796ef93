"""The card around any chart: its title, units and legend, and saving it as a picture."""

import html
import re

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QLabel

from gui.piezas.basicas import ELASTICO, MARGEN, Renglon, Rotulo, boton, columna, con_nombre, fila
from gui.piezas.dialogos import decir_fallo, pedir_destino
from gui.tema import aspecto
from jmax.idioma import _


def en_la_leyenda(color: str, caracter: str, nombre: str) -> str:
    """One entry, as HTML that holds the name as text and never breaks inside it."""
    entero = re.sub(r"([-/])", "\\1\u2060", nombre).replace(" ", "\xa0")
    return f'<span style="color:{color}">{caracter}</span>&nbsp;{html.escape(entero)}'


class Cuadro(QFrame):
    def __init__(self, titulo: str) -> None:
        super().__init__()
        self.setProperty("estilo", "tarjeta")
        self._titulo = titulo
        self.unidad = Renglon(estilo="nota")
        self.leyenda = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.leyenda.setProperty("estilo", "nota")
        self.leyenda.setMinimumWidth(1)
        self.exportar = con_nombre(
            boton("", self._pedir, "icono", _("Guardar como PNG")), _("Guardar como PNG")
        )
        self.exportar.setIcon(aspecto().icono("guardar"))
        self.exportar.setIconSize(QSize(16, 16))
        cabecera = fila(Rotulo(titulo, "titulo"), ELASTICO, self.unidad, self.exportar)
        self.caja = columna(cabecera, self.leyenda, margen=MARGEN)
        self.setLayout(self.caja)

    def poner_leyenda(self, entradas: list[str]) -> None:
        self.leyenda.setText("&nbsp;&nbsp;&nbsp; ".join(entradas))

    def _pedir(self) -> None:
        pedir_destino(
            self.window(), _("Guardar como PNG"), self._titulo.lower(), "png", self.guardar
        )

    def guardar(self, ruta: str) -> None:
        self.exportar.hide()
        imagen = self.grab()
        self.exportar.show()
        if not imagen.save(ruta, "PNG"):
            decir_fallo(self.window(), _("No se puede guardar {ruta}.", ruta=ruta))
