"""The Turnos page."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLineEdit, QMenu

from gui import formato
from gui.borrado import borrar
from gui.paginas.pagina import Destino, Pagina
from gui.paginas.turnos.lista import Lista
from gui.paginas.turnos.panel import Panel
from gui.piezas.banda import Banda
from gui.piezas.basicas import boton, columna, con_nombre, fila, partida, tarjeta
from gui.piezas.campos import con_opciones, ofrecer, poner
from gui.sesion import Sesion
from gui.tema import aspecto
from jmax.core import borrado
from jmax.core.calificaciones import calificar_turno
from jmax.core.filtro import Filtro
from jmax.idioma import _, marcar
from jmax.tablero.detalle import Detalle, detalle
from jmax.tablero.turnos import PAGINA, Busqueda, FilaDeTurno, opciones, turnos

_ESPERA_AL_TECLEAR_MS = 120


class Turnos(Pagina):
    nombre = "turnos"
    ayuda = marcar(
        "✓ acabó con respuesta, ✗ no, y ⚠ lo cortó un presupuesto. Un paso que falla no "
        "estropea su turno. Si uno se quedó sin señales, el culpable suele ser el servidor de "
        "modelos: comprueba que sigue vivo antes de subir el tope de silencio."
    )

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
        self.resultado = con_opciones(
            _("Resultado"),
            None,
            {
                _("Resultado"): None,
                _("✓ Cumplidos"): "cumplido",
                _("✗ No cumplidos"): "fallido",
                _("⚠ Agotados"): "agotado",
                _("⚠ Sin señales"): "callado",
            },
        )
        self.herramienta = con_opciones(_("Herramienta"), None, {_("Herramienta"): None})
        self.firma = con_opciones(_("Error"), None, {_("Error"): None})
        notas = {_("Estrellas"): None, _("Sin calificar"): "00", _("Con nota"): "15"}
        self.estrellas = con_opciones(
            _("Estrellas"), None, notas | {"★" * n: f"{n}{n}" for n in range(1, 6)}
        )
        self._cajas = (self.resultado, self.herramienta, self.firma, self.estrellas)
        for caja in self._cajas:
            caja.activated.connect(lambda: self.cargar())
        self.acotacion = Banda(boton(_("Ver todos"), self._desacotar, "enlace"), cerrable=False)

        self.lista = Lista(
            _("Turnos"), _("Ningún turno coincide. Cambia la búsqueda o amplía el periodo.")
        )
        self.al_lado = boton(
            _("Comparar"),
            self._fijar_al_lado,
            "enlace",
            _("Lo deja a un lado, para elegir otro y verlos juntos."),
        )
        self.borrar = boton(_("Borrar"), lambda: None, "enlace")
        menu = QMenu(self.borrar)
        menu.addAction(_("Este turno…"), partial(self._borrar, chat=False))
        menu.addAction(_("Todo su chat…"), partial(self._borrar, chat=True))
        self.borrar.setMenu(menu)
        self.panel = Panel(self.borrar, self.al_lado)
        self.soltar = boton(_("Cerrar"), partial(self._poner_al_lado, None), "enlace")
        self.fijo = Panel(self.soltar, navegable=False)
        self.lista.cambiada.connect(self._cargar_el_turno)
        self.lista.abierta.connect(self.panel.cascada.setFocus)
        self.lista.calificado.connect(lambda n: self._calificar(self.lista.elegida, n))
        self.panel.saltar.connect(self.lista.saltar)
        for panel in (self.panel, self.fijo):
            panel.estrellas.elegidas.connect(partial(self._calificar_el_mostrado, panel))
        self._izquierda = tarjeta(
            self.buscador, fila(*self._cajas), self.acotacion, self.lista, crece=self.lista
        )
        self._division = partida(self._izquierda, self.panel, (8, 5))
        self._division.addWidget(self.fijo)
        self.setLayout(columna(self._division))
        self._poner_al_lado(None)

    @property
    def busqueda(self) -> Busqueda:
        notas = self.estrellas.currentData()
        return replace(
            self._acotada,
            texto=self.buscador.text(),
            resultado=self.resultado.currentData(),
            herramienta=self.herramienta.currentData(),
            firma=self.firma.currentData(),
            estrellas=notas and (int(notas[0]), int(notas[1])),
        )

    def ir_a(self, destino: Destino) -> None:
        busqueda = destino.busqueda
        self._acotada, self._pedido = busqueda, destino.turno
        self.buscador.setText(busqueda.texto)
        self._ofrecer([], [], busqueda)
        notas = busqueda.estrellas and "".join(map(str, busqueda.estrellas))
        for caja, valor in zip(
            self._cajas,
            (busqueda.resultado, busqueda.herramienta, busqueda.firma, notas),
            strict=True,
        ):
            poner(caja, valor)
        self.acotacion.decir(_en_palabras(busqueda))

    def mostrar(self, filtro: Filtro) -> None:
        super().mostrar(filtro)
        self._cargar_el_fijado()
        self.sesion.leer(
            "opciones",
            lambda _a, con: opciones(con, filtro),
            lambda o: self._ofrecer(*o, self.busqueda),
        )

    def _ofrecer(self, herramientas: list[str], firmas: list[str], elegida: Busqueda) -> None:
        for caja, nombres, valor in (
            (self.herramienta, herramientas, elegida.herramienta),
            (self.firma, firmas, elegida.firma),
        ):
            ofrecer(caja, list(dict.fromkeys([*nombres, *filter(None, [valor])])))

    def _fijar_al_lado(self) -> None:
        self._poner_al_lado(self.panel.detalle)
        self.lista.saltar(1)
        self.enfocar()

    def _poner_al_lado(self, fijado: Detalle | None) -> None:
        """With two panels, the list keeps only its questions."""
        self.fijo.poner(fijado)
        self.fijo.setVisible(fijado is not None)
        for n in range(2, self.lista.modelo.columnCount()):
            self.lista.setColumnHidden(n, fijado is not None)
        for caja in self._cajas:
            caja.setVisible(fijado is None)
        self._izquierda.setMinimumWidth(200 if fijado else 480)
        self._division.setSizes([3000, 4000, 4000] if fijado else [8000, 5000, 0])

    def _calificar_el_mostrado(self, panel: Panel, estrellas: int) -> None:
        self._calificar(panel.detalle.fila if panel.detalle else None, estrellas)

    def buscar(self) -> None:
        self.buscador.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def enfocar(self) -> None:
        self.lista.setFocus()

    def olvidar(self) -> None:
        self.ir_a(Destino())
        self._cargada = None
        self.lista.poner([])
        self.panel.poner(None)
        self._poner_al_lado(None)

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

    def _cargar_el_fijado(self) -> None:
        if fijado := self.fijo.detalle:
            filtro = self.filtro
            self.sesion.leer(
                "fijado",
                lambda _a, con: detalle(con, filtro, fijado.fila.n),
                self._llega_el_fijado,
            )

    def _llega_el_fijado(self, visto: Detalle | None) -> None:
        if visto is None:
            self._poner_al_lado(None)
        elif self.fijo.detalle:
            self.fijo.poner(visto)

    def _borrar(self, *, chat: bool) -> None:
        if self.panel.detalle:
            turno = self.panel.detalle.turno
            que, id = (borrado.un_chat, turno.chat) if chat else (borrado.un_turno, turno.id)
            borrar(self.sesion, self, lambda con: que(con, id, turno.origen))

    def _calificar(self, turno: FilaDeTurno | None, estrellas: int) -> None:
        if turno is not None:
            self.sesion.escribir(
                lambda a: calificar_turno(a.base, turno.id, turno.origen, estrellas or None)
            )

    def _desacotar(self) -> None:
        self.ir_a(Destino())
        self.cargar()


def _en_palabras(busqueda: Busqueda) -> str | None:
    """What narrows the list and has no control of its own."""
    if tope := busqueda.estrangulados_por:
        return _(
            "Cumplidos que cortaría un tope de {pasos} pasos, {segundos} y {silencio} de silencio",
            pasos=tope.pasos,
            segundos=formato.duracion(tope.segundos),
            silencio=formato.duracion(tope.silencio),
        )
    if busqueda.entre:
        desde, hasta = map(formato.momento, busqueda.entre)
        return _(
            "Turnos a los que afecta el cambio, del {desde} al {hasta}", desde=desde, hasta=hasta
        )
    if busqueda.pista:
        return _("Turnos que recibieron la pista «{texto}»", texto=busqueda.pista[1])
    if busqueda.peldano:
        return _("Turnos en los que se probó «{nombre}»", nombre=busqueda.peldano)
    if busqueda.falla:
        return _("Turnos en los que falló {herramienta}", herramienta=busqueda.falla)
    return None
