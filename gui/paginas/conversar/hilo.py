"""The transcript: each question with its steps, its answer and its stars."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from gui import formato
from gui.paginas.turnos.panel import resultado
from gui.piezas.basicas import (
    ELASTICO,
    HUECO,
    MARGEN,
    Parrafo,
    Renglon,
    Rotulo,
    columna,
    desplazable,
    envolver,
    fila,
)
from gui.piezas.cascada import Cascada
from gui.piezas.estrellas import Estrellas
from gui.tema import Tono
from jmax.core.turno import Paso
from jmax.idioma import _
from jmax.tablero.detalle import Detalle, en_curso

_SIN_LIMITE = 100_000  # pixels: the transcript scrolls, not each text
_CERCA_DEL_FINAL = 24


class Intercambio(QWidget):
    """One turn, either as it arrives or as it was recorded."""

    def __init__(self, pregunta: str) -> None:
        super().__init__()
        self.id: str | None = None
        self._pasos: list[Paso] = []
        self.pregunta = Parrafo(_("Pregunta"), 240)
        self.pregunta.poner(pregunta)
        globo = envolver(columna(self.pregunta, margen=12))
        globo.setProperty("estilo", "banda")
        self.cascada = Cascada()
        self.respuesta = Parrafo(_("Respuesta"), _SIN_LIMITE)
        self.estado = Rotulo(estilo="nota", partido=True)
        self.estrellas = Estrellas()
        self._datos = Renglon(estilo="nota")
        self._pie = envolver(fila(self.estrellas, self._datos, crece=self._datos))
        debajo = columna(self.cascada, self.respuesta, self.estado, self._pie)
        debajo.setContentsMargins(12, 0, 12, 0)
        self.setLayout(columna(globo, debajo))
        for pieza in (self.cascada, self.respuesta, self._pie):
            pieza.hide()

    def decir(self, texto: str, tono: Tono | None = None) -> None:
        self.estado.poner(texto, tono)
        self.estado.setVisible(bool(texto))

    def escribir(self, trozo: str) -> None:
        self.respuesta.anadir(trozo)
        self.respuesta.show()

    def responder(self, texto: str | None) -> None:
        self.respuesta.poner(texto or "")
        self.respuesta.setVisible(bool(texto))

    def anadir(self, paso: Paso) -> None:
        self._pasos.append(paso)
        self.cascada.poner(en_curso(self._pasos))

    def poner(self, detalle: Detalle) -> None:
        turno = detalle.fila
        if self._pie.isHidden():  # the first time; later only the rating can change
            self.cascada.poner(detalle.pasos)
            self.responder(detalle.turno.respuesta)
            if self.id is None:
                texto, tono = resultado(turno)
                self.decir("" if turno.cumplio else f"{turno.signo} {texto}", tono)
            self.id = turno.id
            self._pie.show()
        self.estrellas.poner(turno.estrellas)
        puntaje = _("puntaje {n}", n=formato.numero(turno.puntaje, 1))
        self._datos.poner(" · ".join([turno.modelo, formato.duracion(turno.segundos), puntaje]))


class Hilo(QWidget):
    calificado = Signal(str, int)  # a turn's id, and its stars

    def __init__(self) -> None:
        super().__init__()
        self.intercambios: list[Intercambio] = []
        self._al_final = True
        self.vacio = Rotulo(estilo="tenue", partido=True)
        self.vacio.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._caja = columna(ELASTICO, hueco=MARGEN + HUECO)
        self._caja.setContentsMargins(0, 0, HUECO // 2, 0)
        self._area = desplazable(self._caja)
        self.setLayout(columna(self._area, self.vacio))
        barra = self._area.verticalScrollBar()
        barra.valueChanged.connect(self._desplazado)
        barra.rangeChanged.connect(self._crecido)
        self.vaciar()

    def vaciar(self) -> None:
        for intercambio in self.intercambios:
            intercambio.hide()
            intercambio.deleteLater()
        self.intercambios = []
        self._area.hide()
        self.vacio.show()

    def nuevo(self, pregunta: str) -> Intercambio:
        nuevo = Intercambio(pregunta)
        nuevo.estrellas.elegidas.connect(lambda n: self.calificado.emit(nuevo.id, n))
        self._caja.insertWidget(self._caja.count() - 1, nuevo)
        self.intercambios.append(nuevo)
        self._al_final = True
        self.vacio.hide()
        self._area.show()
        return nuevo

    def poner(self, detalles: list[Detalle]) -> None:
        """Add the recorded turns that are not shown yet, and refresh those that are."""
        mostrados = {intercambio.id: intercambio for intercambio in self.intercambios}
        for detalle in detalles:
            (mostrados.get(detalle.fila.id) or self.nuevo(detalle.turno.pregunta or "")).poner(
                detalle
            )

    def _desplazado(self, valor: int) -> None:
        self._al_final = valor >= self._area.verticalScrollBar().maximum() - _CERCA_DEL_FINAL

    def _crecido(self, _minimo: int, maximo: int) -> None:
        """Follow the text as it arrives, unless the user has scrolled up to read."""
        if self._al_final:
            self._area.verticalScrollBar().setValue(maximo)
