import gzip
import json

import pytest
from google.protobuf.json_format import MessageToJson
from hypothesis import given, settings
from hypothesis import strategies as st

from jmax.almacen.apertura import abrir
from jmax.errores import ErrorJmax
from jmax.intercambio import documentos
from jmax.intercambio.importar import importar
from tests.apoyo import REALES, archivo_de, bien, cargar, lista, mal, turno, visto
from tests.trazas import en_base64, exportacion, guardados, mensaje, recuperada, span

SPANS = recuperada(1) + recuperada(0xFBFF << 112)
ENTERA = exportacion(SPANS)
LIMPIO = json.dumps(ENTERA)
PARTES = [json.dumps(exportacion(SPANS[i::3])) for i in range(3)]
DE_UN_ALMACEN = REALES.with_name("otlp") / "otlp-openinference-rag.json"


@pytest.fixture
def archivo(tmp_path):
    return tmp_path / "trazas"


FORMAS = {
    "indented": json.dumps(ENTERA, indent=2, ensure_ascii=False).replace("\n", "\r\n").encode(),
    "bom": LIMPIO.encode("utf-8-sig"),
    "gzip": gzip.compress(LIMPIO.encode()),
    "array": f"[\n{','.join(PARTES)}\n]",
    "split over lines": "\n\n".join(PARTES),
    "joined files": b"".join(parte.encode("utf-8-sig") for parte in PARTES),
    "repeated": f"{LIMPIO}\n{PARTES[0]}",
    "other signals": f'{{"resourceMetrics": []}}\n{{}}\n{LIMPIO}\n{{"resourceLogs": []}}',
    "foreign traces": json.dumps(exportacion([*SPANS, span(1, 0, 0, 1, traza=9)])),
    "base64": json.dumps(exportacion(en_base64(SPANS))),
    "protobuf's JSON": MessageToJson(mensaje(SPANS)),
    "snake case": MessageToJson(mensaje(SPANS), preserving_proto_field_name=True),
    "older names": LIMPIO.replace("scopeSpans", "instrumentationLibrarySpans"),
    "tempo": LIMPIO.replace("resourceSpans", "batches"),
    "wrapped": f'{{"result": {LIMPIO}}}',
    "capitals": LIMPIO.replace("fbff", "FBFF").replace('"chat"', '"Chat "'),
    "numbers": LIMPIO.replace('"1793611800000000000"', "1793611800000000000"),
    "nulls": LIMPIO.replace('""', "null").replace("{}", "null"),
    "zero parent": LIMPIO.replace('""', f'"{0:016x}"'),
}


@pytest.mark.parametrize("contenido", FORMAS.values(), ids=FORMAS)
def test_every_way_of_writing_it_gives_the_same_turns(base, archivo, contenido):
    assert contenido != LIMPIO
    archivo.write_bytes(LIMPIO.encode())
    assert str(importar(base, [archivo])).startswith("2 turnos nuevos con 4 pasos")
    archivo.write_bytes(contenido if isinstance(contenido, bytes) else contenido.encode())
    informe = importar(base, [archivo])
    assert (informe.nuevos, informe.repetidos, informe.distintos) == (0, 2, 0)


def test_a_trace_may_be_split_over_files_and_formats_may_be_mixed(jmax, base, tmp_path):
    for n, parte in enumerate(PARTES):
        (tmp_path / f"{n}.json").write_text(parte)
    archivo_de(tmp_path / "turnos.json", [{"messages": [], **turno(1)}])
    assert jmax("importar", *tmp_path.glob("*.json"))[1].startswith("3 turnos nuevos con 4 pasos")
    assert sorted(t.origen for t in guardados(base)) == ["importado", "mi-agente", "mi-agente"]


