"""A message across the page, which does not get in the way as a dialog would."""

from PySide6.QtWidgets import QFrame, QWidget

from gui.piezas.basicas import HUECO, MARGEN, Parrafo, Rotulo, boton, entonar, fila
from gui.tema import Tono
from jmax.idioma import _

_SIGNOS: dict[Tono, str] = {"bien": "✓", "mal": "✗", "aviso": "⚠"}


class Banda(QFrame):
    def __init__(self, *extras: QWidget, cerrable: bool = True) -> None:
        super().__init__()
        self.setProperty("estilo", "banda")
        self._signo = Rotulo(estilo="fuerte")
        self._texto = Parrafo(_("Mensaje"), 96)
        self.cierre = boton(_("Cerrar"), self.hide, "enlace")
        caja = fila(self._signo, self._texto, *extras, self.cierre, crece=self._texto)
        caja.setContentsMargins(MARGEN, HUECO, HUECO, HUECO)
        self.setLayout(caja)
        self.cierre.setVisible(cerrable)
        self.hide()

    @property
    def texto(self) -> str:
        """What it says; nothing while it is hidden."""
        return "" if self.isHidden() else self._texto.toPlainText()

    def decir(self, texto: str | None, tono: Tono = "acento") -> None:
        """Show the message, or hide the band if there is none."""
        self._signo.poner(_SIGNOS.get(tono, ""), tono)
        self._texto.poner(texto or "")
        entonar(self, tono)
        self.setVisible(bool(texto))
