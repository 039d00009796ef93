import io
import re
import sys
from contextlib import closing, suppress
from datetime import UTC, datetime
from threading import Event

import pytest
import sqlcipher3
from hypothesis import given, settings
from hypothesis import strategies as st

from jmax.core.calificaciones import calificar_turno
from jmax.errores import ErrorJmax
from jmax.intercambio.ajena import fechas
from jmax.intercambio.ajena import mapeo as mapeos
from jmax.intercambio.ajena.archivo import abrir_ajena
from jmax.intercambio.ajena.mapeo import CAMPOS, Mapeo
from jmax.intercambio.ajena.propuesta import proponer
from jmax.intercambio.ajena.traer import HayDudas, recuerdos, traer, ver
from jmax.intercambio.cifrado import NoDescifra
from tests.apoyo import FIRMA, RAIZ, estropear
from tests.intercambio.muestras import ACLARADO, EN_ESPANOL, FRASE, ejecutar, estrellas, guardados

CRUDA = "c3" * 32
CON_FRASE = "PRAGMA key = '{}'".format(FRASE.replace("'", "''"))
MOMENTO = datetime(2026, 11, 2, 8, 30, tzinfo=UTC)
# English names in camel case, ids in bytes, two epochs, and a flag that means failure.
EN_INGLES = """
CREATE TABLE "agent runs" (
    runId BLOB PRIMARY KEY, modelName TEXT, success TEXT, startedAt INTEGER, finishedAt REAL,
    "user prompt" TEXT
) WITHOUT ROWID;
CREATE TABLE run_steps (runId BLOB, toolName TEXT, error INTEGER, toolOutput, elapsedSecs TEXT);
CREATE TABLE feedback (runId BLOB, rating INTEGER, createdAt TEXT);
INSERT INTO "agent runs" VALUES
    (x'01', 'gpt', 'True', 1793608200000, 1793608241.5, CAST(x'41ff' AS TEXT)),
    (x'02', NULL, 'False', 1793608300000, NULL, NULL);
INSERT INTO run_steps VALUES
    (x'01', 'bash', 1, 'Permiso denegado', '0.25'), (x'01', NULL, 0, NULL, NULL),
    (x'01', 'bash', 0, x'6869', ''), (x'09', 'bash', 0, NULL, NULL);
INSERT INTO feedback VALUES (x'01', 4, '2026-11-03'), (x'01', 2, '2026-11-02');
"""


@pytest.fixture
def suya(casa):
    (casa / "suyo").mkdir()
    return casa / "suyo" / "jmax.db"


def traerla(base, ruta, lectura=ACLARADO, clave=None, **cambios):
    ajena = abrir_ajena(ruta, clave, base.ruta)
    columnas = proponer(ajena).columnas
    for parte, campos in cambios.items():
        columnas[parte] |= campos
    return traer(base, ajena, Mapeo(columnas, lectura), "jmax")


def una_columna(ruta, nombre, *valores):
    """A table of turns in which only that column is of interest."""
    ruta.unlink(missing_ok=True)
    with closing(sqlcipher3.connect(ruta)) as con, con:
        con.execute(f"CREATE TABLE turnos (id, modelo, ok, {nombre})")
        con.executemany("INSERT INTO turnos VALUES (?, 'm', 1, ?)", enumerate(valores))
    return ruta


def test_a_spanish_schema_is_mapped_from_its_names_once_its_doubts_are_answered(base, suya):
    ejecutar(suya, EN_ESPANOL)
    with pytest.raises(HayDudas) as error:
        traerla(base, suya, {})
    assert ({d.clave for d in error.value.dudas}, guardados(base)) == (set(ACLARADO), {})
    dicho = str(traerla(base, suya))
    a, b = (guardados(base)[id].turno for id in "ab")
    assert (a.modelo, a.donde, a.inicio, a.segundos, a.chat) == (
        "qwen",
        "local",
        MOMENTO,
        41.5,
        "7",
    )
    assert [(p.herramienta, p.firma, p.segundos, p.pista) for p in a.pasos] == [
        ("fs_read", FIRMA, 0.02, "Busca."),
        ("fs_search", None, 0.25, None),
    ]
    assert (a.cumplio, a.agotado, b.cumplio, b.agotado) == (True, None, False, "tope de 28 pasos")
    assert estrellas(base) == {"a": 5, "b": None}
    assert ("1 turno sigue abierto" in dicho, "1 calificación no casa" in dicho) == (True, True)


