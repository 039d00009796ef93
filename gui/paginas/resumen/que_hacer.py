"""Qué hacer: the findings, each with the button for its next step."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame

from gui.piezas.basicas import ELASTICO, MARGEN, Rotulo, boton, columna, fila
from gui.piezas.celdas import Celda, Columna
from gui.piezas.tabla import Tabla
from gui.sesion import Sesion
from jmax.core import apartados
from jmax.idioma import _, marcar, plural
from jmax.tablero.hallazgos import Hallazgo, Tipo

_A_LA_VISTA = 3
_ACCIONES: dict[Tipo, str] = {
    "agotados": marcar("Ajustar su tope"),
    "margen": marcar("Ajustar su tope"),
    "cumple": marcar("Ver qué falla"),
    "lento": marcar("Ver los turnos"),
    "silencio": marcar("Ver los turnos"),
    "pasos_suben": marcar("Ver sus herramientas"),
    "donde": marcar("Corregirlo"),
    "hueco": marcar("Escribir la pista"),
    "promover": marcar("Fijar la pista"),
    "pista_mala": marcar("Reescribir la pista"),
}


def _signo(hallazgo: Hallazgo) -> Celda:
    if hallazgo.tipo == "promover":
        return Celda("↑", tono="acento", insignia=True)
    return Celda("⚠", tono="aviso", insignia=True)


class QueHacer(QFrame):
    atendido = Signal(object)

    def __init__(self, sesion: Sesion) -> None:
        super().__init__()
        self.setProperty("estilo", "tarjeta")
        self._sesion = sesion
        self._vigentes: list[Hallazgo] = []
        self._apartados: list[Hallazgo] = []
        self._todos = False
        columnas: list[Columna[Hallazgo]] = [
            Columna("", _("Clase"), _signo, 36),
            Columna(
                "",
                _("Hallazgo"),
                lambda h: Celda(h.texto, tono="tenue" if h in self._apartados else "texto"),
            ),
            Columna(
                "",
                _("Siguiente paso"),
                lambda h: Celda(f"{_(_ACCIONES[h.tipo])} ›", tono="acento"),
                184,
                True,
            ),
            Columna("", _("Apartar un hallazgo"), self._celda_de_apartar, 88, True),
        ]
        vacia = _("✓ Nada pide tu atención en este periodo.")
        self.tabla = Tabla(_("Qué hacer"), columnas, lambda h: (h.tipo, h.sujeto), vacia=vacia)
        self.tabla.horizontalHeader().hide()
        self.tabla.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.tabla.clicked.connect(self._pulsada)
        self.tabla.con_doble_clic = False  # one click already acts
        self.tabla.abierta.connect(self._atender)
        QShortcut(
            QKeySequence.StandardKey.Delete,
            self.tabla,
            self._apartar,
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        self.mas = boton("", self._desplegar, "enlace")
        self.cabecera = fila(Rotulo(_("Qué hacer"), "titulo"), self.mas, ELASTICO)
        caja = columna(self.cabecera, self.tabla, hueco=4)
        caja.setContentsMargins(MARGEN, MARGEN // 2, MARGEN, 12)
        self.setLayout(caja)

    def poner(self, vigentes: list[Hallazgo], apartados: list[Hallazgo]) -> None:
        self._vigentes, self._apartados = vigentes, apartados
        self.tabla.poner(vigentes + apartados if self._todos else vigentes[:_A_LA_VISTA])
        self.tabla.ajustar_el_alto(len(self.tabla.filas) or 1)
        self.tabla.viewport().update()
        partes = [_("{n} más", n=len(vigentes) - _A_LA_VISTA)] * (len(vigentes) > _A_LA_VISTA)
        partes += [plural("{n} apartado", "{n} apartados", len(apartados))] * bool(apartados)
        self.mas.setText(_("Ver menos") if self._todos else ", ".join(partes))
        self.mas.setVisible(bool(partes))

    def _celda_de_apartar(self, hallazgo: Hallazgo) -> Celda:
        if hallazgo in self._apartados:
            return Celda(_("Recuperar"), tono="tenue")
        return Celda(_("Apartar"), tono="tenue", ayuda=_("Lo oculta hasta que empeore."))

    def _desplegar(self) -> None:
        self._todos = not self._todos
        self.poner(self._vigentes, self._apartados)

    def _pulsada(self, indice: QModelIndex) -> None:
        if indice.column() == self.tabla.modelo.columnCount() - 1:
            self._apartar()
        else:
            self._atender()

    def _atender(self) -> None:
        if hallazgo := self.tabla.elegida:
            self.atendido.emit(hallazgo)

    def _apartar(self) -> None:
        if (h := self.tabla.elegida) is None:
            return
        if h in self._apartados:
            self._sesion.escribir(lambda a: apartados.recuperar(a.base, h.tipo, h.sujeto))
        else:
            self._sesion.escribir(lambda a: apartados.apartar(a.base, h.tipo, h.sujeto, h.gravedad))
