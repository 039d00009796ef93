import json
import os

import pytest

from jmax import idioma
from tests.apoyo import (
    FIRMA,
    HARNESS,
    RAIZ,
    archivo_de,
    bien,
    cargar,
    desde_fuera,
    mal,
    python,
    resuelto,
    segun_python,
    turno,
)

CLAVES = {
    "cerebros": "modelo donde turnos cumple pasos seg puntaje agotados estrellas presupuesto",
    "turnos": "id chat respuesta_id modelo cumplio pasos segundos agotado estrellas puntaje",
    "herramientas": "herramienta llamadas fallos seg",
    "pistas": "herramienta texto dadas aciertos",
    "aprendido": "firma herramienta veces casos",
    "huecos": "firma veces",
    "escalera": "modelo peldano probado funciono",
    "hallazgos": "tipo texto",
    "presupuestos": "nombre turnos cumple estrangula ahorra puntaje",
}


@pytest.fixture
def datos(base):
    cargar(
        base,
        *(resuelto(n, inicio=f"2026-05-0{n}T12:00", segundos=1 / 3) for n in (1, 2, 3)),
        turno(
            4,
            mal("web", "Sin red", pista="Espera", peldano="retirar"),
            bien("web"),
            origen="b",
            cumplio=False,
        ),
        turno(
            5,
            modelo="ñu",
            pregunta="\x1b[2J[red]x",
            cumplio=False,
            agotado="se alcanzó el tope de 28 pasos",
        ),
    )


def informe(jmax, *opciones):
    codigo, salida, error = jmax("traza", "--json", *opciones)
    assert (codigo, error) == (0, "")
    return json.loads(salida)


def test_the_demo_has_something_under_every_documented_key_and_leaves_no_trace(jmax, casa):
    visto = informe(jmax, "--demo", "--tope", "pasos=8, segundos=60")
    for seccion, claves in CLAVES.items():
        assert set(claves.split()) <= set(visto[seccion][0])
    assert visto["presupuestos"][-1]["nombre"] == "a medida"
    assert {h["tipo"] for h in visto["hallazgos"]} >= {
        "agotados",
        "pista_mala",
        "hueco",
        "promover",
    }
    assert {r.name: r.read_bytes() for r in casa.iterdir()} == {"harness.py": HARNESS}
    assert informe(jmax, "--demo")["cerebros"] == visto["cerebros"]
    assert "DATOS DE EJEMPLO" in jmax("traza", "--demo")[1]


def test_the_viewer_prints_every_section_as_plain_text(jmax, datos):
    salida = jmax("traza", "--presupuestos")[1]
    for trozo in (
        *("Cada cerebro", "✓", "✗", "⚠", "«se alcanzó el tope de 28 pasos»", "que más fallan"),
        *("100.0%  (1/1)  web  Espera", f"{FIRMA} → fs_search (3x)", "1x  web:sin red", "retirar"),
        *("ESTRANGULA 0", "estimación", "[red]x"),
    ):
        assert trozo in salida
    assert "\x1b" not in salida


@pytest.mark.parametrize(
    ("opciones", "ids", "total"),
    [
        (["--turnos", 2], "32", 5),
        (["--desde", "2026-05-02"], "32", 2),
        (["--desde", "2026/5/2", "--hasta", "20260502"], "2", 1),
        (["--desde", "9999-12-31", "--hasta", "9999-12-31"], "", 0),
        (["--desde", "0001-01-01", "--hasta", "9999-12-31"], "321", 3),
        (["--modelo", "ñu"], "5", 1),
        (["--origen", "b"], "4", 1),
        (["--modelo", "' OR 1 --"], "", 0),
    ],
)
def test_filters(jmax, datos, opciones, ids, total):
    visto = informe(jmax, *opciones)
    assert "".join(t["id"] for t in visto["turnos"]) == ids
    assert sum(c["turnos"] for c in visto["cerebros"]) == total


