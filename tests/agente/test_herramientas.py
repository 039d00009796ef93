import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jmax.agente.herramientas import DE_SERIE, Entorno, Fallo
from jmax.agente.herramientas.ordenes import consola_elegida
from jmax.almacen import secretos
from jmax.evaluacion.taller import con_python
from tests.apoyo import CLAVE


@pytest.fixture
def usar(carpeta):
    entorno = Entorno(carpeta, lambda: None, consola_elegida(), 60, frozenset([CLAVE]))

    def usar(nombre, ajustes=None, **argumentos):
        una = next(h for h in DE_SERIE if h.nombre == nombre)
        return una(replace(entorno, **ajustes or {}), una.validar(argumentos))

    return usar


def enlazar(enlace, destino):
    try:
        enlace.symlink_to(destino, destino.is_dir())
    except OSError:
        if destino.is_dir():  # Windows lets anyone make a junction
            subprocess.run(["cmd", "/c", "mklink", "/J", enlace, destino], capture_output=True)
    if not enlace.exists():
        pytest.skip("this system makes no links for this user")


def comprobar_que_no_se_alcanza(usar, ruta):
    for nombre, mas in (
        ("fs_read", {}),
        ("fs_list", {}),
        ("fs_write", {"content": "x"}),
        ("fs_edit", {"old": "secreto", "new": "x"}),
    ):
        with pytest.raises(Fallo, match="fuera de la carpeta"):
            usar(nombre, path=ruta, **mas)
    assert usar("fs_search", pattern="secreto") == "Sin coincidencias."


@pytest.fixture
def fuera(carpeta):
    vecina = carpeta.with_name(carpeta.name + "2")  # its name begins like the folder's
    vecina.mkdir()
    (vecina / "a.txt").write_text("secreto")
    yield vecina
    assert {r.name: r.read_text() for r in vecina.iterdir()} == {"a.txt": "secreto"}


@pytest.mark.parametrize(
    "ruta", ["../{nombre}/a.txt", "x/../../{nombre}/a.txt", "{fuera}/a.txt", ".."]
)
def test_no_path_leaves_the_folder(usar, fuera, ruta):
    comprobar_que_no_se_alcanza(usar, ruta.format(nombre=fuera.name, fuera=fuera))


@pytest.mark.parametrize(
    ("destino", "ruta"), [("", "e/a.txt"), ("", "e/nuevo.txt"), ("a.txt", "e")]
)
def test_no_link_leaves_the_folder(usar, carpeta, fuera, destino, ruta):
    enlazar(carpeta / "e", fuera / destino)
    comprobar_que_no_se_alcanza(usar, ruta)


def test_our_own_keys_are_out_of_reach_even_inside_the_folder(usar, carpeta, monkeypatch):
    monkeypatch.setattr(secretos, "carpeta_privada", lambda: carpeta / "privado")
    (carpeta / "privado").mkdir()
    (carpeta / "privado" / "k").write_text("secreto")
    comprobar_que_no_se_alcanza(usar, "privado/k")


@pytest.mark.parametrize("nombre", ["nul", "sub/CON.txt", "com1"])
def test_device_names_are_refused(usar, carpeta, nombre):
    with pytest.raises(Fallo):
        usar("fs_write", path=nombre, content="x")
    assert list(carpeta.iterdir()) == []


def test_an_absolute_path_inside_the_folder_works(usar, carpeta):
    usar("fs_write", path=str(carpeta / "s" / "año.md"), content="uno\ndos\nAÑO")
    assert usar("fs_read", path="s/año.md", line="2") == "dos\nAÑO"
    assert usar("fs_search", pattern="*.md") == "s/año.md"
    assert usar("fs_search", pattern="año") == "s/año.md\ns/año.md:3: AÑO"


@given(
    st.sampled_from([b"", b"\xef\xbb\xbf"]),
    st.sampled_from([b"\n", b"\r\n"]),
    st.binary(),
    st.booleans(),
)
def test_an_edit_keeps_every_other_byte(usar, carpeta, marca, salto, resto, busca_crlf):
    resto = resto.translate(None, b"\0\r\n<")
    (carpeta / "a").write_bytes(marca + resto + salto + b"<1>" + salto + b"<2>" + salto + resto)
    usar("fs_edit", path="a", old="<1>\r\n<2>" if busca_crlf else "<1>\n<2>", new="x\ny")
    assert (carpeta / "a").read_bytes() == marca + salto.join([resto, b"x", b"y", resto])


