"""The editors of a mapping: which column holds each field, and the answers to its doubts."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QStackedWidget, QTabBar, QWidget

from gui.piezas.basicas import (
    ELASTICO,
    HUECO,
    MARGEN,
    Rotulo,
    columna,
    con_nombre,
    desplazable,
    envolver,
)
from gui.piezas.campos import campo, con_opciones, ofrecer, poner
from jmax.idioma import _
from jmax.intercambio.ajena.archivo import Tablas
from jmax.intercambio.ajena.mapeo import CAMPOS, TABLA, TITULOS
from jmax.intercambio.ajena.propuesta import de_una_tabla
from jmax.intercambio.ajena.valores import Duda

_POR_FILA = 4


class Columnas(QWidget):
    cambiadas = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._tablas: Tablas = {}
        self.cajas: dict[str, dict[str, QComboBox]] = {}
        self.pestanas = con_nombre(QTabBar(expanding=False, drawBase=False), _("Tabla"))
        pila = QStackedWidget()
        for parte, campos in CAMPOS.items():
            titulos = {TABLA: _("Tabla")} | {
                nombre: _(uno.titulo) + " *" * uno.obligatorio for nombre, uno in campos.items()
            }
            rejilla = QGridLayout()
            rejilla.setSpacing(HUECO)
            self.cajas[parte] = {}
            for n, (nombre, titulo) in enumerate(titulos.items()):
                caja = self.cajas[parte][nombre] = con_opciones(titulo, None, {"—": ""})
                caja.activated.connect(partial(self._elegida, parte, nombre))
                rejilla.addWidget(campo(titulo, caja), *divmod(n, _POR_FILA))
                rejilla.setColumnStretch(n % _POR_FILA, 1)
            self.pestanas.addTab(_(TITULOS[parte]))
            pila.addWidget(envolver(columna(rejilla, ELASTICO, hueco=0)))
        self.pestanas.currentChanged.connect(pila.setCurrentIndex)
        self.setLayout(columna(self.pestanas, pila))

    @property
    def columnas(self) -> dict[str, dict[str, str]]:
        return {
            parte: {nombre: c.currentData() for nombre, c in cajas.items() if c.currentData()}
            for parte, cajas in self.cajas.items()
        }

    def poner(self, tablas: Tablas, columnas: dict[str, dict[str, str]]) -> None:
        self._tablas = tablas
        for parte in CAMPOS:
            self._poner_una(parte, columnas.get(parte, {}))

    def _poner_una(self, parte: str, elegidas: dict[str, str]) -> None:
        suyas = self._tablas.get(elegidas.get(TABLA, ""), {})
        for nombre, caja in self.cajas[parte].items():
            ofrecer(caja, list(self._tablas if nombre == TABLA else suyas))
            poner(caja, elegidas.get(nombre, ""))
            caja.setEnabled(nombre == TABLA or bool(suyas))

    def _elegida(self, parte: str, nombre: str, _indice: int) -> None:
        if nombre == TABLA:
            tabla = self.cajas[parte][TABLA].currentData()
            self._poner_una(parte, de_una_tabla(parte, tabla, self._tablas) if tabla else {})
        self.cambiadas.emit()


class Dudas(QWidget):
    contestada = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.respuestas: dict[str, str] = {}
        self.cajas: dict[str, QComboBox] = {}
        self._area = desplazable(columna())
        self.setLayout(columna(Rotulo(_("Por aclarar"), "titulo"), self._area, crece=self._area))

    def poner(self, dudas: list[Duda] | None) -> None:
        """None is not known yet. The same questions keep their boxes, and so the focus."""
        if dudas and list(self.cajas) == [duda.clave for duda in dudas]:
            return
        self.cajas = {}
        lista = columna(hueco=HUECO + 4)
        lista.setContentsMargins(0, 0, MARGEN // 4, 0)
        for duda in dudas or ():
            opciones = {_("Elige…"): ""} | {texto: o for o, texto in duda.opciones.items()}
            caja = self.cajas[duda.clave] = con_opciones(duda.pregunta, None, opciones)
            poner(caja, duda.respuesta)
            caja.activated.connect(partial(self._elegida, duda.clave))
            lista.addLayout(columna(Rotulo(duda.pregunta, "nota", partido=True), caja, hueco=2))
        if dudas == []:
            nada = _("Nada: las unidades, las fechas y los estados se entienden.")
            lista.addWidget(Rotulo(nada, "nota", partido=True))
        lista.addStretch(1)
        lienzo = envolver(lista)
        lienzo.setObjectName("lienzo")
        self._area.setWidget(lienzo)

    def _elegida(self, clave: str, _indice: int) -> None:
        self.respuestas[clave] = self.cajas[clave].currentData()
        self.contestada.emit()
