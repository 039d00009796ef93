"""Turns and other programs' databases that the tests of export and import share."""

from contextlib import closing
from dataclasses import replace

import sqlcipher3

from jmax.core import traza
from jmax.core.filtro import TODO
from jmax.core.repeticion import comparar
from tests.apoyo import NO_EXISTE, bien, mal, turno, visto

FRASE = "cuatro palabras con 'ñ'"
SECRETO = "zanahoria"


def con_secretos(id, **campos):
    """A turn with the word in every text that must not leave by default."""
    return turno(
        id,
        mal("fs_read", f"{NO_EXISTE}{SECRETO}", argumentos={"path": SECRETO}, pista="Busca."),
        bien("fs_search", resultado=SECRETO, segundos=0.5),
        **{"pregunta": SECRETO, "respuesta": SECRETO, "estrellas": 4, "comentario": SECRETO}
        | {"inicio": "2026-11-02T09:30:00+01:00", "segundos": 41.5, **campos},
    )


def guardados(base):
    with base.lectura() as con:
        numeros = [n for (n,) in con.execute("SELECT n FROM traza_turnos")]
        return {g.turno.id: g for g in traza.leer_varios(con, numeros)}


def estrellas(base):
    return {id: g.estrellas for id, g in guardados(base).items()}


def panel(base):
    """The dashboard and the replay, without the last digits, which follow the order of the sums."""
    t = visto(base)
    cifras = [c.cifras for c in t.cerebros]
    repeticiones = [
        replace(r, ahorra=round(r.ahorra, 4), puntaje=round(r.puntaje or 0, 4))
        for r in comparar(base, TODO, None)
    ]
    medias = [(c.turnos, c.cumple, c.pasos, c.seg, c.puntaje, c.agotados) for c in cifras]
    return medias, t.herramientas, t.consejos, t.series.turnos, repeticiones


def ejecutar(ruta, guion, clave=None):
    """Write to a database as its own program would."""
    with closing(sqlcipher3.connect(ruta, isolation_level=None)) as con:
        con.executescript(f"{clave or ''}; {guion}")
    return ruta


# Spanish names, a counter beside the id that steps use, and three things that must be asked.
EN_ESPANOL = rf"""
CREATE TABLE traza_turnos (
    id INTEGER PRIMARY KEY, uuid TEXT, chat_id INTEGER, mensaje_id INTEGER, cerebro TEXT,
    es_local INTEGER, creado TEXT, duracion INTEGER, estado TEXT, motivo_agotado TEXT,
    pregunta TEXT, n_pasos INTEGER, puntaje REAL
);
CREATE TABLE traza_pasos (
    id TEXT, turno_uuid TEXT, idx INTEGER, tool TEXT, args_json TEXT, exito INTEGER, error TEXT,
    ms REAL, pista_dada TEXT
);
CREATE TABLE calificaciones (chat TEXT, respuesta TEXT, estrellas INTEGER, comentario TEXT);
CREATE TABLE chats (id INTEGER PRIMARY KEY, titulo TEXT);
INSERT INTO traza_turnos VALUES
    (1, 'a', 7, 1, 'qwen', 1, '2026-11-02 08:30:00', 41500, 'ok', NULL, '¿Dónde está?', 2, 0),
    (2, 'b', 7, 2, 'qwen', 1, '2026-11-02 09:00:00', 600000, 'parcial',
        'tope de 28 pasos', '', 0, 0),
    (3, 'c', 8, 1, 'gpt', 0, '2026-11-03 10:00:00', NULL, 'en_curso', NULL, 'Sigue', 0, 0);
INSERT INTO traza_pasos VALUES
    ('p', 'a', 10, 'fs_search', '{{}}', 1, NULL, 250, NULL),
    ('q', 'a', 9, 'fs_read', '{{}}', 0, '{NO_EXISTE}', 20, 'Busca.');
INSERT INTO calificaciones VALUES ('7', '1', 5, 'Bien'), ('99', '1', 1, NULL);
"""
ACLARADO = {
    "traza_turnos.estado.parcial": "no",
    "traza_turnos.creado.zona": "utc",
    "traza_turnos.duracion.unidad": "ms",
}
