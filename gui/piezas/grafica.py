"""A chart of one figure over time, with a line for each model."""

import html
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui import formato
from gui.piezas.basicas import Rotulo
from gui.piezas.cuadro import Cuadro, en_la_leyenda
from gui.tema import aspecto
from jmax.idioma import _, marcar, plural
from jmax.tablero.cambios import Cambio
from jmax.tablero.series import Linea, Series

if TYPE_CHECKING:
    from gui.piezas.lienzo import Lienzo

ALTO = 168
_NOMBRE_MAXIMO = 28
_CAMBIOS_NOMBRADOS = 5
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


def medidas() -> list[Medida]:
    def decimal(valor: float | None) -> str:
        return formato.numero(valor, 1)

    def eje(valor: float) -> str:
        return formato.region().toString(float(valor), "g", 6)

    return [
        Medida(
            "cumple", _("Cumple"), _("% de los turnos"), formato.porciento, formato.porciento, 0, 1
        ),
        Medida("puntaje", _("Puntaje"), _("puntos de media"), decimal, eje, None),
        Medida("pasos", _("Pasos"), _("pasos de media"), decimal, eje),
        Medida("seg", _("Duración"), _("segundos de media"), formato.duracion, eje),
    ]


class Grafica(Cuadro):
    elegido = Signal(object, object)  # a model or None, and the span's first and last day

    def __init__(self, medida: Medida) -> None:
        super().__init__(medida.titulo)
        self.medida = medida
        self.lienzo: Lienzo | None = None
        self._series = Series()
        self._cambios: dict[int, list[Cambio]] = {}  # by span
        self._sin_fecha = 0
        self._vacia = Rotulo(estilo="tenue", partido=True)
        self._vacia.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._vacia.setFixedHeight(ALTO)
        self.caja.insertWidget(1, self._vacia)
        self.caja.addStretch()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # equal widths
        aspecto().cambiado.connect(self._dibujar)

    def poner(self, series: Series, cambios: Sequence[Cambio], sin_fecha: int = 0) -> None:
        por_tramo: dict[int, list[Cambio]] = {}
        for cambio in cambios:
            if (n := series.tramo_de(cambio.fecha.astimezone().date())) is not None:
                por_tramo.setdefault(n, []).append(cambio)
        nuevo = (series, por_tramo, sin_fecha)
        if nuevo != (self._series, self._cambios, self._sin_fecha) or not self.unidad.text():
            self._series, self._cambios, self._sin_fecha = nuevo
            self._dibujar()

    def en_papel(self, ancho: int, alto: int) -> QImage:
        """A picture of a chart that is not on screen, in the colours in force."""
        self.setStyleSheet(f"* {{ color: {aspecto().colores.texto} }} {aspecto().hoja()}")
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.exportar.hide()
        self.resize(ancho, alto)
        self.show()
        imagen = QImage(self.size() * 2, QImage.Format.Format_RGB32)
        imagen.setDevicePixelRatio(2)
        imagen.fill(Qt.GlobalColor.white)
        self.render(imagen, renderFlags=QWidget.RenderFlag.DrawChildren)
        self.hide()
        return imagen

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
        self.unidad.poner(f"{self.medida.unidad}, {_(_PASOS[series.paso])}{fuera}")
        marca = [en_la_leyenda(aspecto().colores.tenue, "┊", _("cambio de pista o tope"))]
        self.poner_leyenda(
            [_nombre(modelo) for modelo, _v in lineas] + marca * bool(self._cambios and lineas)
        )
        self._vacia.poner(
            _("Ningún turno con fecha tiene este dato. Prueba otro periodo u origen.")
        )
        self._vacia.setVisible(not lineas)
        if self.lienzo is None and lineas:
            from gui.piezas.lienzo import Lienzo  # pyqtgraph loads after the window is on screen

            self.lienzo = Lienzo(self.medida.titulo, self.lectura, self._abrir)
            self.lienzo.setFixedHeight(ALTO)
            self.caja.insertWidget(1, self.lienzo)
        if self.lienzo is not None:
            self.lienzo.setVisible(bool(lineas))
        if self.lienzo is not None and lineas:
            plantilla = "MMM yyyy" if series.paso == "mes" else "d MMM"
            fechas = [formato.dia(desde, plantilla) for desde, _hasta in series.tramos]
            limites = (self.medida.minimo, self.medida.maximo)
            self.lienzo.dibujar(lineas, fechas, self.medida.eje, limites, list(self._cambios))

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
        for cambio in self._cambios.get(n, [])[:_CAMBIOS_NOMBRADOS]:
            cuerpo += f"<div>┊ {html.escape(formato.en_una_linea(str(cambio)))}</div>"
        return f"<nobr><b>{formato.tramo(*self._series.tramos[n])}</b></nobr>{cuerpo}"

    def _abrir(self, n: int, modelo: str | None) -> None:
        self.elegido.emit(modelo, self._series.tramos[n])


def _nombre(modelo: str | None) -> str:
    trazo = aspecto().trazo(modelo)
    nombre = _("los demás") if modelo is None else formato.en_una_linea(modelo)
    if len(nombre) > _NOMBRE_MAXIMO:
        nombre = nombre[: _NOMBRE_MAXIMO - 1] + "…"
    return en_la_leyenda(trazo.color, trazo.caracter, nombre)
