import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jmax.core import traza
from jmax.errores import ErrorJmax
from jmax.intercambio import lineas
from jmax.intercambio.importar import Cancelada, importar
from tests.apoyo import FIRMA, archivo_de, bien, cargar, lista, mal, resuelto, turno, visto

LIMPIO = "".join(
    json.dumps(linea, ensure_ascii=False) + "\n"
    for linea in (
        turno(
            1,
            mal("fs_read"),
            inicio="2026-11-02T09:30:00+00:00",
            pregunta="año\u2028",
            donde="nube",
        ),
        turno(2, bien("a", argumentos='{"a":1}'), segundos=4.5),
    )
)


@pytest.fixture
def archivo(tmp_path):
    return tmp_path / "turnos.jsonl"


@pytest.mark.parametrize(
    "contenido",
    [
        LIMPIO.encode("utf-8-sig"),
        b"".join(linea.encode("utf-8-sig") + b"\n" for linea in LIMPIO.split("\n")),
        gzip.compress(LIMPIO.encode()),
        *(
            LIMPIO.replace(antes, despues).encode()
            for antes, despues in (
                ("\n", "\r\n"),
                ("\n", "\r"),
                ("\n", " \n\n\t\n"),
                ("T09:30:00+00:00", " 10:30+01:00"),
                ("+00:00", "z"),
                ('"id": "1"', '"id": 1, "extra": [1]'),
                ('"nube"', '" Nube"'),
                ("4.5", '"4.5"'),
                ("true", "1"),
                ('"ok": false, ', ""),
                ('"{\\"a\\":1}"', '{"a": 1}'),
            )
        ),
        LIMPIO.strip().encode(),
    ],
)
def test_a_file_as_people_save_it_is_the_same_file(base, archivo, contenido):
    assert contenido != LIMPIO.encode()
    archivo.write_bytes(LIMPIO.encode())
    importar(base, [archivo])
    archivo.write_bytes(contenido)
    informe = importar(base, [archivo])
    assert (informe.nuevos, informe.repetidos, informe.distintos) == (0, 2, 0)


@pytest.mark.parametrize(
    ("linea", "causa"),
    [
        (b'{"id": "x", "modelo": "m"', "no es JSON válido"),
        (b'{"id": "x", "modelo": "m"}', "falta «cumplio»"),
        (b"[1]", "un turno entero en cada línea"),
        (b'{"x": ' + b"[" * 100_000, "demasiados niveles"),
        (json.dumps(turno("ñ"), ensure_ascii=False).encode("cp1252"), "UTF-8"),
        (json.dumps(turno(1)).encode("utf-16"), "UTF-8"),
        (turno(3, cumplio="quizá"), "«cumplio»"),
        (turno(3, segundos=-1), "«segundos»"),
        (turno(3, segundos=float("nan")), "no es JSON válido"),
        (turno(3, estrellas=6), "«estrellas»"),
        (turno(3, modelo=""), "«modelo»"),
        (turno(3, inicio="01/02/2026"), "01/02/2026"),
        (turno(3, inicio="0001-01-01T00:00:00Z"), "posterior a 1970"),
        (turno(3, donde="luna"), "luna"),
        (turno(3, {"ok": True}), "falta «pasos[0].herramienta»"),
    ],
    ids=lambda valor: valor if isinstance(valor, str) else "",
)
def test_a_bad_line_is_named_and_nothing_of_any_file_is_stored(
    base, archivo, tmp_path, linea, causa
):
    bueno = archivo_de(tmp_path / "bueno.jsonl", [turno(9)])
    cruda = linea if isinstance(linea, bytes) else json.dumps(linea).encode()
    archivo.write_bytes(LIMPIO.encode() + b"\n" + cruda)
    with pytest.raises(ErrorJmax) as fallo:
        importar(base, [bueno, archivo])
    for frase in ("turnos.jsonl, línea 4", causa, "No se ha guardado nada"):
        assert frase in str(fallo.value)
    assert lista(base) == []


@pytest.mark.parametrize(
    ("contenido", "frase"),
    [
        (None, "No existe"),
        (b"\n", "ningún turno"),
        (gzip.compress(LIMPIO.encode())[:-9], "cortado o dañado"),
        (gzip.compress(b"x" * (lineas.MAX_LINEA + 9), 1), "límite"),
    ],
    ids=lambda valor: valor if isinstance(valor, str) else "",
)
def test_an_unusable_file_is_named(base, archivo, contenido, frase):
    if contenido:
        archivo.write_bytes(contenido)
    with pytest.raises(ErrorJmax, match=frase):
        importar(base, [archivo])
    assert lista(base) == []


@pytest.mark.parametrize(
    ("del_archivo", "opcion", "origen"),
    [(None, None, "importado"), ("local", None, "importado"), ("a", None, "a"), ("a", "b", "b")],
)
def test_an_imported_turn_is_never_local(base, del_archivo, opcion, origen):
    cargar(base, turno(1, origen=del_archivo), origen=opcion)
    assert lista(base)[0].origen == origen
    with pytest.raises(ErrorJmax, match="«local»"):
        cargar(base, turno(2), origen="local")


def test_a_known_id_with_other_content_is_reported_and_not_changed(base):
    cargar(base, turno(1), turno(2))
    informe = cargar(base, turno(1), turno(2, cumplio=False), turno(3), turno(3, modelo="x"))
    assert str(informe) == (
        "1 turno nuevo con 0 pasos; 3 ya estaban. Aviso: 2 ids conocidos traen otro contenido y "
        "se han dejado como estaban (2, 3)."
    )
    assert visto(base).cifras[:2] == (3, 3)


def test_a_cancelled_import_says_what_is_missing_and_can_be_completed(base, archivo):
    def cancelar(avance):
        if avance.total and avance.hechos:
            raise Cancelada

    archivo_de(archivo, map(turno, range(2500)))
    assert "Faltan 1500 de 2500" in str(importar(base, [archivo], None, cancelar))
    informe = importar(base, [archivo])
    assert (informe.nuevos, informe.repetidos, visto(base).cifras.turnos) == (1500, 1000, 2500)


def test_a_file_without_text_gives_the_same_figures(base):
    cargar(
        base, *(turno(n, mal("fs_read", None, firma=FIRMA), bien("fs_search")) for n in range(3))
    )
    sin_texto = visto(base).consejos.aprendidas[0].historial
    cargar(base, *map(resuelto, range(3)), origen="b")
    assert (sin_texto.veces, visto(base).consejos.aprendidas[0].historial.veces) == (3, 6)


def test_half_an_emoji_does_not_lose_the_file(base):
    cargar(base, turno(1, pregunta="😀 \\ud83d cortado \ud83d"))
    assert lista(base)[0].pregunta == "😀 \\ud83d cortado \ufffd"


@given(st.text(min_size=1, max_size=50), st.text(max_size=200))
def test_any_text_stays_text(base, id, texto):
    id += str(visto(base).cifras.turnos).rjust(5)
    linea = turno(id, mal(id, texto, argumentos=texto), modelo=id, pregunta=texto)
    assert [cargar(base, linea).nuevos for _vez in range(2)] == [1, 0]
    with base.lectura() as con:
        leido = traza.leer(con, traza.numero_de(con, id, None))
    assert (leido.modelo, leido.pregunta, leido.pasos[0].argumentos) == (id, texto, texto)