def test_a_rewrite_keeps_the_files_mark_and_line_ends_and_a_new_file_has_none(usar, carpeta):
    (carpeta / "viejo").write_bytes(b"\xef\xbb\xbfa\r\n")
    for nombre in ("viejo", "nuevo"):
        usar("fs_write", path=nombre, content="b\n")
    assert {r.name: r.read_bytes() for r in carpeta.iterdir()} == {
        "viejo": b"\xef\xbb\xbfb\r\n",
        "nuevo": b"b\n",
    }


@pytest.mark.parametrize("contenido", ["x año".encode("cp1252"), "x".encode("utf-16")])
def test_an_edit_never_mixes_encodings(usar, carpeta, contenido):
    (carpeta / "a").write_bytes(contenido)
    with pytest.raises(Fallo, match="UTF-8"):
        usar("fs_edit", path="a", old="x", new="ñ")
    assert (carpeta / "a").read_bytes() == contenido


def con_guion(usar, carpeta, guion, **ajustes):
    (carpeta / "p.py").write_text(guion)
    return usar("bash", ajustes, command=con_python("{python} p.py"))


def test_a_command_sees_none_of_our_keys(usar, carpeta, monkeypatch):
    monkeypatch.setenv("JMAX_API_KEY", "de-la-api")
    monkeypatch.setenv("COPIA", f"clave={CLAVE}")
    monkeypatch.setenv("OTRA", "sigue-aqui")
    salida = con_guion(usar, carpeta, "import os; print(*os.environ.values())")
    assert [texto in salida for texto in ("sigue-aqui", "de-la-api", CLAVE)] == [True, False, False]


def test_any_output_is_bounded_text(usar, carpeta):
    guion = "import sys; sys.stdout.buffer.write(b'A\\xff' + b'x' * 10**7 + b'Z')"
    salida = con_guion(usar, carpeta, guion)
    assert (salida[0], salida[-1], len(salida) < 200_000) == ("A", "Z", True)


NIETO = """import subprocess, sys, time
if sys.argv[1:]:
    for _ in range(1200):
        with open('latido', 'a') as f: f.write('.')
        time.sleep(0.02)
else:
    subprocess.Popen([sys.executable, 'p.py', 'nieto'], start_new_session=True)
    time.sleep(30)
"""


def test_ending_a_command_ends_a_grandchild_that_left_its_group(usar, carpeta):
    def comprobar():
        if (carpeta / "latido").exists():
            raise InterruptedError

    with pytest.raises(InterruptedError):
        con_guion(usar, carpeta, NIETO, comprobar=comprobar)
    time.sleep(0.3)
    latidos = (carpeta / "latido").read_text()
    time.sleep(0.3)
    assert (carpeta / "latido").read_text() == latidos


@pytest.mark.skipif(
    not (shutil.which("pwsh") or (shutil.which("powershell") and "WINEPREFIX" not in os.environ)),
    reason="there is no PowerShell",
)
def test_powershell_gives_text_in_utf8_and_its_failures(usar):
    ajustes = {"consola": "pwsh" if shutil.which("pwsh") else "powershell"}
    assert usar("bash", ajustes, command='$a = "añ\'o"\nWrite-Output $a # fin') == "añ'o"
    with pytest.raises(Fallo, match="Exit code 1"):
        usar("bash", ajustes, command="Get-Item no-existe")
    with pytest.raises(Fallo, match="Exit code 3"):
        usar("bash", ajustes, command=f"& '{sys.executable}' -c 'raise SystemExit(3)'")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes in folders here")
def test_a_pipe_is_not_waited_on(usar, carpeta):
    os.mkfifo(carpeta / "tubo")
    with pytest.raises(Fallo, match="no es un archivo"):
        usar("fs_read", path="tubo")
    assert usar("fs_search", pattern="x") == "Sin coincidencias."
