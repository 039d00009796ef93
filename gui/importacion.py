"""Importing from the window: files, a pilot's file or another JMAX's database, one at a time."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from gui.faena import Faena, Trabajo
from gui.piezas.dialogos import pedir_archivos
from gui.sesion import Sesion
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio.ajena.archivo import es_una_base
from jmax.intercambio.importar import Avance, Informe, importar
from jmax.intercambio.piloto import es_piloto

if TYPE_CHECKING:
    from jmax.intercambio.ajena.traer import Recuerdo


class Importacion(Faena):
    hecha = Signal()  # with some turn new

    def __init__(self, sesion: Sesion) -> None:
        super().__init__(sesion, _("Progreso de la importación"))
        self._cola: list[Path] = []  # dropped while an import was running

    def elegir(self) -> None:
        tipos = _("Turnos (*.jsonl *.gz *.ndjson *.json *.jmax);;Todos los archivos (*)")
        pedir_archivos(
            self.window(),
            _("Importar turnos"),
            tipos,
            lambda nombres: self.importar([*map(Path, nombres)]),
        )

    def elegir_una_base(self) -> None:
        """It opens on the one that was last imported, if there is one."""
        from gui.dialogos.base_ajena import pedir_una_base
        from jmax.intercambio.ajena.traer import recuerdos

        def seguir(ultimas: "list[Recuerdo]") -> None:
            if ultimas:
                self._traer(Path(ultimas[0].ruta))
            else:
                pedir_una_base(self.window(), self._traer)

        if not (self.en_curso or self.dialogo):
            self._sesion.leer("bases ajenas", lambda acceso, _con: recuerdos(acceso.base), seguir)

    def importar(self, rutas: list[Path]) -> None:
        """Plain files go first and together. Each of the others has its questions to ask."""
        self._cola += rutas
        if self.en_curso or self.dialogo or not self._cola or not self._sesion.lista:
            return
        if llanas := [r for r in self._cola if not (es_piloto(r) or es_una_base(r))]:
            self._cola = [ruta for ruta in self._cola if ruta not in llanas]
            self._empezar(lambda base, al_avanzar, _parar: importar(base, llanas, None, al_avanzar))
        elif es_piloto(ruta := self._cola.pop(0)):
            from gui.dialogos.piloto import Piloto

            dialogo = Piloto(self.window(), self._sesion, ruta)
            dialogo.pedido.connect(self._empezar)
            self._preguntar(dialogo)
            dialogo.finished.connect(self._seguir)
        else:
            self._traer(ruta)

    def olvidar(self) -> None:
        self._cola = []
        super().olvidar()

    def _traer(self, ruta: Path) -> None:
        from gui.dialogos.base_ajena import BaseAjena

        dialogo = BaseAjena(self.window(), self._sesion, ruta)
        dialogo.pedido.connect(self._empezar)
        self._preguntar(dialogo)
        dialogo.finished.connect(self._seguir)

    def _seguir(self) -> None:
        self.importar([])

    def _empezar(self, trabajo: Trabajo[Informe]) -> None:
        self._lanzar(trabajo, Avance(0, None), self._acabar)

    def _cancelar(self) -> None:
        self._cola = []
        super()._cancelar()

    def _acabar(self, informe: Informe) -> None:
        texto = str(informe)
        if self._sesion.demo and informe.nuevos:
            texto += " " + _("Están en la demo, y se irán con ella.")
        self.banda.decir(texto, "aviso" if informe.cancelada or informe.distintos else "bien")
        if informe.nuevos:
            self.hecha.emit()
        self._seguir()

    def _fallar(self, error: ErrorJmax) -> None:
        texto = str(error)
        if self._cola:  # starting them would wipe this message
            texto += " " + _(
                "Tampoco se ha importado: {nombres}.", nombres=", ".join(r.name for r in self._cola)
            )
            self._cola = []
        super()._fallar(ErrorJmax(texto))
