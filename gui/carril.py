"""The navigation rail."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QWidget

from gui.paginas.conjunto import TITULOS
from gui.piezas.basicas import ELASTICO, HUECO, Rotulo, boton, columna, fila
from gui.tema import aspecto
from jmax.idioma import _


class Carril(QWidget):
    def __init__(self, ir: Callable[[str], object], importar: Callable[[], object]) -> None:
        super().__init__()
        self.setFixedWidth(160)
        self.botones: dict[str, QPushButton] = {}
        for n, (nombre, titulo) in enumerate(TITULOS.items(), 1):
            self._boton(nombre, _(titulo), partial(ir, nombre), f"Ctrl+{n}").setCheckable(True)
        de_pagina = list(self.botones.values())
        logo = QLabel()
        logo.setPixmap(QApplication.windowIcon().pixmap(24, 24))
        marca = fila(logo, Rotulo("JMAX Panel", "marca"), ELASTICO)
        marca.setContentsMargins(HUECO + 2, HUECO // 2, 0, 2 * HUECO)
        ultimo = self._boton("importar", _("Importar…"), importar, "Ctrl+O")
        self._caja = columna(marca, *de_pagina, ELASTICO, ultimo, hueco=4)
        self.setLayout(self._caja)
        aspecto().cambiado.connect(self._pintar)
        self._pintar()

    def _boton(
        self, icono: str, texto: str, accion: Callable[[], object], atajo: str
    ) -> QPushButton:
        self.botones[icono] = nuevo = boton(f"  {texto}", accion, "carril", atajo)
        nuevo.setAccessibleName(texto)
        nuevo.setIconSize(QSize(20, 20))
        return nuevo

    def al_pie(self, pieza: QWidget) -> None:
        self._caja.insertWidget(self._caja.count() - 1, pieza)

    def marcar(self, pagina: str) -> None:
        for nombre, uno in self.botones.items():
            uno.setChecked(nombre == pagina)

    def avisar(self, pagina: str, espera: bool) -> None:
        """Show that a page is waiting for the user, or no longer is."""
        self.botones[pagina].setText(f"  {_(TITULOS[pagina])}" + " ⚠" * espera)

    def _pintar(self) -> None:
        for nombre, uno in self.botones.items():
            uno.setIcon(aspecto().icono(nombre))
