"""A chart of one figure over time, with a line for each model."""

import html
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel

from gui import formato
from gui.piezas.basicas import ELASTICO, MARGEN, Renglon, Rotulo, columna, fila
from gui.tema import aspecto
from jmax.idioma import _, marcar, plural
from jmax.tablero.series import Linea, Series

if TYPE_CHECKING:
    from gui.piezas.lienzo import Lienzo

ALTO = 168
_NOMBRE_MAXIMO = 28
_PASOS = {"dia": marcar("por día"), "semana": marcar("por semana"), "mes": marcar("por mes")}


@dataclass(frozen=True, slots=True)
class Medida:
    campo: str  # of `Cifras`
    titulo: str
    unidad: str
    formato: Callable[[float | None], str]
    eje: Callable[[float], str]
    minimo: float | None = 0
    maximo: float | None = None


class Grafica(QFrame):
    elegido = Signal(object, object)  # a model or None, and the span's first and last day

    def __init__(self, medida: Medida) -> None:
        super().__init__()
        self.setProperty("estilo", "tarjeta")
        self.medida = medida
        self.lienzo: Lienzo | None = None
        self._series = Series()
        self._sin_fecha = 0
        self._unidad = Renglon(estilo="nota")
        self._vacia = Rotulo(estilo="tenue", partido=True)
        self._vacia.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._vacia.setFixedHeight(ALTO)
        self.leyenda = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.leyenda.setProperty("estilo", "nota")
        self.leyenda.setMinimumWidth(1)
        titulo = fila(Rotulo(medida.titulo, "titulo"), ELASTICO, self._unidad)
        self._caja = columna(titulo, self._vacia, self.leyenda, ELASTICO, margen=MARGEN)
        self.setLayout(self._caja)
        aspecto().cambiado.connect(self._dibujar)

    def poner(self, series: Series, sin_fecha: int) -> None:
        if (series, sin_fecha) != (self._series, self._sin_fecha) or not self._unidad.text():
            self._series, self._sin_fecha = series, sin_fecha
            self._dibujar()

    def _valores(self, linea: Linea) -> list[float]:
        """NaN, which leaves a gap, where there is no figure."""
        valores = (punto and getattr(punto, self.medida.campo) for punto in linea.puntos)
        return [math.nan if valor is None else valor for valor in valores]

    def _dibujar(self) -> None:
        series = self._series
        todas = ((linea.modelo, self._valores(linea)) for linea in series.lineas)
        lineas = [
            (modelo, valores) for modelo, valores in todas if not all(map(math.isnan, valores))
        ]
        fuera = _(" · faltan {n} sin fecha", n=self._sin_fecha) if self._sin_fecha else ""
        self._unidad.poner(f"{self.medida.unidad}, {_(_PASOS[series.paso])}{fuera}")
        self.leyenda.setText("&nbsp;&nbsp;&nbsp; ".join(_nombre(modelo) for modelo, _v in lineas))
        self._vacia.poner(
            _("Ningún turno con fecha tiene este dato. Prueba otro periodo u origen.")
        )
        self._vacia.setVisible(not lineas)
        if self.lienzo is None and lineas:
            from gui.piezas.lienzo import Lienzo  # pyqtgraph loads after the window is on screen

            self.lienzo = Lienzo(self.medida.titulo, self.lectura, self._abrir)
            self.lienzo.setFixedHeight(ALTO)
            self._caja.insertWidget(1, self.lienzo)
        if self.lienzo is not None:
            self.lienzo.setVisible(bool(lineas))
        if self.lienzo is not None and lineas:
            plantilla = "MMM yyyy" if series.paso == "mes" else "d MMM"
            fechas = [formato.dia(desde, plantilla) for desde, _hasta in series.tramos]
            limites = (self.medida.minimo, self.medida.maximo)
            self.lienzo.dibujar(lineas, fechas, self.medida.eje, limites)

    def lectura(self, n: int) -> str:
        """The hover readout for span `n`, as HTML in which every name is escaped."""
        filas = []
        for linea in self._series.lineas:
            if punto := linea.puntos[n]:
                valor = self.medida.formato(getattr(punto, self.medida.campo))
                turnos = plural("{n} turno", "{n} turnos", punto.turnos)
                filas.append(
                    f"<tr><td>{_nombre(linea.modelo)}&nbsp;&nbsp;</td>"
                    f'<td align="right"><b>{valor}</b></td>'
                    f'<td align="right"><nobr>&nbsp;&nbsp;{turnos}</nobr></td></tr>'
                )
        cuerpo = f"<table>{''.join(filas)}</table>" if filas else "<br>" + _("Sin turnos")
        return f"<nobr><b>{_tramo(*self._series.tramos[n])}</b></nobr>{cuerpo}"

    def _abrir(self, n: int, modelo: str | None) -> None:
        self.elegido.emit(modelo, self._series.tramos[n])


def _tramo(desde: date, hasta: date) -> str:
    if desde == hasta:
        return formato.dia(desde, "ddd d MMM yyyy")
    return f"{formato.dia(desde, 'd MMM')} – {formato.dia(hasta)}"


def _nombre(modelo: str | None) -> str:
    trazo = aspecto().trazo(modelo)
    nombre = _("los demás") if modelo is None else formato.en_una_linea(modelo)
    if len(nombre) > _NOMBRE_MAXIMO:
        nombre = nombre[: _NOMBRE_MAXIMO - 1] + "…"
    marca = f'<span style="color:{trazo.color}">{trazo.caracter}</span>'
    entero = re.sub(r"([-/])", "\\1\u2060", nombre).replace(" ", "\xa0")  # no line breaks inside
    return f"{marca}&nbsp;{html.escape(entero)}"
