"""The Resumen page."""

from datetime import date
from functools import partial

from PySide6.QtCore import QModelIndex, Qt

from gui import formato
from gui.paginas.pagina import Destino, Pagina
from gui.paginas.resumen import columnas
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
from gui.piezas.grafica import Grafica, Medida
from gui.piezas.tabla import DOS_LINEAS, Tabla
from gui.sesion import Sesion
from jmax.idioma import _, marcar, plural
from jmax.tablero.secciones import Tablero, tablero
from jmax.tablero.turnos import Busqueda

_HALLAZGOS_A_LA_VISTA = 3
_MODELOS_A_LA_VISTA = 16


def _medidas() -> list[Medida]:
    def decimal(valor: float | None) -> str:
        return formato.numero(valor, 1)

    def eje(valor: float) -> str:
        return formato.region().toString(float(valor), "g", 6)

    return [
        Medida(
            "cumple", _("Cumple"), _("% de los turnos"), formato.porciento, formato.porciento, 0, 1
        ),
        Medida("puntaje", _("Puntaje"), _("puntos de media"), decimal, eje, None),
        Medida("pasos", _("Pasos"), _("pasos de media"), decimal, eje),
        Medida("seg", _("Duración"), _("segundos de media"), formato.duracion, eje),
    ]


class Resumen(Pagina):
    nombre = "resumen"
    titulo = marcar("Resumen")

    def __init__(self, sesion: Sesion) -> None:
        super().__init__(sesion)
        self.visto: Tablero | None = None
        self._todos = False
        self.titulares = [Titular(titulo) for titulo in TITULOS]
        for titular in self.titulares:
            destino = Destino(Busqueda(resultado=titular.titulo.resultado))
            titular.clicked.connect(partial(self._ir, destino))

        self.hallazgos = Tabla(
            _("Qué hacer"),
            columnas.de_los_hallazgos(),
            lambda h: (h.tipo, h.modelo, h.clave),
            vacia=_("✓ Nada pide tu atención en este periodo."),
        )
        self.hallazgos.horizontalHeader().hide()
        self.hallazgos.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.hallazgos.clicked.connect(self._atender)
        self.hallazgos.abierta.connect(self._atender)
        self._mas = boton("", self._desplegar, "enlace")
        self._mas.hide()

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

        self.graficas = [Grafica(medida) for medida in _medidas()]
        parejas = [fila(*self.graficas[n : n + 2], hueco=MARGEN) for n in (0, 2)]
        for n, grafica in enumerate(self.graficas):
            parejas[n // 2].setStretch(n % 2, 1)
            grafica.elegido.connect(self._abrir_el_tramo)

        nota = Rotulo(_("Doble clic en una cifra para ver sus turnos"), "nota")
        caja = columna(
            fila(*self.titulares, hueco=MARGEN),
            tarjeta(fila(Rotulo(_("Qué hacer"), "titulo"), ELASTICO, self._mas), self.hallazgos),
            parejas[0],
            tarjeta(
                fila(Rotulo(_("Modelos"), "titulo"), ELASTICO, nota), self.cerebros, self.sueltas
            ),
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
        self.hallazgos.setFocus()

    def _poner(self, visto: Tablero) -> None:
        self.visto = visto
        for titular in self.titulares:
            titular.poner(visto)
        self._poner_hallazgos()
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
            grafica.poner(visto.series, visto.sin_fecha)

    def _poner_hallazgos(self) -> None:
        todos = self.visto.hallazgos if self.visto else []
        self.hallazgos.poner(todos if self._todos else todos[:_HALLAZGOS_A_LA_VISTA])
        self.hallazgos.ajustar_el_alto(len(todos) + 1)
        self._mas.setText(_("Ver menos") if self._todos else _("Ver los {n}", n=len(todos)))
        self._mas.setVisible(len(todos) > _HALLAZGOS_A_LA_VISTA)

    def _desplegar(self) -> None:
        self._todos = not self._todos
        self._poner_hallazgos()

    def _ir(self, destino: Destino, _pulsado: bool = False) -> None:
        self.ver_turnos.emit(destino)

    def _atender(self, _indice: QModelIndex | None = None) -> None:
        if (hallazgo := self.hallazgos.elegida) is None:
            return
        if hallazgo.clave is not None:
            self.editar_pista.emit(hallazgo.clave)
        else:
            self._ir(Destino(hallazgo.busqueda or Busqueda(), hallazgo.modelo))

    def _abrir_el_modelo(self) -> None:
        if cerebro := self.cerebros.elegida:
            titulo = self.cerebros.modelo.columnas[self.cerebros.currentIndex().column()].titulo
            resultado = next((t.resultado for t in TITULOS if _(t.nombre) == titulo), None)
            self._ir(Destino(Busqueda(resultado=resultado), cerebro.modelo))

    def _abrir_el_tramo(self, modelo: str | None, dias: tuple[date, date]) -> None:
        self._ir(Destino(modelo=modelo, dias=dias))
