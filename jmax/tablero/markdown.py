"""One turn as Markdown, to paste in a ticket. Its own text goes in code, where it stays text."""

import re

from jmax.core.cortes import legible
from jmax.idioma import _, decimal
from jmax.tablero.detalle import Detalle


def _valla(texto: str, minimo: int) -> str:
    """More backticks than any run in the text."""
    return "`" * max([minimo, *(len(racha) + 1 for racha in re.findall(r"`+", texto))])


def _en_linea(texto: str) -> str:
    texto = " ".join(texto.split())
    valla, aire = _valla(texto, 1), " " * ("`" in texto)
    return f"{valla}{aire}{texto}{aire}{valla}"


def _bloque(titulo: str, texto: str | None) -> list[str]:
    return [f"**{titulo}**\n\n{_valla(texto, 3)}\n{texto}\n{_valla(texto, 3)}"] if texto else []


def como_markdown(detalle: Detalle) -> str:
    turno, fila = detalle.turno, detalle.fila
    datos = {
        _("Modelo"): _en_linea(turno.modelo),
        _("Cuándo"): turno.inicio and turno.inicio.astimezone().isoformat(" ", "seconds"),
        _("Duración"): turno.segundos is not None and f"{decimal(turno.segundos, 1)} s",
        _("Agotados"): turno.agotado and _en_linea(legible(turno.agotado)),
        _("Estrellas"): "★" * (fila.estrellas or 0),
        _("Puntaje"): decimal(fila.puntaje, 1),
    }
    partes = [
        f"## {fila.signo} {_en_linea(turno.id)}",
        "\n".join(f"- {nombre}: {valor}" for nombre, valor in datos.items() if valor),
        *_bloque(_("Pregunta"), turno.pregunta),
    ]
    for n, paso in enumerate(turno.pasos, 1):
        partes.append(f"### {n}. {'✓' if paso.ok else '✗'} {_en_linea(paso.herramienta)}")
        for titulo, texto in (
            (_("Argumentos"), paso.argumentos),
            (_("Resultado"), paso.resultado),
            (_("Error"), paso.error),
            (_("Pista"), paso.pista),
            (_("Peldaño"), paso.peldano),
        ):
            partes += _bloque(titulo, texto)
    return "\n\n".join([*partes, *_bloque(_("Respuesta"), turno.respuesta)]) + "\n"
