"""Importing from the window: choosing the files, the progress, and the result."""

from pathlib import Path
from threading import Event

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from gui.piezas.banda import Banda
from gui.piezas.basicas import boton, columna, con_nombre
from gui.piezas.dialogos import pedir_archivos
from gui.sesion import Sesion
from jmax.almacen.apertura import abrir
from jmax.core.lugar import Lugar
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio.importar import Avance, Cancelada, Informe, importar


class Importacion(QWidget):
    hecha = Signal()  # with some turn new
    _avance = Signal(object)

    def __init__(self, sesion: Sesion) -> None:
        super().__init__()
        self._sesion = sesion
        self._cola: list[Path] = []  # dropped while an import was running
        self.en_curso = False
        self._parar = Event()
        self.progreso = con_nombre(QProgressBar(textVisible=False), _("Progreso de la importación"))
        self.progreso.setFixedWidth(200)
        self.cancelar = boton(_("Cancelar"), self._cancelar, "enlace")
        self.banda = Banda(self.progreso, self.cancelar)
        self.banda.cierre.clicked.connect(self.hide)
        self.setLayout(columna(self.banda))
        self.hide()
        self._avance.connect(self._avanzar)

    def elegir(self) -> None:
        tipos = _("Turnos (*.jsonl *.gz *.ndjson *.json);;Todos los archivos (*)")
        pedir_archivos(
            self.window(),
            _("Importar turnos"),
            tipos,
            lambda nombres: self.importar([*map(Path, nombres)]),
        )

    def importar(self, rutas: list[Path]) -> None:
        self._cola += rutas
        if self.en_curso or not self._cola or not self._sesion.lista:
            return
        rutas, self._cola = self._cola, []
        self._estado(en_curso=True)
        self._avanzar(Avance(0, None))
        self._parar = Event()

        def trabajo(lugar: Lugar, parar: Event) -> Informe:
            def al_avanzar(avance: Avance) -> None:
                if parar.is_set():
                    raise Cancelada
                self._avance.emit(avance)

            with abrir(lugar.base, clave=lugar.clave) as base:
                return importar(base, rutas, None, al_avanzar)

        self._sesion.aparte(trabajo, self._acabar, self._fallar, self._parar)

    def olvidar(self) -> None:
        self._cola, self.en_curso = [], False
        self.hide()

    def _cancelar(self) -> None:
        self._cola = []
        self._parar.set()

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
