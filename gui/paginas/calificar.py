"""The Calificar page: rating at speed, and what the stars say."""

from typing import Any

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QTabBar

from gui import formato
from gui.paginas.pagina import Destino, Pagina
from gui.paginas.turnos.lista import Lista
from gui.paginas.turnos.panel import Panel
from gui.piezas import estrellas
from gui.piezas.basicas import Renglon, boton, columna, con_nombre, envolver, fila, partida, tarjeta
from gui.piezas.celdas import Celda, Columna
from gui.piezas.tabla import DOS_LINEAS, Tabla
from gui.sesion import Sesion
from jmax.core.calificaciones import SinTurno, calificar_turno
from jmax.idioma import _, marcar
from jmax.tablero.detalle import detalle
from jmax.tablero.turnos import Busqueda, FilaDeTurno
from jmax.tablero.valoraciones import CANDIDATOS, Notas, Valoraciones, valoraciones


def _por_modelo() -> Tabla[Notas]:
    def cuantas(n: int) -> Columna[Notas]:
        def celda(notas: Notas) -> Celda:
            return Celda(
                str(notas.reparto[n - 1]), barra=(notas.reparto[n - 1], max(notas.reparto))
            )

        return Columna("★" * n, estrellas.en_palabras(n), celda, 120)

    columnas: list[Columna[Notas]] = [
        Columna(
            _("Modelo"),
            _("Y cuántos de sus turnos tienen nota."),
            lambda n: Celda(
                n.modelo,
                _("{n} de {total}", n=n.cifras.calificados, total=n.cifras.turnos),
                modelo=n.modelo,
            ),
        ),
        Columna(
            _("Estrellas"),
            _("Media de los turnos calificados."),
            lambda n: formato.numero(n.cifras.estrellas, 1),
            80,
            True,
            lambda n: n.cifras.estrellas,
        ),
        *map(cuantas, range(1, estrellas.CUANTAS + 1)),
    ]
    vacia = _("Ningún turno pasa este filtro. Prueba otro periodo, modelo u origen.")
    return Tabla(_("Por modelo"), columnas, lambda n: n.modelo, vacia=vacia, alto=DOS_LINEAS)


def _sin_turno() -> Tabla[SinTurno]:
    ayuda = _("Ningún turno tiene estos ids, o los tienen varios.")
    columnas: list[Columna[SinTurno]] = [
        Columna("Chat", ayuda, lambda s: s.chat),
        Columna(_("Respuesta"), ayuda, lambda s: s.respuesta_id),
        Columna(_("Origen"), ayuda, lambda s: s.origen or formato.SIN_DATO),
        Columna(
            _("Estrellas"),
            ayuda,
            lambda s: Celda(estrellas.en_palabras(s.estrellas), estrellas=s.estrellas),
            96,
        ),
    ]
    return Tabla(
        _("Sin turno"), columnas, lambda s: s, vacia=_("✓ Cada calificación ha llegado a su turno.")
    )


