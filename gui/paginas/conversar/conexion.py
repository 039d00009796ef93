"""The controls that say which server, model and folder a turn uses."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QComboBox, QFrame, QLineEdit

from gui.piezas.basicas import (
    HUECO,
    MARGEN,
    Renglon,
    boton,
    columna,
    envolver,
    fila,
)
from gui.piezas.campos import campo, con_opciones, desplegable, poner
from gui.piezas.dialogos import pedir_carpeta
from gui.sesion import Sesion
from jmax.agente import Opciones, buscar
from jmax.agente.contrato import URL_DE_COSTUMBRE
from jmax.agente.direccion import Direccion
from jmax.almacen import ajustes
from jmax.almacen.rutas import casa
from jmax.errores import ErrorJmax
from jmax.idioma import _


def opciones_guardadas(sesion: Sesion) -> Opciones:
    """The server and model that the user chose, or the demo's."""
    a = ajustes.si_se_pueden_leer(casa())
    return sesion.modelo_de_demo or Opciones(
        a.servidor or URL_DE_COSTUMBRE, a.modelo, a.ruta, a.donde, consola=a.consola
    )


class Conexion(QFrame):
    dicho = Signal(str, str)  # a message and its tone

    def __init__(self, sesion: Sesion, *, entera: bool = False) -> None:
        super().__init__()
        self.setProperty("estilo", "tarjeta")
        self._sesion = sesion
        self._carpeta: Path | None = None
        self.servidor = QLineEdit(placeholderText=URL_DE_COSTUMBRE)
        self.servidor.editingFinished.connect(self._otro_servidor)
        self.modelo = desplegable(_("Modelo"), 208)
        self.modelo.setEditable(True)
        self.modelo.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.buscar = boton(
            _("Buscar en este equipo"),
            self._buscar,
            ayuda=_("Mira en los puertos habituales de llama-server, Ollama, LM Studio y vLLM."),
        )
        self._mas = boton(_("Más opciones"), self._desplegar, "enlace")

        self.ruta = con_opciones(
            _("Ruta"), 128, {_("Automática"): "auto", "native": "native", "grammar": "grammar"}
        )
        self.donde = con_opciones(
            _("Dónde corre"),
            168,
            {_("Según la dirección"): None, _("local"): "local", _("nube"): "nube"},
        )
        consolas: dict[str, str | None] = {nombre: nombre for nombre in get_args(ajustes.Consola)}
        self.consola = con_opciones(_("Consola"), 152, {_("La del sistema"): None} | consolas)
        self.clave = QLineEdit(
            echoMode=QLineEdit.EchoMode.Password, placeholderText=_("Para este servidor")
        )
        self.clave.returnPressed.connect(self._guardar_la_clave)
        self.guardar_clave = boton(
            _("Guardar"),
            self._guardar_la_clave,
            ayuda=_("Va al almacén de credenciales. Vacía, borra la guardada."),
        )

        # These two stand by the question, in the page.
        self.elegir_carpeta = boton(_("Carpeta…"), self._elegir_carpeta)
        self.carpeta = Renglon(estilo="tenue")
        self.modo = con_opciones(
            _("Permisos"),
            216,
            {
                _("Preguntar antes de cambiar"): "preguntar",
                _("Solo leer (plan)"): "plan",
                _("Sin preguntar (auto)"): "auto",
            },
        )

        servidor, clave = (
            campo(_("Servidor"), self.servidor),
            campo(_("Clave de la API"), self.clave),
        )
        primera = fila(
            servidor, campo(_("Modelo"), self.modelo), self.buscar, self._mas, crece=servidor
        )
        campos = [
            campo(caja.accessibleName(), caja) for caja in (self.ruta, self.donde, self.consola)
        ]
        segunda = fila(*campos, clave, self.guardar_clave, crece=clave)
        for caja, accion in (
            (primera, self.buscar),
            (primera, self._mas),
            (segunda, self.guardar_clave),
        ):
            caja.setAlignment(accion, Qt.AlignmentFlag.AlignBottom)
        self._segunda = envolver(segunda)
        self._caja = todo = columna(primera, self._segunda)
        todo.setContentsMargins(MARGEN, HUECO, MARGEN, 12)
        self.setLayout(todo)
        self._segunda.setVisible(entera)
        self._mas.setVisible(not entera)
        for lista in (self.modelo, self.ruta, self.donde, self.consola):
            lista.activated.connect(lambda: self._recordar())
        if escrito := self.modelo.lineEdit():
            escrito.editingFinished.connect(self._recordar)

    def cargar(self) -> None:
        """Show what was last used, or the demo's fake model."""
        guardados = ajustes.si_se_pueden_leer(casa())
        if demo := self._sesion.modelo_de_demo:
            guardados = ajustes.Ajustes(
                servidor=demo.url, modelo=demo.modelo, carpeta=str(demo.carpeta)
            )
        self.servidor.setText(guardados.servidor or "")
        self._ofrecer([guardados.modelo] if guardados.modelo else [])
        poner(self.ruta, guardados.ruta)
        poner(self.donde, guardados.donde)
        poner(self.consola, guardados.consola)
        self._mostrar_la_carpeta(guardados.carpeta)
        for control in (self, self.elegir_carpeta):
            control.setEnabled(demo is None)

    def opciones(self) -> Opciones:
        """What the controls say. The mode is never remembered: each start is the safe one."""
        if demo := self._sesion.modelo_de_demo:
            return replace(demo, modo=self.modo.currentData())
        if self._carpeta is None:
            raise ErrorJmax(_("Elige primero la carpeta en la que va a trabajar el modelo."))
        opciones = Opciones(
            str(Direccion.de(self._url)),
            self.modelo.currentText().strip() or None,
            self.ruta.currentData(),
            self.donde.currentData(),
            carpeta=self._carpeta,
            modo=self.modo.currentData(),
            consola=self.consola.currentData(),
        )
        self._recordar()
        return opciones

    def anadir(self, linea: QBoxLayout) -> None:
        self._caja.addLayout(linea)

    def _recordar(self) -> None:
        if self._sesion.demo:
            return
        try:
            url = str(Direccion.de(self._url))  # which refuses a key typed into the address
        except ErrorJmax as error:
            self._fallo(error)
            return
        self._sesion.guardar_ajustes(
            servidor=url,
            modelo=self.modelo.currentText().strip() or None,
            ruta=self.ruta.currentData(),
            donde=self.donde.currentData(),
            consola=self.consola.currentData(),
            carpeta=self._carpeta and str(self._carpeta),
        )

    def usar_carpeta(self, carpeta: str) -> None:
        self._mostrar_la_carpeta(carpeta)
        self._recordar()

    def _mostrar_la_carpeta(self, carpeta: str | None) -> None:
        self._carpeta = Path(carpeta) if carpeta else None
        self.carpeta.poner(str(self._carpeta or _("Ninguna elegida")))

    @property
    def _url(self) -> str:
        return self.servidor.text().strip() or URL_DE_COSTUMBRE

    def _desplegar(self) -> None:
        self._segunda.setVisible(self._segunda.isHidden())
        self._mas.setText(_("Más opciones") if self._segunda.isHidden() else _("Menos opciones"))

    def _elegir_carpeta(self) -> None:
        pedir_carpeta(self.window(), _("Carpeta de trabajo"), self.usar_carpeta)

    def _ofrecer(self, modelos: Sequence[str]) -> None:
        elegido = self.modelo.currentText()
        self.modelo.clear()
        self.modelo.addItems(modelos)
        self.modelo.setCurrentIndex(max(self.modelo.findText(elegido), 0))

    def _otro_servidor(self) -> None:
        if self.servidor.isModified():
            self.servidor.setModified(False)
            self._recordar()
            self._listar()

    def _listar(self) -> None:
        url = self._url

        def llegan(modelos: tuple[str, ...]) -> None:
            if url == self._url and modelos:
                self._ofrecer(modelos)
                self._recordar()

        self._sesion.aparte(lambda _l, parar: buscar.modelos_de(url, parar), llegan, self._fallo)

    def _buscar(self) -> None:
        def llegan(hallados: dict[str, tuple[str, ...]]) -> None:
            self.buscar.setEnabled(True)
            if not hallados:
                texto = _(
                    "No hay ningún servidor de modelos en los puertos habituales. Arranca "
                    "llama-server, Ollama o LM Studio, o escribe la dirección de otro."
                )
                self.dicho.emit(texto, "aviso")
                return
            url = self._url if self._url in hallados else next(iter(hallados))
            self.servidor.setText(url)
            self._ofrecer(hallados[url])
            self._recordar()
            self.dicho.emit(_("Encontrado: {urls}", urls=", ".join(hallados)), "bien")

        self.buscar.setEnabled(False)
        self._sesion.aparte(lambda _l, parar: buscar.buscar(parar), llegan, self._fallo)

    def _guardar_la_clave(self) -> None:
        url, clave = self._url, self.clave.text()

        def hecho(_resultado: None) -> None:
            self.clave.clear()
            texto = (
                _("Clave guardada para {url}.", url=url)
                if clave.strip()
                else _("{url} ya no tiene clave.", url=url)
            )
            self.dicho.emit(texto, "bien")
            if clave.strip():
                self._listar()

        self._sesion.aparte(
            lambda _l, _p: Direccion.de(url).guardar_clave(clave), hecho, self._fallo
        )

    def _fallo(self, error: ErrorJmax) -> None:
        self.buscar.setEnabled(True)
        self.dicho.emit(str(error), "mal")
