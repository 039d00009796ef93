"""Every test gets its own data folder, key and harness.py, and no credential store."""

from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from jmax import idioma
from jmax.agente import Opciones, run_turn
from jmax.almacen import secretos
from jmax.almacen.apertura import abrir
from jmax.cli import main
from jmax.core.registro import Registro
from jmax.evaluacion.falso import Jugada
from jmax.evaluacion.servidor import ServidorFalso
from tests.apoyo import CLAVE, HARNESS, LARGO

settings.register_profile(
    "jmax", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("largo", settings.get_profile("jmax"), max_examples=5000)
settings.load_profile("largo" if LARGO else "jmax")


@pytest.fixture(autouse=True)
def casa(tmp_path, monkeypatch):
    carpeta = tmp_path / "I+D #1 100% ñ"
    carpeta.mkdir()
    (carpeta / "harness.py").write_bytes(HARNESS)
    for nombre, valor in {
        "JMAX_HOME": carpeta,
        "JMAX_DB_KEY": CLAVE,
        "JMAX_HARNESS": carpeta / "harness.py",
        "JMAX_IDIOMA": "es",
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
    }.items():
        monkeypatch.setenv(nombre, str(valor))
    monkeypatch.setattr(secretos, "carpeta_privada", lambda: tmp_path / "privado")
    monkeypatch.delenv("JMAX_API_KEY", raising=False)
    idioma.preferir(None)
    return carpeta


@pytest.fixture
def carpeta(tmp_path):
    """The agent's working folder."""
    (tmp_path / "trabajo ñ").mkdir()
    return (tmp_path / "trabajo ñ").resolve()


@pytest.fixture
def servir():
    """Starts a fake model server, from a function or from a script of moves."""
    with ExitStack() as abiertos:

        def servir(*jugadas, **ajustes):
            guion = iter(jugadas)
            modelo = ajustes.pop("modelo", lambda _peticion: next(guion, Jugada(dice="Fin.")))
            return abiertos.enter_context(ServidorFalso(modelo, **ajustes))

        yield servir


@pytest.fixture
def preguntar(carpeta, registro):
    def preguntar(servidor, pregunta="Haz algo", *, chat=None, oyente=None, parar=None, **opciones):
        opciones = Opciones(**{"url": servidor.url, "carpeta": carpeta, "modo": "auto", **opciones})
        return run_turn(
            pregunta, opciones, chat=chat, oyente=oyente, parar=parar, registro=registro
        )

    return preguntar


@pytest.fixture
def harness(casa):
    return casa / "harness.py"


@pytest.fixture
def ruta(casa):
    return casa / "backend" / "data" / "jmax.db"


@pytest.fixture
def base():
    with abrir() as abierta:
        yield abierta


@pytest.fixture
def registro(base):
    with Registro(base) as abierto:
        yield abierto


@pytest.fixture
def jmax(capsys):
    """Runs the command in this process, and gives its exit code, output and errors."""

    def ejecutar(*argumentos):
        try:
            codigo = main([str(argumento) for argumento in argumentos])
        except SystemExit as salida:
            codigo = salida.code
        return codigo, *capsys.readouterr()

    return ejecutar
