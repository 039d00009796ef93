import csv
import gzip
import io
import json
import re
from datetime import UTC, datetime

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from jmax.almacen.apertura import abrir, en_memoria
from jmax.almacen.base import Base
from jmax.almacen.fallos import BaseDanada
from jmax.core.calificaciones import calificar_respuesta, calificar_turno
from jmax.errores import ErrorJmax
from jmax.intercambio.importar import Cancelada, importar
from jmax.intercambio.salida.exportar import Pedido, exportar
from tests.apoyo import (
    FIRMA,
    REALES,
    bien,
    cargar,
    con_trazas_reales,
    estropear,
    turno,
)
from tests.intercambio.muestras import FRASE, SECRETO, con_secretos, estrellas, guardados, panel


@pytest.fixture
def salida(tmp_path):
    (tmp_path / "salida").mkdir()
    return tmp_path / "salida"


def vacia(carpeta):
    return Base(en_memoria(), carpeta / "x.db", None)


def de_vuelta(base, carpeta, **opciones):
    exportar(base, Pedido(carpeta / "t.jsonl", "jsonl", **opciones))
    importar(otra := vacia(carpeta), [carpeta / "t.jsonl"])
    return otra


_TEXTO = st.none() | st.text(max_size=12) | st.just("x" * 2500)
_SEGUNDOS = st.none() | st.floats(0, 5000)
_PASO = st.fixed_dictionaries(
    {
        "herramienta": st.sampled_from(["fs_read", "fs_search", "=bash"]),
        "ok": st.booleans(),
        "argumentos": st.sampled_from([None, "a", "b"]),
        "resultado": _TEXTO,
        "error": st.sampled_from([None, "404", "No existe C:\\a", "Permiso denegado"]),
        "segundos": _SEGUNDOS,
        "fin": _SEGUNDOS,
        "ronda": st.none() | st.integers(0, 2),
        "pista": st.sampled_from([None, "Usa fs_search."]),
        "peldano": st.sampled_from([None, "recordar"]),
    }
)
_TURNO = st.fixed_dictionaries(
    {
        "id": st.sampled_from("abc"),
        "origen": st.sampled_from(["p", "q"]),
        "modelo": st.sampled_from(["m", "ñ 😀"]),
        "cumplio": st.booleans(),
        "interrumpido": st.booleans(),
        "donde": st.sampled_from([None, "local", "nube"]),
        "inicio": st.none()
        | st.datetimes(datetime(2020, 1, 1), datetime(2030, 1, 1), timezones=st.just(UTC)).map(str),
        "segundos": _SEGUNDOS,
        "agotado": st.sampled_from([None, "se alcanzó el tope de 2 pasos"]),
        "chat": st.just("c"),
        "respuesta_id": st.sampled_from("12"),
        "pregunta": _TEXTO,
        "estrellas": st.none() | st.integers(1, 5),
        "comentario": _TEXTO,
        "pasos": st.lists(_PASO, max_size=4),
    }
)


@settings(max_examples=40)
@given(turnos=st.lists(_TURNO, min_size=1, max_size=5), con_texto=st.booleans())
def test_any_turns_come_back_to_the_same_dashboard(salida, turnos, con_texto):
    with vacia(salida) as base:
        cargar(base, *turnos)
        with de_vuelta(base, salida, con_texto=con_texto) as otra:
            assert panel(otra) == panel(base)
            exportar(otra, Pedido(salida / "otra.jsonl", "jsonl", con_texto=con_texto))
    assert (salida / "otra.jsonl").read_bytes() == (salida / "t.jsonl").read_bytes()


@con_trazas_reales
def test_real_traces_come_back_without_their_text(base, salida):
    importar(base, [REALES])
    assert panel(de_vuelta(base, salida)) == panel(base)