@pytest.mark.parametrize(
    ("linea", "causa"),
    [
        (LIMPIO[:-2], "cortado"),
        (f"{LIMPIO[:200]}\n{LIMPIO}", "cortado"),
        (f"[{LIMPIO}", "cortado"),
        ("hola", "se esperaba un objeto"),
        ('{"resourceSpans" []}', "no es JSON válido"),
        ('{"otra": "cosa"}', "falta «resourceSpans»"),
        (LIMPIO.replace(f"{3:016x}", "xyz"), "«spanId» falta o no vale en el span 2"),
        (LIMPIO.replace("1793611800000000000", "ayer"), "«startTimeUnixNano»"),
        (LIMPIO.replace('"99"', '"muchos"'), "spans[0].attributes[4].value.intValue"),
        ('{"a":' + "[" * 1000, "demasiados niveles"),
        (LIMPIO.replace("mi-agente", "ñ"), "UTF-8"),
    ],
    ids=lambda valor: valor if len(valor) < 50 else "",
)
def test_a_bad_export_is_named_and_nothing_is_stored(base, archivo, linea, causa):
    archivo.write_bytes(f"{LIMPIO}\n\n{linea}".encode("cp1252"))
    with pytest.raises(ErrorJmax) as fallo:
        importar(base, [archivo])
    for frase in ("trazas, línea 3", causa, "No se ha guardado nada"):
        assert frase in str(fallo.value)
    assert lista(base) == []


def test_a_file_with_no_agent_in_it_says_so(base, archivo):
    with pytest.raises(ErrorJmax, match="ninguna traza es de un agente"):
        importar(base, [archivo_de(archivo, [exportacion([span(1, 0, 0, 1)])])])


def test_the_limit_is_on_each_export_and_not_on_the_file(base, archivo, monkeypatch):
    monkeypatch.setattr(documentos, "MAX_DOCUMENTO", len(LIMPIO))
    archivo.write_text(f"[{LIMPIO},{LIMPIO}]")
    assert importar(base, [archivo]).nuevos == 2
    archivo.write_text("{ " + LIMPIO[1:])
    with pytest.raises(ErrorJmax, match="línea 1: pasa del límite"):
        importar(base, [archivo])


@pytest.mark.skipif(
    not DE_UN_ALMACEN.exists(), reason="the public trace is not beside the checkout"
)
def test_a_real_export_from_a_trace_store(base):
    importar(base, [DE_UN_ALMACEN])
    (t,) = guardados(base)
    assert (t.modelo, t.tokens, t.cumplio, t.pasos) == ("gpt-3.5-turbo", 648, True, [])
    assert (t.pregunta.split()[-2:], t.respuesta.split()[-1]) == (["Q4", "2023"], "billion.")


@pytest.mark.parametrize("con_texto", [[], ["--con-texto"]])
def test_our_own_export_comes_back_with_the_same_dashboard(jmax, base, tmp_path, con_texto):
    cargar(
        base,
        turno(1, mal("fs_read", pista="Busca"), bien("fs_search"), estrellas=4, donde="nube"),
        turno(2, mal("a", None, segundos=2), cumplio=False, agotado="pasos", segundos=9.5),
        turno(3, inicio="2026-11-02T09:30:00Z", tokens=7, pregunta="¿Qué?"),
        origen="piloto",
    )
    assert jmax("exportar", tmp_path / "t.json", "--formato", "otlp", *con_texto)[0] == 0
    with abrir(tmp_path / "otra.db") as otra:
        importar(otra, [tmp_path / "t.json"])
        assert visto(otra) == visto(base)
        assert {(t.id, t.origen, t.chat, t.respuesta_id, t.respuesta) for t in guardados(otra)} == {
            (n, "piloto", f"c{n}", "r", None) for n in "123"
        }


_JSON = st.recursive(
    st.none() | st.integers() | st.text('[]{}",\\\nñ ', max_size=6),
    lambda hijos: st.lists(hijos, max_size=3) | st.dictionaries(st.text('}"\\', max_size=2), hijos),
    max_leaves=6,
)


@settings(max_examples=60)
@given(st.lists(_JSON, max_size=4), st.booleans(), st.sampled_from([None, 1]), st.integers(1, 9))
def test_any_json_is_split_where_its_values_end(
    archivo, monkeypatch, valores, en_lista, sangria, trozo
):
    monkeypatch.setattr(documentos, "_TROZO", trozo)
    objetos = [{"v": valor} for valor in valores]
    textos = [json.dumps(objeto, indent=sangria, ensure_ascii=False) for objeto in objetos]
    contenido = "[" + ",\n".join(textos) + "]" if en_lista else "\n".join(textos)
    archivo.write_bytes(contenido.encode("utf-8-sig"))
    leidos = list(documentos.leer(archivo))
    assert [json.loads(documento.texto) for documento in leidos] == objetos
    assert [documento.linea for documento in leidos] == [
        1 + sum(texto.count("\n") + 1 for texto in textos[:n]) for n in range(len(textos))
    ]
