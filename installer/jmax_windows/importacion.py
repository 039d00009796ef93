"""Imports that ask the file system less.

Python makes four `stat` calls for each module that it imports, and under Wine those were most of
the time to the window. Inside the program's own folder, one listing of each folder does instead.
"""

import os
import sys
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader, SourcelessFileLoader
from importlib.util import spec_from_file_location
from types import ModuleType

_de_serie = sys.path_hooks[-1]


def _leer(ruta: str) -> bytes:
    """`open` would make two of those calls."""
    archivo = os.open(ruta, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        return b"".join(iter(lambda: os.read(archivo, 1 << 18), b""))
    finally:
        os.close(archivo)


class _Fuente(SourceFileLoader):
    def get_data(self, path: str) -> bytes:
        return _leer(path)


class _Compilado(SourcelessFileLoader):
    def get_data(self, path: str) -> bytes:
        return _leer(path)


class Buscador(FileFinder):
    """Finds plain modules and packages. Anything else is left to Python's own finder."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.invalidate_caches()

    def invalidate_caches(self) -> None:
        self._por_nombre: dict[str, set[str]] = {}
        for archivo in _listar(self.path):
            nombre, punto, extension = archivo.partition(".")
            self._por_nombre.setdefault(nombre, set()).add(punto + extension)

    def find_spec(self, fullname: str, target: ModuleType | None = None) -> ModuleSpec | None:
        nombre = fullname.rpartition(".")[2]
        if not (extensiones := self._por_nombre.get(nombre)):
            return None
        raiz = self.path + os.sep + nombre
        if extensiones == {""}:
            extensiones = {a[8:] for a in _listar(raiz) if a.startswith("__init__.")}
            raiz += os.sep + "__init__"
        if extensiones == {".py"}:
            return _ficha(_Fuente(fullname, raiz + ".py"))
        if extensiones == {".pyc"}:
            return _ficha(_Compilado(fullname, raiz + ".pyc"))
        return _de_serie(self.path).find_spec(fullname, target)


def _ficha(cargador: _Fuente | _Compilado) -> ModuleSpec | None:
    return spec_from_file_location(cargador.name, cargador.path, loader=cargador)


def _listar(carpeta: str) -> list[str]:
    try:
        return os.listdir(carpeta)  # noqa: PTH208 (pathlib is not loaded yet)
    except OSError:
        return []


def acelerar(raiz: str) -> None:
    """Use `Buscador` for every folder under `raiz`."""

    def gancho(carpeta: str) -> Buscador:
        if not carpeta.startswith(raiz + os.sep):
            raise ImportError(carpeta)
        return Buscador(carpeta)

    sys.path_hooks.insert(0, gancho)
    sys.path_importer_cache.clear()
