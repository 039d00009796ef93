"""Carries a running turn's news to the interface thread, and the user's permission back."""

from collections.abc import Mapping
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any

from PySide6.QtCore import QObject, Signal

from jmax.agente.contrato import Oyente, en_claro
from jmax.agente.reloj import LATIDO
from jmax.core.turno import Paso


class Noticias(QObject):
    """Each carries its bridge, so that news of a turn that was left behind can be dropped."""

    texto = Signal(object, str)
    llamada = Signal(object, str)
    paso = Signal(object, object)
    aviso = Signal(object, str)
    permiso = Signal(object, str, str)


class Puente(Oyente):
    def __init__(self, noticias: Noticias, parar: Event) -> None:
        self._noticias = noticias
        self.parar = parar
        self.contestacion: SimpleQueue[bool] = SimpleQueue()

    def texto(self, trozo: str) -> None:
        self._noticias.texto.emit(self, trozo)

    def llamada(self, herramienta: str, argumentos: Mapping[str, Any]) -> None:
        self._noticias.llamada.emit(self, herramienta)

    def paso(self, paso: Paso) -> None:
        self._noticias.paso.emit(self, paso)

    def aviso(self, texto: str) -> None:
        self._noticias.aviso.emit(self, texto)

    def permiso(self, herramienta: str, argumentos: Mapping[str, Any]) -> bool:
        self._noticias.permiso.emit(self, herramienta, en_claro(argumentos))
        while not self.parar.is_set():
            try:
                return self.contestacion.get(timeout=LATIDO)
            except Empty:
                continue
        return False
