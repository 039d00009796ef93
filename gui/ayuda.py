"""F1: every shortcut."""

from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from gui.piezas.basicas import ELASTICO, MARGEN, Rotulo, boton, columna, fila, tarjeta
from jmax.idioma import _, marcar

ATAJOS = {
    "Ctrl+1 … Ctrl+9": marcar("Ir a una página"),
    "Ctrl+F": marcar("Buscar turnos"),
    "Ctrl+O": marcar("Importar turnos"),
    "Ctrl+E": marcar("Exportar turnos"),
    "Ctrl+P": marcar("Guardar el informe semanal"),
    "1 … 5, 0": marcar("Calificar el turno elegido, o quitarle la nota"),
    "Ctrl+Z": marcar("Deshacer la última nota, en Calificar"),
    "Alt+↑, Alt+↓": marcar("Turno anterior o siguiente"),
    "Ctrl+Shift+C": marcar("Copiar el turno como Markdown"),
    "Ctrl+S": marcar("Escribir la pista en harness.py"),
    "Enter": marcar("Abrir la fila elegida; enviar la pregunta"),
    "Del": marcar("Apartar un hallazgo"),
    "Esc": marcar("Parar el turno, en Conversar"),
    "← →": marcar("Recorrer una gráfica"),
    "Shift+F1": marcar("Mostrar u ocultar la ayuda de la página"),
    "F1": marcar("Esta lista"),
    "Ctrl+Q": marcar("Salir"),
}


class Ayuda(QDialog):
    def __init__(self, padre: QWidget) -> None:
        super().__init__(padre)
        self.setWindowTitle(_("Atajos de teclado"))
        rejilla = QGridLayout()
        rejilla.setHorizontalSpacing(2 * MARGEN)
        for n, (teclas, que) in enumerate(ATAJOS.items()):
            rejilla.addWidget(Rotulo(teclas, "fuerte"), n, 0)
            rejilla.addWidget(Rotulo(_(que)), n, 1)
        self.setLayout(
            columna(
                tarjeta(rejilla), fila(ELASTICO, boton(_("Cerrar"), self.accept)), margen=MARGEN
            )
        )
