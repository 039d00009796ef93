import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jmax.core import literal
from tests.apoyo import HARNESS, RAIZ

ARCHIVOS = [
    HARNESS,
    HARNESS.replace(b"\n", b"\r\n"),
    b"\xef\xbb\xbf" + HARNESS.replace(b"Rules", "Reglas ñ".encode()),
    "# coding: latin-1\n_HINTS = {'ñ': 'año', 'bash': 'x'}".encode("latin-1"),
    b"_HINTS = {}",
    b"_HINTS = {\n\t# none yet, }\n}\n",
    b'_HINTS = {\n  ("bash"): ( # why,\n    "a"\n    "b"\n  )\n  , "*": """x\ny"""  # end\n}\n',
    b'_HINTS = {\n    "bash": "1",\n    "*": r"C:\\x",\n    "bash": "2"\n}\n\x0c\n',
    (RAIZ / "jmax" / "core" / "harness.py").read_bytes(),
]
CUALQUIER_TEXTO = st.text(st.characters() | st.sampled_from("\"'\\\n\r{}#\0\u2028\ud800"))
CAMBIOS = st.dictionaries(
    st.sampled_from(["bash", "*", "ñ"]) | CUALQUIER_TEXTO, st.none() | CUALQUIER_TEXTO
)


def segun_python(contenido):
    nombres = {}
    exec(compile(contenido, "harness.py", "exec"), nombres)
    return nombres["_HINTS"]


@settings(max_examples=300)
@given(st.sampled_from(ARCHIVOS), CAMBIOS)
def test_any_text_survives_in_any_layout(contenido, cambios):
    esperadas = {k: v for k, v in {**segun_python(contenido), **cambios}.items() if v is not None}
    nuevo = literal.editar(contenido, cambios)
    assert segun_python(nuevo) == literal.leer(nuevo) == esperadas
    assert nuevo.startswith(contenido[: contenido.index(b"= {") + 3])
    assert nuevo.endswith(contenido[contenido.rindex(b"}") :])
    assert (b"\r" in nuevo) == (b"\r" in contenido)
    if b"\r" in nuevo:
        assert nuevo.count(b"\r\n") == nuevo.count(b"\n")


@pytest.mark.parametrize(
    ("cambio", "antes", "despues"),
    [
        ({"n": "sí"}, b"\n}", '\n    "n": "sí",\n}'.encode()),
        ({"bash": "x"}, b'"Lee la salida."', b'"x"'),
        ({"bash": None}, b'    "bash": "Lee la salida.",\n', b""),
        ({"*": None}, b'"*": "Prueba otra cosa.",  ', b""),
    ],
)
def test_every_other_byte_is_kept(cambio, antes, despues):
    assert literal.editar(HARNESS, cambio) == HARNESS.replace(antes, despues)


@pytest.mark.parametrize(
    ("contenido", "linea"),
    [
        (b'\n_HINTS = {\n "a": "b,\n}', 3),
        (b'_HINTS = {\n "a": open("x", "w"),\n}', 2),
        (b'_HINTS = {\n "a": f"{1}",\n}', 2),
        (b"_HINTS = {\n **otras}", 2),
        (b'_HINTS = {}\n_HINTS["a"] = "b"', 2),
        (b"_HINTS = {}\n\n_HINTS.update(a='b')", 3),
        (b"_HINTS = dict()", 1),
        (b"", 1),
        ("\n\n\n_HINTS = {'a': 'ñ'}".encode("cp1252"), 4),
        ("_HINTS = {}".encode("utf-16"), 1),
        (b"_HINTS = " + b"(" * 5000, 1),
    ],
)
def test_a_broken_file_names_its_line(contenido, linea):
    with pytest.raises(literal.HarnessRoto) as fallo:
        literal.leer(contenido)
    assert fallo.value.linea == linea
