"""The Pistas page."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QStackedWidget, QTabBar

from gui.paginas.pagina import Destino, Pagina
from gui.paginas.pistas import listas
from gui.paginas.pistas.editor import Editor
from gui.piezas.banda import Banda
from gui.piezas.basicas import (
    ELASTICO,
    Renglon,
    Rotulo,
    boton,
    columna,
    con_nombre,
    fila,
    partida,
    tarjeta,
)
from gui.piezas.diferencias import Diferencias
from gui.piezas.tabla import Tabla
from gui.sesion import Acceso, Sesion
from jmax.almacen.base import Conexion
from jmax.core.desatascar import Peldano
from jmax.core.promocion import Cambio
from jmax.idioma import _, marcar, plural
from jmax.tablero.consejos import Consejos, consejos
from jmax.tablero.turnos import Busqueda

_Datos = tuple[Consejos, list[Cambio], dict[str, str], str]


class Pistas(Pagina):
    nombre = "pistas"
    ayuda = marcar(
        "Una pista se aprende sola cuando tres turnos salen igual del mismo error; fíjala para "
        "que no dependa de los datos. Los huecos son tu lista de trabajo. Una pista que casi "
        "nunca acierta no dice qué hacer, o pide algo que el modelo no puede: reescríbela y "
        "pruébala."
    )
    necesita_turnos = False

    def __init__(self, sesion: Sesion) -> None:
        super().__init__(sesion)
        self._consejos: Consejos | None = None
        self._pedida: str | None = None  # a key to select when the lists arrive
        self.aprendidas, self.huecos = listas.aprendidas(), listas.huecos()
        self.fijas, self.dadas = listas.fijas(), listas.dadas()
        self.escalera, self.historial = listas.escalera(self._puesto_vivo), listas.historial()
        # The lists whose rows the editor can open, and each row's key.
        self._claves: dict[Tabla[Any], Callable[[Any], str]] = {
            self.aprendidas: lambda a: a.historial.firma,
            self.huecos: lambda h: h.firma,
            self.fijas: lambda f: f.clave,
            self.dadas: lambda d: d.clave,
        }
        self._tablas: list[Tabla[Any]] = [*self._claves, self.escalera, self.historial]
        self.editor = Editor(sesion)
        self.editor.pruebas.ver_turnos.connect(self.ver_turnos)
        self.pestanas = con_nombre(QTabBar(drawBase=False, expanding=False), _("Listas de pistas"))
        self._pila = QStackedWidget()
        for tabla in self._tablas:
            self.pestanas.addTab(tabla.accessibleName())
            self._pila.addWidget(tabla)
            tabla.cambiada.connect(self._abrir_la_elegida)
        for tabla in self._claves:
            tabla.abierta.connect(self.editor.enfocar)
        self.escalera.abierta.connect(self._ver_el_peldano)
        self.pestanas.currentChanged.connect(self._otra_pestana)

        self._cambio = Diferencias()
        self.deshacer = boton(_("Deshacer este cambio"), self._deshacer)
        self._del_cambio = tarjeta(
            Rotulo(_("Pistas que cambiaron"), "titulo"), self._cambio, fila(ELASTICO, self.deshacer)
        )
        self._derecha = QStackedWidget()
        self._derecha.addWidget(self.editor)
        self._derecha.addWidget(self._del_cambio)

        self.problema = Banda(cerrable=False)
        self.recuperar = boton(_("Recuperar"), self._recuperar, "enlace")
        olvidar = boton(_("Olvidar"), self._olvidar_las_que_faltan, "enlace")
        self.faltan = Banda(self.recuperar, olvidar, cerrable=False)
        self.nueva = boton(_("Nueva pista"), self._nueva)
        self._ruta = Renglon(estilo="nota")
        self._recibida = boton(_("Turnos que la recibieron"), self._ver_la_dada, "enlace")
        izquierda = tarjeta(
            self._pila, fila(self._ruta, self._recibida, crece=self._ruta), crece=self._pila
        )
        izquierda.setMinimumWidth(400)
        division = partida(izquierda, self._derecha, (1, 1))
        cabecera = fila(self.pestanas, self.nueva, crece=self.pestanas)
        self.setLayout(columna(self.problema, self.faltan, cabecera, division, crece=division))
        self._otra_pestana()

    @property
    def _tabla(self) -> Tabla[Any]:
        return self._tablas[self.pestanas.currentIndex()]

    def ver(self, tabla: Tabla[Any]) -> None:
        self.pestanas.setCurrentIndex(self._tablas.index(tabla))

    def ver_los_huecos(self) -> None:
        """From the worst one."""
        self.huecos.selectionModel().clear()
        self.editor.abrir(None)
        self.ver(self.huecos)

    def editar(self, clave: str) -> None:
        self._pedida = clave

    def enfocar(self) -> None:
        self._tabla.setFocus()

    def olvidar(self) -> None:
        self.editor.abrir(None)
        for tabla in self._tablas:
            tabla.poner([])

    def cargar(self) -> None:
        filtro, fijas = self.filtro, self.sesion.fijas

        def consulta(acceso: Acceso, con: Conexion) -> _Datos:
            promotor = acceso.promotor
            visto = consejos(con, filtro, fijas.pistas)
            return visto, promotor.historial(), promotor.faltan(), str(promotor.archivo.ruta)

        self.problema.decir(fijas.problema, "mal")
        self.sesion.leer("pistas", consulta, self._poner)
        self.editor.filtro = filtro
        self.editor.cargar()

    def _poner(self, datos: _Datos) -> None:
        visto, cambios, faltan, ruta = datos
        self._consejos = visto
        self._ruta.poner(ruta)
        filas: tuple[list[Any], ...] = (
            visto.aprendidas,
            visto.huecos,
            visto.fijas,
            visto.dadas,
            visto.escalera,
            cambios,
        )
        for n, (tabla, suyas) in enumerate(zip(self._tablas, filas, strict=True)):
            tabla.poner(suyas)
            self.pestanas.setTabText(n, f"{tabla.accessibleName()}  {len(suyas)}")
        texto = plural(
            "{n} pista tuya ya no está en harness.py: {claves}",
            "{n} pistas tuyas ya no están en harness.py: {claves}",
            len(faltan),
            claves=", ".join(faltan),
        )
        self.faltan.decir(texto if faltan else None, "aviso")
        if self._pedida is not None:
            self._buscar(self._pedida)
            self._pedida = None
        elif self.editor.abierta is None:
            self._tabla.elegir_alguna()
        self._poner_el_cambio()

    def _buscar(self, clave: str) -> None:
        tabla = next(
            (t for t in (self.aprendidas, self.huecos, self.fijas) if t.elegir(clave)), None
        )
        self.ver(tabla or self.fijas)
        self.editor.abrir(clave)
        self.editor.enfocar()

    def _otra_pestana(self) -> None:
        tabla = self._tabla
        self._pila.setCurrentWidget(tabla)
        self._derecha.setVisible(tabla is not self.escalera)
        self._derecha.setCurrentWidget(self._del_cambio if tabla is self.historial else self.editor)
        tabla.elegir_alguna()
        self._abrir_la_elegida()

    def _abrir_la_elegida(self) -> None:
        """A row that leaves its list, as a gap does once fixed, stays open in the editor."""
        tabla = self._tabla
        if tabla in self._claves and tabla.elegida is not None:
            self.editor.abrir(self._claves[tabla](tabla.elegida))
        self._recibida.setVisible(tabla is self.dadas and tabla.elegida is not None)
        self._poner_el_cambio()

    def _poner_el_cambio(self) -> None:
        cambio = self.historial.elegida
        lineas = []
        for clave, antes, despues in cambio.claves if cambio else ():
            lineas.append(f"  {clave}")
            lineas += [
                f"{signo} {t}" for signo, t in (("-", antes), ("+", despues)) if t is not None
            ]
        self._cambio.poner(lineas, _("Ninguna."))
        self.deshacer.setEnabled(cambio is not None and not cambio.deshecho)

    def _puesto_vivo(self, peldano: Peldano) -> int | None:
        orden = self._consejos.orden_vivo.get(peldano.modelo, []) if self._consejos else []
        return orden.index(peldano.peldano) + 1 if peldano.peldano in orden else None

    def _nueva(self) -> None:
        if self._tabla not in self._claves:
            self.ver(self.fijas)
        self._tabla.selectionModel().clear()
        self.editor.abrir("")
        self.editor.enfocar()

    def _ver_la_dada(self) -> None:
        if dada := self.dadas.elegida:
            self.ver_turnos.emit(Destino(Busqueda(pista=(dada.herramienta, dada.texto))))

    def _ver_el_peldano(self) -> None:
        if uno := self.escalera.elegida:
            self.ver_turnos.emit(Destino(Busqueda(peldano=uno.peldano), uno.modelo))

    def _deshacer(self) -> None:
        if cambio := self.historial.elegida:
            self.sesion.escribir(lambda a: a.promotor.deshacer(cambio.n))

    def _recuperar(self) -> None:
        def recuperar(acceso: Acceso) -> None:
            promotor = acceso.promotor
            promotor.aplicar(promotor.fijas().proponer(promotor.faltan()))

        self.sesion.escribir(recuperar)

    def _olvidar_las_que_faltan(self) -> None:
        self.sesion.escribir(lambda a: a.promotor.olvidar_las_que_faltan())