def test_an_english_schema_with_other_types_is_mapped_too(base, suya):
    ejecutar(suya, EN_INGLES)
    dicho = str(traerla(base, suya, {"run_steps.error.0": "si", "run_steps.error.1": "no"}))
    [(t, *_sitio, nota)] = guardados(base).values()
    assert (t.id, t.inicio, t.segundos, t.pregunta, nota) == ("01", MOMENTO, 41.5, "A\ufffd", 4)
    assert [(p.ok, p.firma, p.segundos, p.resultado) for p in t.pasos] == [
        (False, "bash:permiso denegado", 0.25, "Permiso denegado"),
        (True, None, None, "hi"),
    ]
    assert all(f in dicho for f in ("sigue abierto", "sin herramienta", "no es de ningún turno"))


def test_importing_again_brings_only_what_is_new(base, suya):
    ejecutar(suya, EN_ESPANOL)
    traerla(base, suya)
    calificar_turno(base, "a", "jmax", 2)
    ejecutar(
        suya,
        "UPDATE traza_turnos SET estado = 'ok', duracion = 9 WHERE uuid = 'c';"
        "INSERT INTO calificaciones VALUES (7, 2, 1, NULL), (8, 1, 3, NULL)",
    )
    puesta = traerla(base, suya)
    assert (puesta.nuevos, puesta.repetidos, puesta.distintos, puesta.calificados) == (1, 2, 0, 1)
    assert estrellas(base) == {"a": 2, "b": 1, "c": 3}
    ejecutar(
        suya, "UPDATE calificaciones SET estrellas = 4; DELETE FROM calificaciones WHERE chat = 8"
    )
    assert traerla(base, suya).calificados == 3
    assert estrellas(base) == {"a": 4, "b": 4, "c": None}


def test_a_running_turn_that_looked_failed_is_completed_but_a_namesake_is_not(base, suya):
    ejecutar(suya, f"{EN_ESPANOL}; UPDATE traza_turnos SET estado = 'error', duracion = 0")
    traerla(base, suya)
    calificar_turno(base, "c", "jmax", 2)
    ejecutar(
        suya,
        "UPDATE traza_turnos SET estado = 'ok', duracion = 9000 WHERE uuid != 'a';"
        "UPDATE traza_turnos SET creado = '2026-12-01 10:00:00' WHERE uuid = 'b';"
        "INSERT INTO traza_pasos (turno_uuid, tool) VALUES ('c', 'bash')",
    )
    puesta = traerla(base, suya)
    assert (puesta.terminados, puesta.distintos, puesta.ejemplos) == (1, 1, ["b"])
    b, c = guardados(base)["b"], guardados(base)["c"]
    assert (b.turno.cumplio, c.turno.cumplio, len(c.turno.pasos), c.estrellas) == (
        False,
        True,
        1,
        2,
    )


@pytest.mark.parametrize(
    ("pragmas", "clave"),
    [
        ("PRAGMA journal_mode = WAL", None),
        (f"{CON_FRASE}; PRAGMA journal_mode = WAL", FRASE),
        (f"{CON_FRASE}; PRAGMA cipher_compatibility = 3", FRASE),
        (f"PRAGMA key = \"x'{CRUDA}'\"", f" {CRUDA.upper()} "),
        (f"PRAGMA key = '{CRUDA}'", CRUDA),
    ],
    ids=["clear", "passphrase", "SQLCipher 3", "raw key", "hex passphrase"],
)
def test_each_kind_of_key_opens_it_and_its_folder_stays_as_it_was(base, suya, pragmas, clave):
    antes = ejecutar(suya, EN_ESPANOL, pragmas).read_bytes()
    if clave:
        with pytest.raises(NoDescifra):
            traerla(base, suya)
    assert traerla(base, suya, clave=clave).nuevos == 2
    assert ([*suya.parent.iterdir()], suya.read_bytes()) == ([suya], antes)
    assert str(clave).strip() not in repr(recuerdos(base)).replace("None", "")


def test_it_is_read_while_its_program_has_it_open(base, suya):
    with closing(sqlcipher3.connect(suya, isolation_level=None)) as con:
        con.executescript(
            f"PRAGMA journal_mode = WAL; {EN_ESPANOL}; BEGIN; DELETE FROM traza_turnos"
        )
        antes = suya.read_bytes()
        assert (traerla(base, suya).nuevos, suya.read_bytes()) == (2, antes)


def test_a_write_during_a_read_with_no_lock_is_noticed(base, suya):
    ajena = abrir_ajena(ejecutar(suya, EN_ESPANOL), None, base.ruta)
    with pytest.raises(ErrorJmax, match="ha cambiado"), ajena.lectura():
        ejecutar(suya, "CREATE TABLE otra (a)")


