"""The Herramientas page: which tools fail, how, and in which turns."""

from PySide6.QtWidgets import QSizePolicy

from gui import formato
from gui.paginas.evidencia import Pruebas
from gui.paginas.pagina import Destino, Pagina
from gui.piezas.basicas import (
    ELASTICO,
    MARGEN,
    Renglon,
    Rotulo,
    boton,
    columna,
    envolver,
    fila,
    partida,
    tarjeta,
)
from gui.piezas.celdas import Celda, Columna
from gui.piezas.tabla import DOS_LINEAS, Tabla
from gui.sesion import Sesion
from jmax.idioma import _, marcar, plural
from jmax.tablero.detalle import evidencia
from jmax.tablero.herramientas import Firma, Herramienta, firmas_de, herramientas
from jmax.tablero.turnos import Busqueda

_FIRMAS_A_LA_VISTA = 4


class Herramientas(Pagina):
    nombre = "herramientas"
    ayuda = marcar(
        "Si una herramienta falla con todos los modelos, está rota ella; si solo con uno, a ese"
        " modelo le falta una pista. Cambia de modelo en el filtro para verlo. Cuando un modelo"
        " da cada vez más pasos, prueba a ofrecerle menos herramientas."
    )

    def __init__(self, sesion: Sesion) -> None:
        super().__init__(sesion)
        self._mas_fallos = 0
        self._mas_lenta = 0.0
        self.tabla = Tabla(
            _("Herramientas"),
            self._columnas(),
            lambda h: h.herramienta,
            vacia=_("Ningún turno de este filtro llamó a una herramienta. Amplía el periodo."),
            alto=DOS_LINEAS,
        )
        self.firmas: Tabla[Firma] = Tabla(
            _("Errores"),
            [
                Columna(_("Firma"), _("El error, sin lo que cambia de una vez a otra."), _firma),
                Columna(
                    _("Fallos"),
                    _("Veces que esta herramienta falló así."),
                    lambda f: formato.numero(f.fallos),
                    64,
                    True,
                ),
            ],
            lambda f: f.firma,
            vacia=_("Ningún error con texto. Elige otra herramienta."),
            alto=DOS_LINEAS,
        )
        self._titulo = Renglon(estilo="titulo")
        self.pruebas = Pruebas()
        self.pruebas.ver_turnos.connect(self.ver_turnos)
        self._editar = boton(_("Editar la pista"), self._editar_la_pista)
        self.tabla.cambiada.connect(self._cargar_las_firmas)
        self.tabla.abierta.connect(self._abrir_la_herramienta)
        self.firmas.cambiada.connect(self._cargar_los_casos)
        self.firmas.abierta.connect(self._abrir_la_firma)

        nota = Rotulo(_("Doble clic en una cifra para ver sus turnos"), "nota")
        cabecera = fila(Rotulo(_("Las que más fallan"), "titulo"), ELASTICO, nota)
        izquierda = tarjeta(cabecera, self.tabla, crece=self.tabla)
        izquierda.setMinimumWidth(500)
        self._casos = tarjeta(self.pruebas, fila(ELASTICO, self._editar), crece=self.pruebas)
        errores = tarjeta(self._titulo, self.firmas)
        derecha = envolver(columna(errores, self._casos, hueco=MARGEN, crece=self._casos))
        errores.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setLayout(columna(partida(izquierda, derecha, (8, 5))))

    def _columnas(self) -> list[Columna[Herramienta]]:
        def nombre(h: Herramienta) -> Celda:
            llamadas = plural(
                "{cuantas} llamada",
                "{cuantas} llamadas",
                h.llamadas,
                cuantas=formato.numero(h.llamadas),
            )
            return Celda(
                h.herramienta, llamadas + _(" · falla el {parte}", parte=formato.porciento(h.tasa))
            )

        def fallos(h: Herramienta) -> Celda:
            return Celda(
                formato.numero(h.fallos),
                barra=(h.fallos, self._mas_fallos),
                tono_de_barra="mal",
                ayuda=_("{n} de {total} llamadas", n=h.fallos, total=h.llamadas),
            )

        def tiempo(h: Herramienta) -> Celda:
            if h.seg is None:
                return Celda(_("sin medir"), tono="tenue")
            texto = formato.duracion(h.seg)
            return Celda(texto, barra=(h.seg, self._mas_lenta), ayuda=_("{t} por llamada", t=texto))

        return [
            Columna(
                _("Herramienta"),
                _("Su nombre, sus llamadas y qué parte de ellas falla."),
                nombre,
                orden=lambda h: h.herramienta.lower(),
            ),
            Columna(
                _("Fallos"),
                _("Llamadas que acabaron en error."),
                fallos,
                200,
                False,
                lambda h: h.fallos,
            ),
            Columna(
                _("Tiempo medio"),
                _("De las llamadas medidas. Si es lenta, gasta el reloj de todo el turno."),
                tiempo,
                200,
                False,
                lambda h: h.seg,
            ),
        ]

    def cargar(self) -> None:
        filtro = self.filtro
        self.sesion.leer("herramientas", lambda _a, con: herramientas(con, filtro), self._poner)

    def enfocar(self) -> None:
        self.tabla.setFocus()

    def _poner(self, todas: list[Herramienta]) -> None:
        self._mas_fallos = max((h.fallos for h in todas), default=0)
        self._mas_lenta = max((h.seg or 0.0 for h in todas), default=0.0)
        self.tabla.poner(todas)
        self.tabla.elegir_alguna()
        self._cargar_las_firmas()

    def _cargar_las_firmas(self) -> None:
        elegida, filtro, fijas = self.tabla.elegida, self.filtro, self.sesion.fijas.pistas
        nombre = elegida.herramienta if elegida else ""

        def llegan(firmas: list[Firma]) -> None:
            self._titulo.poner(
                _("Errores de {herramienta}", herramienta=nombre) if nombre else _("Errores")
            )
            self.firmas.poner(firmas)
            self.firmas.ajustar_el_alto(_FIRMAS_A_LA_VISTA)
            self.firmas.elegir_alguna()
            self._cargar_los_casos()

        self.sesion.leer("firmas", lambda _a, con: firmas_de(con, filtro, nombre, fijas), llegan)

    def _cargar_los_casos(self) -> None:
        firma, filtro = self.firmas.elegida, self.filtro
        self.pruebas.setVisible(firma is not None)
        self._editar.setVisible(firma is not None)
        if firma is not None:
            self.sesion.leer(
                "casos", lambda _a, con: evidencia(con, filtro, firma.firma), self.pruebas.poner
            )

    def _abrir_la_herramienta(self) -> None:
        if elegida := self.tabla.elegida:
            en_fallos = elegida.fallos and self.tabla.currentIndex().column() == 1
            nombre = elegida.herramienta
            busqueda = Busqueda(falla=nombre) if en_fallos else Busqueda(herramienta=nombre)
            self.ver_turnos.emit(Destino(busqueda))

    def _abrir_la_firma(self) -> None:
        if (firma := self.firmas.elegida) and (elegida := self.tabla.elegida):
            self.ver_turnos.emit(Destino(Busqueda(firma=firma.firma, falla=elegida.herramienta)))

    def _editar_la_pista(self) -> None:
        if firma := self.firmas.elegida:
            self.editar_pista.emit(firma.firma)


def _firma(firma: Firma) -> Celda:
    if firma.fijada:
        return Celda(firma.firma, _("✓ Tiene pista fija"))
    if firma.misma:
        return Celda(firma.firma, _("→ Se resuelve corrigiendo los argumentos"))
    if firma.aconseja:
        return Celda(firma.firma, _("→ Se resuelve con {herramienta}", herramienta=firma.aconseja))
    return Celda(firma.firma, _("Hueco: no tiene pista"))
