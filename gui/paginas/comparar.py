"""The Comparar page: two periods, two models, or the two sides of a change."""

from dataclasses import replace
from datetime import date, datetime
from functools import partial

from PySide6.QtWidgets import QTabBar

from gui import formato
from gui.paginas.pagina import Destino, Pagina
from gui.piezas.basicas import (
    ELASTICO,
    MARGEN,
    Renglon,
    Rotulo,
    boton,
    columna,
    con_nombre,
    desplazable,
    envolver,
    fila,
    tarjeta,
)
from gui.piezas.campos import desplegable, ofrecer
from gui.piezas.celdas import Celda, Columna
from gui.piezas.diferencias import Diferencias
from gui.piezas.grafica import Grafica, medidas
from gui.piezas.tabla import DOS_LINEAS, Tabla
from gui.piezas.versiones import tabla_de_versiones
from gui.sesion import Acceso, Sesion
from gui.tema import Tono
from jmax.almacen.base import Conexion
from jmax.core.filtro import Filtro
from jmax.idioma import _, marcar, plural
from jmax.tablero import cambios, comparacion
from jmax.tablero.cambios import Cambio
from jmax.tablero.comparacion import (
    CIFRAS,
    VEREDICTOS,
    Comparacion,
    Contraste,
    Intervalo,
    Veredicto,
)
from jmax.tablero.detalle import Version, versiones
from jmax.tablero.series import Series, series

_PERIODOS, _MODELOS, _CAMBIOS = range(3)
SIGNOS: dict[Veredicto, tuple[str, Tono]] = {
    "mejor": ("✓", "bien"),
    "peor": ("✗", "mal"),
    "igual": ("=", "tenue"),
    "pocos": ("?", "tenue"),
}
_FRASES: dict[Veredicto, str] = {
    "mejor": marcar("B puntúa mejor que A"),
    "peor": marcar("B puntúa peor que A"),
    "igual": marcar("La diferencia de puntaje cabe en el azar"),
    "pocos": marcar("Hay pocos turnos para decirlo: hacen falta 20 en cada lado"),
}

Lado = tuple[str, Destino]  # its name, and its turns
_Vista = tuple[Filtro, Filtro, Comparacion, Series, list[Cambio]]


def en_cifras(valor: float, cifra: str, *, signo: bool = False) -> str:
    unidad = {"cumple": "\xa0%", "seg": "\xa0s"}.get(cifra, "")
    return formato.numero(100 * valor if cifra == "cumple" else valor, 1, signo=signo) + unidad


def _celda(intervalo: Intervalo | None, cifra: str, *, signo: bool = False) -> Celda:
    if intervalo is None:
        return Celda(formato.SIN_DATO)
    valor, desde, hasta = (en_cifras(v, cifra, signo=signo) for v in intervalo)
    return Celda(valor, _("de {desde} a {hasta}", desde=desde, hasta=hasta))


def _veredicto(contraste: Contraste) -> Celda:
    signo, tono = SIGNOS[contraste.veredicto]
    return Celda(f"{signo} {_(VEREDICTOS[contraste.veredicto])}", tono=tono)


def _dibujo(contraste: Contraste) -> Celda:
    return Celda(
        "",
        intervalo=contraste.diferencia,
        tono=SIGNOS[contraste.veredicto][1],
        ayuda=_("La raya es el cero."),
    )


def _lado(filtro: Filtro, *, por_modelo: bool) -> Lado:
    if por_modelo:
        return str(filtro.modelo), Destino(modelo=filtro.modelo)
    return formato.tramo(*filtro.dias()), Destino(dias=filtro.dias())


