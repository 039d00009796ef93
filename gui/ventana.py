"""The main window: it lays out the rail, the filter bar and the page in view."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from gui.ayuda import Ayuda
from gui.carril import Carril
from gui.exportacion import Exportacion
from gui.filtros import Filtros
from gui.importacion import Importacion
from gui.menu import Menu
from gui.navegacion import Navegacion
from gui.paginas.ajustes.receptor import Receptor
from gui.paginas.conjunto import TITULOS
from gui.paginas.pagina import Pagina
from gui.paginas.portada import Portada
from gui.piezas.banda import Banda
from gui.piezas.basicas import (
    ELASTICO,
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
from gui.piezas.dialogos import confirmar, pedir_carpeta, pedir_destino
from gui.recuperacion import Sugerencia
from gui.sesion import Sesion
from gui.tema import aspecto
from jmax.almacen import ajustes
from jmax.almacen.fallos import BaseAjena, BaseDanada, FalloDeClave
from jmax.almacen.rutas import casa
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.tablero.semana import Semana, semana

TITULO = "JMAX Panel"


class Ventana(QMainWindow):
    def __init__(self, *, demo: bool = False, repo: bool = False, recordar: bool = True) -> None:
        """With `recordar`, it opens with the size and filters that it was closed with."""
        super().__init__()
        aspecto().elegir(aspecto().elegido)
        self.error: ErrorJmax | None = None  # why the data did not open
        self._recordar = recordar
        self._a_la_vista: Pagina | None = None
        self._con_datos = False  # the first read of what is open has arrived
        self.sesion = sesion = Sesion(repo=repo, padre=self)
        self.filtros = Filtros()
        self.navegacion = ruta = Navegacion(sesion, self.filtros, self._pedir_el_informe)
        self.paginas = ruta.paginas
        self.receptor = Receptor(sesion)
        self.importacion = Importacion(sesion)
        self.exportacion = Exportacion(sesion, lambda: self.filtros.filtro)
        self.reparar = boton(_("Restaurar una copia…"), self._restaurar, "enlace")
        self.mensaje = Banda(self.reparar)
        self.sugerencia = Sugerencia(sesion) if recordar else Banda()
        self.carril = Carril(ruta.ir, self.importacion.elegir)

        self.ver_demo = boton(_("Ver la demo"), partial(self.abrir, demo=True), "principal")
        self._importar = boton(_("Importar turnos…"), self.importacion.elegir)
        self._preguntar = boton(
            _("Preguntar a un modelo"), partial(ruta.ir_con_el_teclado, "conversar")
        )
        self._reintentar = boton(_("Volver a intentarlo"), self.abrir)
        self.otra_carpeta = boton(_("Usar otra carpeta…"), self._elegir_otra_carpeta, "principal")
        self.restaurar = boton(_("Restaurar una copia…"), self._restaurar, "principal")
        self.con_clave = boton(
            _("Usar la clave de recuperación…"),
            partial(self._restaurar, sin_clave=True),
            "principal",
        )
        self.traer = boton(_("Restaurar una copia…"), self._restaurar, "enlace")
        # Another program's encrypted database cannot be told from ours with its key lost.
        self.no_es_mia = boton(_("Usar otra carpeta…"), self._elegir_otra_carpeta, "enlace")
        self.portada = Portada(
            *(self.otra_carpeta, self.restaurar, self.con_clave, self.ver_demo, self._importar),
            *(self._preguntar, self._reintentar, self.traer, self.no_es_mia),
        )
        self.sello = Rotulo(_("Datos de ejemplo"), "sello")
        self.salir_de_la_demo = boton(_("Salir de la demo"), self.abrir, "enlace")
        self.carril.al_pie(self.salir_de_la_demo)

        self._pila = QStackedWidget()
        self._pila.addWidget(self.portada)
        self._titulo = Renglon(estilo="pagina")
        self.explicacion = Banda()
        self.explicar = con_nombre(
            boton("?", self._explicar, ayuda="Shift+F1"), _("Sobre esta página")
        )
        self.menu = Menu(
            TITULOS,
            ruta.ir_con_el_teclado,
            sesion.elegir_tema,
            importar=self.importacion.elegir,
            base_ajena=self.importacion.elegir_una_base,
            exportar=self.exportacion.elegir,
            informe=self._pedir_el_informe,
            demo=partial(self.abrir, demo=True),
            salir=self.close,
            buscar=ruta.buscar,
            explicar=self._explicar,
            atajos=self._ver_los_atajos,
        )
        self._componer()

        self.filtros.cambiado.connect(self._mostrar)
        self.importacion.hecha.connect(self.filtros.mostrar_todo)
        ruta.creada.connect(self._acoger)
        ruta.cambiada.connect(self._otra_pagina)
        sesion.abierta.connect(self._recuperar_el_filtro)
        sesion.cambio.connect(self._otros_datos)
        sesion.no_abre.connect(self._no_abre)
        sesion.fallo.connect(partial(self.mensaje.decir, tono="mal"))
        sesion.aviso.connect(partial(self.mensaje.decir, tono="aviso"))
        sesion.en_marcha.connect(self.mensaje.decir)
        sesion.noticia.connect(partial(self.mensaje.decir, tono="bien"))
        sesion.danada.connect(self.reparar.show)
        self.abrir(demo=demo)
        self._pila.setFocus()  # so that no control starts with a focus ring

    def _componer(self) -> None:
        cabecera = fila(
            self._titulo, self.sello, ELASTICO, fila(self.filtros, self.explicar), hueco=MARGEN
        )
        self._titulo.setMinimumHeight(self.filtros.sizeHint().height())  # with or without them
        cabecera.setAlignment(self.sello, Qt.AlignmentFlag.AlignVCenter)
        derecha = columna(
            cabecera,
            self.explicacion,
            self.sugerencia,
            self.mensaje,
            self.importacion,
            self.exportacion,
            self._pila,
            hueco=MARGEN,
            crece=self._pila,
        )
        todo = fila(self.carril, derecha, hueco=MARGEN, crece=derecha)
        todo.setContentsMargins(HUECO + 4, HUECO, MARGEN, MARGEN)
        self.setCentralWidget(envolver(todo))
        self.setMenuBar(self.menu)
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 920)) * 0.96)
        if self._recordar and (geometria := ajustes.si_se_pueden_leer(casa()).geometria):
            self.restoreGeometry(geometria)  # which brings it back onto a screen that exists

    def abrir(self, *, demo: bool = False) -> None:
        self.error = None
        self._con_datos = False
        self.mensaje.decir(None)
        self.reparar.hide()
        self.importacion.olvidar()
        self.exportacion.olvidar()
        self.sesion.abrir(demo=demo)
        for pagina in self.paginas.creadas.values():
            pagina.olvidar()
        self.setWindowTitle(f"{TITULO} · {self.sello.text()}" if demo else TITULO)
        self.sello.setVisible(demo)
        self.salir_de_la_demo.setVisible(demo)
        self._mostrar()

    @property
    def pagina(self) -> Pagina:
        return self.paginas[self.navegacion.actual]

    def _acoger(self, pagina: Pagina) -> None:
        self._pila.addWidget(pagina)
        pagina.atencion.connect(partial(self.carril.avisar, pagina.nombre))
        if pagina.nombre == "ajustes":
            self.paginas.ajustes.copias.restaurar_pedido.connect(self._restaurar)
            self.paginas.ajustes.del_receptor.addWidget(self.receptor)

    def _otra_pagina(self) -> None:
        self._mostrar()
        if not self.carril.botones[self.navegacion.actual].hasFocus():
            self._pila.setFocus()

    def _pedir_el_informe(self) -> None:
        nombre = f"jmax-{date.today()}"
        pedir_destino(self, _("Informe semanal"), nombre, "pdf", self.guardar_el_informe)

    def guardar_el_informe(self, ruta: str) -> None:
        from gui import informe

        filtro, fijas = self.filtros.filtro, self.sesion.fijas.pistas

        def guardar(vista: Semana) -> None:
            try:
                informe.guardar(vista, Path(ruta), demo=self.sesion.demo)
            except ErrorJmax as error:
                self.sesion.fallo.emit(str(error))
            else:
                self.mensaje.decir(_("Informe guardado en {ruta}.", ruta=ruta), "bien")

        self.sesion.leer("informe", lambda a, _con: semana(a.base, filtro, fijas), guardar)

    def _explicar(self) -> None:
        self.explicacion.decir(None if self.explicacion.texto else _(self.pagina.ayuda))

    def _ver_los_atajos(self) -> None:
        (self.findChild(Ayuda) or Ayuda(self)).open()

    def _recuperar_el_filtro(self) -> None:
        guardado = None
        if self._recordar and not self.sesion.demo:
            guardado = ajustes.si_se_pueden_leer(casa()).filtro
        self.filtros.recuperar(guardado or ajustes.FiltroGuardado(), self.sesion.catalogo)

    def _otros_datos(self) -> None:
        self._con_datos = True
        for modelo in self.sesion.catalogo.modelos:  # the most used get the first colours
            aspecto().trazo(modelo)
        self.filtros.poner_catalogo(self.sesion.catalogo)
        self._mostrar()

    def _no_abre(self, error: ErrorJmax) -> None:
        self.error = error
        self._mostrar()

    def _mostrar(self) -> None:
        hay_turnos = self._con_datos and bool(self.sesion.catalogo.modelos)
        visible = hay_turnos or (self._con_datos and not self.pagina.necesita_turnos)
        self.carril.marcar(self.navegacion.actual)
        self._titulo.poner(_(TITULOS[self.navegacion.actual]))
        self.filtros.setVisible(hay_turnos and self.pagina.con_filtro)
        self.menu.importar.setEnabled(self._con_datos)
        self.menu.base_ajena.setEnabled(self._con_datos)
        self.menu.exportar.setEnabled(hay_turnos)
        self.menu.informe.setEnabled(hay_turnos)
        if self.explicacion.texto:
            self.explicacion.decir(_(self.pagina.ayuda))
        self.carril.botones["importar"].setEnabled(self._con_datos)
        self._pila.setCurrentWidget(self.pagina if visible else self.portada)
        anterior, self._a_la_vista = self._a_la_vista, self.pagina if visible else None
        if visible:
            if anterior is not self.pagina:
                self.pagina.al_entrar()
            self.pagina.mostrar(self.filtros.filtro)
        elif self.error:
            remedios = {
                self.otra_carpeta: isinstance(self.error, BaseAjena) and not self.sesion.repo,
                self.restaurar: isinstance(self.error, BaseDanada),
                self.con_clave: isinstance(self.error, FalloDeClave),
                self._reintentar: True,
                self.traer: isinstance(self.error, FalloDeClave),
                self.no_es_mia: isinstance(self.error, FalloDeClave) and not self.sesion.repo,
            }
            botones = [uno for uno, sirve in remedios.items() if sirve]
            self.portada.decir(_("No se pueden abrir los datos"), str(self.error), *botones)
        elif self._con_datos:
            texto = _(
                "Cuando JMAX grabe su primer turno aparecerá aquí, sin que hagas nada. Mientras "
                "tanto, recorre el panel con datos de ejemplo o trae un archivo de turnos: también "
                "puedes soltarlo sobre esta ventana."
            )
            botones = [self.ver_demo, self._importar, self._preguntar]
            self.portada.decir(
                _("Todavía no hay turnos"), texto, *botones, *[self.traer] * (not self.sesion.demo)
            )
        else:
            self.portada.decir(_("Preparando la demo…") if self.sesion.demo else _("Abriendo…"))

    def _restaurar(self, *, sin_clave: bool = False) -> None:
        from gui.restauracion import Restauracion

        dialogo = Restauracion(self.sesion, self, sin_clave=sin_clave)
        dialogo.finished.connect(lambda: None if self.sesion.lista else self.abrir())
        dialogo.hecha.connect(lambda hecha: self.mensaje.decir(str(hecha), "bien"))
        dialogo.open()

    def _elegir_otra_carpeta(self) -> None:
        pedir_carpeta(self, _("Carpeta para la base de datos"), self.usar_carpeta)

    def usar_carpeta(self, carpeta: str) -> None:
        if self.sesion.guardar_ajustes(carpeta_de_la_base=carpeta):
            self.abrir()

    def dragEnterEvent(self, evento: QDragEnterEvent) -> None:
        evento.setAccepted(self._con_datos and bool(_archivos(evento.mimeData())))
        evento.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the user's file

    def dropEvent(self, evento: QDropEvent) -> None:
        evento.setDropAction(Qt.DropAction.CopyAction)
        self.importacion.importar(_archivos(evento.mimeData()))

    def closeEvent(self, evento: QCloseEvent) -> None:
        if "pistas" in self.paginas.creadas and self.paginas.pistas.editor.borradores:
            evento.ignore()
            self._preguntar_por_los_borradores()
        else:
            if self._recordar and self.sesion.lista and not self.sesion.demo:
                geometria = self.saveGeometry().data()
                self.sesion.guardar_ajustes(geometria=geometria, filtro=self.filtros.guardado)
            self.sesion.cerrar()

    def _preguntar_por_los_borradores(self) -> None:
        borradores = self.paginas.pistas.editor.borradores
        claves = ", ".join(clave or _("Nueva pista") for clave in borradores)
        texto = _("Hay texto de pistas sin fijar ({claves}). ¿Cerrar y perderlo?", claves=claves)

        def cerrar() -> None:
            borradores.clear()
            self.close()

        confirmar(self, texto, _("Cerrar y perderlo"), cerrar)


def _archivos(datos: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in datos.urls() if url.isLocalFile()]
