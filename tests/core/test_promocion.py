import os
import py_compile
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jmax.core import anteriores
from jmax.core.archivo import Archivo
from jmax.core.promocion import Promotor
from jmax.core.registro import Registro
from jmax.errores import ErrorJmax
from tests.apoyo import HARNESS, python, segun_python

DE_SERIE = {"bash": "Lee la salida.", "*": "Prueba otra cosa."}
_instantes = count(1_700_000_000)


@pytest.fixture
def promotor(base):
    return Promotor(base)


def fijar(promotor, cambios):
    promotor.aplicar(promotor.sincronizar().proponer(cambios))


def a_mano(ruta, antes, despues):
    assert antes in ruta.read_bytes()
    ruta.write_bytes(ruta.read_bytes().replace(antes, despues))


TEXTO = st.text(st.characters() | st.sampled_from("\"'\\\n\r\0\ud800"), min_size=1).filter(
    str.strip
)


@settings(max_examples=40)
@given(TEXTO, TEXTO)
def test_any_text_is_promoted_and_undone_byte_for_byte(promotor, harness, clave, texto):
    fijar(promotor, {clave: texto})
    assert segun_python(harness) == {**DE_SERIE, clave: texto}
    assert promotor.historial()[0].claves[0].despues == texto
    promotor.deshacer()
    assert harness.read_bytes() == HARNESS


def test_undo_walks_back_through_the_changes(promotor, harness):
    estados = []
    for cambio in ({"a": "1"}, {"a": "2"}, {"*": None}):
        estados.append(harness.read_bytes())
        fijar(promotor, cambio)
    for estado in reversed(estados):
        promotor.deshacer()
        assert harness.read_bytes() == estado
    with pytest.raises(ErrorJmax, match="ningún cambio"):
        promotor.deshacer()


