"""The side panel: one turn, its stars and its score."""

from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFrame, QPushButton, QToolTip

from gui import formato
from gui.piezas.basicas import (
    ELASTICO,
    HUECO,
    MARGEN,
    Parrafo,
    Renglon,
    Rotulo,
    boton,
    columna,
    con_nombre,
    desplazable,
    envolver,
    fila,
)
from gui.piezas.cascada import Cascada, en_texto
from gui.piezas.estrellas import Estrellas
from gui.tema import Tono, letra_fija
from jmax.core.cortes import legible
from jmax.idioma import _, plural
from jmax.tablero.detalle import Detalle
from jmax.tablero.markdown import como_markdown
from jmax.tablero.turnos import FilaDeTurno


def resultado(turno: FilaDeTurno) -> tuple[str, Tono]:
    if turno.agotado:
        return _("Agotado: {motivo}", motivo=legible(turno.agotado)), "aviso"
    if turno.cumplio:
        return _("Cumplido"), "bien"
    return _("Interrumpido") if turno.interrumpido else _("No cumplido"), "mal"


class Panel(QFrame):
    saltar = Signal(int)  # to the next turn, or with -1 to the previous

    def __init__(self, *acciones: QPushButton, navegable: bool = True) -> None:
        super().__init__()
        self.setProperty("estilo", "tarjeta")
        self.setMinimumWidth(344)
        self.detalle: Detalle | None = None
        self.estado = Renglon(estilo="titulo")
        self._datos = Renglon(estilo="nota")
        self.estrellas = Estrellas()
        self._quitar = boton(_("Quitar"), lambda: self.estrellas.elegidas.emit(0), "enlace")
        self._quitar.setAccessibleName(_("Quitar las estrellas"))
        self.puntaje = Rotulo(estilo="cifra")
        self.del_modelo = Renglon(estilo="nota")
        self._terminos = [(Rotulo(estilo="fuerte"), Rotulo(estilo="nota")) for _n in range(4)]
        self._comentario = Parrafo(_("Comentario"))
        self.pregunta, self.respuesta = Parrafo(_("Pregunta")), Parrafo(_("Respuesta"))
        self._titulo_de_pasos = Rotulo(estilo="fuerte")
        self._nota_de_pasos = Rotulo(estilo="nota")
        self.cascada = Cascada()
        self.cascada.selectionModel().currentChanged.connect(self._ver_el_paso)
        self.paso = Parrafo(_("Detalle del paso"), 160)
        self.paso.setFont(letra_fija())
        self._ids = Parrafo(_("Identificadores"))
        self._ids.setProperty("estilo", "nota")

        self.anterior = con_nombre(
            boton("↑", lambda: self.saltar.emit(-1), "icono", "Alt+↑"), _("Turno anterior")
        )
        self.siguiente = con_nombre(
            boton("↓", lambda: self.saltar.emit(1), "icono", "Alt+↓"), _("Turno siguiente")
        )
        self.copiar = boton(_("Copiar"), self._copiar, "enlace", _("Copiar el turno como Markdown"))
        flechas = (self.anterior, self.siguiente) if navegable else ()
        for accion, atajo in zip(
            (*flechas, self.copiar), ("Alt+Up", "Alt+Down", "Ctrl+Shift+C"), strict=False
        ):
            accion.setShortcut(atajo if navegable else "")
        self._barra = envolver(fila(*flechas, ELASTICO, *acciones, self.copiar, hueco=0, margen=4))

        caja = columna(
            columna(self.estado, self._datos, hueco=2),
            fila(
                self.estrellas, self._quitar, ELASTICO, Rotulo(_("Puntaje"), "tenue"), self.puntaje
            ),
            fila(*(columna(*termino, hueco=0) for termino in self._terminos)),
            self.del_modelo,
            self._comentario,
            columna(Rotulo(_("Pregunta"), "fuerte"), self.pregunta, hueco=4),
            columna(Rotulo(_("Respuesta"), "fuerte"), self.respuesta, hueco=4),
            columna(
                fila(self._titulo_de_pasos, ELASTICO, self._nota_de_pasos),
                self.cascada,
                hueco=HUECO,
            ),
            self._ids,
            ELASTICO,
            hueco=12,
        )
        caja.setContentsMargins(MARGEN, 0, MARGEN - 4, 12)
        self._area = desplazable(caja)
        self._nada = Rotulo(
            _("Elige un turno para ver sus pasos y calificarlo."), "tenue", partido=True
        )
        self._nada.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pie = envolver(columna(self.paso, margen=12))
        self._pie.setProperty("estilo", "pie")
        self.setLayout(columna(self._barra, self._area, self._pie, self._nada, hueco=0, margen=1))
        self.poner(None)

    def poner(self, detalle: Detalle | None) -> None:
        anterior, self.detalle = self.detalle, detalle
        self._area.setVisible(detalle is not None)
        self._barra.setVisible(detalle is not None)
        self._nada.setVisible(detalle is None)
        if detalle is None:
            self._pie.hide()
            return
        self._poner_el_puntaje(detalle)
        if anterior is None or anterior.turno != detalle.turno:  # else it keeps its place
            self._poner_el_turno(detalle)

    def _poner_el_puntaje(self, detalle: Detalle) -> None:
        turno = detalle.fila
        self.estrellas.poner(turno.estrellas)
        self._quitar.setVisible(turno.estrellas is not None)
        self.puntaje.poner(formato.numero(turno.puntaje, 1))
        nombres = (
            _("cumple") if turno.cumplio else _("no cumple"),
            plural("{n} paso", "{n} pasos", turno.pasos),
            _("sin duración") if turno.segundos is None else formato.duracion(turno.segundos),
            "★" * turno.estrellas if turno.estrellas else _("sin estrellas"),
        )
        for (cifra, pie), valor, nombre in zip(
            self._terminos, detalle.terminos, nombres, strict=True
        ):
            cifra.poner(formato.numero(valor, 1, signo=True))
            pie.poner(nombre)
        self.del_modelo.poner(
            _(
                "Media de {modelo} con este filtro: {puntaje}",
                modelo=turno.modelo,
                puntaje=formato.numero(detalle.puntaje_del_modelo, 2),
            )
        )
        self._comentario.poner(f"«{detalle.comentario}»")
        self._comentario.setVisible(bool(detalle.comentario))

    def _poner_el_turno(self, detalle: Detalle) -> None:
        turno = detalle.turno
        texto, tono = resultado(detalle.fila)
        self.estado.poner(f"{detalle.fila.signo} {texto}", tono)
        datos = [
            turno.modelo,
            formato.momento(turno.inicio),
            _("origen {nombre}", nombre=turno.origen),
        ]
        if turno.tokens is not None:
            datos.append(_("{n} tokens", n=formato.numero(turno.tokens)))
        self._datos.poner(" · ".join(datos))
        self.pregunta.poner(turno.pregunta or formato.SIN_DATO)
        self.respuesta.poner(turno.respuesta or formato.SIN_DATO)
        self._titulo_de_pasos.poner(_("Pasos") if turno.pasos else _("Sin pasos"))
        medidos = any(paso.medido for paso in detalle.pasos)
        nota = (
            _("tenue: el modelo · intenso: la herramienta")
            if medidos
            else _("sin tiempos: repartidos por igual")
        )
        self._nota_de_pasos.poner(nota if turno.pasos else "")
        self.cascada.poner(detalle.pasos)
        self._pie.hide()
        ids = [f"chat: {turno.chat}", _("respuesta: {id}", id=turno.respuesta_id)]
        if turno.silencio is not None:
            ids.insert(0, _("silencio más largo: {t}", t=formato.duracion(turno.silencio)))
        self._ids.poner("\n".join(ids))
        self._area.verticalScrollBar().setValue(0)

    def _copiar(self) -> None:
        if self.detalle:
            QApplication.clipboard().setText(como_markdown(self.detalle))
            QToolTip.showText(
                self.copiar.mapToGlobal(self.copiar.rect().bottomLeft()), _("Copiado"), self
            )

    def _ver_el_paso(self, indice: QModelIndex) -> None:
        if indice.isValid():
            self.paso.poner(en_texto(self.cascada.modelo.pasos[indice.row()]))
            self._pie.show()
            QTimer.singleShot(0, self, self._seguir_el_paso)  # once the list has scrolled too

    def _seguir_el_paso(self) -> None:
        sitio = self.cascada.visualRect(self.cascada.currentIndex())
        centro = self.cascada.mapTo(self.cascada.parentWidget() or self, sitio.center())
        self._area.ensureVisible(0, centro.y(), 0, sitio.height())
