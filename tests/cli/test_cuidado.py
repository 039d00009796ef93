import io

import pytest

from jmax.almacen.apertura import abrir
from tests.apoyo import CLAVE, cargar, desde_fuera, estropear, mal, turno

SECRETO = "secretodelchat"


@pytest.fixture(autouse=True)
def _con_turnos():
    with abrir() as base:
        cargar(base, turno(1, mal("a", SECRETO), pregunta=SECRETO), turno(2), origen="piloto")


def cuantos(ruta):
    return desde_fuera(ruta, "SELECT count(*) FROM traza_turnos")[0][0]


def test_a_damaged_database_names_the_command_that_restores_it(jmax, ruta):
    assert jmax("copias", "restaurar")[2].startswith("No hay ninguna copia")
    assert jmax("copias", "hacer")[0] == 0
    nombre = jmax("copias", "listar")[1].split()[-1]
    estropear(ruta, "suma_turnos")
    assert "jmax copias restaurar" in jmax("traza")[2]
    assert jmax("copias", "restaurar", nombre)[0] == 0
    assert jmax("traza")[0] == 0


def test_a_lost_key_comes_back_from_the_saved_file_or_from_paper(jmax, casa, monkeypatch, ruta):
    en_papel = jmax("recuperacion", "ver")[1]
    jmax("recuperacion", "guardar", casa / "clave.txt")
    copia = jmax("copias", "hacer")[1].partition(": ")[2].strip()
    monkeypatch.delenv("JMAX_DB_KEY")
    assert "jmax recuperacion usar" in jmax("traza")[2]
    assert "--recuperacion" in jmax("copias", "restaurar", copia)[2]
    antes = ruta.read_bytes()
    assert jmax("recuperacion", "usar", "--archivo-de-clave", casa / "clave.txt")[0] == 0
    assert (jmax("traza")[0], ruta.read_bytes()) == (0, antes)

    monkeypatch.setenv("JMAX_HOME", str(casa / "otro equipo"))
    monkeypatch.setenv("JMAX_DB_KEY", "7c" * 32)
    monkeypatch.setattr("sys.stdin", io.StringIO(en_papel))
    assert "que es otra" in jmax("copias", "restaurar", copia, "--recuperacion")[1]
    assert "piloto" in jmax("origenes", "listar")[1]


def test_nothing_is_deleted_without_a_yes(jmax, ruta, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("s\n"))
    codigo, _salida, error = jmax("borrar", "origen", "piloto")
    assert (codigo, cuantos(ruta)) == (1, 2)
    assert "2 turnos" in error and "--si" in error
    for orden in (("origen", "nadie"), ("turno", "9"), ("chat", "c9")):
        assert jmax("borrar", *orden, "--si")[0] == 1
    assert jmax("borrar", "texto", "--dias", 5, "--si")[1] == "No hay nada que borrar.\n"
    assert jmax("borrar", "texto", "--dias", 0, "--si")[1] == "Borrado el texto de 2 turnos.\n"
    assert jmax("borrar", "chat", "c1", "--si")[1] == "1 turno borrado.\n"
    assert cuantos(ruta) == 1


def test_a_source_is_opted_in_and_out(jmax):
    assert "✓" in jmax("origenes", "aprender", "piloto")[1]
    assert "✓" not in jmax("origenes", "ignorar", "piloto")[1]
    assert jmax("origenes", "aprender", "pilot")[0] == 1


def signos(salida):
    return "".join(linea[0] for linea in salida.splitlines()[1:])


def test_the_diagnosis_of_a_sound_installation_holds_no_secret(jmax, servir):
    codigo, salida, _error = jmax("diagnostico", "--url", servir().url)
    assert (codigo, signos(salida)) == (0, "✓✓✓·✓✓")
    assert "Turnos: 2" in salida
    assert [s for s in (SECRETO, CLAVE, "Lee la salida") if s.lower() in salida.lower()] == []


def test_the_diagnosis_finds_each_fault_and_goes_on(jmax, ruta, harness, servir, monkeypatch):
    desde_fuera(ruta, "UPDATE suma_herramientas SET fallos = 7")
    harness.write_text("_HINTS = {")
    codigo, salida, error = jmax("diagnostico", "--url", servir(cargando=10**6).url)
    assert (codigo, signos(salida)) == (1, "✓✓✗·✗✗")
    assert error == "Algo falla en: Sumas, _HINTS, Servidor.\n"
    assert "suma_herramientas no cuadraban" in jmax("diagnostico", "--reparar")[1]
    assert signos(jmax("diagnostico")[1]) == "✓✓✓·✗·"
    estropear(ruta, "traza_textos")  # which no dashboard reads
    assert signos(jmax("diagnostico")[1]) == "✓✗··✗·"
    monkeypatch.setenv("JMAX_DB_KEY", "corta")
    assert signos(jmax("diagnostico")[1]).startswith("✗✗")