def test_a_new_process_never_runs_stale_bytecode(promotor, harness):
    py_compile.compile(harness, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    fijar(promotor, {"bash": "Lee la SALIDA."})
    programa = (
        "import sys; sys.path.insert(0, sys.argv[1]); import harness; print(harness._HINTS['bash'])"
    )
    assert python("-c", programa, harness.parent).stdout.strip() == b"Lee la SALIDA."


def test_a_file_that_changed_since_it_was_read_is_not_overwritten(promotor, harness):
    propuesta = promotor.sincronizar().proponer({"a": "1"})
    a_mano(harness, b"Lee", b"Mira")
    with pytest.raises(ErrorJmax, match="ha cambiado"):
        promotor.aplicar(propuesta)
    assert harness.read_bytes() == HARNESS.replace(b"Lee", b"Mira")
    assert [(c.tipo, c.claves) for c in promotor.historial()] == [
        ("a mano", (("bash", "Lee la salida.", "Mira la salida."),))
    ]


def test_undo_keeps_a_later_hand_edit(promotor, harness):
    fijar(promotor, {"a": "1"})
    a_mano(harness, b"Lee", b"Mira")
    promotor.deshacer()
    assert harness.read_bytes() == HARNESS.replace(b"Lee", b"Mira")
    promotor.deshacer(next(c.n for c in promotor.historial() if c.tipo == "a mano"))
    assert harness.read_bytes() == HARNESS


def test_undo_refuses_to_wipe_a_hand_edit_of_the_same_key(promotor, harness):
    fijar(promotor, {"a": "1"})
    a_mano(harness, b'"1"', b'"2"')
    with pytest.raises(ErrorJmax, match="vuelto a cambiar"):
        promotor.deshacer()
    assert segun_python(harness)["a"] == "2"


def test_a_read_only_file_is_named_and_nothing_is_recorded(promotor, harness):
    harness.chmod(0o444)
    with pytest.raises(ErrorJmax, match="solo lectura"):
        fijar(promotor, {"a": "1"})
    assert (harness.read_bytes(), promotor.historial(), promotor.faltan()) == (HARNESS, [], {})


def test_a_file_held_for_a_moment_is_tried_again(promotor, harness, monkeypatch):
    original, negativas = Path.replace, [PermissionError(), PermissionError()]

    def reemplazar(ruta, destino):
        if negativas:
            raise negativas.pop()
        return original(ruta, destino)

    monkeypatch.setattr(Path, "replace", reemplazar)
    fijar(promotor, {"a": "1"})
    assert segun_python(harness)["a"] == "1"


def test_a_running_harness_follows_the_file_without_running_it(registro, base, harness):
    a_mano(harness, b"OTRA = 1", b"raise SystemExit")
    a_mano(harness, b"Lee", b"Ve ")
    assert registro.pista("bash", "Mal").texto == "Ve  la salida."
    a_mano(harness, b'salida.",', b"salida.,")
    with Registro(base) as nuevo:
        for uno in (registro, nuevo):
            assert uno.pista("bash", "Mal").texto == "Ve  la salida."
            assert "línea 5" in uno.aviso
    with pytest.raises(ErrorJmax, match="línea 5"):
        fijar(Promotor(base), {"a": "1"})


def test_in_a_checkout_missing_hints_are_listed_and_not_written(promotor, base, harness):
    fijar(promotor, {"a": "1"})
    harness.write_bytes(HARNESS)
    Promotor(base).sincronizar()
    assert (harness.read_bytes(), promotor.faltan()) == (HARNESS, {"a": "1"})
    promotor.olvidar_las_que_faltan()
    assert promotor.faltan() == {}


@pytest.fixture
def instalar(tmp_path, base):
    """Lays the files out as pip does, and gives the promoter of a new process."""

    def instalar(contenido=HARNESS):
        harness = tmp_path / "sitio" / "jmax" / "core" / "harness.py"
        datos = tmp_path / "sitio" / "jmax_panel-1.0.dist-info"
        for ruta in (harness, datos / "extra_metadata" / "harness.py", datos / "RECORD"):
            ruta.parent.mkdir(parents=True, exist_ok=True)
            ruta.write_bytes(contenido)
        os.utime(datos / "RECORD", (0, next(_instantes)))
        return Promotor(base, Archivo(harness))

    return instalar


def test_a_new_installation_gets_the_users_changes_on_top_of_its_own_hints(instalar):
    promotor = instalar()
    fijar(promotor, {"mia": "1"})
    fijar(promotor, {"bash": None})
    a_mano(promotor.archivo.ruta, b"\n}", b'\n    "tecleada": "2",\n}')
    promotor.sincronizar()
    promotor = instalar(HARNESS.replace(b'"*": "Prueba otra cosa."', b'"*": "Mejor", "nueva": "3"'))
    esperadas = {"*": "Mejor", "nueva": "3", "mia": "1", "tecleada": "2"}
    assert promotor.sincronizar().pistas == segun_python(promotor.archivo.ruta) == esperadas
    assert instalar().sincronizar().pistas == {
        "*": "Prueba otra cosa.",
        "mia": "1",
        "tecleada": "2",
    }


def test_a_hand_edit_back_to_the_shipped_text_is_not_taken_for_an_installation(instalar, base):
    promotor = instalar()
    fijar(promotor, {"mia": "1"})
    promotor.archivo.ruta.write_bytes(HARNESS)
    assert Promotor(base, promotor.archivo).sincronizar().pistas == DE_SERIE
    assert instalar().sincronizar().pistas == DE_SERIE


def guardar_como_el_instalador(casa, promotor):
    carpeta = casa / "anterior" / str(next(_instantes))
    carpeta.mkdir(parents=True)
    (carpeta / "harness.py").write_bytes(promotor.archivo.leer())
    (carpeta / "harness.serie.py").write_bytes(HARNESS)


def test_hand_edits_that_only_the_installer_saw_survive_two_upgrades(instalar, casa):
    promotor = instalar()
    fijar(promotor, {"mia": "1", "borrada": "x"})
    a_mano(promotor.archivo.ruta, b'"borrada": "x"', b'"tecleada": "2"')
    guardar_como_el_instalador(casa, promotor)
    guardar_como_el_instalador(casa, instalar())  # never started
    promotor = instalar()
    assert promotor.sincronizar().pistas == {**DE_SERIE, "mia": "1", "tecleada": "2"}
    fijar(promotor, {"tecleada": None})
    assert instalar().sincronizar().pistas == {**DE_SERIE, "mia": "1"}


def test_a_broken_saved_file_is_reported_once(instalar, casa):
    promotor = instalar()
    fijar(promotor, {"mia": "1"})
    a_mano(promotor.archivo.ruta, b'"1",', b'"1,')
    guardar_como_el_instalador(casa, promotor)
    assert instalar().sincronizar().pistas == {**DE_SERIE, "mia": "1"}
    assert ["línea 7" in aviso for aviso in anteriores.avisos()] == [True]
    assert anteriores.avisos() == []