class Calificar(Pagina):
    nombre = "calificar"
    ayuda = marcar(
        "Un turno puede cumplir y dar una mala respuesta, y eso solo lo sabes tú. Arriba están los "
        "que más aclaran. Pulsa de 1 a 5 y pasa al siguiente: cada estrella sobre o bajo 3 mueve "
        "20 puntos su puntaje."
    )

    def __init__(self, sesion: Sesion) -> None:
        super().__init__(sesion)
        self._motivos: dict[int, str] = {}
        self._hechas: list[FilaDeTurno] = []  # each as it was before its rating
        self._volver_a: int | None = None
        self.cola = Lista(
            _("Por calificar"),
            _("✓ No queda ninguna respuesta sin calificar en este periodo."),
            lambda t: self._motivos.get(t.n, ""),
        )
        self.malas = Lista(
            _("Cumplidos y mal valorados"), _("✓ Ningún turno cumplido tiene una o dos estrellas.")
        )
        self.modelos, self.sueltas = _por_modelo(), _sin_turno()
        self._tablas: list[Tabla[Any]] = [self.cola, self.malas, self.modelos, self.sueltas]
        self.pestanas = con_nombre(
            QTabBar(drawBase=False, expanding=False), _("Listas de calificaciones")
        )
        self._pila = QStackedWidget()
        for tabla in self._tablas:
            self.pestanas.addTab(tabla.accessibleName())
            self._pila.addWidget(tabla)
        self.pestanas.currentChanged.connect(self._otra_pestana)
        self.modelos.abierta.connect(self._ver_el_modelo)
        self.panel = Panel()
        for lista in (self.cola, self.malas):
            for n in (2, 3):  # the panel has the steps and the time; the reason needs the room
                lista.hideColumn(n)
            lista.cambiada.connect(self._cargar_el_turno)
            lista.calificado.connect(self._calificar)
        self.panel.estrellas.elegidas.connect(self._calificar_el_mostrado)
        self.panel.saltar.connect(lambda paso: self._lista.saltar(paso) if self._lista else None)

        self.comentario = con_nombre(
            QLineEdit(placeholderText=_("Comentario opcional: va con la próxima nota")),
            _("Comentario"),
        )
        self.comentario.returnPressed.connect(self.enfocar)
        self.hecho = Renglon(_("Las teclas 1 a 5 califican y pasan al siguiente."), "nota")
        self.deshacer = boton(_("Deshacer"), self._deshacer, "enlace", "Ctrl+Z")
        self.deshacer.setEnabled(False)
        QShortcut(QKeySequence.StandardKey.Undo, self, self.deshacer.click)
        self._pie = envolver(
            columna(self.comentario, fila(self.hecho, self.deshacer, crece=self.hecho), hueco=4)
        )
        izquierda = tarjeta(self._pila, self._pie, crece=self._pila)
        izquierda.setMinimumWidth(480)
        division = partida(izquierda, self.panel, (7, 6))
        self.setLayout(columna(self.pestanas, division, crece=division))

    @property
    def _lista(self) -> Lista | None:
        tabla = self._pila.currentWidget()
        return tabla if isinstance(tabla, Lista) else None

    def cargar(self) -> None:
        filtro = self.filtro
        self.sesion.leer("valoraciones", lambda a, _con: valoraciones(a.base, filtro), self._poner)

    def enfocar(self) -> None:
        self._tablas[self.pestanas.currentIndex()].setFocus()

    def olvidar(self) -> None:
        self._hechas = []
        self.deshacer.setEnabled(False)
        self.cola.poner([])
        self.malas.poner([])
        self.panel.poner(None)

    def _poner(self, visto: Valoraciones) -> None:
        self._motivos = {p.fila.n: ", ".join(map(_, p.motivos)) for p in visto.cola}
        filas: tuple[list[Any], ...] = (
            [p.fila for p in visto.cola],
            visto.malas,
            visto.modelos,
            visto.sin_turno,
        )
        for n, (tabla, suyas) in enumerate(zip(self._tablas, filas, strict=True)):
            tabla.poner(suyas)
            mas = "+" * (len(suyas) == CANDIDATOS)
            self.pestanas.setTabText(n, f"{tabla.accessibleName()}  {len(suyas)}{mas}")
        if lista := self._lista:
            if lista.elegir(self._volver_a):
                self._volver_a = None
            lista.elegir_alguna()
        self._cargar_el_turno()

    def _otra_pestana(self, n: int) -> None:
        self._pila.setCurrentIndex(n)
        for pieza in (self.panel, self._pie):
            pieza.setVisible(self._lista is not None)
        self._tablas[n].elegir_alguna()
        self._cargar_el_turno()

    def _cargar_el_turno(self) -> None:
        elegida, filtro = self._lista and self._lista.elegida, self.filtro
        self.sesion.leer(
            "por calificar",
            lambda _a, con: detalle(con, filtro, elegida.n) if elegida else None,
            self.panel.poner,
        )

    def _calificar_el_mostrado(self, nota: int) -> None:
        if self._lista and self.panel.detalle and self._lista.elegir(self.panel.detalle.fila.n):
            self._calificar(nota)

    def _calificar(self, nota: int) -> None:
        lista = self._lista
        if lista is None or (turno := lista.elegida) is None or (nota or None) == turno.estrellas:
            return
        comentario = self.comentario.text().strip() or None
        self.comentario.clear()
        lista.saltar(1)

        def hecha(_resultado: None) -> None:
            self._hechas.append(turno)
            self.deshacer.setEnabled(True)
            self.hecho.poner(f"{'★' * nota or formato.SIN_DATO} {turno.pregunta or turno.id}")

        self.sesion.escribir(
            lambda a: calificar_turno(a.base, turno.id, turno.origen, nota or None, comentario),
            hecha,
        )

    def _deshacer(self) -> None:
        turno = self._hechas.pop()
        self.deshacer.setEnabled(bool(self._hechas))
        self._volver_a = turno.n
        self.hecho.poner(_("Deshecho."))
        self.sesion.escribir(
            lambda a: calificar_turno(a.base, turno.id, turno.origen, turno.estrellas)
        )

    def _ver_el_modelo(self) -> None:
        if notas := self.modelos.elegida:
            n = self.modelos.currentIndex().column() - 1
            self.ver_turnos.emit(
                Destino(Busqueda(estrellas=(n, n) if n > 0 else (1, 5)), notas.modelo)
            )
