"""Which page is current, and where each link of the window leads."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from gui.filtros import Filtros
from gui.paginas.conjunto import Paginas
from gui.paginas.pagina import Destino, Pagina
from gui.sesion import Sesion
from jmax.tablero.hallazgos import Hallazgo
from jmax.tablero.turnos import Busqueda


class Navegacion(QObject):
    creada = Signal(object)  # a page
    cambiada = Signal()

    def __init__(self, sesion: Sesion, filtros: Filtros, informe: Callable[[], object]) -> None:
        super().__init__()
        self._filtros, self._informe = filtros, informe
        self.paginas = Paginas(sesion, self._enlazar)
        self.actual = "resumen"

    def _enlazar(self, pagina: Pagina) -> None:
        pagina.ver_turnos.connect(self.ver_turnos)
        pagina.editar_pista.connect(self.editar_pista)
        if pagina.nombre == "resumen":
            resumen = self.paginas.resumen
            resumen.atender.connect(self._atender)
            resumen.huecos_pedidos.connect(self._ver_los_huecos)
            resumen.comparacion_pedida.connect(self._comparar_con_antes)
            resumen.informe_pedido.connect(self._informe)
        self.creada.emit(pagina)

    def ir(self, nombre: str) -> None:
        self.actual = nombre
        self.cambiada.emit()

    def ir_con_el_teclado(self, nombre: str) -> None:
        self.ir(nombre)
        self.paginas[nombre].enfocar()

    def buscar(self) -> None:
        self.ir("turnos")
        self.paginas.turnos.buscar()

    def ver_turnos(self, destino: Destino) -> None:
        self._filtros.acotar(destino.modelo, destino.dias, destino.origen)
        self.paginas.turnos.ir_a(destino)
        self.ir_con_el_teclado("turnos")

    def editar_pista(self, clave: str) -> None:
        self.paginas.pistas.editar(clave)
        self.ir("pistas")

    def _atender(self, hallazgo: Hallazgo) -> None:
        """Take the user to a finding's next step."""
        sujeto = hallazgo.sujeto
        match hallazgo.tipo:
            case "agotados" | "margen":
                self.paginas.presupuestos.elegir(sujeto)
                self.ir_con_el_teclado("presupuestos")
            case "cumple" | "pasos_suben":
                self._filtros.acotar(sujeto, None)
                self.ir_con_el_teclado("herramientas")
            case "lento":
                self.ver_turnos(Destino(modelo=sujeto))
            case "silencio":
                self.ver_turnos(Destino(Busqueda(resultado="callado"), sujeto))
            case "donde":
                self.ir("ajustes")
                self.paginas.ajustes.conexion.donde.setFocus()
            case "hueco" | "promover" | "pista_mala":
                self.editar_pista(sujeto)

    def _ver_los_huecos(self) -> None:
        self.paginas.pistas.ver_los_huecos()
        self.ir_con_el_teclado("pistas")

    def _comparar_con_antes(self) -> None:
        self.paginas.comparar.ver_los_periodos()
        self.ir("comparar")
