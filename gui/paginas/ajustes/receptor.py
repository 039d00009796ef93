"""The card that turns the OpenTelemetry receiver on, and shows the lines that a sender needs."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QSpinBox, QWidget

from gui.diario import fallo_inesperado
from gui.piezas.banda import Banda
from gui.piezas.basicas import (
    ELASTICO,
    MARGEN,
    Renglon,
    Rotulo,
    boton,
    columna,
    con_nombre,
    envolver,
    fila,
    tarjeta,
)
from gui.piezas.campos import con_opciones
from gui.piezas.interruptor import Interruptor
from gui.sesion import SONDEO_MS, Sesion
from gui.tema import letra_fija
from jmax.almacen import ajustes
from jmax.almacen.apertura import abrir
from jmax.almacen.rutas import casa
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio.otlp import acceso

if TYPE_CHECKING:
    from jmax.intercambio.otlp.servidor import Servidor

_OCULTO = "•" * 16
_registro = logging.getLogger(__name__)


class Receptor(QWidget):
    """The server has a thread of its own, on which it is started and stopped in order."""

    _hecho = Signal(int, object)  # which request it answers; a server or an ErrorJmax
    _aviso = Signal(str)

    def __init__(self, sesion: Sesion) -> None:
        super().__init__()
        self._sesion = sesion
        self.servidor: Servidor | None = None
        self._hilo = ThreadPoolExecutor(1)
        self._recursos = ExitStack()
        self._vez = 0

        self.interruptor = Interruptor(_("Recibir las trazas de otros agentes"))
        self.interruptor.setEnabled(False)
        self.interruptor.clicked.connect(self._elegir)
        self.estado = Renglon(estilo="tenue")
        self.puerto = con_nombre(QSpinBox(minimum=1, maximum=65535), _("Puerto"))
        self.puerto.setKeyboardTracking(False)
        self.puerto.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.puerto.setFixedWidth(72)
        self.puerto.setValue(ajustes.Ajustes().puerto)
        self.puerto.editingFinished.connect(self._otro_puerto)
        self._puerto_elegido = self.puerto.value()
        self.mensaje = Banda()

        self.consola = con_opciones(_("Consola"), 136, {v: k for k, v in acceso.CONSOLAS.items()})
        self.consola.currentIndexChanged.connect(self._mostrar)
        self.lineas = con_nombre(QPlainTextEdit(readOnly=True), _("Líneas para el agente"))
        self.lineas.setTabChangesFocus(True)
        self.lineas.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.lineas.setFont(letra_fija())
        self.lineas.setFixedHeight(3 * self.lineas.fontMetrics().lineSpacing() + 2 * MARGEN)
        self.copiar = boton(_("Copiar las líneas"), self._copiar, "principal")
        self.ver = boton("", self._mostrar, "enlace")
        self.ver.setCheckable(True)
        self.cambiar = boton(
            _("Cambiar el token"),
            self._otro_token,
            "enlace",
            _("Los agentes que usan el de ahora dejarán de poder enviar."),
        )
        self._instrucciones = envolver(
            columna(
                Rotulo(_("Pega estas líneas en la consola desde la que arrancas tu agente.")),
                self.lineas,
                fila(self.consola, self.copiar, ELASTICO, self.ver, self.cambiar),
            )
        )
        explicacion = _(
            "Un agente con OpenTelemetry tendrá aquí sus turnos, sin cambiar su código. Solo "
            "desde este equipo, con un token, y mientras esta ventana esté abierta."
        )
        cabecera = fila(
            *(self.interruptor, self.estado, Rotulo(_("Puerto"), "tenue"), self.puerto),
            hueco=MARGEN,
            crece=self.estado,
        )
        partes = (cabecera, Rotulo(explicacion, "nota", partido=True), self.mensaje)
        self.setLayout(columna(tarjeta(*partes, self._instrucciones, margen=12)))

        self._reloj = QTimer(self, interval=SONDEO_MS)
        self._reloj.timeout.connect(self._contar)
        self._hecho.connect(self._llega, Qt.ConnectionType.QueuedConnection)
        self._aviso.connect(self._avisar, Qt.ConnectionType.QueuedConnection)
        sesion.abierta.connect(self._retomar)
        sesion.cerrando.connect(self._soltar)
        self._poner(None)

    def _retomar(self) -> None:
        """The demo starts with it off, whatever the user's setting."""
        elegido = ajustes.Ajustes() if self._sesion.demo else ajustes.si_se_pueden_leer(casa())
        self.puerto.setValue(elegido.puerto)
        self._puerto_elegido = self.puerto.value()
        self.interruptor.setEnabled(True)
        self.interruptor.setChecked(elegido.recibir)
        if elegido.recibir:
            self._aplicar()

    def _soltar(self) -> None:
        """This waits, at most for the commit under way: the database is about to be closed."""
        self.interruptor.setEnabled(False)
        self.interruptor.setChecked(False)
        self.mensaje.decir(None)
        self._poner(None)
        if self._vez:
            self._vez += 1
            self._hilo.submit(self._recursos.close).result()

    def _elegir(self) -> None:
        self._recordar(recibir=self.interruptor.isChecked())
        self._aplicar()

    def _otro_puerto(self) -> None:
        if self._sesion.lista and self.puerto.value() != self._puerto_elegido:
            self._puerto_elegido = self.puerto.value()
            self._recordar(puerto=self._puerto_elegido)
            if self.interruptor.isChecked():
                self._aplicar()

    def _otro_token(self) -> None:
        servidor, demo = self.servidor, self._sesion.demo

        def cambiar() -> "Servidor | None":
            if servidor:
                servidor.token = acceso.token_al_azar() if demo else acceso.token(nuevo=True)
                self._aviso.emit(_("El token ha cambiado. Copia otra vez las líneas."))
            return servidor

        self._lanzar(cambiar)

    def _recordar(self, **cambios: object) -> None:
        if not self._sesion.demo:
            self._sesion.guardar_ajustes(**cambios)

    def _aplicar(self) -> None:
        encendido, puerto = self.interruptor.isChecked(), self.puerto.value()
        lugar, demo = self._sesion.lugar, self._sesion.demo

        def reiniciar() -> "Servidor | None":
            self._recursos.close()
            if not encendido:
                return None
            from jmax.intercambio.otlp.servidor import Servidor

            token = acceso.token_al_azar() if demo else acceso.token()
            with ExitStack() as abiertos:
                base = abiertos.enter_context(abrir(lugar.base, clave=lugar.clave))
                servidor = abiertos.enter_context(Servidor(base, token, puerto, self._aviso.emit))
                self._recursos.push(abiertos.pop_all())
            return servidor

        self.mensaje.decir(None)
        self._poner(None)
        if encendido:
            self.estado.poner(_("Arrancando…"))
        self._lanzar(reiniciar)

    def _lanzar(self, trabajo: Callable[[], "Servidor | None"]) -> None:
        self._vez = vez = self._vez + 1

        def ejecutar() -> None:
            try:
                self._hecho.emit(vez, trabajo())
            except ErrorJmax as error:
                self._hecho.emit(vez, error)
            except Exception as error:
                _registro.exception("unexpected failure in the receiver")
                self._hecho.emit(vez, fallo_inesperado(error))

        self._hilo.submit(ejecutar)

    def _llega(self, vez: int, resultado: "Servidor | ErrorJmax | None") -> None:
        if vez != self._vez:
            return
        if not isinstance(resultado, ErrorJmax):
            self._poner(resultado)
            return
        self.mensaje.decir(str(resultado), "mal")
        if not self.servidor:
            self.estado.poner(_("✗ No está escuchando"), "mal")
            if not self.isVisible():  # as at start-up: traces would be lost unnoticed
                self._sesion.aviso.emit(str(resultado))

    def _avisar(self, texto: str) -> None:
        self.mensaje.decir(texto, "aviso")

    def _poner(self, servidor: "Servidor | None") -> None:
        self.servidor = servidor
        self._instrucciones.setVisible(servidor is not None)
        self.ver.setChecked(False)
        self._mostrar()
        self._contar()
        self._reloj.start() if servidor else self._reloj.stop()

    def _contar(self) -> None:
        if self.servidor:
            self.estado.poner(_("✓ Escuchando · {cuenta}", cuenta=self.servidor.cuenta), "bien")
        else:
            self.estado.poner(_("Apagado"))

    def _texto(self, *, con_token: bool) -> str:
        if not (servidor := self.servidor):
            return ""
        token = servidor.token if con_token else _OCULTO
        return acceso.lineas(servidor.puerto, token, self.consola.currentData())

    def _mostrar(self) -> None:
        """The token is hidden unless asked for, so that a screenshot does not carry it."""
        visible = self.ver.isChecked()
        self.lineas.setPlainText(self._texto(con_token=visible))
        self.ver.setText(_("Ocultar el token") if visible else _("Mostrar el token"))

    def _copiar(self) -> None:
        QGuiApplication.clipboard().setText(self._texto(con_token=True) + "\n")
        self.mensaje.decir(_("Líneas copiadas, con el token."), "bien")
