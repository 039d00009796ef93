"""The Presupuestos page."""

import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from gui import formato
from gui.paginas.pagina import Destino, Pagina
from gui.paginas.presupuestos.deslizador import Deslizador
from gui.paginas.presupuestos.marcas import ELEGIDO, aspecto_de, en_palabras
from gui.piezas.basicas import (
    MARGEN,
    Renglon,
    Rotulo,
    boton,
    columna,
    desplazable,
    fila,
    tarjeta,
)
from gui.piezas.campos import desplegable, ofrecer, poner
from gui.piezas.cifra import Cifra
from gui.piezas.cuadro import Cuadro, en_la_leyenda
from gui.sesion import Sesion
from gui.tema import aspecto
from jmax.core import topes
from jmax.core.presupuestos import Presupuesto
from jmax.idioma import _, marcar, plural
from jmax.tablero.margen import MARCAS, Margen, margen
from jmax.tablero.turnos import Busqueda

if TYPE_CHECKING:
    from gui.paginas.presupuestos.curva import Curva


class Presupuestos(Pagina):
    nombre = "presupuestos"
    ayuda = marcar(
        "Mueve un tope y mira qué habría pasado con los turnos ya grabados, sin llamar al modelo. "
        "Lo que importa es Estrangula: respuestas buenas que habrías perdido. Un tope que sube el "
        "puntaje a costa de ellas solo sale más barato. Si un modelo se agota a menudo, súbelo."
    )

    def __init__(self, sesion: Sesion) -> None:
        super().__init__(sesion)
        self.visto: Margen | None = None
        self.curva: Curva | None = None
        self._moviendo = False
        self.modelo = desplegable(_("Modelo"), 240)
        self.modelo.activated.connect(lambda: self.cargar())
        self.estado = Renglon(estilo="tenue")
        self.deshacer = boton(_("Deshacer"), self._deshacer, "enlace")
        self.automatico = boton(_("Volver al automático"), partial(self._fijar, {}), "enlace")
        self.aplicar = boton(
            _("Aplicar"), self._aplicar, "principal", _("El harness lo usa desde su próximo turno.")
        )

        self.estrangula = Cifra(
            _("Estrangula"),
            _("Turnos cumplidos que este tope habría cortado. Ábrelos con un clic."),
        )
        self.ahorra = Cifra(
            _("Ahorra"), _("Tiempo de menos en turnos que se perdieron de todos modos.")
        )
        self.cumple = Cifra(_("Cumple"), _("Parte de los turnos que cumpliría con este tope."))
        self.puntaje = Cifra(
            _("Puntaje"), _("La media con este tope. Que suba no sirve si estrangula.")
        )
        self.estrangula.clicked.connect(self._ver_los_cortados)
        self.ahorra.clicked.connect(partial(self._ver, Busqueda(resultado="fallido")))
        self.cumple.clicked.connect(partial(self._ver, Busqueda(resultado="cumplido")))
        self.puntaje.clicked.connect(partial(self._ver, Busqueda()))

        self.deslizadores = {
            "pasos": Deslizador(_("Pasos"), ""),
            "segundos": Deslizador(_("Tiempo"), " s"),
            "silencio": Deslizador(_("Silencio"), " s"),
        }
        self._reparto = Cuadro(_("Los turnos grabados"))
        self._reparto.unidad.poner(_("turnos, en escala de raíz"))
        for n, deslizador in enumerate(self.deslizadores.values(), 1):
            self._reparto.caja.insertWidget(n, deslizador, 1)
            deslizador.movido.connect(self._probar)
        self._cuadro = Cuadro(_("Ahorro frente a turnos cortados"))
        self._cuadro.unidad.poner(_("segundos"))
        self.consejo = Rotulo(estilo="tenue", partido=True)
        self.usar = boton(_("Probar ese"), self._usar_el_recomendado)
        derecha = columna(
            self._cuadro,
            tarjeta(fila(self.consejo, self.usar, crece=self.consejo), margen=12),
            hueco=MARGEN,
            crece=self._cuadro,
        )
        abajo = fila(self._reparto, derecha, hueco=MARGEN)
        for lado in range(2):
            abajo.setStretch(lado, 1)
        cifras = fila(self.estrangula, self.ahorra, self.cumple, self.puntaje, hueco=MARGEN)
        self._cuerpo = desplazable(columna(cifras, abajo, hueco=MARGEN, crece=abajo))
        self._nada = Rotulo(
            _("Ningún turno pasa este filtro. Prueba otro periodo, modelo u origen."), "tenue"
        )
        self._nada.setAlignment(Qt.AlignmentFlag.AlignCenter)
        cabecera = fila(
            self.modelo,
            self.estado,
            self.deshacer,
            self.automatico,
            self.aplicar,
            crece=self.estado,
        )
        caja = columna(cabecera, self._cuerpo, self._nada, hueco=MARGEN, crece=self._cuerpo)
        caja.setStretchFactor(self._nada, 1)
        self.setLayout(caja)
        self._poner(None)
        aspecto().cambiado.connect(self._dibujar)

    def elegir(self, modelo: str) -> None:
        ofrecer(self.modelo, self.sesion.catalogo.modelos, fijas=0)
        poner(self.modelo, modelo)

    def cargar(self) -> None:
        filtro = self.filtro
        self.elegir(filtro.modelo or self.modelo.currentData())
        self.modelo.setEnabled(filtro.modelo is None)
        modelo = self.modelo.currentData()
        self.sesion.leer("margen", lambda _a, con: margen(con, filtro, modelo), self._poner)

    def enfocar(self) -> None:
        self.deslizadores["pasos"].barra.setFocus()

    def olvidar(self) -> None:
        self._poner(None)

    def _poner(self, visto: Margen | None) -> None:
        # A refresh leaves the sliders where the user put them.
        quieto = self.visto is not None and not self.aplicar.isEnabled()
        otro = self.visto is None or visto is None or self.visto.modelo != visto.modelo
        self.visto = visto
        self._cuerpo.setVisible(visto is not None)
        self._nada.setVisible(visto is None)
        cambios = visto.historial if visto else []
        propios = cambios[0].despues if cambios else {}
        self.automatico.setVisible(bool(propios))
        self.deshacer.setVisible(any(not (c.deshecho or c.es_vuelta) for c in cambios))
        self.estado.poner(
            _(
                "Topes propios desde el {cuando}: {topes}",
                cuando=formato.momento(cambios[0].fecha),
                topes=topes.en_palabras(propios),
            )
            if propios
            else _("Sus topes son automáticos.")
        )
        if visto is None:
            self.aplicar.setEnabled(False)
            return
        for campo, deslizador in self.deslizadores.items():
            deslizador.poner(visto.repartos[campo])
        mejor = visto.marcas.get("sin cortar")
        self.usar.setVisible(mejor is not None)
        self.consejo.poner(
            _(
                "El más ajustado que no corta ningún turno bueno de estos: {cual}.",
                cual=en_palabras(mejor),
            )
            if mejor
            else _("Con menos de 20 turnos cumplidos no se recomienda ningún tope.")
        )
        if otro or quieto:
            self._mover(visto.marcas["en vivo"].tope)
        self._dibujar()

    def _dibujar(self) -> None:
        if self.visto is None:
            return
        if self.curva is None:
            from gui.paginas.presupuestos.curva import Curva

            self.curva = Curva(self._mover)
            self.curva.setMinimumHeight(120)
            self._cuadro.caja.insertWidget(1, self.curva, 1)
        self.curva.dibujar(self.visto)
        nombres = {nombre: MARCAS[nombre] for nombre in self.visto.marcas} | {ELEGIDO: ELEGIDO}
        self._cuadro.poner_leyenda(
            [en_la_leyenda(*aspecto_de(n)[::2], _(texto)) for n, texto in nombres.items()]
        )
        c = aspecto().colores
        entradas = (
            (c.acento, "■", _("cumplidos")),
            (c.apagado, "■", _("no cumplidos")),
            (c.mal, "|", _("el tope corta lo que queda a su derecha")),
        )
        self._reparto.poner_leyenda([en_la_leyenda(*entrada) for entrada in entradas])
        self._probar()

    def _mover(self, tope: Presupuesto) -> None:
        self._moviendo = True
        for campo, deslizador in self.deslizadores.items():
            deslizador.casilla.setValue(math.ceil(getattr(tope, campo)))
        self._moviendo = False
        self._probar()

    def _cambiados(self, vivo: Presupuesto) -> dict[str, int]:
        return {
            c: d.valor
            for c, d in self.deslizadores.items()
            if d.valor != math.ceil(getattr(vivo, c))
        }

    def _elegido(self, visto: Margen) -> Presupuesto:
        vivo = visto.marcas["en vivo"].tope
        return replace(vivo, **self._cambiados(vivo))

    def _probar(self) -> None:
        if (visto := self.visto) is None or self._moviendo:
            return
        vivo, prueba = visto.marcas["en vivo"], visto.probar(self._elegido(visto))
        r, antes = prueba.resultado, vivo.resultado

        def en_vivo(texto: str) -> str:
            return _("con el tope en vivo, {n}", n=texto)

        cortados = f"⚠ {formato.numero(r.estrangula)}" if r.estrangula else "✓ 0"
        self.estrangula.decir(
            cortados, en_vivo(formato.numero(antes.estrangula)), "mal" if r.estrangula else "bien"
        )
        self.ahorra.decir(formato.duracion(r.ahorra), en_vivo(formato.duracion(antes.ahorra)))
        inciertos = plural(" · {n} incierto", " · {n} inciertos", r.inciertos) * bool(r.inciertos)
        self.cumple.decir(
            formato.porciento(r.cumple), en_vivo(formato.porciento(antes.cumple)) + inciertos
        )
        self.puntaje.decir(formato.numero(r.puntaje, 1), en_vivo(formato.numero(antes.puntaje, 1)))
        self.aplicar.setEnabled(prueba.tope != vivo.tope)
        if self.curva:
            self.curva.elegida(prueba)

    def _usar_el_recomendado(self) -> None:
        if self.visto:
            self._mover(self.visto.marcas["sin cortar"].tope)

    def _ver(self, busqueda: Busqueda, _pulsado: bool = False) -> None:
        if self.visto:
            self.ver_turnos.emit(Destino(busqueda, self.visto.modelo))

    def _ver_los_cortados(self) -> None:
        if self.visto:
            self._ver(Busqueda(estrangulados_por=self._elegido(self.visto)))

    def _aplicar(self) -> None:
        """Only what was moved becomes the user's own; the rest goes on fitting itself."""
        if visto := self.visto:
            propios = visto.historial[0].despues if visto.historial else {}
            self._fijar(propios | self._cambiados(visto.marcas["en vivo"].tope))

    def _fijar(self, propios: dict[str, int]) -> None:
        if visto := self.visto:
            self.sesion.escribir(
                lambda a: topes.fijar(a.base, visto.modelo, propios), self._seguir_al_vivo
            )

    def _deshacer(self) -> None:
        if visto := self.visto:
            self.sesion.escribir(
                lambda a: topes.deshacer(a.base, visto.modelo), self._seguir_al_vivo
            )

    def _seguir_al_vivo(self, _resultado: object) -> None:
        self.aplicar.setEnabled(False)  # so that the next refresh moves the sliders
