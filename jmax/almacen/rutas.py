"""Where the data lives."""

import os
from pathlib import Path

from jmax.almacen import ajustes
from jmax.errores import ErrorJmax
from jmax.idioma import _

_BASE = Path("backend", "data", "jmax.db")


def casa() -> Path:
    """The folder for data and settings."""
    if propia := os.environ.get("JMAX_HOME"):
        return Path(propia).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("JMAX", appauthor=False)


def ruta_de_la_base(*, repo: bool = False) -> Path:
    """The user's database or, with `repo`, the development one."""
    if repo:
        return _checkout() / _BASE
    elegida = ajustes.leer(casa()).carpeta_de_la_base
    return Path(elegida, _BASE.name) if elegida else casa() / _BASE


def _checkout() -> Path:
    """The checkout that holds the working folder, else the one this code runs from."""
    aqui = Path.cwd()
    for carpeta in (aqui, *aqui.parents, Path(__file__).resolve().parents[2]):
        es_el_proyecto = (carpeta / "pyproject.toml").is_file() and (carpeta / "jmax").is_dir()
        if es_el_proyecto or (carpeta / _BASE).is_file():
            return carpeta
    raise ErrorJmax(_("--repo solo funciona desde la carpeta del código fuente de JMAX."))
