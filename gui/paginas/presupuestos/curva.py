"""The plot of time saved against good turns cut."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from gui import formato
from gui.paginas.presupuestos.marcas import ELEGIDO, aspecto_de, en_palabras
from gui.piezas.celdas import menuda
from gui.piezas.plano import Plano, redondas
from gui.tema import aspecto
from jmax.core.presupuestos import Presupuesto
from jmax.idioma import _
from jmax.tablero.margen import MARCAS, Margen, Prueba


def _punto(prueba: Prueba) -> tuple[float, float]:
    return prueba.resultado.estrangula, prueba.resultado.ahorra


class Curva(Plano):
    def __init__(self, elegir: Callable[[Presupuesto], object]) -> None:
        super().__init__(_("Tiempo ahorrado frente a turnos buenos cortados"))
        self.setAccessibleDescription(_("Las flechas recorren sus topes."))
        self._elegir = elegir
        self._pruebas: list[Prueba] = []
        self._senalada = -1
        self._linea = self.plot(antialias=True)
        self._marcas = {nombre: self.plot(antialias=True) for nombre in (*MARCAS, ELEGIDO)}
        self._limites = (1.0, 1.0)

    def dibujar(self, visto: Margen) -> None:
        self._pruebas = [*visto.curva, *visto.marcas.values()]
        colores = aspecto().colores
        puntos = list(map(_punto, visto.curva))
        self._linea.setData(
            [x for x, _y in puntos],
            [y for _x, y in puntos],
            pen=pg.mkPen(colores.apagado, width=1.6),
            symbol="o",
            symbolSize=4,
            symbolPen=None,
            symbolBrush=colores.apagado,
        )
        for nombre in MARCAS:
            self._marcar(nombre, visto.marcas.get(nombre))
        equis, ies = zip(*map(_punto, self._pruebas), strict=True)
        self.vestir([0, 4, *ies], formato.numero)
        marcas = redondas([0, 4, *equis])
        abajo = self.getAxis("bottom")
        abajo.setTicks(
            [[(marca, formato.numero(marca)) for marca in marcas if marca == int(marca)]]
        )
        abajo.setLabel(_("turnos buenos cortados"), color=colores.tenue)
        abajo.label.setFont(menuda(self.font()))
        self.setXRange(0, marcas[-1], padding=0.05)
        self._limites = (marcas[-1], self.viewRange()[1][1])

    def elegida(self, prueba: Prueba) -> None:
        self._marcar(ELEGIDO, prueba)

    def _marcar(self, nombre: str, prueba: Prueba | None) -> None:
        self._marcas[nombre].setVisible(prueba is not None)
        if prueba is None:
            return
        color, simbolo, _caracter = aspecto_de(nombre)
        x, y = _punto(prueba)
        hueca = nombre == ELEGIDO  # a ring, which stays at the edge when it is off the scale
        self._marcas[nombre].setData(
            [min(x, self._limites[0]) if hueca else x],
            [min(y, self._limites[1]) if hueca else y],
            pen=None,
            symbol=simbolo,
            symbolSize=20 if hueca else 11,
            symbolPen=pg.mkPen(color, width=1.6) if hueca else None,
            symbolBrush=None if hueca else color,
        )

    def _cercana(self, sitio: QPoint) -> Prueba:
        return min(
            self._pruebas, key=lambda p: (self.en_pantalla(*_punto(p)) - sitio).manhattanLength()
        )

    def mouseMoveEvent(self, evento: QMouseEvent) -> None:
        texto = en_palabras(self._cercana(evento.position().toPoint()))
        QToolTip.showText(evento.globalPosition().toPoint(), formato.ayuda(texto), self)

    def mousePressEvent(self, evento: QMouseEvent) -> None:
        self._elegir(self._cercana(evento.position().toPoint()).tope)

    def keyPressEvent(self, evento: QKeyEvent) -> None:
        flechas: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
        if evento.key() in flechas:
            self._senalada = (self._senalada + flechas[evento.key()]) % len(self._pruebas)
            self._elegir(self._pruebas[self._senalada].tope)
        else:
            evento.ignore()