@pytest.mark.parametrize(
    ("orden", "frase"),
    [
        ("traza --desde 02/05/2026", "año-mes-día"),
        ("traza --desde 2026-05-02 --hasta 2026-05-01", "posterior"),
        ("traza --turnos -1", "número entero"),
        ("traza --tope pasos=0", "pasos=8"),
        ("traza --tope segundos=nan", "pasos=8"),
        ("traza --demo --repo", "no se puede usar con"),
        ("calificar c r 6", "de 1 a 5"),
        ("calificar c", "falta RESPUESTA"),
        ("importar nada.jsonl", "No existe"),
        ("pistas promover nada", "--texto"),
        ("pistas quitar nada", "ninguna pista fija"),
        ("pistas deshacer", "ningún cambio"),
        ("bailar", "no vale"),
    ],
)
def test_a_failure_is_one_plain_line_on_stderr(jmax, orden, frase):
    codigo, salida, error = jmax(*orden.split())
    assert (bool(codigo), salida, error.count("\n")) == (True, "", 1)
    assert frase in error


def test_the_viewer_only_counts_the_ratings_that_wait(jmax, datos, ruta):
    desde_fuera(
        ruta, "INSERT INTO calificaciones (chat_id, respuesta_id, estrellas) VALUES ('c3', 'r', 5)"
    )
    assert "1 calificación espera" in jmax("traza")[1]
    assert informe(jmax)["turnos"][0]["estrellas"] is None
    for estrellas, esperadas in ((2, 2), (0, None)):
        assert jmax("calificar", "c3", "r", estrellas)[0] == 0
        ultimo = informe(jmax)["turnos"][0]
        assert ultimo["estrellas"] == esperadas
        assert ultimo["puntaje"] == pytest.approx(96 - 1 / 30 + 20 * ((esperadas or 3) - 3))


def test_a_learned_hint_is_promoted_removed_and_undone(jmax, datos, harness):
    assert FIRMA in jmax("pistas", "listar")[1]
    assert f'+    "{FIRMA}"' in jmax("pistas", "promover", FIRMA, "--ver")[1]
    assert harness.read_bytes() == HARNESS
    jmax("pistas", "promover", FIRMA)
    assert "fs_search" in segun_python(harness)[FIRMA]
    jmax("pistas", "quitar", "bash")
    assert "bash" not in segun_python(harness)
    assert "Quitada" in jmax("pistas", "historial")[1]
    assert [jmax("pistas", "deshacer")[0] for _vez in range(2)] == [0, 0]
    assert harness.read_bytes() == HARNESS


def test_repo_is_the_checkouts_database(jmax, tmp_path, monkeypatch, ruta):
    (tmp_path / "fuente" / "jmax").mkdir(parents=True)
    (tmp_path / "fuente" / "pyproject.toml").touch()
    monkeypatch.chdir(tmp_path / "fuente" / "jmax")
    archivo_de(tmp_path / "a.jsonl", [turno(1)])
    assert jmax("importar", tmp_path / "*.jsonl", "--repo")[1].startswith("1 turno nuevo")
    assert len(informe(jmax, "--repo")["turnos"]) == 1
    assert (tmp_path / "fuente" / "backend" / "data" / "jmax.db").exists()
    assert not ruta.exists()


def test_the_script_writes_utf8_to_a_legacy_pipe(datos, tmp_path):
    entorno = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    hecho = python(RAIZ / "scripts" / "ver_traza.py", env=entorno, cwd=tmp_path)
    assert (hecho.returncode, hecho.stderr) == (0, b"")
    assert "⚠" in hecho.stdout.decode()


def test_english_changes_the_words_and_not_the_signatures(jmax, datos, monkeypatch):
    monkeypatch.setenv("JMAX_IDIOMA", "en")
    idioma.idioma.cache_clear()
    salida = jmax("traza")[1]
    assert "reached the cap of 28 steps" in salida
    assert FIRMA in salida
