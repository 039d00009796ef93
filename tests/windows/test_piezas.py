"""The parts that ship with the installer and need no Windows to be tested."""

import py_compile
from importlib.machinery import FileFinder
from pathlib import Path

import pytest

from installer.jmax_windows import datos, importacion, ordenes
from jmax.almacen.apertura import abrir
from jmax.almacen.fallos import BaseDanada


@pytest.mark.parametrize("camino", ["", r"C:\a", r"C:\a;", r'%X%\b;;"C:\c;d"'])
def test_adding_to_the_path_is_done_once_and_can_be_taken_back(camino: str) -> None:
    puesto = ordenes.con(camino, r"C:\JMAX\bin")
    assert puesto.split(";")[-1] == r"C:\JMAX\bin"
    assert ordenes.con(puesto, "c:\\jmax\\BIN\\") == puesto
    assert ordenes.sin(puesto, r"C:\JMAX\bin") == camino


def test_the_quick_finder_finds_what_pythons_own_does(tmp_path: Path) -> None:
    fuentes = ["suelto", "paquete/__init__", "espacio/otro", "ambos", "ambos/__init__", "dos"]
    compilados = ["compilado", "cerrado/__init__", "dos"]
    for nombre in fuentes:
        (tmp_path / nombre).parent.mkdir(exist_ok=True)
        (tmp_path / f"{nombre}.py").write_text("")
    for nombre in compilados:
        py_compile.compile(str(tmp_path / "suelto.py"), str(tmp_path / f"{nombre}.pyc"))
    for nombre in ("datos.json", "sin_extension"):
        (tmp_path / nombre).write_text("")

    def hallar(buscador: FileFinder, nombre: str) -> object:
        ficha = buscador.find_spec(f"madre.{nombre}")
        return ficha and (ficha.name, ficha.origin, ficha.submodule_search_locations)

    rapido, de_serie = importacion.Buscador(str(tmp_path)), importacion._de_serie(str(tmp_path))
    assert isinstance(de_serie, FileFinder)
    assert hallar(de_serie, "cerrado")
    for nombre in ("ausente", *(ruta.stem for ruta in tmp_path.iterdir())):
        assert hallar(rapido, nombre) == hallar(de_serie, nombre)


def test_deleting_the_data_spares_other_files(ruta: Path) -> None:
    abrir().cerrar()
    propio = ruta.with_name("notas.db")
    propio.write_text("mío")
    datos.borrar_datos()
    assert list(ruta.parent.iterdir()) == [propio]


def test_a_database_that_cannot_be_shown_to_be_ours_is_not_deleted(ruta: Path) -> None:
    abrir().cerrar()
    rota = bytearray(ruta.read_bytes())
    rota[100] ^= 0xFF
    ruta.write_bytes(rota)
    with pytest.raises(BaseDanada):
        datos.borrar_datos()
    assert ruta.read_bytes() == rota
