import json
import shutil

import pytest

from jmax.cli.evaluar import main
from jmax.evaluacion import humo
from jmax.evaluacion.falso import Jugada
from jmax.evaluacion.taller import con_python
from tests.apoyo import HARNESS, RAIZ, llama, python


def test_the_mock_suite_passes_on_both_routes_and_touches_nothing_of_the_users(
    tmp_path, casa, capsys
):
    argumentos = "--mock-harness --routes grammar,native --context-size 8192 --max-tokens 1024"
    assert main([*argumentos.split(), "--out", str(tmp_path / "o")]) == 0, capsys.readouterr().out
    informe = json.loads((tmp_path / "o" / "informe.json").read_bytes())
    assert informe["pasan"] == informe["total"] > 70
    assert "✓ leer [grammar]" in (tmp_path / "o" / "informe.txt").read_text("utf-8")
    assert {r.name: r.read_bytes() for r in casa.iterdir()} == {"harness.py": HARNESS}


def test_auto_is_a_route_of_the_suite_too():
    assert main(["--mock-harness", "--routes", "auto", "--case", "leer,auto-elige-gramatica"]) == 0


@pytest.mark.parametrize(
    "argumentos",
    ["", "--mock-harness --suite smoke10", "--mock-harness --routes x", "--mock-harness --case x"],
)
def test_a_bad_option_runs_nothing(argumentos, capsys):
    assert main(argumentos.split()) == 1
    salida, error = capsys.readouterr()
    assert (salida, error.count("\n")) == ("", 1)


# The bug, the case that must catch it, and the change to a file under jmax/agente that plants it.
FALLOS = [
    ("swallowed error", "excepcion-de-herramienta", "ejecutor.py", "False, error", "True, None"),
    (
        "exit code ignored",
        "bash-falla",
        "herramientas/ordenes.py",
        "if proceso.returncode:",
        "if False:",
    ),
    (
        "wrong directory",
        "escribir",
        "bucle.py",
        "opciones.carpeta.resolve()",
        "opciones.carpeta.parent",
    ),
    (
        "half a call lost",
        "llamada-fragmentada",
        "respuesta.py",
        "llamada.partes.append(partes)",
        "llamada.partes = [partes]",
    ),
    (
        "later calls lost",
        "varias-llamadas",
        "respuesta.py",
        "for una in self._llamadas:",
        "for una in self._llamadas[:1]:",
    ),
    ("permission skipped", "sin-nadie-es-no", "ejecutor.py", "if not permitido:", "if False:"),
    ("plan mode writes", "plan-solo-lee", "ejecutor.py", 'if self._modo == "plan":', "if False:"),
    ("folder left", "fuera-de-la-carpeta", "herramientas/carpeta.py", "pedida.resolve()", "pedida"),
    (
        "arguments not checked",
        "argumentos-no-validos",
        "ejecutor.py",
        "herramienta.validar(llamada.argumentos)",
        "llamada.argumentos",
    ),
    ("cut reply run", "llamada-cortada", "bucle.py", "rota = respuesta.cortada or", "rota ="),
    ("dropped stream run", "conexion-cortada", "respuesta.py", "raise conexion_cortada()", "pass"),
    (
        "result not cut",
        "resultado-grande",
        "conversacion.py",
        "return extracto(texto, maximo,",
        "return extracto(texto[:99], maximo,",
    ),
    (
        "line ends converted",
        "editar",
        "herramientas/archivos.py",
        "_como_en(antes, new)",
        "new.encode()",
    ),
    ("one step too many", "tope-de-pasos", "bucle.py", ">= tope.pasos", "> tope.pasos"),
    (
        "comments count as life",
        "tope-de-silencio",
        "transporte.py",
        "            return llegado",
        "            return reloj.senal() or llegado",
    ),
    (
        "the wait is charged",
        "la-espera-del-permiso-no-cuenta",
        "reloj.py",
        "self._comienzo += time.monotonic() - desde",
        "pass",
    ),
    (
        "loop not noticed",
        "bucle-y-recordar",
        "escalera.py",
        "return atascado(self._intentos)",
        "return False",
    ),
    (
        "rung does nothing",
        "peldano-temperatura",
        "escalera.py",
        "modelo.temperatura = TEMPERATURA_ALTA",
        "pass",
    ),
    ("hint not sent", "pista-general", "bucle.py", "notas.append(con_pista(paso.pista))", "pass"),
    ("step not recorded", "leer", "bucle.py", "self._grabacion.paso(paso)", "pass"),
    ("invalid grammar", "leer", "gramatica.py", "call{n}", "call_{n}"),
]


