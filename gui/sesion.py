"""The window's way to the data. All work runs on other threads, and its result comes back here."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from threading import Event
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gui.diario import fallo_inesperado
from gui.tema import aspecto
from jmax.almacen import ajustes
from jmax.almacen.apertura import abrir
from jmax.almacen.base import Base, Conexion
from jmax.almacen.conexion import Detenido
from jmax.almacen.fallos import BaseBloqueada, BaseDanada
from jmax.almacen.rutas import casa, ruta_de_la_base
from jmax.core import anteriores, calificaciones
from jmax.core.archivo import Archivo
from jmax.core.guardia import Guardia, sin_copia
from jmax.core.lugar import Lugar
from jmax.core.promocion import Fijas, Promotor
from jmax.core.registro import cerrar_interrumpidos
from jmax.errores import ErrorJmax
from jmax.intercambio.otlp import buzon
from jmax.tablero.secciones import Catalogo, catalogo

if TYPE_CHECKING:
    from jmax.agente import Opciones

SONDEO_MS = 400
DEMORA_DE_LA_COPIA = 10.0  # seconds, so that it does not slow the first look
_TRABAJOS_LARGOS = 4
_T = TypeVar("_T")
_registro = logging.getLogger(__name__)


class Acceso:
    """One thread's own connection."""

    def __init__(self, base: Base, lugar: Lugar) -> None:
        self.base = base
        self.promotor = Promotor(base, Archivo(lugar.harness))


