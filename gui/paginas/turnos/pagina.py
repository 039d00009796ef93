"""The Turnos page."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLineEdit

from gui.filtros import desplegable
from gui.paginas.pagina import Destino, Pagina
from gui.paginas.turnos.lista import Lista
from gui.paginas.turnos.panel import Panel
from gui.piezas.banda import Banda
from gui.piezas.basicas import boton, columna, con_nombre, fila, partida, tarjeta
from gui.sesion import Sesion
from gui.tema import aspecto
from jmax.core.calificaciones import calificar_turno
from jmax.core.filtro import Filtro
from jmax.idioma import _, marcar
from jmax.tablero.detalle import detalle
from jmax.tablero.turnos import PAGINA, Busqueda, FilaDeTurno, turnos

_ESPERA_AL_TECLEAR_MS = 120


class Turnos(Pagina):
    nombre = "turnos"
    titulo = marcar("Turnos")

    def __init__(self, sesion: Sesion) -> None:
        super().__init__(sesion)
        self._acotada = Busqueda()  # what another page asked for
        self._cargada: tuple[Filtro, Busqueda] | None = None
        self._pedido: int | None = None  # a turn to open when the list arrives
        self.buscador = con_nombre(
            QLineEdit(
                placeholderText=_("Buscar en preguntas, respuestas, argumentos y errores"),
                clearButtonEnabled=True,
            ),
            _("Buscar"),
        )
        self.buscador.addAction(aspecto().icono("buscar"), QLineEdit.ActionPosition.LeadingPosition)
        espera = QTimer(self, singleShot=True, interval=_ESPERA_AL_TECLEAR_MS)
        espera.timeout.connect(self.cargar)
        self.buscador.textEdited.connect(lambda: espera.start())
        self.buscador.returnPressed.connect(self.enfocar)
        self.resultado = desplegable(_("Resultado"), 152)
        for texto, valor in (
            (_("Todos los turnos"), None),
            (_("✓ Cumplidos"), "cumplido"),
            (_("✗ No cumplidos"), "fallido"),
            (_("⚠ Agotados"), "agotado"),
            (_("⚠ Sin señales"), "callado"),
        ):
            self.resultado.addItem(texto, valor)
        self.resultado.activated.connect(lambda: self.cargar())
        self.acotacion = Banda(boton(_("Ver todos"), self._desacotar, "enlace"), cerrable=False)

        self.lista = Lista()
        self.panel = Panel()
        self.lista.cambiada.connect(self._cargar_el_turno)
        self.lista.abierta.connect(self.panel.cascada.setFocus)
        self.lista.calificado.connect(lambda n: self._calificar(self.lista.elegida, n))
        self.panel.estrellas.elegidas.connect(
            lambda n: self._calificar(self.panel.detalle.fila if self.panel.detalle else None, n)
        )
        izquierda = tarjeta(
            fila(self.buscador, self.resultado), self.acotacion, self.lista, crece=self.lista
        )
        izquierda.setMinimumWidth(480)
        self.setLayout(columna(partida(izquierda, self.panel, (8, 5))))

    @property
    def busqueda(self) -> Busqueda:
        return replace(
            self._acotada, texto=self.buscador.text(), resultado=self.resultado.currentData()
        )

    def ir_a(self, destino: Destino) -> None:
        self._acotada, self._pedido = destino.busqueda, destino.turno
        self.buscador.setText(destino.busqueda.texto)
        self.resultado.setCurrentIndex(max(self.resultado.findData(destino.busqueda.resultado), 0))
        self.acotacion.decir(_en_palabras(destino.busqueda))

    def buscar(self) -> None:
        self.buscador.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def enfocar(self) -> None:
        self.lista.setFocus()

    def olvidar(self) -> None:
        self.ir_a(Destino())
        self._cargada = None
        self.lista.poner([])
        self.panel.poner(None)

    def cargar(self) -> None:
        """Reload as many rows as are loaded, so that the list keeps its place."""
        pedida = filtro, busqueda = self.filtro, self.busqueda
        nueva = pedida != self._cargada
        hasta = self.lista.filas[-1].orden if self.lista.filas and not nueva else None
        cuantos = PAGINA if hasta is None else len(self.lista.filas) + PAGINA
        self.lista.modelo.pedir_mas = None

        def llegan(leidas: list[FilaDeTurno]) -> None:
            # The extra page makes room for new turns; kept whole, it would grow at each refresh.
            filas = [f for n, f in enumerate(leidas) if n < PAGINA or f.orden >= (hasta or 0)]
            quedan = len(leidas) == cuantos or len(filas) < len(leidas)
            self._cargada = pedida
            self.lista.poner(filas, arriba=nueva)
            self.lista.modelo.pedir_mas = self._cargar_mas if quedan else None
            if self._pedido is not None:
                self.lista.elegir(self._pedido)
                self._pedido = None
            self.lista.elegir_alguna()
            self._cargar_el_turno()

        self.sesion.leer(
            "turnos", lambda _a, con: turnos(con, filtro, busqueda, cuantos=cuantos), llegan
        )

    def _cargar_mas(self) -> None:
        if self._cargada is None:
            return
        (filtro, busqueda), ultimo = self._cargada, self.lista.filas[-1].orden

        def llegan(filas: list[FilaDeTurno]) -> None:
            self.lista.modelo.anadir(filas)
            self.lista.modelo.pedir_mas = self._cargar_mas if len(filas) == PAGINA else None

        self.sesion.leer(
            "turnos", lambda _a, con: turnos(con, filtro, busqueda, antes_de=ultimo), llegan
        )

    def _cargar_el_turno(self) -> None:
        elegida, filtro = self.lista.elegida, self.filtro
        self.sesion.leer(
            "turno",
            lambda _a, con: None if elegida is None else detalle(con, filtro, elegida.n),
            self.panel.poner,
        )

    def _calificar(self, turno: FilaDeTurno | None, estrellas: int) -> None:
        if turno is not None:
            self.sesion.escribir(
                lambda a: calificar_turno(a.base, turno.id, turno.origen, estrellas or None)
            )

    def _desacotar(self) -> None:
        self.ir_a(Destino())
        self.cargar()


def _en_palabras(busqueda: Busqueda) -> str | None:
    if busqueda.firma and busqueda.salida:
        return _(
            "Turnos en los que «{firma}» se resolvió con {herramienta}",
            firma=busqueda.firma,
            herramienta=busqueda.salida,
        )
    if busqueda.firma:
        return _("Turnos con el error «{firma}»", firma=busqueda.firma)
    if busqueda.pista:
        return _("Turnos que recibieron la pista «{texto}»", texto=busqueda.pista[1])
    if busqueda.peldano:
        return _("Turnos en los que se probó «{nombre}»", nombre=busqueda.peldano)
    if busqueda.falla:
        return _("Turnos en los que falló {herramienta}", herramienta=busqueda.falla)
    if busqueda.herramienta:
        return _("Turnos que usaron {herramienta}", herramienta=busqueda.herramienta)
    return None
