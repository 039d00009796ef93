"""Importing from the window: choosing the files, the progress, and the result."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QProgressBar, QWidget

from gui.piezas.banda import Banda
from gui.piezas.basicas import boton, columna, con_nombre
from gui.sesion import Sesion
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio.importar import Avance, Informe


class Importacion(QWidget):
    hecha = Signal()  # with some turn new

    def __init__(self, sesion: Sesion) -> None:
        super().__init__()
        self._sesion = sesion
        self._cola: list[Path] = []  # dropped while an import was running
        self.en_curso = False
        self.progreso = con_nombre(QProgressBar(textVisible=False), _("Progreso de la importación"))
        self.progreso.setFixedWidth(200)
        self.cancelar = boton(_("Cancelar"), self._cancelar, "enlace")
        self.banda = Banda(self.progreso, self.cancelar)
        self.banda.cierre.clicked.connect(self.hide)
        self.setLayout(columna(self.banda))
        self.hide()
        sesion.avance.connect(self._avanzar)

    def elegir(self) -> None:
        tipos = _("Turnos (*.jsonl *.gz *.ndjson *.json);;Todos los archivos (*)")
        dialogo = QFileDialog(self.window(), _("Importar turnos"), filter=tipos)
        dialogo.setFileMode(QFileDialog.FileMode.ExistingFiles)
        dialogo.filesSelected.connect(lambda nombres: self.importar([*map(Path, nombres)]))
        dialogo.finished.connect(dialogo.deleteLater)
        dialogo.open()

    def importar(self, rutas: list[Path]) -> None:
        self._cola += rutas
        if self.en_curso or not self._cola or not self._sesion.lista:
            return
        rutas, self._cola = self._cola, []
        self._estado(en_curso=True)
        self._avanzar(Avance(0, None))
        self._sesion.importar(rutas, self._acabar, self._fallar)

    def olvidar(self) -> None:
        self._cola, self.en_curso = [], False
        self.hide()

    def _cancelar(self) -> None:
        self._cola = []
        self._sesion.cancelar_importacion()

    def _estado(self, *, en_curso: bool) -> None:
        self.en_curso = en_curso
        self.progreso.setVisible(en_curso)
        self.cancelar.setVisible(en_curso)
        self.banda.cierre.setVisible(not en_curso)
        self.show()

    def _avanzar(self, avance: Avance) -> None:
        if self.en_curso:
            self.progreso.setRange(0, avance.total or 0)
            self.progreso.setValue(avance.hechos)
            self.banda.decir(str(avance))

    def _acabar(self, informe: Informe) -> None:
        self._estado(en_curso=False)
        texto = str(informe)
        if self._sesion.demo and informe.nuevos:
            texto += " " + _("Están en la demo, y se irán con ella.")
        self.banda.decir(texto, "aviso" if informe.cancelada or informe.distintos else "bien")
        if informe.nuevos:
            self.hecha.emit()
        self.importar([])

    def _fallar(self, error: ErrorJmax) -> None:
        self._estado(en_curso=False)
        texto = str(error)
        if self._cola:  # starting them would wipe this message
            texto += " " + _(
                "Tampoco se ha importado: {nombres}.", nombres=", ".join(r.name for r in self._cola)
            )
            self._cola = []
        self.banda.decir(texto, "mal")
