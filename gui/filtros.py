"""The filter bar, which drives every page."""

from datetime import date

from PySide6.QtCore import QDate, Signal
from PySide6.QtWidgets import QDateEdit, QWidget

from gui import formato
from gui.piezas.basicas import boton, con_nombre, envolver, fila
from gui.piezas.campos import desplegable, ofrecer, poner
from jmax.almacen.ajustes import FiltroGuardado
from jmax.core.filtro import PRIMER_DIA, ULTIMO_DIA, Filtro, ultimos_dias
from jmax.idioma import _
from jmax.tablero.secciones import DIAS_DE_COSTUMBRE, Catalogo

_SIEMPRE = 0
_FECHAS = -1


class Filtros(QWidget):
    cambiado = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._catalogo = Catalogo()
        self._periodo_elegido = False  # until then it follows the data
        self.periodo = desplegable(_("Periodo"), 152)
        for dias in (7, DIAS_DE_COSTUMBRE, 90, 365):
            self.periodo.addItem(_("Últimos {n} días", n=dias), dias)
        self.periodo.addItem(_("Desde siempre"), _SIEMPRE)
        self.periodo.addItem(_("Entre dos fechas"), _FECHAS)
        self.desde, self.hasta = self._fecha(_("Primer día")), self._fecha(_("Último día"))
        self._fechas = envolver(fila(self.desde, self.hasta))
        self.modelo = desplegable(_("Modelo"), 184)
        self.origen = desplegable(_("Origen"), 168)
        self.modelo.addItem(_("Todos los modelos"))
        self.origen.addItem(_("Todos los orígenes"))
        self.quitar = boton(_("Quitar filtros"), self.reiniciar, "enlace")
        self.setLayout(fila(self.quitar, self.periodo, self._fechas, self.modelo, self.origen))
        self.periodo.activated.connect(self._otro_periodo)
        for caja in (self.modelo, self.origen):
            caja.activated.connect(self._avisar)
            # As wide as given, but they yield to the dates in a small window with a wide font.
            caja.setMinimumContentsLength(24)
            caja.setMinimumWidth(128)
        self._ordenar()

    def _fecha(self, nombre: str) -> QDateEdit:
        campo = con_nombre(QDateEdit(), nombre)
        campo.setCalendarPopup(True)
        campo.setKeyboardTracking(False)
        campo.setLocale(formato.lengua())
        campo.setDisplayFormat("d MMM yy")
        campo.setDateRange(_a_qt(PRIMER_DIA), _a_qt(ULTIMO_DIA))
        campo.setFixedWidth(112)
        campo.dateChanged.connect(self._avisar)
        return campo

    @property
    def filtro(self) -> Filtro:
        dias = self.periodo.currentData()
        desde = hasta = None
        if dias == _FECHAS:
            desde, hasta = sorted(_de_qt(campo.date()) for campo in (self.desde, self.hasta))
        elif dias != _SIEMPRE:
            desde, hasta = ultimos_dias(dias).dias()
        return Filtro(desde, hasta, self.modelo.currentData(), self.origen.currentData())

    def poner_catalogo(self, catalogo: Catalogo) -> None:
        """Offer what there is now. What the user chose stays chosen."""
        self._catalogo = catalogo
        ofrecer(self.modelo, catalogo.modelos)
        ofrecer(self.origen, catalogo.origenes)
        if not self._periodo_elegido:
            self._poner_periodo(DIAS_DE_COSTUMBRE if catalogo.reciente else _SIEMPRE)
        self._ordenar()

    @property
    def guardado(self) -> FiltroGuardado:
        periodo, filtro = self.periodo.currentData(), self.filtro
        dias = filtro.dias() if periodo == _FECHAS else None
        return FiltroGuardado(
            periodo if self._periodo_elegido else None, dias, filtro.modelo, filtro.origen
        )

    def recuperar(self, guardado: FiltroGuardado, catalogo: Catalogo) -> None:
        self._periodo_elegido = self.periodo.findData(guardado.periodo) >= 0
        self.poner_catalogo(catalogo)
        if self._periodo_elegido:
            poner(self.periodo, guardado.periodo)
        poner(self.modelo, guardado.modelo)
        poner(self.origen, guardado.origen)
        self.acotar(None, guardado.dias)

    def acotar(
        self, modelo: str | None, dias: tuple[date, date] | None, origen: str | None = None
    ) -> None:
        """Narrow to a model, some days or a source, as a click on a figure asks."""
        for caja, valor in ((self.modelo, modelo), (self.origen, origen)):
            if valor is not None:
                poner(caja, valor)
        if dias is not None:
            self._periodo_elegido = True
            self._poner_periodo(_FECHAS)
            self._poner_fechas(dias)
        self._ordenar()

    def reiniciar(self) -> None:
        self.recuperar(FiltroGuardado(), self._catalogo)
        self.cambiado.emit()

    def mostrar_todo(self) -> None:
        self.modelo.setCurrentIndex(0)
        self.origen.setCurrentIndex(0)
        self._poner_periodo(_SIEMPRE)
        self._otro_periodo()

    def _poner_periodo(self, dias: int) -> None:
        self.periodo.setCurrentIndex(self.periodo.findData(dias))

    def _poner_fechas(self, dias: tuple[date, date]) -> None:
        for campo, dia in zip((self.desde, self.hasta), dias, strict=True):
            campo.blockSignals(True)
            campo.setDate(_a_qt(dia))
            campo.blockSignals(False)

    def _otro_periodo(self) -> None:
        self._periodo_elegido = True
        if self.periodo.currentData() == _FECHAS and self._fechas.isHidden():
            self._poner_fechas(self._catalogo.dias or (date.today(), date.today()))
        self._avisar()

    def _avisar(self) -> None:
        self._ordenar()
        self.cambiado.emit()

    def _ordenar(self) -> None:
        entre_fechas = self.periodo.currentData() == _FECHAS
        self._fechas.setVisible(entre_fechas)
        self.quitar.setVisible(
            entre_fechas or self.modelo.currentIndex() > 0 or self.origen.currentIndex() > 0
        )


def _a_qt(dia: date) -> QDate:
    return QDate(dia.year, dia.month, dia.day)


def _de_qt(dia: QDate) -> date:
    return date(dia.year(), dia.month(), dia.day())
