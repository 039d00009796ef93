"""The main window: it lays out the rail, the filter bar and the pages, and routes between them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget

from gui.carril import Carril
from gui.filtros import Filtros
from gui.importacion import Importacion
from gui.paginas.conversar.pagina import Conversar
from gui.paginas.herramientas import Herramientas
from gui.paginas.pagina import Destino, Pagina
from gui.paginas.pistas.pagina import Pistas
from gui.paginas.portada import Portada
from gui.paginas.resumen.pagina import Resumen
from gui.paginas.turnos.pagina import Turnos
from gui.piezas.banda import Banda
from gui.piezas.basicas import (
    ELASTICO,
    HUECO,
    MARGEN,
    Renglon,
    Rotulo,
    boton,
    columna,
    envolver,
    fila,
)
from gui.piezas.dialogos import pedir_carpeta
from gui.sesion import Sesion
from gui.tema import aspecto
from jmax.almacen import ajustes
from jmax.almacen.fallos import BaseAjena
from jmax.almacen.rutas import casa
from jmax.errores import ErrorJmax
from jmax.idioma import _

TITULO = "JMAX Panel"


class Ventana(QMainWindow):
    def __init__(self, *, demo: bool = False, repo: bool = False) -> None:
        super().__init__()
        aspecto().elegir(aspecto().elegido)
        self.error: ErrorJmax | None = None  # why the data did not open
        self._con_datos = False  # the first read of what is open has arrived
        self.sesion = sesion = Sesion(repo=repo, padre=self)
        self.resumen, self.turnos = Resumen(sesion), Turnos(sesion)
        self.herramientas, self.pistas = Herramientas(sesion), Pistas(sesion)
        self.conversar = Conversar(sesion)
        self.paginas: list[Pagina] = [
            self.resumen,
            self.turnos,
            self.herramientas,
            self.pistas,
            self.conversar,
        ]
        self.pagina = self.paginas[0]
        self.filtros = Filtros()
        self.importacion = Importacion(sesion)
        self.mensaje = Banda()
        self.carril = Carril(self.paginas, self.ir, self.importacion.elegir)

        self.ver_demo = boton(_("Ver la demo"), partial(self.abrir, demo=True), "principal")
        self._importar = boton(_("Importar turnos…"), self.importacion.elegir)
        self._preguntar = boton(
            _("Preguntar a un modelo"), partial(self._ir_con_el_teclado, self.conversar)
        )
        self._reintentar = boton(_("Volver a intentarlo"), self.abrir)
        self.otra_carpeta = boton(_("Usar otra carpeta…"), self._elegir_otra_carpeta, "principal")
        self.portada = Portada(
            self.otra_carpeta, self.ver_demo, self._importar, self._preguntar, self._reintentar
        )
        self.sello = Rotulo(_("Datos de ejemplo"), "sello")
        self.salir_de_la_demo = boton(_("Salir de la demo"), self.abrir, "enlace")
        self.carril.al_pie(self.salir_de_la_demo)

        self._pila = QStackedWidget()
        self._pila.addWidget(self.portada)
        for pagina in self.paginas:
            self._pila.addWidget(pagina)
            pagina.ver_turnos.connect(self.ver_turnos)
            pagina.editar_pista.connect(self.editar_pista)
        self._titulo = Renglon(estilo="pagina")
        self._componer()
        self._poner_el_menu()

        self.filtros.cambiado.connect(self._mostrar)
        self.importacion.hecha.connect(self.filtros.mostrar_todo)
        sesion.abierta.connect(self.filtros.reiniciar)
        sesion.cambio.connect(self._otros_datos)
        sesion.no_abre.connect(self._no_abre)
        sesion.fallo.connect(partial(self.mensaje.decir, tono="mal"))
        sesion.aviso.connect(partial(self.mensaje.decir, tono="aviso"))
        self.abrir(demo=demo)
        self._pila.setFocus()  # so that no control starts with a focus ring

    def _componer(self) -> None:
        cabecera = fila(self._titulo, self.sello, ELASTICO, self.filtros, hueco=MARGEN)
        self._titulo.setMinimumHeight(self.filtros.sizeHint().height())  # with or without them
        cabecera.setAlignment(self.sello, Qt.AlignmentFlag.AlignVCenter)
        derecha = columna(
            cabecera, self.mensaje, self.importacion, self._pila, hueco=MARGEN, crece=self._pila
        )
        todo = fila(self.carril, derecha, hueco=MARGEN, crece=derecha)
        todo.setContentsMargins(HUECO + 4, HUECO, MARGEN, MARGEN)
        self.setCentralWidget(envolver(todo))
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 920)) * 0.96)

    def _poner_el_menu(self) -> None:
        archivo = self.menuBar().addMenu(_("&Archivo"))
        self._accion_de_importar = archivo.addAction(_("Importar turnos…"), self.importacion.elegir)
        self._accion_de_importar.setShortcut(QKeySequence.StandardKey.Open)
        archivo.addAction(_("Ver la demo"), partial(self.abrir, demo=True))
        archivo.addSeparator()
        archivo.addAction(_("Salir"), self.close).setShortcut("Ctrl+Q")
        ver = self.menuBar().addMenu(_("&Ver"))
        for n, pagina in enumerate(self.paginas, 1):
            ver.addAction(_(pagina.titulo), partial(self._ir_con_el_teclado, pagina)).setShortcut(
                f"Ctrl+{n}"
            )
        ver.addAction(_("Buscar"), self._buscar).setShortcut(QKeySequence.StandardKey.Find)
        ver.addSeparator()
        temas = QActionGroup(self)
        nombres: dict[ajustes.Tema, str] = {
            "sistema": _("Tema del sistema"),
            "claro": _("Tema claro"),
            "oscuro": _("Tema oscuro"),
        }
        for tema, nombre in nombres.items():
            accion = temas.addAction(ver.addAction(nombre, partial(self._elegir_tema, tema)))
            accion.setCheckable(True)
            accion.setChecked(tema == aspecto().elegido)

    def abrir(self, *, demo: bool = False) -> None:
        self.error = None
        self._con_datos = False
        self.mensaje.decir(None)
        self.importacion.olvidar()
        self.sesion.abrir(demo=demo)
        for pagina in self.paginas:
            pagina.olvidar()
        self.setWindowTitle(f"{TITULO} · {self.sello.text()}" if demo else TITULO)
        self.sello.setVisible(demo)
        self.salir_de_la_demo.setVisible(demo)
        self._mostrar()

    def ir(self, pagina: Pagina) -> None:
        self.pagina = pagina
        self._mostrar()
        if not self.carril.botones[pagina.nombre].hasFocus():
            self._pila.setFocus()

    def ver_turnos(self, destino: Destino) -> None:
        self.filtros.acotar(destino.modelo, destino.dias)
        self.turnos.ir_a(destino)
        self._ir_con_el_teclado(self.turnos)

    def editar_pista(self, clave: str) -> None:
        self.pistas.editar(clave)
        self.ir(self.pistas)

    def _ir_con_el_teclado(self, pagina: Pagina) -> None:
        self.ir(pagina)
        pagina.enfocar()

    def _buscar(self) -> None:
        self.ir(self.turnos)
        self.turnos.buscar()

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
        self.carril.marcar(self.pagina)
        self._titulo.poner(_(self.pagina.titulo))
        self.filtros.setVisible(hay_turnos and self.pagina.con_filtro)
        self._accion_de_importar.setEnabled(self._con_datos)
        self.carril.botones["importar"].setEnabled(self._con_datos)
        self._pila.setCurrentWidget(self.pagina if visible else self.portada)
        if visible:
            self.pagina.mostrar(self.filtros.filtro)
        elif self.error:
            ajena = isinstance(self.error, BaseAjena) and not self.sesion.repo
            botones = [self.otra_carpeta] * ajena + [self._reintentar]
            self.portada.decir(_("No se pueden abrir los datos"), str(self.error), *botones)
        elif self._con_datos:
            texto = _(
                "Cuando JMAX grabe su primer turno aparecerá aquí, sin que hagas nada. Mientras "
                "tanto, recorre el panel con datos de ejemplo o trae un archivo de turnos: también "
                "puedes soltarlo sobre esta ventana."
            )
            self.portada.decir(
                _("Todavía no hay turnos"), texto, self.ver_demo, self._importar, self._preguntar
            )
        else:
            self.portada.decir(_("Preparando la demo…") if self.sesion.demo else _("Abriendo…"))

    def _elegir_tema(self, tema: ajustes.Tema) -> None:
        aspecto().elegir(tema)
        self._guardar_ajuste(tema=tema)

    def _elegir_otra_carpeta(self) -> None:
        pedir_carpeta(self, _("Carpeta para la base de datos"), self.usar_carpeta)

    def usar_carpeta(self, carpeta: str) -> None:
        if self._guardar_ajuste(carpeta_de_la_base=carpeta):
            self.abrir()

    def _guardar_ajuste(self, **cambios: object) -> bool:
        try:
            ajustes.cambiar(casa(), **cambios)
        except ErrorJmax as error:
            self.mensaje.decir(str(error), "mal")
            return False
        return True

    def dragEnterEvent(self, evento: QDragEnterEvent) -> None:
        evento.setAccepted(self._con_datos and bool(_archivos(evento.mimeData())))
        evento.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the user's file

    def dropEvent(self, evento: QDropEvent) -> None:
        evento.setDropAction(Qt.DropAction.CopyAction)
        self.importacion.importar(_archivos(evento.mimeData()))

    def closeEvent(self, evento: QCloseEvent) -> None:
        if self.pistas.editor.borradores:
            evento.ignore()
            self._preguntar_por_los_borradores()
        else:
            self.sesion.cerrar()

    def _preguntar_por_los_borradores(self) -> None:
        claves = ", ".join(clave or _("Nueva pista") for clave in self.pistas.editor.borradores)
        pregunta = QMessageBox(
            QMessageBox.Icon.Question,
            TITULO,
            _("Hay texto de pistas sin fijar ({claves}). ¿Cerrar y perderlo?", claves=claves),
            QMessageBox.StandardButton.Discard | QMessageBox.StandardButton.Cancel,
            self,
        )
        pregunta.setTextFormat(Qt.TextFormat.PlainText)
        pregunta.setDefaultButton(QMessageBox.StandardButton.Cancel)

        def contestada(respuesta: int) -> None:
            pregunta.deleteLater()
            if respuesta == QMessageBox.StandardButton.Discard:
                self.pistas.editor.borradores.clear()
                self.close()

        pregunta.finished.connect(contestada)
        pregunta.open()


def _archivos(datos: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in datos.urls() if url.isLocalFile()]
