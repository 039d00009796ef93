"""The Ajustes page: the server, the folder, the language, the theme and the data."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from gui import formato
from gui.paginas.conversar.conexion import Conexion
from gui.paginas.pagina import Pagina
from gui.piezas.banda import Banda
from gui.piezas.basicas import (
    ELASTICO,
    MARGEN,
    Renglon,
    Rotulo,
    boton,
    columna,
    desplazable,
    fila,
    tarjeta,
)
from gui.piezas.campos import campo, con_opciones, poner
from gui.piezas.celdas import Celda, Columna
from gui.piezas.tabla import Tabla
from gui.sesion import Sesion
from gui.tema import TEMAS, aspecto
from jmax import __version__
from jmax.almacen import ajustes
from jmax.almacen.rutas import casa
from jmax.core import origenes
from jmax.core.turno import ORIGEN_LOCAL
from jmax.idioma import _, marcar
from jmax.tablero.datos import Datos, Origen, datos


class Ajustes(Pagina):
    nombre = "ajustes"
    titulo = marcar("Ajustes")
    ayuda = marcar(
        "Todo se guarda al cambiarlo. Si un modelo de tu equipo consta como nube, recibe un "
        "presupuesto que no es el suyo: corrígelo en «Dónde corre»."
    )
    necesita_turnos = False
    con_filtro = False

    def __init__(self, sesion: Sesion) -> None:
        super().__init__(sesion)
        self._datos: Datos | None = None
        self.mensaje = Banda()
        self.conexion = c = Conexion(sesion, entera=True)
        c.dicho.connect(self.mensaje.decir)
        c.anadir(fila(c.elegir_carpeta, c.carpeta, crece=c.carpeta))
        self.idioma = con_opciones(
            _("Idioma"), 200, {_("El del sistema"): None, "Español": "es", "English": "en"}
        )
        self.idioma.activated.connect(self._otro_idioma)
        self.tema = con_opciones(
            _("Tema"), 200, {_(nombre): tema for tema, nombre in TEMAS.items()}
        )
        self.tema.activated.connect(lambda: self.elegir_tema(self.tema.currentData()))
        self._ruta = Renglon(estilo="tenue")
        columnas: list[Columna[Origen]] = [
            Columna(_("Origen"), _("«local» es lo grabado en este equipo."), lambda o: o.nombre),
            Columna(
                _("Turnos"),
                _("Preguntas llevadas hasta el final."),
                lambda o: formato.numero(o.turnos),
                96,
                True,
            ),
            Columna(
                _("El harness aprende de él"),
                _("Si sus turnos cuentan para las pistas, los topes y la escalera en vivo."),
                lambda o: Celda(_("✓ Sí"), tono="bien") if o.vivo else Celda(_("No"), tono="tenue"),
                184,
                True,
            ),
        ]
        self.origenes = Tabla(
            _("Orígenes"), columnas, lambda o: o.nombre, vacia=_("Todavía no hay turnos")
        )
        self.origenes.cambiada.connect(self._ofrecer)
        self.alternar = boton("", self._alternar)
        apariencia = fila(campo(_("Idioma"), self.idioma), campo(_("Tema"), self.tema), ELASTICO)
        carpeta = boton(_("Abrir la carpeta"), self._abrir_la_carpeta, "enlace")
        caja = columna(
            self.mensaje,
            Rotulo(_("Servidor y carpeta de trabajo"), "titulo"),
            c,
            Rotulo(_("Apariencia"), "titulo"),
            tarjeta(apariencia, margen=12),
            Rotulo(_("Datos"), "titulo"),
            tarjeta(
                fila(self._ruta, carpeta, crece=self._ruta),
                self.origenes,
                fila(ELASTICO, self.alternar),
                margen=12,
            ),
            Rotulo(f"JMAX Panel {__version__}", "nota"),
            ELASTICO,
            hueco=MARGEN - 4,
        )
        self.setLayout(columna(desplazable(caja)))

    def cargar(self) -> None:
        poner(self.tema, aspecto().elegido)
        self.sesion.leer("datos", lambda a, _con: datos(a.base), self._poner)

    def al_entrar(self) -> None:
        self.conexion.cargar()
        poner(self.idioma, ajustes.si_se_pueden_leer(casa()).idioma)

    def enfocar(self) -> None:
        self.conexion.servidor.setFocus()

    def elegir_tema(self, tema: ajustes.Tema) -> None:
        aspecto().elegir(tema)
        poner(self.tema, tema)
        self.sesion.guardar_ajustes(tema=tema)

    def _otro_idioma(self) -> None:
        self.sesion.guardar_ajustes(idioma=self.idioma.currentData())
        self.mensaje.decir(_("El idioma cambiará la próxima vez que abras JMAX Panel."), "bien")

    def _poner(self, visto: Datos) -> None:
        self._datos = visto
        self._ruta.poner(
            _("{ruta} · {n} MB, cifrada", ruta=visto.ruta, n=formato.numero(visto.bytes / 1e6, 1))
        )
        self.origenes.poner(visto.origenes)
        self.origenes.ajustar_el_alto(8)
        self._ofrecer()

    def _ofrecer(self) -> None:
        origen = self.origenes.elegida
        self.alternar.setEnabled(origen is not None and origen.nombre != ORIGEN_LOCAL)
        self.alternar.setText(
            _("Dejar de aprender de él") if origen and origen.vivo else _("Aprender de él")
        )

    def _alternar(self) -> None:
        if origen := self.origenes.elegida:
            self.sesion.escribir(lambda a: origenes.activar(a.base, origen.nombre, not origen.vivo))

    def _abrir_la_carpeta(self) -> None:
        if self._datos:
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._datos.ruta.parent)))
