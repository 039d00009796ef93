"""One cap: a slider under the distribution of the turns that it applies to."""

import math

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractSpinBox, QSlider, QSpinBox, QToolTip, QWidget

from gui import formato
from gui.piezas.basicas import ELASTICO, Rotulo, columna, con_nombre, fila
from gui.piezas.celdas import menuda
from gui.tema import aspecto
from jmax.idioma import _
from jmax.tablero.margen import Reparto

_MANGO = 7  # half the slider's handle, by which its track is inset
_MAXIMO = 10**6


class _Histograma(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.reparto = Reparto(1, (0,), (0,))
        self.tope = 0
        self.setMinimumHeight(40)
        self.setMouseTracking(True)

    def paintEvent(self, _evento: QPaintEvent) -> None:
        r, colores = self.reparto, aspecto().colores
        ancho, alto = self.width() - 2 * _MANGO, self.height()
        totales = [a + b for a, b in zip(r.cumplidos, r.perdidos, strict=True)]
        with QPainter(self) as pintor:
            if not any(totales):
                pintor.setPen(colores.de("tenue"))
                pintor.setFont(menuda(self.font()))
                pintor.drawText(
                    self.rect(),
                    Qt.AlignmentFlag.AlignCenter,
                    _("Estos turnos no tienen este dato."),
                )
                return
            corte = _MANGO + ancho * min(self.tope / r.maximo, 1)
            pintor.fillRect(
                QRectF(corte, 0, self.width() - _MANGO - corte, alto), QColor(colores.fondo_mal)
            )
            paso = ancho / len(totales)
            for n, total in enumerate(totales):
                # By the root, or the few long turns, which are the point, would not show.
                entera = max(alto * math.sqrt(total / max(totales)), 3) if total else 0
                buena = entera * r.cumplidos[n] / (total or 1)
                x = _MANGO + n * paso
                pintor.fillRect(QRectF(x, alto - entera, paso - 1, entera), QColor(colores.apagado))
                pintor.fillRect(QRectF(x, alto - buena, paso - 1, buena), colores.de("acento"))
            pintor.fillRect(QRectF(corte - 1, 0, 2, alto), colores.de("mal"))

    def mouseMoveEvent(self, evento: QMouseEvent) -> None:
        r = self.reparto
        parte = (evento.position().x() - _MANGO) / (self.width() - 2 * _MANGO)
        n = min(max(int(parte * len(r.cumplidos)), 0), len(r.cumplidos) - 1)
        texto = _(
            "Hasta {hasta}: {bien} cumplidos y {mal} no cumplidos",
            hasta=formato.numero((n + 1) * r.maximo / len(r.cumplidos)),
            bien=r.cumplidos[n],
            mal=r.perdidos[n],
        )
        QToolTip.showText(evento.globalPosition().toPoint(), texto, self)


class Deslizador(QWidget):
    movido = Signal()

    def __init__(self, nombre: str, unidad: str) -> None:
        super().__init__()
        self.histograma = _Histograma()
        self.barra = con_nombre(QSlider(Qt.Orientation.Horizontal), nombre)
        self.casilla = con_nombre(QSpinBox(minimum=1, maximum=_MAXIMO, suffix=unidad), nombre)
        self.casilla.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.casilla.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.casilla.setFixedWidth(88)
        self._escala = Rotulo(estilo="nota")
        self._unidad = unidad
        self.barra.valueChanged.connect(self.casilla.setValue)
        self.casilla.valueChanged.connect(self._otro_valor)
        cabecera = fila(Rotulo(nombre, "fuerte"), self._escala, ELASTICO, self.casilla)
        self.setLayout(
            columna(cabecera, self.histograma, self.barra, hueco=2, crece=self.histograma)
        )

    @property
    def valor(self) -> int:
        return self.casilla.value()

    def poner(self, reparto: Reparto) -> None:
        self.histograma.reparto = reparto
        self._escala.poner(_("de 0 a {n}", n=formato.numero(reparto.maximo) + self._unidad))
        self._seguir()

    def _otro_valor(self) -> None:
        self._seguir()
        self.movido.emit()

    def _seguir(self) -> None:
        """A typed value may be beyond the slider, and must not be pulled back by it."""
        self.barra.blockSignals(True)
        self.barra.setRange(0, self.histograma.reparto.maximo)
        self.barra.setValue(self.valor)
        self.barra.blockSignals(False)
        self.histograma.tope = self.valor
        self.histograma.update()
