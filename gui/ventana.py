"""The main window: it lays out the rail, the filter bar and the pages, and routes between them."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget

from gui import informe
from gui.ayuda import Ayuda
from gui.carril import Carril
from gui.filtros import Filtros
from gui.importacion import Importacion
from gui.menu import Menu
from gui.paginas.ajustes.pagina import Ajustes
from gui.paginas.calificar import Calificar
from gui.paginas.comparar import Comparar
from gui.paginas.conversar.pagina import Conversar
from gui.paginas.herramientas import Herramientas
from gui.paginas.pagina import Destino, Pagina
from gui.paginas.pistas.pagina import Pistas
from gui.paginas.portada import Portada
from gui.paginas.presupuestos.pagina import Presupuestos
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
    con_nombre,
    envolver,
    fila,
)
from gui.piezas.dialogos import pedir_carpeta, pedir_destino
from gui.sesion import Sesion
from gui.tema import aspecto
from jmax.almacen import ajustes
from jmax.almacen.fallos import BaseAjena
from jmax.almacen.rutas import casa
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.tablero.hallazgos import Hallazgo
from jmax.tablero.semana import Semana, semana
from jmax.tablero.turnos import Busqueda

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
        self.resumen, self.turnos = Resumen(sesion), Turnos(sesion)
        self.herramientas, self.pistas = Herramientas(sesion), Pistas(sesion)
        self.conversar = Conversar(sesion)
        self.presupuestos, self.comparar = Presupuestos(sesion), Comparar(sesion)
        self.calificar, self.ajustes = Calificar(sesion), Ajustes(sesion)
        self.paginas: list[Pagina] = [
            *(self.resumen, self.turnos, self.herramientas, self.pistas, self.presupuestos),
            *(self.comparar, self.calificar, self.conversar, self.ajustes),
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
        self.explicacion = Banda()
        self.explicar = con_nombre(
            boton("?", self._explicar, ayuda="Shift+F1"), _("Sobre esta página")
        )
        self.menu = Menu(
            self.paginas,
            self._ir_con_el_teclado,
            self.ajustes.elegir_tema,
            importar=self.importacion.elegir,
            informe=self._pedir_el_informe,
            demo=partial(self.abrir, demo=True),
            salir=self.close,
            buscar=self._buscar,
            explicar=self._explicar,
            atajos=self._ver_los_atajos,
        )
        self._componer()

        self.filtros.cambiado.connect(self._mostrar)
        self.importacion.hecha.connect(self.filtros.mostrar_todo)
        self.resumen.atender.connect(self._atender)
        self.resumen.huecos_pedidos.connect(self._ver_los_huecos)
        self.resumen.comparacion_pedida.connect(self._comparar_con_antes)
        self.resumen.informe_pedido.connect(self._pedir_el_informe)
        sesion.abierta.connect(self._recuperar_el_filtro)
        sesion.cambio.connect(self._otros_datos)
        sesion.no_abre.connect(self._no_abre)
        sesion.fallo.connect(partial(self.mensaje.decir, tono="mal"))
        sesion.aviso.connect(partial(self.mensaje.decir, tono="aviso"))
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
            self.mensaje,
            self.importacion,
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
        self.filtros.acotar(destino.modelo, destino.dias, destino.origen)
        self.turnos.ir_a(destino)
        self._ir_con_el_teclado(self.turnos)

    def editar_pista(self, clave: str) -> None:
        self.pistas.editar(clave)
        self.ir(self.pistas)

    def _atender(self, hallazgo: Hallazgo) -> None:
        """Take the user to a finding's next step."""
        sujeto = hallazgo.sujeto
        match hallazgo.tipo:
            case "agotados" | "margen":
                self.presupuestos.elegir(sujeto)
                self._ir_con_el_teclado(self.presupuestos)
            case "cumple" | "pasos_suben":
                self.filtros.acotar(sujeto, None)
                self._ir_con_el_teclado(self.herramientas)
            case "lento":
                self.ver_turnos(Destino(modelo=sujeto))
            case "silencio":
                self.ver_turnos(Destino(Busqueda(resultado="callado"), sujeto))
            case "donde":
                self.ir(self.ajustes)
                self.ajustes.conexion.donde.setFocus()
            case "hueco" | "promover" | "pista_mala":
                self.editar_pista(sujeto)

    def _ver_los_huecos(self) -> None:
        self.pistas.ver_los_huecos()
        self._ir_con_el_teclado(self.pistas)

    def _comparar_con_antes(self) -> None:
        self.comparar.ver_los_periodos()
        self.ir(self.comparar)

    def _pedir_el_informe(self) -> None:
        nombre = f"jmax-{date.today()}"
        pedir_destino(self, _("Informe semanal"), nombre, "pdf", self.guardar_el_informe)

    def guardar_el_informe(self, ruta: str) -> None:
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
        self.menu.importar.setEnabled(self._con_datos)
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
        if self.pistas.editor.borradores:
            evento.ignore()
            self._preguntar_por_los_borradores()
        else:
            if self._recordar and self.sesion.lista and not self.sesion.demo:
                geometria = self.saveGeometry().data()
                self.sesion.guardar_ajustes(geometria=geometria, filtro=self.filtros.guardado)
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
