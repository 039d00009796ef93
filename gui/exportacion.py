"""Exporting from the window: the dialog, the progress, and the result."""

from collections.abc import Callable
from threading import Event
from typing import TYPE_CHECKING

from gui.faena import Faena, Marcha
from gui.sesion import Sesion
from jmax.almacen.base import Base
from jmax.core.filtro import Filtro
from jmax.idioma import _
from jmax.intercambio.importar import Cancelada

if TYPE_CHECKING:
    from jmax.intercambio.salida.exportar import Exportado, Pedido


class Exportacion(Faena):
    def __init__(self, sesion: Sesion, filtro: Callable[[], Filtro]) -> None:
        super().__init__(sesion, _("Progreso de la exportación"))
        self._filtro = filtro

    def elegir(self) -> None:
        from gui.dialogos.exportar import Exportar

        if self._sesion.lista and not (self.en_curso or self.dialogo):
            dialogo = Exportar(self.window(), self._sesion, self._filtro())
            dialogo.pedido.connect(self.exportar)
            self._preguntar(dialogo)

    def exportar(self, pedido: "Pedido") -> None:
        from jmax.intercambio.salida.exportar import Progreso, exportar

        def trabajo(
            base: Base, al_avanzar: Callable[[Marcha], None], _parar: Event
        ) -> "Exportado | None":
            try:
                return exportar(base, pedido, al_avanzar)
            except Cancelada:
                return None

        self._lanzar(trabajo, Progreso(0, None), self._acabar, solo_lectura=True)

    def _acabar(self, hecho: "Exportado | None") -> None:
        if hecho is None:
            self.banda.decir(_("Exportación cancelada. No se ha escrito nada."), "aviso")
        else:
            self.banda.decir(str(hecho), "bien")
