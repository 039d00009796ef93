import ast
import json
from string import Formatter

import pytest

from jmax import idioma
from tests.apoyo import RAIZ

CATALOGO = json.loads((RAIZ / "jmax" / "en.json").read_bytes())


def marcados():
    textos = set()
    for ruta in [*(RAIZ / "jmax").rglob("*.py"), *(RAIZ / "gui").rglob("*.py")]:
        for nodo in ast.walk(ast.parse(ruta.read_bytes())):
            if isinstance(nodo, ast.Call) and getattr(nodo.func, "id", "") in (
                "_",
                "plural",
                "marcar",
            ):
                textos |= {a.value for a in nodo.args if isinstance(a, ast.Constant)}
    return textos


def campos(texto):
    return {campo for _antes, campo, _formato, _conversion in Formatter().parse(texto) if campo}


def test_the_catalogue_has_every_marked_text_and_no_other():
    assert set(CATALOGO) == marcados()


def test_a_translation_keeps_its_fields():
    assert [texto for texto, ingles in CATALOGO.items() if campos(texto) != campos(ingles)] == []


@pytest.mark.skipif("sys.platform == 'win32'", reason="Windows is asked, not the environment")
@pytest.mark.parametrize(
    ("sistema", "elegido"), [("en_GB.UTF-8", "en"), ("fr_FR", "es"), ("C", "es")]
)
def test_only_an_english_system_gets_english(monkeypatch, sistema, elegido):
    monkeypatch.delenv("JMAX_IDIOMA")
    monkeypatch.setenv("LC_ALL", sistema)
    assert idioma.idioma() == elegido