def test_a_damaged_file_and_our_own_are_refused(base, suya):
    ejecutar(suya, EN_ESPANOL, f"PRAGMA key = \"x'{base.clave}'\"")
    estropear(suya, "calificaciones")
    with pytest.raises(ErrorJmax, match="dañada"):
        traerla(base, suya, clave=base.clave)
    with pytest.raises(ErrorJmax, match="de este panel"):
        traerla(base, base.ruta)
    assert guardados(base) == {}


def test_it_can_be_stopped_while_their_file_is_read(base, suya):
    ajena = abrir_ajena(una_columna(suya, "tokens", *range(9000)), None, base.ruta)
    (parar := Event()).set()
    puesta = traer(base, ajena, proponer(ajena), "jmax", parar=parar)
    assert (puesta.cancelada, guardados(base), recuerdos(base)) == (True, {}, [])


@pytest.mark.parametrize(
    ("cambios", "frase"),
    [
        ({"turnos": {"id": "chat_id"}}, "se repite"),
        ({"turnos": {"id": "id"}}, "Ningún paso casa"),
        ({"turnos": {"modelo": ""}}, "turnos.modelo"),
        ({"pasos": {"error": "eror"}}, "Tiene: id, turno_uuid"),
        ({"pasos": {"tabla": "x`; DROP TABLE chats"}}, "la base no lo tiene"),
    ],
)
def test_a_mapping_that_cannot_be_right_stores_nothing(base, suya, cambios, frase):
    with pytest.raises(ErrorJmax, match=frase):
        traerla(base, ejecutar(suya, EN_ESPANOL), **cambios)
    assert (guardados(base), recuerdos(base)) == ({}, [])


@pytest.mark.parametrize(
    ("columna", "valores", "respuestas", "campo", "leido"),
    [
        ("duracion_ms", [1500], {}, "segundos", 1.5),
        ("segundos", ["1.5"], {}, "segundos", 1.5),
        ("segundos", [1500], {"unidad": "ms"}, "segundos", 1.5),
        ("duracion", [1500], {"unidad": "s"}, "segundos", 1500),
        ("segundos", ["1,500", -1], {"ilegibles": "ignorar"}, "segundos", None),
        ("inicio", ["02/11/2026 8:30Z"], {"orden": "dia"}, "inicio", MOMENTO),
        ("inicio", ["11/02/2026 8:30Z", "11/13/2026 8:30Z"], {}, "inicio", MOMENTO),
        ("inicio_utc", ["2026-11-02 08:30"], {}, "inicio", MOMENTO),
        (
            "inicio",
            ["2026-11-02 08:30"],
            {"zona": "local"},
            "inicio",
            datetime(2026, 11, 2, 8, 30).astimezone(),
        ),
        ("inicio", [20261102, 12.5], {"ilegibles": "ignorar"}, "inicio", None),
        ("rating", [1, 0], {"1": "5", "0": "1"}, "estrellas", 5),
        ("estrellas", [8], {"8": "4"}, "estrellas", 4),
        ("estrellas", [1, 0], {}, "estrellas", 1),
        ("donde", ["api"], {"api": "nube"}, "donde", "nube"),
        ("agotado", [0, 1], {}, "agotado", None),
    ],
)
def test_a_value_is_read_right_or_asked_about(
    base, suya, columna, valores, respuestas, campo, leido
):
    una_columna(suya, columna, *valores)
    lectura = {f"turnos.{columna}.{tema}": valor for tema, valor in respuestas.items()}
    ajena = abrir_ajena(suya, None, base.ruta)
    dudas = {duda.clave for duda in ver(ajena, proponer(ajena)).pendientes}
    assert dudas == set(lectura) - {"turnos.segundos.unidad"}  # a name may be overruled
    traerla(base, suya, lectura)
    primero = guardados(base)["0"]
    assert getattr(primero if campo == "estrellas" else primero.turno, campo) == leido


@given(st.integers(10**9, 4 * 10**9 - 1))
def test_every_spelling_of_a_moment_gives_that_moment(segundos):
    cuando = datetime.fromtimestamp(segundos, UTC)
    for escrito in [
        *(segundos * escala for escala in (1, 1.0, 10**3, 10**6, 10**9)),
        *(str(segundos), f" {segundos}000", segundos / 86400 + 2440587.5),
        *(cuando.astimezone().isoformat(), f"{cuando:%Y/%m/%d %H:%M:%S} UTC"),
        f"{cuando:%d-%m-%Y, %H:%M:%S}z",
    ]:
        assert abs((fechas.momento(escrito) - cuando).total_seconds()) < 1e-5, escrito


