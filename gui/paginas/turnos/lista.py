"""The list of turns, with stars that can be set where they stand."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from gui import formato
from gui.paginas.resumen.titulares import AYUDAS
from gui.paginas.turnos.panel import resultado
from gui.piezas import estrellas
from gui.piezas.celdas import Celda, Columna, sitio_de_las_estrellas
from gui.piezas.tabla import DOS_LINEAS, Tabla
from jmax.core.cortes import legible
from jmax.idioma import _, plural
from jmax.tablero.turnos import FilaDeTurno


def _signo(turno: FilaDeTurno) -> Celda:
    texto, tono = resultado(turno)
    return Celda(turno.signo, tono=tono, ayuda=texto, insignia=True)


def _pregunta(turno: FilaDeTurno, nota: str) -> Celda:
    if nota:
        return Celda(turno.pregunta or turno.id, f"{nota} · {turno.modelo}")
    datos = [formato.momento(turno.inicio), turno.modelo]
    if turno.agotado:
        datos.append(legible(turno.agotado))
    elif turno.fallos:
        datos.append(plural("{n} fallo", "{n} fallos", turno.fallos))
    return Celda(turno.pregunta or turno.id, " · ".join(datos))


def _estrellas(turno: FilaDeTurno) -> Celda:
    return Celda(estrellas.en_palabras(turno.estrellas), estrellas=turno.estrellas or 0)


class Lista(Tabla[FilaDeTurno]):
    calificado = Signal(int)  # the selected turn's new stars; 0 removes them

    def __init__(
        self, nombre: str, vacia: str, nota: Callable[[FilaDeTurno], str] = lambda _t: ""
    ) -> None:
        """`nota` is a remark on a turn, shown in place of its date."""
        columnas: list[Columna[FilaDeTurno]] = [
            Columna("", _("✓ cumplió, ✗ no cumplió, ⚠ lo cortó un presupuesto."), _signo, 36),
            Columna(
                _("Pregunta"),
                _("Lo que se pidió, cuándo y a qué modelo."),
                lambda t: _pregunta(t, nota(t)),
            ),
            Columna(_("Pasos"), _("Llamadas a herramientas."), lambda t: str(t.pasos), 56, True),
            Columna(
                _("Duración"),
                _("De la pregunta al final del turno."),
                lambda t: formato.duracion(t.segundos),
                72,
                True,
            ),
            Columna(
                _("Puntaje"), _(AYUDAS["puntaje"]), lambda t: formato.numero(t.puntaje, 1), 64, True
            ),
            Columna(
                _("Estrellas"),
                _("Califica con un clic o con las teclas 1 a 5. El 0 quita la nota."),
                _estrellas,
                96,
            ),
        ]
        super().__init__(
            nombre,
            columnas,
            lambda turno: turno.n,
            vacia=vacia,
            alto=DOS_LINEAS,
        )

    def mousePressEvent(self, evento: QMouseEvent) -> None:
        super().mousePressEvent(evento)
        indice = self.indexAt(evento.position().toPoint())
        es_la_ultima = indice.column() == self.modelo.columnCount() - 1
        if es_la_ultima and evento.button() == Qt.MouseButton.LeftButton:
            sitio = sitio_de_las_estrellas(self.visualRect(indice))
            self.calificado.emit(estrellas.bajo(sitio, evento.position().x()))

    def keyPressEvent(self, evento: QKeyEvent) -> None:
        if (numero := estrellas.de_la_tecla(evento)) is not None:
            self.calificado.emit(numero)
        else:
            super().keyPressEvent(evento)
