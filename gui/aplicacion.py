"""The Qt application around the window: one instance, its identity, and its last-resort errors."""

import gc
import hashlib
import logging
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import (
    QLibraryInfo,
    QLocale,
    Qt,
    QTimer,
    QtMsgType,
    QTranslator,
    qInstallMessageHandler,
)
from PySide6.QtNetwork import QLocalServer, QLocalSocket
from PySide6.QtWidgets import QApplication

from gui import formato
from gui.captura import capturar
from gui.diario import fallo_inesperado
from gui.tema import aspecto
from gui.ventana import TITULO, Ventana
from jmax.almacen import ajustes
from jmax.almacen.rutas import casa
from jmax.cli.consola import avisar

ID_EN_WINDOWS = "JMAX.Panel"  # the Start-menu shortcut carries the same
_CUALQUIER_PROCESO = -1
_registro = logging.getLogger(__name__)


def ejecutar(
    *, demo: bool, repo: bool, captura: Path | None, sin_pantalla: Callable[[object], str]
) -> int:
    aplicacion = _crear(sin_pantalla)
    canal = None if demo or repo or captura else _nombre_del_canal()
    if canal and _despertar(canal):
        return 0
    aspecto().elegido = _tema()
    ventana = Ventana(demo=demo, repo=repo, recordar=not (demo or captura))
    _atender_fallos(ventana)
    if canal:
        _escuchar(canal, ventana)
    ventana.show()
    gc.freeze()  # what is loaded by now stays, so no later collection need walk it
    try:
        if captura:
            capturar(ventana, captura)
            return 0
        for senal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(senal, lambda _n, _marco: aplicacion.exit(1))
        despertador = QTimer(interval=500)  # Python only sees a signal while it is running
        despertador.timeout.connect(lambda: None)
        despertador.start()
        return aplicacion.exec()
    finally:
        ventana.sesion.cerrar()


def _crear(sin_pantalla: Callable[[object], str]) -> QApplication:
    quejas: list[str] = []

    def al_arrancar(tipo: QtMsgType, _contexto: object, texto: str) -> None:
        quejas.append(texto.strip().splitlines()[0] if texto.strip() else "")
        if tipo == QtMsgType.QtFatalMsg:  # Qt is about to abort
            avisar(sin_pantalla(quejas[0]))
            os._exit(1)

    if sys.platform == "win32":
        import ctypes

        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(ID_EN_WINDOWS)
    else:
        qInstallMessageHandler(al_arrancar)  # on Windows, Qt shows a dialog itself
    aplicacion = QApplication([TITULO])
    qInstallMessageHandler(None)
    QLocale.setDefault(formato.region())
    traductor = QTranslator(aplicacion)
    carpeta = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if traductor.load(f"qtbase_{formato.lengua().name()}", carpeta):
        aplicacion.installTranslator(traductor)
    return aplicacion


def _tema() -> ajustes.Tema:
    for tema in ("claro", "oscuro"):
        if os.environ.get("JMAX_TEMA") == tema:
            return tema
    return ajustes.si_se_pueden_leer(casa()).tema


def _atender_fallos(ventana: Ventana) -> None:
    def atender(_clase: object, error: BaseException, _traza: TracebackType | None) -> None:
        _registro.error("unexpected failure in the window", exc_info=error)
        ventana.sesion.fallo.emit(str(fallo_inesperado(error)))

    sys.excepthook = atender


def _nombre_del_canal() -> str:
    return "jmax-panel-" + hashlib.sha256(os.fsencode(casa())).hexdigest()[:16]


def _despertar(canal: str) -> bool:
    """Bring forward the window that is already open on these data, if there is one."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.AllowSetForegroundWindow(_CUALQUIER_PROCESO)
    llamada = QLocalSocket()
    llamada.connectToServer(canal)
    return llamada.waitForConnected(500)


def _escuchar(canal: str, ventana: Ventana) -> None:
    servidor = QLocalServer(ventana)
    servidor.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)

    def al_frente() -> None:
        servidor.nextPendingConnection().deleteLater()
        if ventana.isMinimized():
            ventana.setWindowState(ventana.windowState() & ~Qt.WindowState.WindowMinimized)
        ventana.raise_()
        ventana.activateWindow()

    servidor.newConnection.connect(al_frente)
    QLocalServer.removeServer(canal)  # left by a window that was killed
    servidor.listen(canal)
