"""The `python` folder: an isolated CPython with the program and its libraries."""

import py_compile
import shutil
import sys
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from installer import bibliotecas, taller

NOMBRE = f"python{sys.version_info.major}{sys.version_info.minor}"
# Users edit our files, and the LGPL lets them edit Qt's.
_CON_FUENTES = ("jmax", "gui", "resources", "jmax_windows", "PySide6", "shiboken6")

_SOBRA_DE_PYTHON = (
    *("__pycache__", "site-packages", "test", "ensurepip", "venv", "pydoc_data"),
    *("idlelib", "tkinter", "turtledemo", "turtle.py"),
    *("*_test*.pyd", "_tkinter.pyd", "xx*.pyd", "*.ico"),
)
_SOBRA_DE_LAS_RUEDAS = (
    *("**/*.pyi", "**/*.lib", "**/*.pxd", "numpy/**/tests", "numpy/_core/include"),
    *("numpy/f2py", "numpy/_pyinstaller", "numpy/random/_examples", "pyqtgraph/examples"),
    *("shiboken6/include", "shiboken6/lib"),
)
# pyqtgraph imports the last three.
_MODULOS_DE_QT = ("Core", "Gui", "Widgets", "Svg", "Network", "OpenGL", "OpenGLWidgets", "Test")
_DE_QT = (
    *(f"Qt{modulo}.pyd" for modulo in _MODULOS_DE_QT),
    *("*.py", "support/*.py", "translations/qtbase_es.qm"),
    *("plugins/platforms/qwindows.dll", "plugins/platforms/qoffscreen.dll"),
    *("plugins/imageformats/qsvg.dll", "plugins/imageformats/qico.dll"),
    *("plugins/styles/qmodernwindowsstyle.dll", "plugins/iconengines/qsvgicon.dll"),
)
_WINDOWS = {
    "os_name": "nt",
    "sys_platform": "win32",
    "platform_system": "Windows",
    "platform_machine": "AMD64",
    "extra": "",
}


def montar(python: Path, rueda: Path) -> Distribution:
    """Lay out `python`, and return the program as it is installed there."""
    origen = taller.python_de_windows()
    sitio = python / "Lib" / "site-packages"
    sitio.mkdir(parents=True)
    for nombre in ("python.exe", "pythonw.exe", "python3.dll"):
        shutil.copy(origen / nombre, python)
    sobra = shutil.ignore_patterns(*_SOBRA_DE_PYTHON)
    shutil.copytree(origen / "DLLs", python / "DLLs", ignore=sobra)
    shutil.copytree(origen / "Lib", python / "Lib", ignore=sobra, dirs_exist_ok=True)
    # With this file Python ignores PYTHONPATH, PYTHONHOME and the registry. It has no `import
    # site`, which would let in the user's packages of any other Python of this version.
    (python / f"{NOMBRE}._pth").write_text("DLLs\nLib\nLib\\site-packages\n", "ascii")

    for archivo in (*taller.ruedas_de_windows("programa"), rueda):
        shutil.unpack_archive(archivo, sitio, "zip")
    shutil.copytree(taller.AQUI / "jmax_windows", sitio / "jmax_windows", ignore=sobra)
    _comprobar_dependencias(sitio)
    # The installer compares this copy with the live one, to tell whether the user edited it.
    (ficha,) = sitio.glob("jmax_panel-*.dist-info")
    shutil.copy(sitio / "jmax" / "core" / "presupuestos.py", ficha / "extra_metadata")

    _podar(sitio)
    bibliotecas.completar(python, [origen, origen / "Library" / "bin"])
    _compilar(python, sitio)
    return Distribution.at(ficha)


def _comprobar_dependencias(sitio: Path) -> None:
    """pip would judge the markers by this machine, so it is not asked to resolve anything."""
    paquetes = {canonicalize_name(d.name): d for d in distributions(path=[str(sitio)])}
    for paquete in paquetes.values():
        for pedido in map(Requirement, paquete.requires or ()):
            if pedido.marker and not pedido.marker.evaluate(_WINDOWS):
                continue
            hay = paquetes.get(canonicalize_name(pedido.name))
            if hay is None or hay.version not in pedido.specifier:
                raise taller.Fallo(
                    f"{paquete.name} needs {pedido}. Pin it in installer/versiones/programa.txt."
                )


def _borrar(rutas: Iterable[Path]) -> None:
    for ruta in list(rutas):
        if ruta.is_dir():
            shutil.rmtree(ruta)
        else:
            ruta.unlink(missing_ok=True)


def _podar(sitio: Path) -> None:
    for patron in _SOBRA_DE_LAS_RUEDAS:
        _borrar(sitio.glob(patron))
    qt, shiboken = sitio / "PySide6", sitio / "shiboken6"
    quedan = {ruta for patron in _DE_QT for ruta in qt.glob(patron)} | {shiboken / "Shiboken.pyd"}
    quedan |= bibliotecas.necesarias(quedan, [shiboken, qt])
    candidatos = {ruta for ruta in (*qt.rglob("*"), *shiboken.glob("*.dll")) if ruta.is_file()}
    _borrar(candidatos - quedan)
    for carpeta in sorted(sitio.rglob("*"), reverse=True):
        if carpeta.is_dir() and not any(carpeta.iterdir()):
            carpeta.rmdir()


def _compilar(python: Path, sitio: Path) -> None:
    """Most libraries ship as bytecode alone: PySide reads the source of every module imported."""
    editables = {sitio / paquete for paquete in _CON_FUENTES}
    for fuente in list(python.rglob("*.py")):
        if fuente.parent.name == "extra_metadata":  # the files as shipped, which nothing imports
            continue
        editable = not editables.isdisjoint(fuente.parents)
        py_compile.compile(
            str(fuente),
            cfile=None if editable else f"{fuente}c",
            dfile=str(fuente.relative_to(python)),
            doraise=True,
            # Installing gives each file a new date, and an unchecked hash would hide an edit.
            invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH,
        )
        if not editable:
            fuente.unlink()