def test_text_and_comments_come_back_when_asked_for(base, salida):
    cargar(base, con_secretos(1, origen="p"))
    otra = de_vuelta(base, salida, con_texto=True)
    assert guardados(otra) == guardados(base)
    with otra.lectura() as con:
        assert con.execute("SELECT comentario FROM calificaciones").fetchall() == [(SECRETO,)]


def test_a_local_turn_does_not_take_the_place_of_an_imported_namesake(base, registro, salida):
    with registro.turno("m") as propio:
        propio.responder("ya")
    cargar(base, turno(propio.id, estrellas=1), turno(f"local/{propio.id}", estrellas=2))
    calificar_turno(base, propio.id, "local", 5)
    with registro.turno("abierto"):
        assert sorted(estrellas(de_vuelta(base, salida)).values()) == [1, 2, 5]


@pytest.mark.parametrize("nombre", ["t.jsonl", "t.csv", "t.otlp.jsonl", "t.jsonl.gz"])
def test_text_leaves_only_when_asked_for_and_signatures_always(base, jmax, salida, nombre):
    cargar(base, con_secretos(1))

    def escrito():
        crudo = (salida / nombre).read_bytes()
        return (gzip.decompress(crudo) if nombre.endswith(".gz") else crudo).decode()

    codigo, dicho, _errores = jmax("exportar", salida / nombre)
    assert (codigo, SECRETO in escrito(), FIRMA in escrito()) == (0, False, True)
    assert "firmas" in dicho
    assert "no va cifrado" in dicho
    assert "Lleva el texto" in jmax("exportar", salida / nombre, "--con-texto")[1]
    assert escrito().count(SECRETO) >= 4


def test_the_filters_choose_the_turns_and_waiting_ratings_are_told(base, jmax, salida):
    dia = "2026-11-0{}T12:00:00".format
    cargar(base, *(turno(n, inicio=dia(n), modelo="mn"[n % 2]) for n in range(1, 7)), turno(9))
    calificar_respuesta(base, "nadie", "r", 3)
    filtro = ("--desde", "2026-11-02", "--hasta", "2026-11-05", "--modelo", "m", "--json")
    informe = json.loads(jmax("exportar", salida / "t", *filtro)[1])
    assert [json.loads(t)["id"] for t in (salida / "t").read_bytes().splitlines()] == ["2", "4"]
    assert (informe["turnos"], "1 calificación" in informe["aviso"]) == (2, True)


@pytest.mark.parametrize("formato", ["jsonl", "piloto"])
@pytest.mark.parametrize("fallo", [Cancelada(), KeyboardInterrupt(), OSError(28, "Disco lleno")])
def test_an_export_that_stops_leaves_the_old_file_and_nothing_else(base, salida, formato, fallo):
    cargar(base, *map(turno, range(450)))
    ruta = salida / ("t.jmax" if formato == "piloto" else "t.jsonl")
    ruta.write_bytes(b"antes")

    def a_medias(progreso):
        if progreso.hechos:
            raise fallo

    with pytest.raises(ErrorJmax if isinstance(fallo, OSError) else type(fallo)) as visto:
        exportar(base, Pedido(ruta, formato, frase=FRASE), a_medias)
    assert ([*salida.iterdir()], ruta.read_bytes()) == ([ruta], b"antes")
    assert not isinstance(fallo, OSError) or f"{ruta} (Disco lleno)" in str(visto.value)


def test_a_damaged_database_exports_nothing(ruta, salida):
    with abrir() as base:
        cargar(base, con_secretos(1))
    estropear(ruta, "traza_pasos")
    with abrir() as base, pytest.raises(BaseDanada):
        exportar(base, Pedido(salida / "t.jsonl", "jsonl"))
    assert [*salida.iterdir()] == []


