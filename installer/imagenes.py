"""The Windows icon and the installer's side picture, drawn from resources/jmax.svg."""

import io
from pathlib import Path

import resvg_py
from PIL import Image

from installer import taller

_LADOS = (256, 64, 48, 40, 32, 24, 20, 16)
_LATERAL = (328, 628)  # twice the size that NSIS shows, for screens at 200 %


def dibujar(carpeta: Path) -> None:
    mayor, *otros = map(_icono, _LADOS)
    mayor.save(carpeta / "jmax.ico", sizes=[(n, n) for n in _LADOS], append_images=otros)

    lateral, icono = Image.new("RGB", _LATERAL, "#e8f1fc"), _icono(176)
    lateral.paste(icono, ((lateral.width - icono.width) // 2, 96), icono)
    lateral.save(carpeta / "lateral.bmp")


def _icono(lado: int) -> Image.Image:
    svg = (taller.RAIZ / "resources" / "jmax.svg").read_text("utf-8")
    png = resvg_py.svg_to_bytes(svg_string=svg, width=lado, height=lado, skip_system_fonts=True)
    return Image.open(io.BytesIO(png)).convert("RGBA")
