"""The interface language. Source text is Spanish; `en.json` maps it to English."""

import json
import os
import sys
from functools import cache
from pathlib import Path

_INGLES_EN_WINDOWS = 0x09


_preferido: str | None = None


def preferir(elegido: str | None) -> None:
    """Follow the user's setting. A program calls it once, before it shows any text."""
    global _preferido
    _preferido = elegido
    idioma.cache_clear()


@cache
def idioma() -> str:
    """JMAX_IDIOMA, else the setting, else English on an English system and Spanish elsewhere."""
    elegido = os.environ.get("JMAX_IDIOMA", "").lower() or _preferido or ""
    if elegido in ("es", "en"):
        return elegido
    if sys.platform == "win32":
        import ctypes

        ingles = ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF == _INGLES_EN_WINDOWS
    else:
        variables = (os.environ.get(nombre) for nombre in ("LC_ALL", "LC_MESSAGES", "LANG"))
        ingles = next(filter(None, variables), "").startswith("en")
    return "en" if ingles else "es"


@cache
def _catalogo() -> dict[str, str]:
    catalogo: dict[str, str] = json.loads(Path(__file__).with_name("en.json").read_bytes())
    return catalogo


def _(texto: str, /, **valores: object) -> str:
    """`texto` in the interface language, with its `{fields}` filled in."""
    if idioma() == "en":
        texto = _catalogo().get(texto, texto)
    return texto.format(**valores) if valores else texto


def plural(uno: str, varios: str, n: int, /, **valores: object) -> str:
    """The translated form that agrees with `n`, which fills the field `{n}`."""
    return _(uno if n == 1 else varios, **{"n": n, **valores})


def marcar(texto: str) -> str:
    """Put a constant in the catalogue; `_` translates it when it is shown."""
    return texto


def decimal(valor: float, cifras: int) -> str:
    """A number inside a sentence, with the language's decimal mark."""
    texto = f"{valor:z.{cifras}f}"
    return texto.replace(".", ",") if idioma() == "es" else texto