class Sesion(QObject):
    """One thread reads, one writes, and long jobs have their own, so none waits for another."""

    abierta = Signal()
    cerrando = Signal()  # whatever holds the database open must let go of it now
    no_abre = Signal(object)  # the ErrorJmax
    cambio = Signal()  # the data or the hints are not what they were
    danada = Signal()  # the open database has turned out to be damaged
    fallo = Signal(str)
    aviso = Signal(str)
    en_marcha = Signal(str)  # a long job has begun
    noticia = Signal(str)  # something that the user asked for is done
    _hecho = Signal(object)

    def __init__(self, *, repo: bool = False, padre: QObject | None = None) -> None:
        super().__init__(padre)
        self.repo = repo
        self.demo = False
        self.lista = False
        self.catalogo = Catalogo()
        self.fijas = Fijas({}, b"")
        self.pendientes = 0
        self.modelo_de_demo: Opciones | None = None
        self._lector, self._escritor = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._otros = ThreadPoolExecutor(_TRABAJOS_LARGOS)
        self._recursos = ExitStack()
        self.lugar: Lugar
        self._leyendo: Acceso
        self._escribiendo: Acceso
        self._vigentes: dict[str, object] = {}
        self._epoca = 0  # results of an earlier opening are dropped
        self._version: int | None = None
        self._al_dia = True
        self._escrito = False  # by this window, since the last look
        self._cerrada = False
        self._largos: dict[Future[None], Event] = {}
        self._hecho.connect(self._entregar, Qt.ConnectionType.QueuedConnection)
        self._reloj = QTimer(self, interval=SONDEO_MS)
        self._reloj.timeout.connect(self.sondear)

    def abrir(self, *, demo: bool = False) -> None:
        """Leave what is open, and open the user's data or a new demo."""
        self._parar()
        self.demo = demo

        def abrir_todo() -> list[str]:
            self._soltar()
            if demo:
                from jmax.demo import demo as crear_demo
                from jmax.demo.modelo import modelo_de_demo

                lugar = self._recursos.enter_context(crear_demo())
                falso = modelo_de_demo(lugar.base.with_name("carpeta"))
                self.modelo_de_demo = self._recursos.enter_context(falso)
            else:
                lugar = Lugar(ruta_de_la_base(repo=self.repo))
            base = self._recursos.enter_context(abrir(lugar.base, clave=lugar.clave))
            self.lugar = lugar = Lugar(lugar.base, base.clave, lugar.harness)
            vista = abrir(lugar.base, clave=lugar.clave, solo_lectura=True)
            self._leyendo = Acceso(self._recursos.enter_context(vista), lugar)
            self._escribiendo = Acceso(base, lugar)
            if not demo:
                guardia = Guardia(base, self._sin_copia, demora=DEMORA_DE_LA_COPIA, paciente=False)
                self._recursos.enter_context(guardia)
            catalogo(base)  # a damaged file is named now, instead of on each page
            try:
                _ponerse_al_dia(self._escribiendo)
            except ErrorJmax as error:  # what is there can still be looked at
                return [str(error)]
            return [] if demo else anteriores.avisos()

        def abierta(avisos: list[str]) -> None:
            self.lista, self._version, self._al_dia = True, None, True
            self._reloj.start()
            self.sondear()
            if avisos:
                self.aviso.emit("\n".join(avisos))

        self._lanzar(self._escritor, abrir_todo, abierta, self.no_abre.emit)

    def con_todo_cerrado(
        self,
        trabajo: Callable[[], _T],
        al_acabar: Callable[[_T], object],
        al_fallar: Callable[[ErrorJmax], object],
    ) -> None:
        """Close the data, and run a job that replaces them. They stay closed until `abrir`."""
        self._parar()

        def a_solas() -> _T:
            self._soltar()
            return trabajo()

        self._lanzar(self._escritor, a_solas, al_acabar, al_fallar)

    def leer(
        self,
        que: str,
        consulta: Callable[[Acceso, Conexion], _T],
        al_llegar: Callable[[_T], object],
    ) -> None:
        """Run `consulta` on one view of the data. Only the latest request for `que` is answered."""
        if not self.lista:
            return
        self._vigentes[que] = vez = object()

        def trabajo() -> list[_T]:
            if self._vigentes.get(que) is not vez:
                return []
            with self._leyendo.base.lectura() as con:
                return [consulta(self._leyendo, con)]

        def llega(resultado: list[_T]) -> None:
            if self._vigentes.get(que) is vez:
                del self._vigentes[que]
                al_llegar(resultado[0])

        def falla(error: ErrorJmax) -> None:
            if self._vigentes.get(que) is vez:
                del self._vigentes[que]
            self._avisar_del_fallo(error)

        self._lanzar(self._lector, trabajo, llega, falla)

    def escribir(
        self,
        cambio: Callable[[Acceso], _T],
        al_acabar: Callable[[_T], object] = lambda _resultado: None,
        al_fallar: Callable[[ErrorJmax], object] | None = None,
    ) -> None:
        if not self.lista:
            return

        def hecho(resultado: _T) -> None:
            al_acabar(resultado)
            self._ha_escrito()

        self._lanzar(
            self._escritor,
            lambda: cambio(self._escribiendo),
            hecho,
            al_fallar or self._avisar_del_fallo,
        )

    def guardar_ajustes(self, **cambios: object) -> bool:
        """A small file and not the database, so it is written here and is there at once."""
        try:
            ajustes.cambiar(casa(), **cambios)
        except ErrorJmax as error:
            self._avisar_del_fallo(error)
            return False
        return True

    def elegir_tema(self, tema: ajustes.Tema) -> None:
        aspecto().elegir(tema)
        self.guardar_ajustes(tema=tema)

    def aparte(
        self,
        trabajo: Callable[[Lugar, Event], _T],
        al_acabar: Callable[[_T], object],
        al_fallar: Callable[[ErrorJmax], object] | None = None,
        parar: Event | None = None,
    ) -> None:
        """A long job, which opens what it needs. It must end soon after its event is set."""
        if not self.lista:
            return
        lugar, parar = self.lugar, parar or Event()
        al_fallar = al_fallar or self._avisar_del_fallo

        def hecho(resultado: _T) -> None:
            al_acabar(resultado)
            self._ha_escrito()

        self._largos = {futuro: p for futuro, p in self._largos.items() if not futuro.done()}
        self._largos[self._lanzar(self._otros, lambda: trabajo(lugar, parar), hecho, al_fallar)] = (
            parar
        )

    def _ha_escrito(self) -> None:
        """Look as soon as the reads under way end, as they may have begun before the write."""
        self._escrito = True

    def sondear(self) -> None:
        """See whether anything changed. It waits for the pages, so that they cannot starve."""
        if self._vigentes:
            return
        self._escrito = False
        version, fijas = self._version, self.fijas

        def mirar(acceso: Acceso, _con: Conexion) -> tuple[int, Fijas, Catalogo] | None:
            ahora = acceso.base.version_de_los_datos(), acceso.promotor.fijas()
            return None if ahora == (version, fijas) else (*ahora, catalogo(acceso.base))

        self.leer("sondeo", mirar, self._cambiado)

    def _cambiado(self, estado: tuple[int, Fijas, Catalogo] | None) -> None:
        if estado is not None:
            primera = self._version is None
            self._version, self.fijas, self.catalogo = estado
            self._al_dia = False
            if primera:
                self.abierta.emit()
            self.cambio.emit()
        if not self._al_dia:
            self._al_dia = True
            self._lanzar(
                self._escritor,
                lambda: _ponerse_al_dia(self._escribiendo),
                lambda calificados: self._ha_escrito() if calificados else None,
                self._sin_ponerse_al_dia,
            )

    def _sin_ponerse_al_dia(self, error: ErrorJmax) -> None:
        self._al_dia = not isinstance(error, BaseBloqueada)  # a lock passes, so try again
        self._avisar_del_fallo(error)

    def cerrar(self) -> None:
        """Stop the long jobs, let the writes that were asked for finish, and close."""
        if self._cerrada:
            return
        self._cerrada = True
        self._parar()
        self._escritor.submit(self._soltar).result()
        for hilo in (self._escritor, self._lector, self._otros):
            hilo.shutdown()

    def _parar(self) -> None:
        self.cerrando.emit()
        self.lista = False
        self._epoca += 1
        self._reloj.stop()
        self._vigentes.clear()
        for parar in self._largos.values():
            parar.set()

    def _soltar(self) -> None:
        wait([*self._largos, self._lector.submit(lambda: None)])
        self.modelo_de_demo = None
        self._recursos.close()

    def _avisar_del_fallo(self, error: ErrorJmax) -> None:
        if isinstance(error, BaseDanada):
            self.danada.emit()
        self.fallo.emit(str(error))

    def _sin_copia(self, error: ErrorJmax) -> None:
        """Called on the guard's thread; the signals cross to the window's."""
        if isinstance(error, BaseDanada):
            self.danada.emit()
        self.aviso.emit(sin_copia(error))

    def _lanzar(
        self,
        hilo: ThreadPoolExecutor,
        trabajo: Callable[[], _T],
        al_acabar: Callable[[_T], object],
        al_fallar: Callable[[ErrorJmax], object],
    ) -> Future[None]:
        epoca = self._epoca

        def ejecutar() -> None:
            try:
                self._hecho.emit((epoca, al_acabar, trabajo()))
            except ErrorJmax as error:
                self._hecho.emit((epoca, al_fallar, error))
            except Detenido:
                self._hecho.emit((epoca, lambda _nada: None, None))
            except Exception as error:
                _registro.exception("unexpected failure in a background job")
                self._hecho.emit((epoca, al_fallar, fallo_inesperado(error)))

        self.pendientes += 1
        return hilo.submit(ejecutar)

    def _entregar(self, paquete: tuple[int, Callable[[object], object], object]) -> None:
        epoca, destino, valor = paquete
        try:
            if epoca == self._epoca:
                destino(valor)
                if self._escrito:
                    self.sondear()
        finally:
            self.pendientes -= 1


def _ponerse_al_dia(acceso: Acceso) -> int:
    """Each of these only reads when it has nothing to do. Returns how many turns were rescored."""
    cerrar_interrumpidos(acceso.base)
    buzon.vencer(acceso.base)
    calificados = calificaciones.cruzar(acceso.base)
    acceso.promotor.sincronizar()
    return calificados