_VALOR = (
    st.none()
    | st.integers(-(2**63), 2**63 - 1)
    | st.floats()
    | st.text(max_size=8)
    | st.binary(max_size=4)
    | st.sampled_from([0, 1, 3, "31/02/2026", "9999-12-31T23:59-05:00", "2026-11-02", "x" * 2000])
)


@settings(max_examples=60)
@given(valores=st.lists(_VALOR, min_size=1, max_size=3), datos=st.data())
def test_any_value_in_any_column_is_imported_or_explained(base, suya, valores, datos):
    ajena = abrir_ajena(una_columna(suya, "x", *valores), None, base.ruta)
    columnas = {
        "turnos": {"tabla": "turnos", "id": "id", "modelo": "modelo", "cumplio": "ok"},
        "pasos": {"tabla": "turnos", "turno": "id", "herramienta": "modelo"},
        "calificaciones": {"tabla": "turnos", "turno": "id", "estrellas": "ok"},
    }
    for parte, campos in CAMPOS.items():
        columnas[parte] |= dict.fromkeys(datos.draw(st.sets(st.sampled_from([*campos]))), "x")
    mapeo = Mapeo(columnas)
    with suppress(ErrorJmax):
        while dudas := ver(ajena, mapeo).pendientes:
            mapeo.lectura.update({duda.clave: next(iter(duda.opciones)) for duda in dudas})
        assert traer(base, ajena, mapeo, "jmax").total <= len(valores)


@given(st.text(min_size=1), st.text())
def test_any_name_survives_the_mapping_file(tmp_path, nombre, respuesta):
    mapeo = Mapeo({"turnos": {"tabla": nombre, "id": nombre}}, {nombre: respuesta})
    texto = mapeos.como_toml(mapeo, {nombre: {nombre: ""}})
    (tmp_path / "m.toml").write_bytes(texto.replace("\n", "\r\n").encode("utf-8-sig"))
    leido = mapeos.leer(tmp_path / "m.toml")
    assert (leido.columnas["turnos"]["id"], leido.lectura) == (nombre, mapeo.lectura)


@pytest.mark.parametrize(
    ("contenido", "frase"),
    [
        (b"[turnos]\nid = uuid", "line 2"),
        (b'[turnos]\nmodel = "m"', "no entiendo «model»"),
        (b"[turnos]\nid = 3", "entre comillas"),
        (b'turnos = "t"', "sección"),
        ("[turnos]".encode("utf-16"), "UTF-8"),
        (b"a = " + b"[" * 5000, "TOML"),
        (b"#" * 1_000_001, "1 MB"),
    ],
    ids=range(7),
)
def test_a_bad_mapping_file_is_named_with_its_cause(tmp_path, contenido, frase):
    (tmp_path / "m.toml").write_bytes(contenido)
    with pytest.raises(ErrorJmax, match=frase):
        mapeos.leer(tmp_path / "m.toml")


def test_the_command_proposes_asks_previews_imports_and_remembers(
    jmax, suya, tmp_path, monkeypatch
):
    def orden(*opciones):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{FRASE}\r\n".encode())))
        return "".join(jmax("traer", suya, *opciones)[1:])

    ejecutar(suya, EN_ESPANOL, CON_FRASE)
    mapeo = tmp_path / "mapeo.toml"
    assert "jmax traer" in jmax("importar", suya)[2]
    assert "--proponer" in orden()
    assert "Contesta" in orden("--proponer", mapeo)
    assert "ya existe" in orden("--proponer", mapeo)
    assert '"traza_turnos.duracion.unidad" = ""' in orden("--mapeo", mapeo)
    texto = mapeo.read_text("utf-8")
    for clave, respuesta in ACLARADO.items():
        texto = texto.replace(f'"{clave}" = ""', f'{clave} = "{respuesta.upper()}"')
    mapeo.write_text(texto, "utf-8")
    assert re.search(r"✓.*qwen +2 +1 +41,5 s +★★★★★ +¿Dónde", orden("--mapeo", mapeo, "--ver"))
    assert orden("--mapeo", mapeo, "--origen", "casa").startswith("2 turnos nuevos")
    assert orden().startswith("0 turnos nuevos con 0 pasos; 2 ya estaban. Origen: «casa».")


def test_the_manual_has_a_mapping_that_works_and_names_every_field(base, jmax, suya, tmp_path):
    manual = (RAIZ / "docs" / "existing-database.md").read_text("utf-8")
    (tmp_path / "m.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.S)[1], "utf-8")
    assert jmax("traer", ejecutar(suya, EN_ESPANOL), "--mapeo", tmp_path / "m.toml")[0] == 0
    assert guardados(base)["a"].turno.segundos == 41.5
    assert [c for campos in CAMPOS.values() for c in campos if f"`{c}`" not in manual] == []
