"""The menu bar."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenuBar

from gui.tema import TEMAS, aspecto
from jmax.almacen.ajustes import Tema
from jmax.idioma import _

Accion = Callable[[], object]


class Menu(QMenuBar):
    def __init__(
        self,
        paginas: Mapping[str, str],
        ir: Callable[[str], object],
        elegir_tema: Callable[[Tema], object],
        *,
        importar: Accion,
        informe: Accion,
        demo: Accion,
        salir: Accion,
        buscar: Accion,
        explicar: Accion,
        atajos: Accion,
        exportar: Accion = lambda: None,
        base_ajena: Accion = lambda: None,
    ) -> None:
        super().__init__()
        archivo, ver, ayuda = (self.addMenu(t) for t in (_("&Archivo"), _("&Ver"), _("A&yuda")))
        self.importar = _con_atajo(archivo.addAction(_("Importar turnos…"), importar), "Ctrl+O")
        self.base_ajena = archivo.addAction(_("Traer turnos de otro JMAX…"), base_ajena)
        self.exportar = _con_atajo(archivo.addAction(_("Exportar turnos…"), exportar), "Ctrl+E")
        self.informe = _con_atajo(archivo.addAction(_("Informe semanal…"), informe), "Ctrl+P")
        archivo.addAction(_("Ver la demo"), demo)
        archivo.addSeparator()
        _con_atajo(archivo.addAction(_("Salir"), salir), "Ctrl+Q")
        for n, (nombre, titulo) in enumerate(paginas.items(), 1):
            _con_atajo(ver.addAction(_(titulo), partial(ir, nombre)), f"Ctrl+{n}")
        _con_atajo(ver.addAction(_("Buscar"), buscar), "Ctrl+F")
        ver.addSeparator()
        grupo = QActionGroup(self)
        self._temas = {
            t: grupo.addAction(ver.addAction(_(n), partial(elegir_tema, t)))
            for t, n in TEMAS.items()
        }
        for accion in self._temas.values():
            accion.setCheckable(True)
        ver.aboutToShow.connect(lambda: self._temas[aspecto().elegido].setChecked(True))
        _con_atajo(ayuda.addAction(_("Sobre esta página"), explicar), "Shift+F1")
        _con_atajo(ayuda.addAction(_("Atajos de teclado"), atajos), "F1")


def _con_atajo(accion: QAction, atajo: str) -> QAction:
    accion.setShortcut(atajo)
    return accion