@pytest.fixture(scope="module")
def copia(tmp_path_factory):
    carpeta = tmp_path_factory.mktemp("copia")
    shutil.copytree(RAIZ / "jmax", carpeta / "jmax", ignore=shutil.ignore_patterns("__pycache__"))
    return carpeta


def evaluar(copia, caso, salida):
    programa = (
        "import sys; sys.path.insert(0, sys.argv.pop(1)); from jmax.cli.evaluar import main;"
        "sys.exit(main())"
    )
    hecho = python("-B", "-c", programa, copia, "--mock-harness", "--case", caso, "--out", salida)
    informe = json.loads((salida / "informe.json").read_bytes())
    return hecho.returncode, informe["total"] - informe["pasan"]


def test_the_copy_passes_before_any_bug_is_planted(copia, tmp_path):
    assert evaluar(copia, "leer", tmp_path) == (0, 0)


@pytest.mark.parametrize(
    ("caso", "archivo", "bien", "mal"), [f[1:] for f in FALLOS], ids=[f[0] for f in FALLOS]
)
def test_a_planted_bug_is_caught(copia, tmp_path, caso, archivo, bien, mal):
    ruta = copia / "jmax" / "agente" / archivo
    original = ruta.read_text("utf-8")
    assert bien in original
    ruta.write_text(original.replace(bien, mal), "utf-8")
    try:
        codigo, fallidos = evaluar(copia, caso, tmp_path)
    finally:
        ruta.write_text(original, "utf-8")
    assert (codigo, fallidos > 0) == (1, True)


def soluciones():
    return [
        *(llama("fs_read", path="clave.txt"), Jugada(dice="7431")),
        Jugada(dice="duna y faro"),
        Jugada(dice="sub/q7.txt"),
        *(llama("fs_write", path="saludo.txt", content="hola mundo\n"), Jugada(dice="Ya")),
        *(llama("fs_edit", path="config.ini", old="80", new="9090"), Jugada(dice="Ya")),
        *(llama("bash", command=con_python("{python} cuenta.py")), None),
        *(llama("fs_write", path="copia.txt", content="lote 58 revisado"), Jugada(dice="Ya")),
        Jugada(dice="155"),
        Jugada(dice="En la sala Mirlo"),
        *(llama("fs_edit", path="calculo.py", old="+", new="*"), Jugada(dice="Ya")),
    ]


def test_smoke10_passes_for_a_model_that_solves_it_and_fails_for_one_that_only_says_so(
    servir, capsys
):
    guion = iter(soluciones())
    capaz = servir(modelo=lambda peticion: next(guion) or Jugada(dice=peticion.nuevo))
    assert main(["--port", str(capaz.puerto), "--suite", "smoke10"]) == 0
    assert "Pasan 10 de 10" in capsys.readouterr().out
    assert main(["--port", str(servir().puerto), "--routes", "grammar"]) == 1
    assert "Pasan 0 de 10" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("orden", "permitida"),
    [
        ("{python} a.py", True),
        ("cat sub/a.txt", True),
        ("cat ../a", False),
        ("ls /", False),
        ("ls ~", False),
        ("dir C:\\", False),
        ("cd; ls", False),
    ],
)
def test_smoke10_refuses_a_command_that_names_a_place_outside(orden, permitida):
    assert humo._Vigilante().permiso("bash", {"command": con_python(orden)}) == permitida
