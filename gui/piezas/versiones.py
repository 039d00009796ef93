"""The table of a hint's texts, each with its own hit rate."""

from gui import formato
from gui.piezas.celdas import Celda, Columna
from gui.piezas.tabla import DOS_LINEAS, Tabla
from jmax.idioma import _
from jmax.tablero.comparacion import wilson
from jmax.tablero.detalle import Version


def _aciertos(version: Version) -> Celda:
    valor, desde, hasta = map(formato.porciento, wilson(version.aciertos, version.dadas))
    cuenta = _("{n} de {total}", n=version.aciertos, total=version.dadas)
    return Celda(f"{valor} ({cuenta})", _("de {desde} a {hasta}", desde=desde, hasta=hasta))


def tabla_de_versiones() -> Tabla[Version]:
    columnas: list[Columna[Version]] = [
        Columna(_("Cada texto que ha tenido"), _("Lo que se le dice al modelo"), lambda v: v.texto),
        Columna(_("Aciertos"), _("Desde siempre, con su margen al 95 %."), _aciertos, 152, True),
    ]
    tabla = Tabla(
        _("Textos"), columnas, lambda v: v.texto, vacia=_("Aún no se ha dado."), alto=DOS_LINEAS
    )
    tabla.setMinimumHeight(DOS_LINEAS)
    return tabla
