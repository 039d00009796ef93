"""The system's dialogs, opened without blocking the event loop."""

from collections.abc import Callable

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from jmax.idioma import _


def pedir_carpeta(ventana: QWidget, titulo: str, al_elegir: Callable[[str], object]) -> None:
    dialogo = _dialogo(ventana, titulo, QFileDialog.FileMode.Directory)
    dialogo.fileSelected.connect(al_elegir)
    dialogo.open()


def pedir_archivos(
    ventana: QWidget, titulo: str, tipos: str, al_elegir: Callable[[list[str]], object]
) -> None:
    dialogo = _dialogo(ventana, titulo, QFileDialog.FileMode.ExistingFiles)
    dialogo.setNameFilter(tipos)
    dialogo.filesSelected.connect(al_elegir)
    dialogo.open()


def pedir_destino(
    ventana: QWidget, titulo: str, nombre: str, extension: str, al_elegir: Callable[[str], object]
) -> None:
    dialogo = _dialogo(ventana, titulo, QFileDialog.FileMode.AnyFile)
    dialogo.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialogo.setNameFilter(f"{extension.upper()} (*.{extension})")
    dialogo.setDefaultSuffix(extension)
    dialogo.setDirectory(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    )
    dialogo.selectFile(f"{nombre}.{extension}")
    dialogo.fileSelected.connect(al_elegir)
    dialogo.open()


def decir_fallo(ventana: QWidget, texto: str) -> None:
    caja = QMessageBox(QMessageBox.Icon.Warning, ventana.windowTitle(), texto, parent=ventana)
    caja.setTextFormat(Qt.TextFormat.PlainText)
    caja.finished.connect(caja.deleteLater)
    caja.open()


def confirmar(ventana: QWidget, texto: str, verbo: str, al_aceptar: Callable[[], object]) -> None:
    """Ask before something that cannot be undone. Enter and Esc both say no."""
    caja = QMessageBox(QMessageBox.Icon.Question, ventana.windowTitle(), texto, parent=ventana)
    caja.setTextFormat(Qt.TextFormat.PlainText)
    si = caja.addButton(verbo, QMessageBox.ButtonRole.DestructiveRole)
    caja.setDefaultButton(caja.addButton(_("Cancelar"), QMessageBox.ButtonRole.RejectRole))
    caja.finished.connect(caja.deleteLater)
    caja.finished.connect(lambda: al_aceptar() if caja.clickedButton() is si else None)
    caja.open()


def _dialogo(ventana: QWidget, titulo: str, modo: QFileDialog.FileMode) -> QFileDialog:
    dialogo = QFileDialog(ventana, titulo)
    dialogo.setFileMode(modo)
    dialogo.finished.connect(dialogo.deleteLater)
    return dialogo
