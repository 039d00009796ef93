"""The dialog that tries a draft hint on the model."""

from threading import Event

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from gui.piezas.banda import Banda
from gui.piezas.basicas import (
    ELASTICO,
    MARGEN,
    Parrafo,
    Rotulo,
    boton,
    columna,
    con_nombre,
    fila,
    tarjeta,
)
from gui.piezas.celdas import Celda, Columna
from gui.piezas.tabla import DOS_LINEAS, Tabla
from gui.sesion import Sesion
from gui.tema import Tono
from jmax.agente import Opciones
from jmax.agente.ensayo import (
    REACCIONES,
    TEXTOS,
    Reaccion,
    Replica,
    ensayar,
    recuento,
    sale_del_equipo,
)
from jmax.core.lugar import Lugar
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.tablero.detalle import Evidencia

_TONOS: dict[Reaccion, Tono] = {"repite": "mal", "salida": "bien", "otra": "tenue"}
_Fila = tuple[bool, dict[Reaccion, int]]


class Ensayo(QDialog):
    _pareja = Signal(object)

    def __init__(
        self, padre: QWidget, sesion: Sesion, opciones: Opciones, visto: Evidencia, borrador: str
    ) -> None:
        super().__init__(padre)
        self.setWindowTitle(_("Probar la pista"))
        self.resize(860, 600)
        self._sesion, self._opciones, self._visto, self._borrador = (
            sesion,
            opciones,
            visto,
            borrador,
        )
        self._parar = Event()
        self._replicas: list[Replica] = []

        def veces(reaccion: Reaccion) -> Columna[_Fila]:
            def celda(una: _Fila) -> Celda:
                n = una[1][reaccion]
                return Celda(
                    str(n), barra=(n, sum(una[1].values())), tono_de_barra=_TONOS[reaccion]
                )

            return Columna(
                _(REACCIONES[reaccion]), _("Casos en los que el modelo hace esto."), celda, 208
            )

        nombre: Columna[_Fila] = Columna("", _("Texto de la pista"), lambda una: _(TEXTOS[una[0]]))
        self.resumen = Tabla(
            _("Resultado"), [nombre, *map(veces, REACCIONES)], lambda una: una[0], vacia=""
        )
        self.replicas: Tabla[Replica] = Tabla(
            _("Respuestas"),
            [
                Columna(
                    _("Caso"),
                    _("Un fallo grabado, y con qué texto se probó."),
                    lambda r: Celda(str(r.caso), _(TEXTOS[r.con_borrador])),
                    104,
                ),
                Columna(
                    _("Respuesta"), _("Lo que pidió el modelo. No se ejecuta."), lambda r: r.texto
                ),
                Columna(
                    _("Resultado"),
                    _("Casos en los que el modelo hace esto."),
                    lambda r: Celda(_(REACCIONES[r.reaccion]), tono=_TONOS[r.reaccion]),
                    184,
                ),
            ],
            lambda r: (r.caso, r.con_borrador),
            vacia=_("Las respuestas del modelo saldrán aquí."),
            alto=DOS_LINEAS,
        )
        self._entera = Parrafo(_("Respuesta"), 96)
        self.replicas.cambiada.connect(
            lambda: self._entera.poner(r.texto if (r := self.replicas.elegida) else "")
        )
        self.enviar = boton(_("Enviar y probar"), self._empezar, "enlace")
        self.enviar.setAutoDefault(False)
        self.mensaje = Banda(self.enviar, cerrable=False)
        self.progreso = con_nombre(
            QProgressBar(textVisible=False, maximum=len(visto.ejemplos), value=0),
            _("Progreso de la prueba"),
        )
        self.cancelar = boton(_("Cancelar"), self._parar.set)
        nota = Rotulo(
            _("No se ejecuta ninguna herramienta, y nada de esto cuenta en las estadísticas."),
            "nota",
        )
        respuestas = tarjeta(self.replicas, self._entera, crece=self.replicas, margen=12)
        self.setLayout(
            columna(
                self.mensaje,
                tarjeta(self.resumen, margen=12),
                respuestas,
                self.progreso,
                fila(nota, ELASTICO, self.cancelar, boton(_("Cerrar"), self.reject)),
                margen=MARGEN,
                crece=respuestas,
            )
        )
        self._pareja.connect(self._anadir)
        self.finished.connect(self._parar.set)
        self._anadir(())
        self.cancelar.setEnabled(False)
        if sale_del_equipo(opciones):
            texto = _(
                "Esto envía a {url}, que no está en este equipo, la pregunta y los pasos de "
                "{n} turnos grabados.",
                url=opciones.url,
                n=len(visto.ejemplos),
            )
            self.mensaje.decir(texto, "aviso")
        else:
            self._empezar()

    def _empezar(self) -> None:
        visto, fijas = self._visto, self._sesion.fijas.pistas

        def trabajo(_lugar: Lugar, parar: Event) -> None:
            for pareja in ensayar(
                visto.ejemplos,
                self._borrador,
                fijas,
                visto.historial,
                self._opciones,
                parar,
                puede_salir=True,
            ):
                self._pareja.emit(pareja)

        self.enviar.hide()
        self.mensaje.decir(_("Preguntando a {url}…", url=self._opciones.url))
        self.cancelar.setEnabled(True)
        self._sesion.aparte(trabajo, self._acabar, self._fallar, self._parar)

    def _anadir(self, pareja: tuple[Replica, ...]) -> None:
        self._replicas = [*self._replicas, *pareja]
        self.replicas.poner(self._replicas)
        self.resumen.poner([(cual, recuento(self._replicas, cual)) for cual in TEXTOS])
        self.resumen.ajustar_el_alto(len(TEXTOS))
        self.progreso.setValue(len(self._replicas) // len(TEXTOS))

    def _acabar(self, _resultado: None) -> None:
        self.cancelar.setEnabled(False)
        texto = _(
            "Probados {n} de {total} casos. Con tan pocos, tómalo como un indicio.",
            n=self.progreso.value(),
            total=self.progreso.maximum(),
        )
        self.mensaje.decir(texto, "bien")

    def _fallar(self, error: ErrorJmax) -> None:
        self.cancelar.setEnabled(False)
        self.mensaje.decir(str(error), "mal")
