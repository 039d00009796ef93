"""The one owner of the window's colours, fonts and icons."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cache
from string import Template
from typing import Literal

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from jmax.almacen.ajustes import Tema
from jmax.idioma import marcar
from resources import CARPETA

Tono = Literal["texto", "tenue", "acento", "bien", "mal", "aviso"]
TEMAS: dict[Tema, str] = {
    "sistema": marcar("Tema del sistema"),
    "claro": marcar("Tema claro"),
    "oscuro": marcar("Tema oscuro"),
}


@dataclass(frozen=True, slots=True)
class Colores:
    fondo: str
    hundido: str
    tarjeta: str
    control: str
    realce: str
    seleccion: str
    borde: str
    trazo: str
    texto: str
    tenue: str
    apagado: str
    acento: str
    sobre_acento: str
    bien: str
    mal: str
    aviso: str
    fondo_bien: str
    fondo_mal: str
    fondo_aviso: str
    estrella: str
    series: tuple[str, ...]

    def de(self, tono: Tono) -> QColor:
        return QColor(getattr(self, tono))


CLARO = Colores(
    *("#f3f4f7", "#e7e9ee", "#ffffff", "#ffffff", "#f0f2f6", "#e6f0fb", "#e3e5ea", "#cdd1d9"),
    *("#1a1c21", "#5b626e", "#969ca7", "#0f62b8", "#ffffff"),
    *("#17753c", "#bd2c2c", "#935800", "#e3f5e9", "#fcebeb", "#fdf1d8", "#e09b00"),
    series=(
        *("#1f74d4", "#dd6b13", "#0f9579", "#9a4fd0", "#d23f73", "#8a8300", "#1a9cc0"),
        *("#8c5a3c", "#4c56b8", "#4f9a2a", "#c2429f"),
    ),
)
OSCURO = Colores(
    *("#191a1e", "#2a2c32", "#24262b", "#2d3036", "#31343b", "#25384d", "#33363d", "#494d56"),
    *("#eceef2", "#a6acb8", "#727884", "#63b1f7", "#08213a"),
    *("#62cf8a", "#ff8b87", "#f2bb55", "#1c3527", "#422426", "#3d3118", "#f5bd3d"),
    series=(
        *("#5aa7f5", "#f7994f", "#3fcaa9", "#c08cf0", "#f67da5", "#cfc84a", "#5fd0ee"),
        *("#c9987a", "#929bf5", "#8bd163", "#ee85d0"),
    ),
)

# pyqtgraph's name for each marker, and the character that looks like it.
_SIMBOLOS = (("o", "●"), ("s", "■"), ("t1", "▲"), ("d", "◆"), ("t", "▼"))
_LETRAS = ["Segoe UI Variable Text", "Segoe UI", "Inter", "Noto Sans", "DejaVu Sans"]
_LETRAS_FIJAS = ["Cascadia Mono", "Consolas", "DejaVu Sans Mono"]


@dataclass(frozen=True, slots=True)
class Trazo:
    """How one model is drawn, wherever it appears."""

    color: str
    simbolo: str
    caracter: str


class Aspecto(QObject):
    eleccion = Signal()  # of a theme, which may have the colours of the one before
    cambiado = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colores = CLARO
        self.elegido: Tema = "sistema"
        self._puesto: Colores | None = None
        self._modelos: dict[str, int] = {}
        QApplication.setStyle("Fusion")
        QApplication.setFont(_letra(_LETRAS, QApplication.font(), 9.75))
        QApplication.setWindowIcon(QIcon(str(CARPETA / "jmax.svg")))
        QApplication.styleHints().colorSchemeChanged.connect(self._aplicar)

    def elegir(self, tema: Tema) -> None:
        self.elegido = tema
        esquemas = {"claro": Qt.ColorScheme.Light, "oscuro": Qt.ColorScheme.Dark}
        QApplication.styleHints().setColorScheme(esquemas.get(tema, Qt.ColorScheme.Unknown))
        self._aplicar()
        self.eleccion.emit()

    def _aplicar(self) -> None:
        del_sistema = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        oscuro = self.elegido == "oscuro" or (self.elegido == "sistema" and del_sistema)
        self.colores = c = OSCURO if oscuro else CLARO
        if c is self._puesto:
            return
        self._puesto = c
        paleta = QPalette(QColor(c.control), QColor(c.fondo))
        papel = QPalette.ColorRole
        for papeles, color in (
            ((papel.WindowText, papel.Text, papel.ButtonText, papel.ToolTipText), c.texto),
            ((papel.Base, papel.ToolTipBase), c.tarjeta),
            ((papel.AlternateBase,), c.realce),
            ((papel.Highlight, papel.Link, papel.Accent), c.acento),
            ((papel.HighlightedText,), c.sobre_acento),
            ((papel.PlaceholderText,), c.tenue),
        ):
            for uno in papeles:
                paleta.setColor(uno, QColor(color))
        QApplication.setPalette(paleta)
        aplicacion = QApplication.instance()
        assert isinstance(aplicacion, QApplication)
        aplicacion.setStyleSheet(self.hoja())
        self.cambiado.emit()

    @contextmanager
    def en_claro(self) -> Iterator[None]:
        """For what is drawn to be printed. The window is not repainted meanwhile."""
        anteriores, self.colores = self.colores, CLARO
        try:
            yield
        finally:
            self.colores = anteriores

    def hoja(self) -> str:
        plantilla = Template((CARPETA / "estilo.qss").read_text("utf-8"))
        return plantilla.substitute(asdict(self.colores), iconos=(CARPETA / "iconos").as_posix())

    def trazo(self, modelo: str | None) -> Trazo:
        """A model keeps its colour and marker while the window is open. None is "the others"."""
        if modelo is None:
            return Trazo(self.colores.tenue, "x", "×")
        puesto = self._modelos.setdefault(modelo, len(self._modelos))
        series = self.colores.series
        return Trazo(series[puesto % len(series)], *_SIMBOLOS[puesto % len(_SIMBOLOS)])

    def icono(self, nombre: str) -> QIcon:
        """In the text's colour, and in the accent's when its button is checked."""
        icono = QIcon()
        for estado, color in (
            (QIcon.State.Off, self.colores.tenue),
            (QIcon.State.On, self.colores.acento),
        ):
            imagen = QPixmap(QIcon(str(CARPETA / "iconos" / f"{nombre}.svg")).pixmap(60, 60))
            with QPainter(imagen) as pintor:
                pintor.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
                pintor.fillRect(imagen.rect(), QColor(color))
            icono.addPixmap(imagen, QIcon.Mode.Normal, estado)
        return icono


@cache
def aspecto() -> Aspecto:
    """Made on first use, once the application exists."""
    return Aspecto()


def letra_fija() -> QFont:
    return _letra(_LETRAS_FIJAS, QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont), 8.5)


def _letra(preferidas: list[str], del_sistema: QFont, puntos: float) -> QFont:
    letra = QFont(next(filter(QFontDatabase.hasFamily, preferidas), del_sistema.family()))
    letra.setPointSizeF(puntos)
    return letra
