"""The Conversar page."""

from collections.abc import Callable
from threading import Event
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QPlainTextEdit

from gui import formato
from gui.paginas.conversar.conexion import Conexion
from gui.paginas.conversar.hilo import Hilo, Intercambio
from gui.paginas.conversar.puente import Noticias, Puente
from gui.paginas.pagina import Pagina
from gui.piezas.banda import Banda
from gui.piezas.basicas import (
    ELASTICO,
    MARGEN,
    Rotulo,
    boton,
    columna,
    con_nombre,
    entonar,
    fila,
    tarjeta,
)
from gui.piezas.celdas import Celda, Columna
from gui.piezas.tabla import DOS_LINEAS, Tabla
from gui.sesion import Sesion
from gui.tema import letra_fija
from jmax.agente import Resultado, run_turn
from jmax.core.calificaciones import calificar_turno
from jmax.core.lugar import Lugar
from jmax.core.turno import ORIGEN_LOCAL, Paso
from jmax.errores import ErrorJmax
from jmax.idioma import _, marcar
from jmax.tablero.chats import Chat, chats, del_chat
from jmax.tablero.detalle import Detalle

_PARA_LEER_MS = 500  # else a double click would also allow the call that comes next
_TURNOS_POR_TANDA = 300  # looked through for chats, each time the list asks for more


class _Pregunta(QPlainTextEdit):
    enviada = Signal()

    def keyPressEvent(self, evento: QKeyEvent) -> None:
        es_intro = evento.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if es_intro and not evento.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.enviada.emit()
        else:
            super().keyPressEvent(evento)


class Permiso(QFrame):
    """Shows a call whole. It never takes the focus, so that typing cannot approve it."""

    def __init__(self, contestar: Callable[[bool], object]) -> None:
        super().__init__()
        self.setProperty("estilo", "banda")
        entonar(self, "aviso")
        self._titulo = Rotulo(estilo="fuerte")
        self.detalle = con_nombre(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True), _("Argumentos")
        )
        self.detalle.setFont(letra_fija())
        self.si = boton(_("&Permitir"), lambda: contestar(True), "principal")
        self._espera = QTimer(self, singleShot=True, interval=_PARA_LEER_MS)
        self._espera.timeout.connect(lambda: self.si.setEnabled(True))
        self.no = boton(_("&Denegar"), lambda: contestar(False))
        self.setLayout(
            columna(fila(self._titulo, ELASTICO, self.no, self.si), self.detalle, margen=12)
        )
        self.hide()

    def pedir(self, herramienta: str, argumentos: str) -> None:
        lineas = argumentos.count("\n") + 1 + len(argumentos) // 80
        largo = _(" (desplázate para verlo entero)") * (lineas > 7)
        self._titulo.poner(_("⚠ El modelo quiere usar {nombre}", nombre=herramienta) + largo)
        self.detalle.setPlainText(argumentos)
        self.detalle.setFixedHeight(min(lineas, 7) * self.detalle.fontMetrics().lineSpacing() + 20)
        self.si.setEnabled(False)
        self._espera.start()
        self.show()


