"""Numbers, dates and tooltips as the window shows them."""

import html
import re
from datetime import date, datetime
from functools import cache

from PySide6.QtCore import QDate, QLocale, QTime

from jmax.idioma import _, idioma

SIN_DATO = "—"
_AYUDA_MAXIMA = 600


@cache
def region() -> QLocale:
    """The user's own way of writing numbers and times, where the system has one."""
    sistema = QLocale.system()
    return QLocale(idioma()) if sistema.language() == QLocale.Language.C else sistema


def lengua() -> QLocale:
    """For the names of months and days, which must be in the interface language."""
    return region() if region().name().startswith(idioma()) else QLocale(idioma())


def numero(valor: float | None, decimales: int = 0, *, signo: bool = False) -> str:
    if valor is None:
        return SIN_DATO
    redondo = round(float(valor), decimales)
    delante = "−" if redondo < 0 else "+" if signo and redondo > 0 else ""
    return delante + region().toString(abs(redondo), "f", decimales)


def porciento(fraccion: float | None) -> str:
    return SIN_DATO if fraccion is None else f"{numero(100 * fraccion)}\xa0%"


def duracion(segundos: float | None) -> str:
    if segundos is None:
        return SIN_DATO
    if segundos < 0.9995:
        return f"{numero(1000 * segundos, 1 if segundos < 0.01 else 0)}\xa0ms"
    return f"{numero(segundos, 1 if segundos < 10 else 0)}\xa0s"


def dia(cual: date, plantilla: str = "d MMM yyyy") -> str:
    if lengua().dateFormat(QLocale.FormatType.ShortFormat).startswith("M"):
        plantilla = plantilla.replace("d MMM yyyy", "MMM d, yyyy").replace("d MMM", "MMM d")
    return lengua().toString(QDate(cual.year, cual.month, cual.day), plantilla)


def tramo(desde: date, hasta: date) -> str:
    if desde == hasta:
        return dia(desde, "ddd d MMM yyyy")
    return f"{dia(desde, 'd MMM' if desde.year == hasta.year else 'd MMM yyyy')} – {dia(hasta)}"


def momento(cual: datetime | None) -> str:
    if cual is None:
        return _("sin fecha")
    local = cual.astimezone()
    plantilla = "d MMM" if local.year == date.today().year else "d MMM yyyy"
    hora = region().toString(QTime(local.hour, local.minute), QLocale.FormatType.ShortFormat)
    return f"{dia(local, plantilla)} {hora}"


def en_una_linea(texto: str | None) -> str:
    return re.sub(r"[^\S\xa0]+", " ", sin_colores((texto or "")[:400])).strip()


def sin_colores(texto: str) -> str:
    """Without the terminal's colour codes, which a tool's output often keeps."""
    return re.sub(r"\x1b\[[0-9;]{0,30}m", "", texto)


def ayuda(texto: str) -> str:
    """A tooltip. Qt would take anything that looks like HTML for HTML, and load its images."""
    if len(texto) > _AYUDA_MAXIMA:
        texto = texto[:_AYUDA_MAXIMA] + "…"
    return (
        f'<p style="white-space: pre-wrap">{html.escape(sin_colores(texto))}</p>' if texto else ""
    )