class Comparar(Pagina):
    nombre = "comparar"
    ayuda = marcar(
        "Cada cifra lleva el margen en el que puede estar de verdad. Solo se dice mejor o peor "
        "cuando el azar no lo explica. Que algo mejore tras un cambio no prueba que sea por él: "
        "también pueden haber cambiado las preguntas."
    )

    def __init__(self, sesion: Sesion) -> None:
        super().__init__(sesion)
        self._lados: tuple[Lado, Lado] | None = None
        self.pestanas = con_nombre(QTabBar(drawBase=False, expanding=False), _("Qué comparar"))
        for nombre in (
            _("Con el periodo anterior"),
            _("Dos modelos"),
            _("Antes y después de un cambio"),
        ):
            self.pestanas.addTab(nombre)
        self.pestanas.currentChanged.connect(lambda: self.cargar())
        self.modelos = desplegable(_("Modelo") + " A", 216), desplegable(_("Modelo") + " B", 216)
        for caja in self.modelos:
            caja.activated.connect(lambda: self.cargar())
        self._dos = envolver(
            fila(Rotulo("A", "fuerte"), self.modelos[0], Rotulo("B", "fuerte"), self.modelos[1])
        )
        self.cambios: Tabla[Cambio] = Tabla(
            _("Cambios"),
            [
                Columna(
                    _("Cambio"),
                    _("Una pista o un tope, y cuándo cambió."),
                    lambda c: Celda(str(c), formato.momento(c.fecha)),
                )
            ],
            lambda cambio: cambio,
            vacia=_("Cuando fijes una pista o apliques un tope, aquí verás si ayudó."),
            alto=DOS_LINEAS,
        )
        self.cambios.cambiada.connect(self._cargar_el_cambio)
        self._lista = tarjeta(self.cambios, margen=12)
        self._lista.setFixedWidth(264)

        self.frase = Renglon(estilo="cifra")
        self._nombres = Renglon(estilo="tenue"), Renglon(estilo="tenue")
        self.ver = [boton(_("Ver los turnos"), partial(self._ver, n), "enlace") for n in (0, 1)]
        intervalo = _("La media, y dónde está con un 95 % de confianza.")
        diferencia = _(
            "B menos A, con un 99 % de confianza, porque se juzgan cuatro cifras a la vez."
        )
        self.tabla: Tabla[Contraste] = Tabla(
            _("Comparación"),
            [
                Columna("", _("Cifra"), lambda c: _(CIFRAS[c.cifra][0]), 80),
                Columna("A", intervalo, lambda c: _celda(c.a, c.cifra), 128, True),
                Columna("B", intervalo, lambda c: _celda(c.b, c.cifra), 128, True),
                Columna(
                    _("Diferencia"),
                    diferencia,
                    lambda c: _celda(c.diferencia, c.cifra, signo=True),
                    144,
                    True,
                ),
                Columna("", diferencia, _dibujo),
                Columna(
                    _("B es"),
                    _("Mejor o peor, solo si el margen deja fuera el cero."),
                    _veredicto,
                    192,
                ),
            ],
            lambda contraste: contraste.cifra,
            vacia="",
            alto=DOS_LINEAS,
        )
        lados = [
            fila(nombre, ver, crece=nombre)
            for nombre, ver in zip(self._nombres, self.ver, strict=True)
        ]
        self._resultado = tarjeta(self.frase, columna(*lados, hueco=0), self.tabla)
        self._diff = Diferencias()
        self._diff.setFixedHeight(64)
        self.versiones = tabla_de_versiones()
        self._detalle = tarjeta(self._diff, self.versiones, margen=12)
        self._graficas = [Grafica(medida) for medida in medidas()[:2]]
        self._en_el_tiempo = envolver(fila(*self._graficas, hueco=MARGEN))
        for grafica in self._graficas:
            grafica.elegido.connect(
                lambda m, dias: self.ver_turnos.emit(Destino(modelo=m, dias=dias))
            )
        derecha = desplazable(
            columna(self._resultado, self._detalle, self._en_el_tiempo, ELASTICO, hueco=MARGEN)
        )
        abajo = fila(self._lista, derecha, hueco=MARGEN, crece=derecha)
        self.setLayout(columna(fila(self.pestanas, ELASTICO, self._dos), abajo, crece=abajo))

    def ver_los_periodos(self) -> None:
        self.pestanas.setCurrentIndex(_PERIODOS)

    def enfocar(self) -> None:
        self.pestanas.setFocus()

    def olvidar(self) -> None:
        self.cambios.poner([])

    def cargar(self) -> None:
        filtro, cual = self.filtro, self.pestanas.currentIndex()
        self._dos.setVisible(cual == _MODELOS)
        self._lista.setVisible(cual == _CAMBIOS)
        self._en_el_tiempo.setVisible(cual != _CAMBIOS)
        if cual == _CAMBIOS:
            self.sesion.leer(
                "comparar", lambda _a, con: cambios.cambios(con, filtro), self._poner_los_cambios
            )
            return
        self._detalle.hide()
        for n, caja in enumerate(self.modelos):
            era_nueva = not caja.count()
            ofrecer(caja, self.sesion.catalogo.modelos, fijas=0)
            if era_nueva:
                caja.setCurrentIndex(min(n, caja.count() - 1))
        uno, otro = (caja.currentData() for caja in self.modelos)

        def consulta(_acceso: Acceso, con: Conexion) -> _Vista:
            if cual == _MODELOS:
                a, b = replace(filtro, modelo=uno), replace(filtro, modelo=otro)
                curvas = series(con, replace(filtro, modelo=None), (uno, otro))
            else:
                a, b = comparacion.periodos(con, filtro)
                curvas = series(con, replace(b, desde=a.desde))
            return a, b, comparacion.de_filtros(con, a, b), curvas, cambios.cambios(con, filtro)

        def llega(vista: _Vista) -> None:
            a, b, visto, curvas, marcas = vista
            self._poner(visto, *(_lado(f, por_modelo=cual == _MODELOS) for f in (a, b)))
            for grafica in self._graficas:
                grafica.poner(curvas, marcas)

        self.sesion.leer("comparar", consulta, llega)

    def _poner_los_cambios(self, todos: list[Cambio]) -> None:
        self.cambios.poner(todos)
        self.cambios.elegir_alguna()
        self._cargar_el_cambio()

    def _cargar_el_cambio(self) -> None:
        cambio, filtro = self.cambios.elegida, self.filtro
        if self.pestanas.currentIndex() != _CAMBIOS:
            return
        if cambio is None:
            self._resultado.hide()
            self._detalle.hide()
            return

        def consulta(_acceso: Acceso, con: Conexion) -> tuple[cambios.Efecto, list[Version]]:
            textos = versiones(con, filtro, cambio.sujeto) if cambio.clase == "pista" else []
            return cambios.antes_y_despues(con, filtro, cambio), textos

        def llega(datos: tuple[cambios.Efecto, list[Version]]) -> None:
            efecto, textos = datos
            lados = [
                (
                    nombre,
                    Destino(
                        busqueda,
                        efecto.filtro.modelo,
                        _dias(busqueda.entre),
                        origen=efecto.filtro.origen,
                    ),
                )
                for nombre, busqueda in zip(
                    (_("Antes del cambio"), _("Después del cambio")), efecto.busquedas, strict=True
                )
            ]
            self._poner(efecto.comparacion, *lados)
            lineas = (("-", cambio.antes), ("+", cambio.despues))
            self._diff.poner([f"{signo} {texto}" for signo, texto in lineas if texto is not None])
            self.versiones.poner(textos)
            self.versiones.ajustar_el_alto(6)
            self.versiones.setVisible(cambio.clase == "pista")
            self._detalle.show()

        self.sesion.leer("comparar", consulta, llega)

    def _poner(self, visto: Comparacion, a: Lado, b: Lado) -> None:
        self._lados = (a, b)
        veredicto = visto.contrastes[0].veredicto
        signo, tono = SIGNOS[veredicto]
        self.frase.poner(f"{signo} {_(_FRASES[veredicto])}", tono)
        for rotulo, letra, lado, cifras in zip(
            self._nombres, "AB", (a, b), (visto.a, visto.b), strict=True
        ):
            rotulo.poner(f"{letra}: {lado[0]} · {plural('{n} turno', '{n} turnos', cifras.turnos)}")
        self.tabla.poner(visto.contrastes)
        self.tabla.ajustar_el_alto(len(CIFRAS))
        self._resultado.show()

    def _ver(self, n: int) -> None:
        if self._lados:
            self.ver_turnos.emit(self._lados[n][1])


def _dias(entre: tuple[datetime, datetime] | None) -> tuple[date, date] | None:
    return entre and (entre[0].astimezone().date(), entre[1].astimezone().date())
