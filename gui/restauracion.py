"""The dialog that restores a backup, or opens a database with its recovery key."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from gui import formato
from gui.piezas.banda import Banda
from gui.piezas.basicas import ELASTICO, MARGEN, Rotulo, boton, columna, envolver, fila, tarjeta
from gui.piezas.campos import campo
from gui.piezas.celdas import Columna
from gui.piezas.dialogos import pedir_archivos
from gui.piezas.tabla import Tabla
from gui.sesion import Sesion
from jmax.almacen import copias, recuperacion
from jmax.almacen.copias import Copia
from jmax.almacen.restauracion import OtraClave, Restaurada, restaurar
from jmax.almacen.rutas import ruta_de_la_base
from jmax.errores import ErrorJmax
from jmax.idioma import _


class Restauracion(QDialog):
    hecha = Signal(object)  # a Restaurada

    def __init__(self, sesion: Sesion, padre: QWidget, *, sin_clave: bool = False) -> None:
        """With `sin_clave`, what is to be opened is the database itself."""
        super().__init__(padre)
        self._sesion = sesion
        self._base = ruta_de_la_base(repo=sesion.repo)
        self._otra = self._base if sin_clave else None
        self._en_curso = False
        self.setWindowTitle(_("Clave de recuperación") if sin_clave else _("Restaurar una copia"))
        self.finished.connect(self.deleteLater)
        self.copias = Tabla(
            _("Copias de seguridad"),
            _columnas(),
            lambda c: c.ruta,
            vacia=_(
                "Aquí no hay copias. Si tienes una en otro sitio, elígela con «Otro archivo…»."
            ),
        )
        self.copias.cambiada.connect(lambda: self.elegir(None))
        self._archivo = Rotulo(estilo="nota", partido=True)
        self.clave = QLineEdit(placeholderText="XXXXXXXX-XXXXXXXX-…")
        self._con_clave = campo(_("Clave de recuperación"), self.clave)
        self._con_clave.setVisible(sin_clave)
        self.mensaje = Banda(cerrable=False)
        self.aceptar = boton(_("Abrir") if sin_clave else _("Restaurar"), self._ir, "principal")
        self.aceptar.setDefault(True)
        otro = boton(_("Otro archivo…"), self._pedir)
        lista = tarjeta(self.copias, margen=4)
        for pieza in (otro, lista):
            pieza.setVisible(not sin_clave)
        explicacion = (
            _("Escribe o pega la clave de recuperación que guardaste de estos datos.")
            if sin_clave
            else _(
                "Los datos vuelven a como estaban en la copia. La base actual no se pierde: se "
                "guarda como una copia más."
            )
        )
        self._cuerpo = envolver(
            columna(
                Rotulo(explicacion, partido=True),
                lista,
                self._archivo,
                self._con_clave,
                self.mensaje,
                fila(otro, ELASTICO, self.aceptar, boton(_("Cancelar"), self.reject)),
                hueco=12,
            )
        )
        self.setLayout(columna(self._cuerpo, margen=MARGEN))
        self.setMinimumWidth(640)
        self.copias.poner(copias.listar(self._base))
        self.copias.ajustar_el_alto(8)
        self.elegir(self._otra)
        if not sin_clave:
            buenas = (c.ruta for c in self.copias.filas if c.motivo != "sustituida")
            self.copias.elegir(next(buenas, None))

    @property
    def _elegida(self) -> Path | None:
        return self._otra or (self.copias.elegida.ruta if self.copias.elegida else None)

    def elegir(self, otra: Path | None) -> None:
        self._otra = otra
        self._archivo.poner(str(self._elegida or ""))
        self.aceptar.setEnabled(self._elegida is not None)

    def _pedir(self) -> None:
        tipos = _("Copias de JMAX (*.db);;Todos los archivos (*)")
        pedir_archivos(self, self.windowTitle(), tipos, lambda rutas: self.elegir(Path(rutas[0])))

    def _ir(self) -> None:
        base, de, escrita = self._base, self._elegida, self.clave.text().strip()
        self._ocupar(True)
        self.mensaje.decir(_("Comprobando y restaurando…"))
        self._sesion.con_todo_cerrado(
            lambda: restaurar(base, de, recuperacion.de_texto(escrita) if escrita else None),
            self._acabar,
            self._fallar,
        )

    def _ocupar(self, en_curso: bool) -> None:
        self._en_curso = en_curso
        self._cuerpo.setEnabled(not en_curso)

    def _acabar(self, restaurada: Restaurada) -> None:
        self._ocupar(False)
        self.accept()
        self.hecha.emit(restaurada)

    def _fallar(self, error: ErrorJmax) -> None:
        self._ocupar(False)
        self.mensaje.decir(str(error), "mal")
        if isinstance(error, OtraClave):
            self._con_clave.show()
            self.clave.setFocus()

    def reject(self) -> None:
        if not self._en_curso:
            super().reject()


def _columnas() -> list[Columna[Copia]]:
    return [
        Columna(_("Fecha"), _("Cuándo se hizo."), lambda c: formato.momento(c.fecha), 176),
        Columna(_("Motivo"), _("Por qué se hizo."), lambda c: _(copias.MOTIVOS[c.motivo])),
        Columna("MB", _("Lo que ocupa."), lambda c: formato.numero(c.bytes / 1e6, 1), 88, True),
    ]