class Conversar(Pagina):
    nombre = "conversar"
    ayuda = marcar(
        "El modelo lee lo que quiera de la carpeta, y eso viaja a su servidor. Para escribir o "
        "lanzar una orden te pide permiso. Cada turno queda grabado, y de sus fallos salen las "
        "pistas."
    )
    necesita_turnos = False
    con_filtro = False

    def __init__(self, sesion: Sesion) -> None:
        super().__init__(sesion)
        self.chat: str | None = None
        self._turnos_mirados = _TURNOS_POR_TANDA
        self._puente: Puente | None = None  # while a turn runs
        self._vivo: Intercambio
        self._enviada = ""
        self._noticias = Noticias(self)
        for senal, destino in (
            (self._noticias.texto, self._texto),
            (self._noticias.llamada, self._llamada),
            (self._noticias.paso, self._paso),
            (self._noticias.aviso, self._aviso),
            (self._noticias.permiso, self._pedir_permiso),
        ):
            senal.connect(self._si_sigue(destino), Qt.ConnectionType.QueuedConnection)

        self.mensaje = Banda()
        self.conexion = Conexion(sesion)
        self.conexion.dicho.connect(self.mensaje.decir)
        self.chats: Tabla[Chat] = Tabla(
            _("Chats"),
            [
                Columna(
                    "",
                    _("Su primera pregunta."),
                    lambda c: Celda(c.titulo, formato.momento(c.ultimo)),
                )
            ],
            lambda chat: chat.id,
            vacia=_("Aquí saldrán tus chats."),
            alto=DOS_LINEAS,
        )
        self.chats.horizontalHeader().hide()
        self.chats.cambiada.connect(self._abrir_el_elegido)
        self.nuevo = boton(_("Nuevo chat"), self._empezar_otro)
        self.hilo = Hilo()
        self.hilo.calificado.connect(self._calificar)
        self.permiso = Permiso(self._contestar)
        self.pregunta = con_nombre(_Pregunta(tabChangesFocus=True), _("Pregunta"))
        self.pregunta.setPlaceholderText(
            _("Escribe tu pregunta. Intro la envía; Mayús+Intro añade una línea.")
        )
        self.pregunta.setFixedHeight(60)
        self.pregunta.enviada.connect(self._enviar)
        self.enviar = boton(_("Enviar"), self._enviar, "principal")
        self.parar = boton(_("Parar"), self._parar, ayuda="Esc")
        self.parar.setShortcut(Qt.Key.Key_Escape)

        c = self.conexion
        pie = fila(c.elegir_carpeta, c.carpeta, c.modo, self.parar, self.enviar, crece=c.carpeta)
        centro = tarjeta(self.hilo, self.permiso, self.pregunta, pie, crece=self.hilo)
        lista = tarjeta(self.nuevo, self.chats, crece=self.chats, margen=12)
        lista.setFixedWidth(248)
        abajo = fila(lista, centro, hueco=MARGEN, crece=centro)
        self.setLayout(columna(c, self.mensaje, abajo, hueco=MARGEN, crece=abajo))
        self._ocupar(None)

    def cargar(self) -> None:
        cuantos = self._turnos_mirados

        def llegan(leidos: tuple[list[Chat], bool]) -> None:
            self.chats.poner(leidos[0])
            self.chats.modelo.pedir_mas = self._mas_chats if leidos[1] else None
            if self.chats.elegida is None:
                self.chats.elegir(self.chat)

        self.sesion.leer("chats", lambda _a, con: chats(con, cuantos), llegan)
        self._cargar_el_chat()

    def enfocar(self) -> None:
        self.pregunta.setFocus()

    def olvidar(self) -> None:
        self._ocupar(None)
        self.conexion.modo.setCurrentIndex(0)
        self.chats.poner([])
        self._abrir(None)

    def al_entrar(self) -> None:
        self.conexion.cargar()
        self.hilo.vacio.poner(
            _("Aquí contesta un modelo de mentira. Prueba con «Lee acta.txt» o «Escribe una nota».")
            if self.sesion.demo
            else _(
                "Elige un servidor y una carpeta, y pregunta. Cada turno queda grabado en el panel."
            )
        )

    def _mas_chats(self) -> None:
        self._turnos_mirados += _TURNOS_POR_TANDA
        self.cargar()

    def _cargar_el_chat(self) -> None:
        def llegan(detalles: list[Detalle]) -> None:
            if self.chat == chat and self._puente is None:
                self.hilo.poner(detalles)

        if (chat := self.chat) is not None and self._puente is None:
            self.sesion.leer("chat", lambda _a, con: del_chat(con, chat), llegan)

    def _abrir(self, chat: str | None) -> None:
        self.chat = chat
        self.mensaje.decir(None)
        self.hilo.vaciar()
        self._cargar_el_chat()

    def _abrir_el_elegido(self) -> None:
        if (elegido := self.chats.elegida) and elegido.id != self.chat and self._puente is None:
            self._abrir(elegido.id)

    def _empezar_otro(self) -> None:
        self.chats.selectionModel().clear()
        self._abrir(None)
        self.enfocar()

    def _calificar(self, turno: str, estrellas: int) -> None:
        self.sesion.escribir(
            lambda a: calificar_turno(a.base, turno, ORIGEN_LOCAL, estrellas or None)
        )

    def _enviar(self) -> None:
        pregunta, chat = self.pregunta.toPlainText().strip(), self.chat
        if not pregunta or self._puente:
            return
        try:
            opciones = self.conexion.opciones()
        except ErrorJmax as error:
            self.mensaje.decir(str(error), "aviso")
            return
        puente = Puente(self._noticias, Event())

        def turno(lugar: Lugar, parar: Event) -> Resultado:
            return run_turn(
                pregunta, opciones, chat=chat, oyente=puente, parar=parar, registro=lugar
            )

        self.mensaje.decir(None)
        self.pregunta.clear()
        self.enfocar()
        self._enviada, self._vivo = pregunta, self.hilo.nuevo(pregunta)
        self._vivo.decir(_("Esperando al modelo…"))
        self._ocupar(puente)
        self.sesion.aparte(turno, self._acabar, self._fallar, puente.parar)

    def _ocupar(self, puente: Puente | None) -> None:
        self._puente = puente
        self.permiso.hide()
        self.atencion.emit(False)
        self.parar.setVisible(puente is not None)
        self.enviar.setVisible(puente is None)
        for control in (self.chats, self.nuevo, self.conexion.modo):
            control.setEnabled(puente is None)

    def _si_sigue(self, destino: Callable[..., None]) -> Callable[..., None]:
        def entregar(puente: Puente, *datos: Any) -> None:
            if puente is self._puente:
                destino(*datos)

        return entregar

    def _texto(self, trozo: str) -> None:
        self._vivo.decir("")
        self._vivo.escribir(trozo)

    def _llamada(self, herramienta: str) -> None:
        self._vivo.responder(None)
        self._vivo.decir(_("Usando {nombre}…", nombre=herramienta))

    def _paso(self, paso: Paso) -> None:
        self._vivo.anadir(paso)
        self._vivo.decir(_("Esperando al modelo…"))

    def _aviso(self, texto: str) -> None:
        self.mensaje.decir(texto, "aviso")

    def _pedir_permiso(self, herramienta: str, argumentos: str) -> None:
        self._vivo.decir(_("Esperando tu permiso…"))
        self.permiso.pedir(herramienta, argumentos)
        self.atencion.emit(True)
        QApplication.alert(self.window())

    def _contestar(self, permitido: bool) -> None:
        if self._puente and not self.permiso.isHidden():
            self.enfocar()
            self.permiso.hide()
            self.atencion.emit(False)
            self._vivo.decir(_("Trabajando…"))
            self._puente.contestacion.put(permitido)

    def _parar(self) -> None:
        if self._puente:
            self._puente.parar.set()

    def _acabar(self, fin: Resultado) -> None:
        self._ocupar(None)
        vivo = self._vivo
        vivo.responder(fin.respuesta)
        vivo.decir(fin.problema or "", "mal" if fin.error else "aviso")
        if fin.error and not fin.pasos and not self.pregunta.toPlainText():
            self.pregunta.insertPlainText(self._enviada)  # ready to send again
        if fin.grabado:
            vivo.id, self.chat = fin.id, fin.chat
        self.cargar()

    def _fallar(self, error: ErrorJmax) -> None:
        self._acabar(Resultado("", "", error=str(error)))
