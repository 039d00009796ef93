"""The Ajustes page: the server, the folder, the language, the theme and the data."""

from gui.paginas.ajustes.copias import Copias
from gui.paginas.ajustes.datos import LoGuardado
from gui.paginas.conversar.conexion import Conexion
from gui.paginas.pagina import Pagina
from gui.piezas.banda import Banda
from gui.piezas.basicas import (
    ELASTICO,
    MARGEN,
    Rotulo,
    columna,
    desplazable,
    fila,
    tarjeta,
)
from gui.piezas.campos import campo, con_opciones, poner
from gui.sesion import Sesion
from gui.tema import TEMAS, aspecto
from jmax import __version__
from jmax.almacen import ajustes
from jmax.almacen.rutas import casa
from jmax.idioma import _, marcar


class Ajustes(Pagina):
    nombre = "ajustes"
    ayuda = marcar(
        "Todo se guarda al cambiarlo. Si un modelo de tu equipo consta como nube, recibe un "
        "presupuesto que no es el suyo: corrígelo en «Dónde corre»."
    )
    necesita_turnos = False
    con_filtro = False

    def __init__(self, sesion: Sesion) -> None:
        super().__init__(sesion)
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
        self.tema.activated.connect(lambda: sesion.elegir_tema(self.tema.currentData()))
        aspecto().eleccion.connect(self._marcar_el_tema)
        self.datos, self.copias = LoGuardado(sesion), Copias(sesion)
        self.del_receptor = columna()  # the window's, which listens before this page is built
        apariencia = fila(campo(_("Idioma"), self.idioma), campo(_("Tema"), self.tema), ELASTICO)
        caja = columna(
            self.mensaje,
            Rotulo(_("Servidor y carpeta de trabajo"), "titulo"),
            c,
            Rotulo(_("Otros agentes"), "titulo"),
            self.del_receptor,
            Rotulo(_("Apariencia"), "titulo"),
            tarjeta(apariencia, margen=12),
            Rotulo(_("Datos"), "titulo"),
            self.datos,
            Rotulo(_("Copias de seguridad"), "titulo"),
            self.copias,
            Rotulo(f"JMAX Panel {__version__}", "nota"),
            ELASTICO,
            hueco=MARGEN - 4,
        )
        self.setLayout(columna(desplazable(caja)))

    def cargar(self) -> None:
        self._marcar_el_tema()
        self.datos.cargar()
        self.copias.cargar()

    def al_entrar(self) -> None:
        self.conexion.cargar()
        poner(self.idioma, ajustes.si_se_pueden_leer(casa()).idioma)

    def enfocar(self) -> None:
        self.conexion.servidor.setFocus()

    def _marcar_el_tema(self) -> None:
        poner(self.tema, aspecto().elegido)

    def _otro_idioma(self) -> None:
        self.sesion.guardar_ajustes(idioma=self.idioma.currentData())
        self.mensaje.decir(_("El idioma cambiará la próxima vez que abras JMAX Panel."), "bien")
