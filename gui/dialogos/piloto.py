"""Asking for a pilot's passphrase, and for the source that its turns go under."""

from pathlib import Path

from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from gui.dialogos.dialogo import Dialogo, secreto
from gui.piezas.basicas import ELASTICO, MARGEN, Renglon, Rotulo, columna, fila, tarjeta
from gui.piezas.campos import campo
from gui.sesion import Sesion
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio.al_dia import nombre_de_origen
from jmax.intercambio.piloto import importar_piloto, probar_frase

_ANCHO = 456


class Piloto(Dialogo):
    def __init__(self, padre: QWidget, sesion: Sesion, ruta: Path) -> None:
        super().__init__(padre, sesion, _("Importar un piloto"), _("Importar"))
        self._ruta = ruta
        nombre = Renglon(estilo="titulo")
        nombre.poner(ruta.name)
        self.frase, self.origen = secreto(), QLineEdit(ruta.stem)
        self.nota, self.fallo = Rotulo(estilo="nota", partido=True), Rotulo(partido=True)
        marco = tarjeta(
            columna(
                nombre,
                campo(_("Frase del archivo"), self.frase),
                columna(campo(_("Origen"), self.origen), self.nota, hueco=4),
                self.fallo,
                hueco=MARGEN,
            )
        )
        marco.setFixedWidth(_ANCHO)
        botones = fila(ELASTICO, self.aceptar, self.cancelar)
        caja = columna(marco, botones, hueco=MARGEN, margen=MARGEN)
        caja.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(caja)
        self.origen.textChanged.connect(self._ordenar)
        self.frase.textChanged.connect(self._ordenar)
        self._ordenar()

    def _ordenar(self) -> None:
        if self.origen.text().strip() in self._sesion.catalogo.origenes:
            aviso = _("Ese origen ya existe. Déjalo solo si es el mismo piloto: se añade lo nuevo.")
            self.nota.poner(f"⚠ {aviso}", "aviso")
        else:
            self.nota.poner(
                _("Podrás filtrar por este nombre. El harness no aprende de él si no lo activas.")
            )
        self.fallo.hide()
        self.aceptar.setEnabled(bool(self.frase.text()))

    def _aceptar(self) -> None:
        ruta, frase, origen = self._ruta, self.frase.text(), self.origen.text()

        def probar() -> None:
            nombre_de_origen(origen)
            probar_frase(ruta, frase)

        self._aparte(
            lambda _lugar, _parar: probar(),
            lambda _nada: self._pedir(
                lambda base, al_avanzar, _parar: importar_piloto(
                    base, ruta, frase, origen, al_avanzar
                )
            ),
            self._decir,
        )

    def _decir(self, error: ErrorJmax) -> None:
        self.fallo.poner(f"✗ {error}", "mal")
        self.fallo.show()
        self.frase.setFocus()
        self.frase.selectAll()
