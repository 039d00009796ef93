"""The card for backups and the recovery key."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gui import formato
from gui.piezas.basicas import Renglon, boton, columna, fila, tarjeta
from gui.recuperacion import ClaveDeRecuperacion
from gui.sesion import Sesion
from jmax.almacen import copias
from jmax.errores import ErrorJmax
from jmax.idioma import _, plural


class Copias(QWidget):
    restaurar_pedido = Signal()

    def __init__(self, sesion: Sesion) -> None:
        super().__init__()
        self._sesion = sesion
        self.estado = Renglon(estilo="tenue")
        self.hacer = boton(_("Hacer una ahora"), self._hacer)
        self.restaurar = boton(_("Restaurar…"), self.restaurar_pedido.emit)
        self.clave = boton(
            _("Clave de recuperación…"), lambda: ClaveDeRecuperacion.mostrar(sesion, self.window())
        )
        self._botones = (self.hacer, self.restaurar, self.clave)
        self.setLayout(
            columna(tarjeta(fila(self.estado, *self._botones, crece=self.estado), margen=12))
        )

    def cargar(self) -> None:
        for uno in self._botones:
            uno.setEnabled(not self._sesion.demo)
        if self._sesion.demo:
            self.estado.poner(_("La demo no tiene copias: sus datos se van con ella."))
        else:
            self._sesion.leer("copias", lambda a, _con: copias.listar(a.base.ruta), self._poner)

    def _poner(self, todas: list[copias.Copia]) -> None:
        if not todas:
            self.estado.poner(_("Se hace una al día, cifrada, desde que hay algún turno."))
            return
        self.estado.poner(
            plural(
                "{n} copia, del {fecha} · {mb} MB",
                "{n} copias; la última, del {fecha} · {mb} MB",
                len(todas),
                fecha=formato.momento(todas[0].fecha),
                mb=formato.numero(sum(copia.bytes for copia in todas) / 1e6, 1),
            )
        )

    def _hacer(self) -> None:
        self.hacer.setEnabled(False)
        self._sesion.en_marcha.emit(_("Copiando y comprobando…"))
        self._sesion.aparte(
            lambda lugar, parar: copias.copiar(lugar.base, str(lugar.clave), "manual", parar),
            self._hecha,
            self._fallida,
        )

    def _hecha(self, ruta: Path) -> None:
        self._sesion.noticia.emit(_("Copia hecha y comprobada: {ruta}", ruta=ruta))
        self.cargar()

    def _fallida(self, error: ErrorJmax) -> None:
        self._sesion.fallo.emit(str(error))
        self.cargar()
