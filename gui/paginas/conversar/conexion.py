"""The controls that say which server, model and folder a turn uses."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QLineEdit, QWidget

from gui.filtros import desplegable
from gui.piezas.basicas import (
    HUECO,
    MARGEN,
    Renglon,
    Rotulo,
    boton,
    columna,
    con_nombre,
    envolver,
    fila,
)
from gui.piezas.dialogos import pedir_carpeta
from gui.sesion import Sesion
from jmax.agente import Opciones, buscar
from jmax.agente.contrato import URL_DE_COSTUMBRE
from jmax.agente.direccion import Direccion
from jmax.almacen import ajustes
from jmax.almacen.rutas import casa
from jmax.errores import ErrorJmax
from jmax.idioma import _


def _campo(titulo: str, control: QWidget) -> QWidget:
    return envolver(columna(Rotulo(titulo, "nota"), con_nombre(control, titulo), hueco=2))


def _opciones(nombre: str, ancho: int, opciones: dict[str, str | None]) -> QComboBox:
    caja = desplegable(nombre, ancho)
    for texto, valor in opciones.items():
        caja.addItem(texto, valor)
    return caja


def _poner(caja: QComboBox, valor: str | None) -> None:
    caja.setCurrentIndex(max(caja.findData(valor), 0))


class Conexion(QFrame):
    dicho = Signal(str, str)  # a message and its tone

    def __init__(self, sesion: Sesion) -> None:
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

        self.ruta = _opciones(
            _("Ruta"), 128, {_("Automática"): "auto", "native": "native", "grammar": "grammar"}
        )
        self.donde = _opciones(
            _("Dónde corre"),
            168,
            {_("Según la dirección"): None, _("local"): "local", _("nube"): "nube"},
        )
        consolas: dict[str, str | None] = {nombre: nombre for nombre in get_args(ajustes.Consola)}
        self.consola = _opciones(_("Consola"), 152, {_("La del sistema"): None} | consolas)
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
        self.modo = _opciones(
            _("Permisos"),
            216,
            {
                _("Preguntar antes de cambiar"): "preguntar",
                _("Solo leer (plan)"): "plan",
                _("Sin preguntar (auto)"): "auto",
            },
        )

        servidor, clave = (
            _campo(_("Servidor"), self.servidor),
            _campo(_("Clave de la API"), self.clave),
        )
        primera = fila(
            servidor, _campo(_("Modelo"), self.modelo), self.buscar, self._mas, crece=servidor
        )
        campos = [
            _campo(caja.accessibleName(), caja) for caja in (self.ruta, self.donde, self.consola)
        ]
        segunda = fila(*campos, clave, self.guardar_clave, crece=clave)
        for caja, accion in (
            (primera, self.buscar),
            (primera, self._mas),
            (segunda, self.guardar_clave),
        ):
            caja.setAlignment(accion, Qt.AlignmentFlag.AlignBottom)
        self._segunda = envolver(segunda)
        todo = columna(primera, self._segunda)
        todo.setContentsMargins(MARGEN, HUECO, MARGEN, 12)
        self.setLayout(todo)
        self._segunda.hide()

    def cargar(self) -> None:
        """Show what was last used, or the demo's fake model."""
        guardados = ajustes.Ajustes()
        if demo := self._sesion.modelo_de_demo:
            guardados = ajustes.Ajustes(
                servidor=demo.url, modelo=demo.modelo, carpeta=str(demo.carpeta)
            )
        else:
            with suppress(ErrorJmax):  # named when the data were opened
                guardados = ajustes.leer(casa())
        self.servidor.setText(guardados.servidor or "")
        self._ofrecer([guardados.modelo] if guardados.modelo else [])
        _poner(self.ruta, guardados.ruta)
        _poner(self.donde, guardados.donde)
        _poner(self.consola, guardados.consola)
        _poner(self.modo, "preguntar")  # never remembered: each start is the safe one
        self.usar_carpeta(guardados.carpeta)
        for control in (self, self.elegir_carpeta):
            control.setEnabled(demo is None)

    def opciones(self) -> Opciones:
        """What the controls say, which is also remembered for the next start."""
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
        cambios = {
            campo: getattr(opciones, campo) for campo in ("modelo", "ruta", "donde", "consola")
        }
        cambios |= {"servidor": opciones.url, "carpeta": str(opciones.carpeta)}
        self._sesion.escribir(lambda _acceso: ajustes.cambiar(casa(), **cambios))
        return opciones

    def usar_carpeta(self, carpeta: str | None) -> None:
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
            self._listar()

    def _listar(self) -> None:
        url = self._url

        def llegan(modelos: tuple[str, ...]) -> None:
            if url == self._url and modelos:
                self._ofrecer(modelos)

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