def test_what_cannot_be_written_is_refused_with_its_reason(base, jmax, ruta, harness, salida):
    cargar(base, turno(1))
    antes = harness.read_bytes()
    for argumentos, frase in [
        ([ruta], "base de datos"),
        ([f"{ruta}-wal"], "base de datos"),
        ([harness], "programa"),
        ([salida], "no es un archivo"),
        ([salida / "no" / "t.csv"], "No existe la carpeta"),
        ([salida / "t.xlsx"], ".csv"),
        ([salida / "t.jmax", "--formato", "csv"], ".jmax"),
        ([salida / "t.jsonl", "--formato", "piloto"], ".jmax"),
        ([salida / "t.jsonl", "--modelo", "otro"], "ningún turno"),
    ]:
        codigo, _dicho, error = jmax("exportar", *argumentos)
        assert (codigo, frase in error) == (1, True), error
    assert ([*salida.iterdir()], harness.read_bytes(), len(guardados(base))) == ([], antes, 1)


def test_turns_stored_meanwhile_are_not_in_the_export(base, salida):
    cargar(base, *map(turno, range(250)))
    with abrir(solo_lectura=True) as vista:
        hecho = exportar(
            vista, Pedido(salida / "t", "jsonl"), lambda p: cargar(base, turno(f"n{p.hechos}"))
        )
    assert (hecho.turnos, len(guardados(base))) == (250, 252)


def hoja(base, carpeta, separador, *, coma):
    exportar(base, Pedido(carpeta / "t.csv", "csv", con_texto=True, coma=coma))
    texto = (carpeta / "t.csv").read_bytes().decode()
    assert texto.startswith("\ufeffid")
    return list(csv.reader(io.StringIO(texto[1:], newline=""), delimiter=separador))


@pytest.mark.parametrize(("marca", "separador"), [(",", ";"), (".", ",")])
def test_the_csv_has_excels_separator_and_decimal_mark(base, salida, marca, separador):
    texto = 'Año; "sí",\nno'
    campos = {"cumplio": False, "segundos": 41.5, "inicio": "2026-11-02T09:30:00"}
    cargar(base, turno("007", bien("a"), pregunta=texto, respuesta="😀" * 40_000, **campos))
    fila = dict(zip(*hoja(base, salida, separador, coma=marca == ","), strict=True))
    assert [fila[c] for c in ("id", "inicio", "cumplio", "segundos", "puntaje", "pregunta")] == [
        *("'007", "2026-11-02 09:30:00", "0", f"41{marca}5", f"-6{marca}15", texto)
    ]
    assert len(fila["respuesta"].encode("utf-16-le")) // 2 <= 32_767


@pytest.mark.skipif("sys.platform == 'win32'", reason="Windows' region is asked instead")
def test_the_command_takes_the_separator_from_the_language_or_its_option(base, jmax, salida):
    cargar(base, turno(1))
    for opciones, cabecera in (([], "id;"), (["--decimal", "punto"], "id,")):
        jmax("exportar", salida / "t.csv", *opciones)
        assert (salida / "t.csv").read_text("utf-8-sig").startswith(cabecera)


_PELIGROSO = st.lists(st.sampled_from([*'=+-@,;"\t\r\n a', "SUM(", "cmd|"]), min_size=1).map(
    "".join
)


@settings(max_examples=60)
@given(texto=_PELIGROSO, coma=st.booleans())
@example(texto="SUM(,+", coma=True)
@example(texto=f"a,+{'a' * 300}(", coma=True)
def test_no_text_is_a_formula_even_in_an_excel_of_the_other_separator(salida, texto, coma):
    with vacia(salida) as base:
        campos = dict.fromkeys(["modelo", "agotado", "pregunta", "respuesta", "chat"], texto)
        cargar(base, turno(texto, bien(texto), **campos))
        _cabecera, propia = hoja(base, salida, ",;"[coma], coma=coma)
        ajenas = [c for fila in hoja(base, salida, ";,"[coma], coma=coma) for c in fila]
    assert [c for c in propia if re.match(r"\s*[-=+@]|[\t\r]", c)] == []
    assert [c for c in ajenas if re.match(r"=|[-+@][^\r\n]*[(|]", c)] == []
