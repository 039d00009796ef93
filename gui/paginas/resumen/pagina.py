"""The Resumen page."""

from datetime import date
from functools import partial

from PySide6.QtCore import Signal

from gui.paginas.pagina import Destino, Pagina
from gui.paginas.resumen import columnas
from gui.paginas.resumen.que_hacer import QueHacer
from gui.paginas.resumen.titulares import TITULOS, Titular
from gui.piezas.basicas import (
    ELASTICO,
    HUECO,
    MARGEN,
    Renglon,
    Rotulo,
    boton,
    columna,
    desplazable,
    fila,
    tarjeta,
)
from gui.piezas.grafica import Grafica, medidas
from gui.piezas.tabla import DOS_LINEAS, Tabla
from gui.sesion import Sesion
from jmax.idioma import _, marcar, plural
from jmax.tablero.secciones import Tablero, tablero
from jmax.tablero.turnos import Busqueda

_MODELOS_A_LA_VISTA = 16


class Resumen(Pagina):
    nombre = "resumen"
    ayuda = marcar(
        "Cinco minutos a la semana bastan. Mira primero los agotados y cuánto cumple cada modelo; "
        "después, si ha crecido algún hueco; y si cambiaste algo, compáralo con antes. Qué hacer "
        "ordena todo eso por los turnos y el tiempo que hay en juego."
    )

    atender = Signal(object)  # a finding
    huecos_pedidos = Signal()
    comparacion_pedida = Signal()
    informe_pedido = Signal()

    def __init__(self, sesion: Sesion) -> None:
        super().__init__(sesion)
        self.visto: Tablero | None = None
        self.titulares = [Titular(titulo) for titulo in TITULOS]
        for titular in self.titulares:
            destino = Destino(Busqueda(resultado=titular.titulo.resultado))
            titular.clicked.connect(partial(self._ir, destino))

        self.que_hacer = QueHacer(sesion)
        self.que_hacer.atendido.connect(self.atender)
        # The weekly routine, each step a click away.
        self.ver_modelos = boton(_("Modelos"), self._bajar_a_los_modelos, "enlace")
        self.ver_huecos = boton(_("Huecos"), self.huecos_pedidos.emit, "enlace")
        self.comparar = boton(_("Comparar con antes"), self.comparacion_pedida.emit, "enlace")
        self.informe = boton(_("Informe semanal…"), self.informe_pedido.emit, "enlace")
        for paso in (self.ver_modelos, self.ver_huecos, self.comparar, self.informe):
            self.que_hacer.cabecera.addWidget(paso)

        self.cerebros = Tabla(
            _("Modelos"),
            columnas.de_los_cerebros(),
            lambda c: (c.modelo, c.donde),
            vacia=_("Ningún turno pasa este filtro. Prueba otro periodo, modelo u origen."),
            alto=DOS_LINEAS,
        )
        self.cerebros.abierta.connect(self._abrir_el_modelo)
        self.sueltas = Renglon(estilo="nota")
        self.sueltas.hide()

        self.graficas = [Grafica(medida) for medida in medidas()]
        parejas = [fila(*self.graficas[n : n + 2], hueco=MARGEN) for n in (0, 2)]
        for grafica in self.graficas:
            grafica.elegido.connect(self._abrir_el_tramo)

        nota = Rotulo(_("Doble clic en una cifra para ver sus turnos"), "nota")
        self._de_modelos = tarjeta(
            fila(Rotulo(_("Modelos"), "titulo"), ELASTICO, nota), self.cerebros, self.sueltas
        )
        caja = columna(
            fila(*self.titulares, hueco=MARGEN),
            self.que_hacer,
            parejas[0],
            self._de_modelos,
            parejas[1],
            ELASTICO,
            hueco=MARGEN,
        )
        caja.setContentsMargins(0, 0, HUECO // 2, 0)
        self.area = desplazable(caja)
        self.setLayout(columna(self.area))

    def cargar(self) -> None:
        filtro, fijas = self.filtro, self.sesion.fijas.pistas
        self.sesion.leer("resumen", lambda a, _con: tablero(a.base, filtro, fijas), self._poner)

    def enfocar(self) -> None:
        self.que_hacer.tabla.setFocus()

    def _poner(self, visto: Tablero) -> None:
        self.visto = visto
        for titular in self.titulares:
            titular.poner(visto)
        self.que_hacer.poner(visto.hallazgos, visto.apartados)
        self.ver_huecos.setText(f"{_('Huecos')} ({len(visto.consejos.huecos)})")
        self.cerebros.poner(visto.cerebros)
        self.cerebros.ajustar_el_alto(_MODELOS_A_LA_VISTA)
        ids = ", ".join(f"{s.chat} / {s.respuesta_id}" for s in visto.sin_turno)
        self.sueltas.poner(
            plural(
                "{n} calificación espera a su turno: {ids}",
                "{n} calificaciones esperan a su turno: {ids}",
                visto.en_espera,
                ids=ids,
            )
        )
        self.sueltas.setVisible(bool(visto.sin_turno))
        for grafica in self.graficas:
            grafica.poner(visto.series, visto.cambios, visto.sin_fecha)

    def _ir(self, destino: Destino, _pulsado: bool = False) -> None:
        self.ver_turnos.emit(destino)

    def _bajar_a_los_modelos(self) -> None:
        self.area.verticalScrollBar().setValue(self._de_modelos.y())
        self.cerebros.setFocus()

    def _abrir_el_modelo(self) -> None:
        if cerebro := self.cerebros.elegida:
            titulo = self.cerebros.modelo.columnas[self.cerebros.currentIndex().column()].titulo
            resultado = next((t.resultado for t in TITULOS if _(t.nombre) == titulo), None)
            self._ir(Destino(Busqueda(resultado=resultado), cerebro.modelo))

    def _abrir_el_tramo(self, modelo: str | None, dias: tuple[date, date]) -> None:
        self._ir(Destino(modelo=modelo, dias=dias))
