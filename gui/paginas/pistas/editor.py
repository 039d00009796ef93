"""The hint editor: evidence, text, diff, and the button that writes `harness.py`."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QLineEdit, QPlainTextEdit

from gui.paginas.conversar.conexion import opciones_guardadas
from gui.paginas.evidencia import Pruebas
from gui.paginas.pistas.ensayo import Ensayo
from gui.piezas.banda import Banda
from gui.piezas.basicas import ELASTICO, MARGEN, Rotulo, boton, columna, con_nombre, envolver, fila
from gui.piezas.diferencias import Diferencias
from gui.sesion import Sesion
from jmax.core.filtro import TODO
from jmax.core.promocion import Propuesta
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.tablero.detalle import Evidencia, evidencia


class Editor(QFrame):
    def __init__(self, sesion: Sesion) -> None:
        super().__init__()
        self.setProperty("estilo", "tarjeta")
        self.setMinimumWidth(400)
        self._sesion = sesion
        self.filtro = TODO
        self.borradores: dict[str, str] = {}  # typed and not yet fixed, by key
        self._abierta: str | None = None  # "" is a new hint, whose key is being typed
        self._aprendida = ""
        self._puesto = ""  # the text that the editor itself put in the box
        self._quitando = False
        self._propuesta: Propuesta | None = None

        self.clave = con_nombre(QLineEdit(placeholderText=_("Firma, herramienta o *")), _("Clave"))
        self.clave.setProperty("estilo", "titulo")
        self.clave.textEdited.connect(lambda: self.cargar())
        self.pruebas = Pruebas()
        self.texto = con_nombre(
            QPlainTextEdit(
                tabChangesFocus=True,
                placeholderText=_("Dile al modelo qué hacer a continuación, en una o dos frases."),
            ),
            _("Texto de la pista"),
        )
        self.texto.setFixedHeight(68)
        self.texto.textChanged.connect(self._escrito)
        self.diferencias = Diferencias()
        self.diferencias.setFixedHeight(104)
        self.deshacer = boton(_("Deshacer"), self._deshacer, "enlace")
        self.mensaje = Banda(self.deshacer, cerrable=False)
        self.quitar = boton("", self._alternar)
        self.descartar = boton(_("Descartar"), self._descartar, "enlace")
        self.probar = boton(
            _("Probar…"),
            self._probar,
            ayuda=_("Repite los casos en el modelo, con la pista actual y con esta."),
        )
        self.ensayo: Ensayo | None = None
        self.fijar = boton("", self._aplicar, "principal", "Ctrl+S")
        QShortcut(QKeySequence.StandardKey.Save, self, self.fijar.click)

        self._cuerpo = envolver(
            columna(
                columna(self.clave, self.pruebas, hueco=0, crece=self.pruebas),
                Rotulo(_("Lo que se le dice al modelo"), "fuerte"),
                self.texto,
                Rotulo(_("Cambio en harness.py"), "fuerte"),
                self.diferencias,
                self.mensaje,
                fila(self.quitar, self.descartar, ELASTICO, self.probar, self.fijar),
            )
        )
        self._nada = Rotulo(
            _("Elige una pista o un hueco, o escribe una pista nueva."), "tenue", partido=True
        )
        self._nada.setAlignment(Qt.AlignmentFlag.AlignCenter)
        caja = columna(self._cuerpo, self._nada)
        caja.setContentsMargins(MARGEN, MARGEN // 2, MARGEN, MARGEN)
        self.setLayout(caja)
        self.abrir(None)

    @property
    def abierta(self) -> str | None:
        return self._abierta

    def abrir(self, clave: str | None) -> None:
        """Edit this key; "" asks for one, and None empties the editor."""
        self._cuerpo.setVisible(clave is not None)
        self._nada.setVisible(clave is None)
        if clave == self._abierta:
            return
        self._abierta, self._aprendida, self._quitando = clave, "", False
        self.mensaje.decir(None)
        self.clave.setText(clave or "")
        self.clave.setCursorPosition(0)
        self.clave.setReadOnly(bool(clave))
        self.clave.style().polish(self.clave)
        self._rellenar()
        self.cargar()

    def enfocar(self) -> None:
        if self._abierta:
            self.texto.setFocus()
            self.texto.selectAll()
        else:
            self.clave.setFocus()

    def cargar(self) -> None:
        if self._abierta is not None:
            clave, filtro = self._la_clave(), self.filtro
            self._proponer()
            self._sesion.leer(
                "evidencia", lambda _a, con: evidencia(con, filtro, clave), self._poner
            )

    def _la_clave(self) -> str:
        return self._abierta or self.clave.text().strip()

    def _poner(self, visto: Evidencia) -> None:
        if visto.clave == self._la_clave():
            self.pruebas.poner(visto)
            self._aprendida = (visto.historial and visto.historial.consejo()) or ""
            self._rellenar()

    def _de_partida(self) -> str:
        return self._sesion.fijas.pistas.get(self._la_clave(), self._aprendida)

    def _rellenar(self) -> None:
        """Show the draft if there is one: a refresh never takes away what the user typed."""
        texto = self.borradores.get(self._abierta or "", self._de_partida())
        if texto != self._puesto:
            self._puesto = texto
            self.texto.blockSignals(True)
            self.texto.setPlainText(texto)
            self.texto.blockSignals(False)
        self._proponer()

    def _escrito(self) -> None:
        if self._abierta is None:
            return
        # toPlainText() would turn a no-break space into a space.
        self._puesto = self.texto.document().toRawText().replace("\u2029", "\n")
        self.borradores[self._abierta] = self._puesto
        if self._puesto == self._de_partida():
            del self.borradores[self._abierta]
        self.mensaje.decir(None)
        self._proponer()

    def _proponer(self) -> None:
        clave, fijas = self._la_clave(), self._sesion.fijas
        self._quitando &= clave in fijas.pistas
        try:
            propuesta = fijas.proponer({clave: None if self._quitando else self._puesto})
        except ErrorJmax as error:
            self._propuesta = None
            self.diferencias.poner([], str(error))
        else:
            self._propuesta = propuesta if propuesta.antes != propuesta.despues else None
            self.diferencias.poner(propuesta.diff(1)[3:], _("Ya está así en el archivo."))
        self.texto.setEnabled(not self._quitando)
        self.fijar.setText(_("Quitar de _HINTS") if self._quitando else _("Fijar en _HINTS"))
        self.fijar.setEnabled(self._propuesta is not None)
        visto = self.pruebas.visto
        self.probar.setEnabled(
            bool(visto and visto.clave == clave and visto.ejemplos and self._puesto.strip())
        )
        self.quitar.setText(_("No quitar") if self._quitando else _("Quitar…"))
        self.quitar.setVisible(clave in fijas.pistas)
        self.descartar.setVisible(self._abierta in self.borradores and not self._quitando)

    def _probar(self) -> None:
        if self.pruebas.visto is None:
            return
        try:
            opciones = opciones_guardadas(self._sesion)
            self.ensayo = Ensayo(self, self._sesion, opciones, self.pruebas.visto, self._puesto)
        except ErrorJmax as error:
            self._fallo(error)
        else:
            self.ensayo.open()

    def _alternar(self) -> None:
        self._quitando = not self._quitando
        self.mensaje.decir(None)
        self._proponer()

    def _descartar(self) -> None:
        self.borradores.pop(self._abierta or "", None)
        self._rellenar()

    def _aplicar(self) -> None:
        if (propuesta := self._propuesta) is None:
            return
        abierta, clave, texto = self._abierta or "", self._la_clave(), self._puesto

        def hecho(_resultado: None) -> None:
            if self.borradores.get(abierta) == texto:
                del self.borradores[abierta]
            if self._abierta == abierta:
                self.abrir(clave)
                quitada = propuesta.tipo == "quitar"
                self.deshacer.show()
                self.mensaje.decir(
                    _("Quitada.") if quitada else _("Fijada. El harness ya la usa."), "bien"
                )

        self.fijar.setEnabled(False)
        self._sesion.escribir(lambda a: a.promotor.aplicar(propuesta), hecho, self._fallo)

    def _deshacer(self) -> None:
        def hecho(_propuesta: Propuesta) -> None:
            self.deshacer.hide()
            self.mensaje.decir(_("Deshecho."), "bien")

        self._sesion.escribir(lambda a: a.promotor.deshacer(), hecho, self._fallo)

    def _fallo(self, error: ErrorJmax) -> None:
        self.deshacer.hide()
        self.mensaje.decir(str(error), "mal")
        self._proponer()
