import re

import pytest

from jmax.cli import ORDENES
from jmax.intercambio import lineas
from tests.apoyo import FIRMA, RAIZ, llama, visto

PAGINAS = [RAIZ / "README.md", *sorted((RAIZ / "docs").glob("*.md"))]


def pagina(nombre):
    return (RAIZ / "docs" / nombre).read_text("utf-8")


def bloque(nombre, lenguaje):
    return re.search(rf"```{lenguaje}\n(.*?)```", pagina(nombre), re.S)[1]


def test_the_recording_example_records_its_turn(base):
    exec(bloque("recording.md", "python"), {})
    tablero = visto(base)
    assert tablero.cifras[:3] == (1, 1, 2)
    assert (tablero.consejos.huecos[0].firma, tablero.consejos.dadas[0].clave) == (FIRMA, "*")


def test_the_agent_example_runs_its_own_tool(servir, capsys):
    servidor = servir(llama("convertir", euros=20))
    exec(bloque("agent.md", "python").replace("http://127.0.0.1:8080/v1", servidor.url), {})
    assert (servidor.peticiones[1].nuevo, capsys.readouterr().out) == ("22.0", "Fin.\n")


def test_the_turn_file_example_imports_and_every_key_is_documented(jmax, tmp_path):
    (tmp_path / "t.jsonl").write_text(bloque("turn-files.md", "json"), "utf-8")
    assert jmax("importar", tmp_path / "t.jsonl")[1].startswith("1 turno nuevo con 1 paso")
    claves = {*lineas.Linea.__struct_fields__, *lineas._Paso.__struct_fields__}
    assert {clave for clave in claves if f"`{clave}`" not in pagina("turn-files.md")} == set()


@pytest.mark.parametrize("orden", ORDENES)
def test_every_command_and_option_is_documented(jmax, orden):
    manual = pagina("commands.md")
    seccion = manual.partition(f"## jmax {orden}\n")[2].partition("\n## ")[0]
    opciones = set(re.findall(r"--[\w-]+", jmax(orden, "--help")[1])) - {"--help", "--repo"}
    assert seccion
    assert {opcion for opcion in opciones if opcion not in seccion} == set()


@pytest.mark.parametrize("ruta", PAGINAS, ids=lambda ruta: ruta.name)
def test_links_lead_somewhere(ruta):
    for archivo, ancla in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", ruta.read_text("utf-8")):
        destino = ruta.parent / archivo if archivo else ruta
        assert destino.is_file()
        if ancla:
            titulos = re.findall(r"^#+ (.*)", destino.read_text("utf-8"), re.M)
            assert ancla in [titulo.lower().replace(" ", "-") for titulo in titulos]
