"""Choosing what to export, in which format, and whether with its text."""

from datetime import date
from pathlib import Path
from threading import Event

from PySide6.QtWidgets import QLayout, QWidget

from gui import formato
from gui.dialogos.dialogo import Dialogo, secreto
from gui.piezas.basicas import ELASTICO, MARGEN, Rotulo, columna, envolver, fila, tarjeta
from gui.piezas.campos import campo, con_opciones, poner
from gui.piezas.dialogos import pedir_destino
from gui.piezas.interruptor import Interruptor
from gui.sesion import Sesion
from jmax.almacen.apertura import abrir
from jmax.core.filtro import TODO, Filtro
from jmax.core.lugar import Lugar
from jmax.errores import ErrorJmax
from jmax.idioma import _, marcar, plural
from jmax.intercambio.piloto import comprobar_frase
from jmax.intercambio.salida.exportar import EXTENSIONES, Formato, Pedido, cuantos, que_viaja

_ANCHO = 520
_FORMATOS: dict[Formato, tuple[str, str]] = {
    "jsonl": (
        marcar("JSON Lines"),
        marcar("Al importarlo da el mismo tablero, con sus calificaciones."),
    ),
    "csv": (marcar("CSV, para Excel"), marcar("Una fila por turno. Se abre con doble clic.")),
    "otlp": (
        marcar("OTLP, para el servidor de un equipo"),
        marcar("Para Phoenix, MLflow y otros. «jmax enviar» se lo manda."),
    ),
    "piloto": (
        marcar("Archivo cifrado de un piloto"),
        marcar("Para quien mantiene JMAX. Sin la frase, nadie puede abrirlo."),
    ),
}


class Exportar(Dialogo):
    def __init__(self, padre: QWidget, sesion: Sesion, filtro: Filtro) -> None:
        super().__init__(padre, sesion, _("Exportar turnos"), _("Guardar como…"))
        self._filtros = list(dict.fromkeys([filtro, TODO]))
        self._cuentas: list[int] = []
        alcances = {_en_palabras(uno): n for n, uno in enumerate(self._filtros)}
        self.alcance = con_opciones(_("Turnos"), None, alcances)
        self.formato = con_opciones(_("Formato"), None, {_(t[0]): f for f, t in _FORMATOS.items()})
        marcas = {_("1,5 · con coma, como en España"): ",", _("1.5 · con punto"): "."}
        self.decimal = con_opciones(_("Decimales de tu Excel"), None, marcas)
        poner(self.decimal, "," if formato.region().decimalPoint() == "," else ".")
        self.frase, self.repetida = secreto(), secreto()
        self.con_texto = Interruptor(_("Incluir el texto de las conversaciones"))
        self.cuenta, self._para_que = Rotulo(estilo="nota"), Rotulo(estilo="nota", partido=True)
        self.viaja, self.fallo = Rotulo(estilo="nota", partido=True), Rotulo(partido=True)
        self._del_csv = campo(_("Decimales de tu Excel"), self.decimal)
        self._del_piloto = envolver(
            fila(campo(_("Frase"), self.frase), campo(_("Repite la frase"), self.repetida))
        )
        marco = tarjeta(
            columna(
                columna(campo(_("Turnos"), self.alcance), self.cuenta, hueco=4),
                columna(campo(_("Formato"), self.formato), self._para_que, hueco=4),
                self._del_csv,
                self._del_piloto,
                columna(self.con_texto, self.viaja, hueco=4),
                self.fallo,
                hueco=MARGEN,
            )
        )
        marco.setFixedWidth(_ANCHO)
        botones = fila(ELASTICO, self.aceptar, self.cancelar)
        caja = columna(marco, botones, hueco=MARGEN, margen=MARGEN)
        caja.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(caja)
        for senal in (
            *(self.alcance.activated, self.formato.activated, self.con_texto.toggled),
            *(self.frase.textChanged, self.repetida.textChanged),
        ):
            senal.connect(self._ordenar)
        self._ordenar()
        self._aparte(self._contar, self._contados, self._decir)

    def _contar(self, lugar: Lugar, _parar: Event) -> list[int]:
        with abrir(lugar.base, clave=lugar.clave, solo_lectura=True) as base:
            return [cuantos(base, filtro) for filtro in self._filtros]

    def _contados(self, cuentas: list[int]) -> None:
        self._cuentas = cuentas
        self._ordenar()

    def _ordenar(self) -> None:
        elegido: Formato = self.formato.currentData()
        con_texto = self.con_texto.isChecked()
        n = self._cuentas[self.alcance.currentData()] if self._cuentas else None
        self.cuenta.poner("…" if n is None else plural("{n} turno", "{n} turnos", n))
        self._para_que.poner(_(_FORMATOS[elegido][1]))
        self._del_csv.setVisible(elegido == "csv")
        self._del_piloto.setVisible(elegido == "piloto")
        viaja = que_viaja(elegido, con_texto=con_texto)
        self.viaja.poner(f"⚠ {viaja}" if con_texto else viaja, "aviso" if con_texto else None)
        self.fallo.hide()
        self.aceptar.setEnabled(bool(n))

    def _decir(self, error: ErrorJmax) -> None:
        self.fallo.poner(f"✗ {error}", "mal")
        self.fallo.show()

    def _aceptar(self) -> None:
        elegido: Formato = self.formato.currentData()
        if elegido == "piloto":
            try:
                comprobar_frase(self.frase.text(), self.repetida.text())
            except ErrorJmax as error:
                self._decir(error)
                self.frase.setFocus()
                return
        doble, _punto, extension = EXTENSIONES[elegido].rpartition(".")
        nombre = f"jmax-{date.today()}{doble}"
        pedir_destino(self, self.windowTitle(), nombre, extension, self.guardar_en)

    def guardar_en(self, ruta: str) -> None:
        self._pedir(
            Pedido(
                Path(ruta),
                self.formato.currentData(),
                self._filtros[self.alcance.currentData()],
                self.con_texto.isChecked(),
                self.decimal.currentData() == ",",
                self.frase.text(),
            )
        )


def _en_palabras(filtro: Filtro) -> str:
    if filtro == TODO:
        return _("Todos")
    partes = (
        formato.tramo(*filtro.dias()) if filtro.fechado else None,
        filtro.modelo,
        filtro.origen,
    )
    return formato.en_una_linea(
        _("Los del filtro: {filtro}", filtro=" · ".join(filter(None, partes)))
    )
