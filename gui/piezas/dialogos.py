"""The system's file dialogs, opened without blocking the event loop."""

from collections.abc import Callable

from PySide6.QtWidgets import QFileDialog, QWidget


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


def _dialogo(ventana: QWidget, titulo: str, modo: QFileDialog.FileMode) -> QFileDialog:
    dialogo = QFileDialog(ventana, titulo)
    dialogo.setFileMode(modo)
    dialogo.finished.connect(dialogo.deleteLater)
    return dialogo
