import pytest
from hypothesis import given
from hypothesis import strategies as st

from jmax.core.pistas import firma

TRAZA = """Exit code 1
/usr/lib/x.py:3: DeprecationWarning: old
Traceback (most recent call last):
  File "a.py", line 3, in <module>
    raise ValueError("decoy")
{}
"""


@pytest.mark.parametrize(
    ("herramienta", "error", "esperada"),
    [
        ("fs_read", r"No existe la ruta indicada: C:\a b\c.txt", "fs:no existe ruta indicada"),
        ("fs_list", "No existe la ruta indicada: mis notas", "fs:no existe ruta indicada"),
        ("fs_read", r"C:\Mis cosas\el acta.txt no es un texto", "fs:no es texto"),
        ("mcp__git_hub__get_label", "label 'x y' not found in a/b", "get:label not found"),
        ("servidor/Read_file", "<tool_use_error>Too big</tool_use_error>", "read:too big"),
        ("Bash", TRAZA.format("KeyError: 'a'"), "bash:keyerror"),
        (
            "Bash",
            TRAZA.format("json.decoder.JSONDecodeError: Extra data"),
            "bash:jsondecodeerror extra data",
        ),
        ("bash", "Exit code 1\n\x1b[31m✗\x1b[0m Unknown ref: e12", "bash:unknown ref"),
        (
            "bash",
            "npm warn old\nx.js:3\n  f()\n\nTypeError: f.g is not a function\n at f (x.js:3:1)",
            "bash:typeerror is not function",
        ),
        ("bash", "bash: line 1: foo: command not found", "bash:command not found"),
        ("web", "GET https://a.example/x?y=1: 404 Not Found", "web:get not found 404"),
        ("web", '{"error": {"code": 7, "message": "Quota exceeded"}}', "web:quota exceeded"),
        ("fs_read", "找不到文件：/a/b.txt", "fs:找不到文件"),
    ],
)
def test_the_signature_is_the_family_and_the_cause(herramienta, error, esperada):
    assert firma(herramienta, error) == esperada


@pytest.mark.parametrize(
    ("plantilla", "valores"),
    [
        (
            "Cannot open {}",
            ["/a/b.txt", r"D:\Mis cosas\x y.doc", "~/z", "notas.md", "'a b'", r"\\nas\a b\c"],
        ),
        (
            "Cannot read {} right now",
            ["/a/b", r"C:\Program Files (x86)\App\a.exe", r"C:\a b\c d.txt"],
        ),
        (
            "Order {} was cancelled",
            ["#W123", "A7F3K9", "ZFAQQY", "550e8400-e29b-41d4-a716-446655440000"],
        ),
        (
            "No seats on {}",
            ["2024-05-21", "21/05/2024", "May 21, 2024", "Tue, 21 May 2024 10:00:00"],
        ),
        (
            "Cannot reach {} today",
            ["10.0.0.1:80", "ana@example.com", "https://example.com/a", "0x7ffe"],
        ),
        ("Timed out after {}", ["30 s", "1.5 seconds", "200ms"]),
        ("FileNotFoundError: [Errno 2] No such file or directory: {}", ["'a.txt'", "'/x y/z'"]),
        ("Permiso denegado: {}", ["informe", "/etc/passwd"]),
    ],
)
def test_values_do_not_split_a_cause(plantilla, valores):
    firmas = {firma("t", plantilla.format(valor)) for valor in valores}
    assert len(firmas) == 1
    assert None not in firmas


def test_different_causes_stay_apart():
    errores = [
        *(f"Failed to fetch https://a.example: HTTP error: {n}" for n in (403, 404, 429, 503)),
        *(f"HTTP {n}" for n in (401, 500)),
        *(TRAZA.format(f"{clase}: 'a'") for clase in ("KeyError", "TypeError", "Custom")),
        *(
            "cat: a: No such file or directory",
            "cat: a: Permission denied",
            "cat: a: Is a directory",
        ),
        *("Error: User not found", "Error: Order not found", "tar: invalid option -- 'C'"),
        *("No se pudo guardar: disco lleno", "No se pudo guardar: archivo en uso"),
        *("error: connect ECONNREFUSED 10.0.0.1", "error: connect ETIMEDOUT 10.0.0.1"),
    ]
    firmas = [firma("t", error) for error in errores]
    assert None not in firmas
    assert len(set(firmas)) == len(errores)


@pytest.mark.parametrize(
    "error",
    [
        None,
        "",
        " \n",
        "Exit code 1",
        "Exit code: 127",
        "123",
        "/a/b.txt",
        "Error",
        TRAZA.format(""),
    ],
)
def test_an_error_with_no_words_teaches_nothing(error):
    assert firma("bash", error) is None


@given(st.text(), st.text())
def test_any_error_gives_one_short_line_or_nothing(herramienta, error):
    resultado = firma(herramienta, error)
    if resultado is not None:
        causa = resultado.rpartition(":")[2]
        assert causa == " ".join(causa.split())
        assert 0 < len(causa) < 400


@pytest.mark.parametrize(
    "trozo", ["a ", "/a b", "C:\\a ", "'", "(", "A.", "1", "\n", "error: ", "+ "]
)
def test_only_the_ends_of_a_huge_error_are_read(trozo):
    error = "Disk quota exceeded.\n" + trozo * 500_000
    assert firma("t", error) == firma("t", error[:5000] + error[-5000:])
