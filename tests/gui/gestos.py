"""What a user does and sees."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from gui.captura import esperar

PACIENCIA = 30_000


def clic(pieza, punto=None):
    assert pieza.isVisible()
    assert pieza.isEnabled()
    QTest.mouseClick(pieza, Qt.MouseButton.LeftButton, pos=punto or pieza.rect().center())
    esperar(pieza.window())


def clic_en(tabla, fila, columna=0, *, parte=0.5, doble=False):
    sitio = tabla.visualRect(tabla.model().index(fila, columna))
    punto = QPoint(sitio.left() + int(sitio.width() * parte), sitio.center().y())
    clic(tabla.viewport(), punto)
    if doble:
        QTest.mouseDClick(tabla.viewport(), Qt.MouseButton.LeftButton, pos=punto)
        esperar(tabla.window())


def tecla(ventana, cual, *, control=False):
    con = Qt.KeyboardModifier.ControlModifier if control else Qt.KeyboardModifier.NoModifier
    QTest.keyClick(ventana.focusWidget(), cual, con)
    esperar(ventana)


def ir(ventana, nombre):
    clic(ventana.carril.botones[nombre])
    return ventana.paginas[nombre]


def elegir(caja, dato):
    caja.setCurrentIndex(caja.findData(dato))
    caja.activated.emit(caja.currentIndex())
    esperar(caja.window().parentWidget() or caja.window())


def confirmar(ventana):
    esperar(ventana)
    (pregunta,) = (caja for caja in ventana.findChildren(QMessageBox) if caja.isVisible())
    papel = QMessageBox.ButtonRole.DestructiveRole
    next(uno for uno in pregunta.buttons() if pregunta.buttonRole(uno) == papel).click()
    esperar(ventana)


def escribir(editor, texto):
    editor.texto.selectAll()
    editor.texto.insertPlainText(texto)


def columna(tabla, titulo):
    modelo = tabla.model()
    n = [c.titulo for c in modelo.columnas].index(titulo)
    return [modelo.index(fila, n).data() for fila in range(modelo.rowCount())]
