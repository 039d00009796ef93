"""The weekly review as a PDF. It holds figures, names and signatures, and no conversation text."""

import html
from collections.abc import Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF, QUrl
from PySide6.QtGui import QFont, QPageLayout, QPageSize, QPdfWriter, QTextDocument
from PySide6.QtWidgets import QApplication

from gui import formato
from gui.paginas.comparar import en_cifras
from gui.piezas.grafica import Grafica, medidas
from gui.tema import CLARO, aspecto
from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.tablero.cerebros import LUGARES
from jmax.tablero.comparacion import CIFRAS, VEREDICTOS, Contraste
from jmax.tablero.secciones import Tablero
from jmax.tablero.semana import Semana

_PUNTOS_POR_PULGADA = 96
_FILAS = 10
_SALTO = 'style="page-break-after: always"'
_GRAFICA = (460, 270)
_ANCHO_IMPRESO = 328


def guardar(semana: Semana, ruta: Path, *, demo: bool) -> None:
    documento = QTextDocument()
    documento.setDefaultFont(QFont(QApplication.font().family(), 9))
    documento.setHtml(_como_html(semana, _graficas(semana.tablero, documento), demo))
    destino = QBuffer()
    destino.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(destino)
    pdf.setTitle(_("Informe semanal"))
    pdf.setResolution(_PUNTOS_POR_PULGADA)
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    pdf.setPageMargins(QMarginsF(16, 16, 16, 16), QPageLayout.Unit.Millimeter)
    documento.setPageSize(QSizeF(pdf.width(), pdf.height()))
    documento.print_(pdf)
    try:
        ruta.write_bytes(destino.data().data())
    except OSError as error:
        raise ErrorJmax(_("No se puede guardar {ruta}.", ruta=ruta)) from error


def _graficas(visto: Tablero, documento: QTextDocument) -> str:
    imagenes = []
    with aspecto().en_claro():
        for medida in medidas():
            grafica = Grafica(medida)
            grafica.poner(visto.series, visto.cambios)
            imagen = grafica.en_papel(*_GRAFICA)
            grafica.deleteLater()
            documento.addResource(
                QTextDocument.ResourceType.ImageResource, QUrl(medida.campo), imagen
            )
            imagenes.append(f'<img src="{medida.campo}" width="{_ANCHO_IMPRESO}">')
    return f"<p>{' '.join(imagenes[:2])}</p><p {_SALTO}>{' '.join(imagenes[2:])}</p>"


def _tabla(titulo: str, cabecera: Sequence[str], filas: Iterable[Sequence[object]]) -> str:
    def linea(celdas: Sequence[object], estilo: str) -> str:
        lados = ["left", *["right"] * len(celdas)]
        textos = zip(lados, (html.escape(str(celda)) for celda in celdas), strict=False)
        return (
            "<tr>"
            + "".join(f'<td align="{a}" style="{estilo}">{t}</td>' for a, t in textos)
            + "</tr>"
        )

    raya = f"border-bottom: 1px solid {CLARO.borde}"
    cuerpo = "".join(linea(una, raya) for una in filas)
    if not cuerpo:
        return f"<h3>{titulo}</h3><p>{_('Nada esta semana.')}</p>"
    return (
        f'<h3>{titulo}</h3><table width="100%" cellpadding="3" style="border-collapse: collapse">'
        f"{linea(cabecera, f'{raya}; color: {CLARO.tenue}') if cabecera else ''}{cuerpo}</table>"
    )


def _contraste(nombre: str, c: Contraste) -> list[str]:
    cifras = (en_cifras(i.valor, c.cifra) if i else formato.SIN_DATO for i in (c.a, c.b))
    return [nombre, *cifras, _(VEREDICTOS[c.veredicto])]


def _como_html(semana: Semana, graficas: str, demo: bool) -> str:
    visto, a, b = semana.tablero, semana.comparacion.a, semana.comparacion.b
    alcance = [
        formato.tramo(*visto.filtro.dias()),
        visto.filtro.modelo,
        visto.filtro.origen,
        _("Datos de ejemplo") * demo,
    ]
    cifras = [
        [_("Agotados"), str(a.agotados), str(b.agotados), ""],
        [_("Turnos"), str(a.turnos), str(b.turnos), ""],
        *(_contraste(_(CIFRAS[c.cifra][0]), c) for c in semana.comparacion.contrastes),
    ]
    modelos = [
        (
            *(c.modelo, _(LUGARES[c.donde]), c.cifras.turnos, formato.porciento(c.cifras.cumple)),
            *(formato.numero(c.cifras.pasos, 1), formato.duracion(c.cifras.seg)),
            *(formato.numero(c.cifras.puntaje, 1), c.cifras.agotados),
        )
        for c in visto.cerebros
    ]
    titulos = (
        _("Modelo"),
        "",
        _("Turnos"),
        _("Cumple"),
        _("Pasos"),
        _("Duración"),
        _("Puntaje"),
        _("Agotados"),
    )
    fallan = [
        (h.herramienta, h.fallos, h.llamadas, formato.duracion(h.seg))
        for h in visto.herramientas
        if h.fallos
    ]
    return "".join(
        [
            f'<body style="color: {CLARO.texto}"><h1>{_("Informe semanal")}</h1>',
            f"<p>{html.escape(' · '.join(filter(None, alcance)))}</p>",
            _tabla(_("Frente a la semana anterior"), ("", _("Antes"), _("Ahora"), ""), cifras),
            _tabla(_("Qué hacer"), (), [(h.texto,) for h in visto.hallazgos[:_FILAS]]),
            _tabla(_("Modelos"), titulos, modelos),
            graficas,
            _tabla(
                _("Las herramientas que más fallan"),
                (_("Herramienta"), _("Fallos"), _("llamadas").capitalize(), _("Tiempo medio")),
                fallan[:_FILAS],
            ),
            _tabla(_("Huecos"), (_("Error"), _("Antes"), _("Ahora")), semana.huecos[:_FILAS]),
            _tabla(
                _("Puntaje antes y después de los últimos cambios"),
                (_("Cambio"), _("Antes"), _("Ahora"), ""),
                [
                    _contraste(f"{cambio}, {formato.momento(cambio.fecha)}", c.contrastes[0])
                    for cambio, c in semana.cambios
                ],
            ),
        ]
    )
