-- Format 1. docs/storage.md describes each table.

CREATE TABLE traza_turnos (
    n INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    origen TEXT NOT NULL,
    -- Unique and in time order, so that one index and the search both list newest first.
    orden INTEGER NOT NULL UNIQUE,
    modelo TEXT NOT NULL,
    donde TEXT,
    chat_id TEXT NOT NULL,
    respuesta_id TEXT NOT NULL,
    inicio INTEGER,  -- microseconds since 1970, UTC
    dia INTEGER,  -- the local day, as 20261102
    cumplio INTEGER,  -- NULL while the turn is open
    pasos INTEGER NOT NULL,
    fallos INTEGER NOT NULL,
    segundos REAL,
    silencio REAL,
    tokens INTEGER,
    agotado TEXT,
    interrumpido INTEGER NOT NULL,
    tiempos BLOB,  -- when each step ended, as little-endian doubles; NULL if no step is timed
    estrellas INTEGER,
    puntaje REAL,
    huella BLOB,  -- digest of an imported turn's content
    UNIQUE (id, origen)
);
CREATE INDEX turnos_por_respuesta ON traza_turnos (chat_id, respuesta_id);
CREATE INDEX turnos_cumplidos ON traza_turnos (modelo, orden, origen, dia, pasos, segundos)
    WHERE cumplio;
CREATE INDEX turnos_calificados ON traza_turnos (orden, estrellas, modelo, origen, dia)
    WHERE estrellas IS NOT NULL;

CREATE TABLE turnos_abiertos (turno INTEGER PRIMARY KEY, proceso TEXT NOT NULL);

CREATE TABLE traza_textos (turno INTEGER PRIMARY KEY, pregunta TEXT, respuesta TEXT);

CREATE TABLE traza_pasos (
    turno INTEGER NOT NULL,
    n INTEGER NOT NULL,
    herramienta TEXT NOT NULL,
    ok INTEGER NOT NULL,
    argumentos TEXT,
    resultado TEXT,
    error TEXT,
    firma TEXT,
    segundos REAL,
    fin REAL,
    ronda INTEGER,
    tokens INTEGER,
    pista TEXT,
    pista_clave TEXT,
    peldano TEXT,
    avanzo INTEGER,
    UNIQUE (turno, n)
);

-- Its rowid is the turn's `orden`. It keeps no copy of the text.
CREATE VIRTUAL TABLE busqueda USING fts5(
    conversacion, pasos, errores, marcas,
    content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);
-- Fewer and wider merges, and leaves that fit in a page beside its seal.
INSERT INTO busqueda (busqueda, rank) VALUES ('automerge', 16), ('crisismerge', 32), ('pgsz', 3900);

CREATE TABLE calificaciones (
    chat_id TEXT NOT NULL,
    respuesta_id TEXT NOT NULL,
    estrellas INTEGER NOT NULL CHECK (estrellas IN (1, 2, 3, 4, 5)),
    comentario TEXT,
    fecha TEXT DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    origen TEXT,
    turno INTEGER  -- set by the bridge
);
-- One row for an answer. Only a row that names its source can also be told apart by its turn,
-- for a source that gave two turns the same ids.
CREATE UNIQUE INDEX calificaciones_por_respuesta ON calificaciones (
    chat_id, respuesta_id, ifnull(origen, ''),
    CASE WHEN origen IS NULL THEN 0 ELSE ifnull(turno, 0) END
);
CREATE INDEX calificaciones_sin_turno ON calificaciones (chat_id, respuesta_id)
    WHERE turno IS NULL;

-- The bridge's work list. Triggers fill it, whichever program writes the ratings.
CREATE TABLE calificaciones_pendientes (chat_id TEXT NOT NULL, respuesta_id TEXT NOT NULL);
CREATE INDEX pendientes_por_respuesta ON calificaciones_pendientes (chat_id, respuesta_id);
CREATE TRIGGER calificacion_nueva AFTER INSERT ON calificaciones BEGIN
    INSERT INTO calificaciones_pendientes VALUES (new.chat_id, new.respuesta_id);
END;
CREATE TRIGGER calificacion_cambiada
AFTER UPDATE OF chat_id, respuesta_id, estrellas, origen ON calificaciones BEGIN
    INSERT INTO calificaciones_pendientes
    VALUES (old.chat_id, old.respuesta_id), (new.chat_id, new.respuesta_id);
END;
CREATE TRIGGER calificacion_borrada AFTER DELETE ON calificaciones BEGIN
    INSERT INTO calificaciones_pendientes VALUES (old.chat_id, old.respuesta_id);
END;

-- Roll-ups. `periodo` is a day (20261102), a month (202611) or all time (0).
CREATE TABLE grupos (
    grupo INTEGER PRIMARY KEY,
    modelo TEXT NOT NULL,
    donde TEXT NOT NULL,
    origen TEXT NOT NULL,
    UNIQUE (modelo, donde, origen)
);
CREATE TABLE suma_turnos (
    periodo INTEGER, grupo INTEGER,
    turnos INTEGER, cumplidos INTEGER, pasos INTEGER, pasos2 INTEGER, micros INTEGER,
    medidos INTEGER, agotados INTEGER, callados INTEGER, tokens INTEGER,
    micros_perdidos INTEGER, segundos2 REAL, calificados INTEGER, estrellas INTEGER, puntaje2 REAL,
    PRIMARY KEY (periodo, grupo)
) WITHOUT ROWID;
CREATE TABLE suma_herramientas (
    periodo INTEGER, grupo INTEGER, herramienta TEXT,
    llamadas INTEGER, fallos INTEGER, micros INTEGER, medidas INTEGER,
    PRIMARY KEY (periodo, grupo, herramienta)
) WITHOUT ROWID;
CREATE TABLE suma_firmas (
    periodo INTEGER, grupo INTEGER, firma TEXT, herramienta TEXT, salida TEXT,
    fallos INTEGER, casos INTEGER,
    PRIMARY KEY (periodo, grupo, firma, herramienta, salida)
) WITHOUT ROWID;
CREATE TABLE suma_pistas (
    periodo INTEGER, grupo INTEGER, herramienta TEXT, clave TEXT, texto TEXT,
    dadas INTEGER, aciertos INTEGER, seguidas INTEGER, sirvieron INTEGER,
    PRIMARY KEY (periodo, grupo, herramienta, clave, texto)
) WITHOUT ROWID;
CREATE TABLE suma_peldanos (
    periodo INTEGER, grupo INTEGER, peldano TEXT,
    probado INTEGER, funciono INTEGER,
    PRIMARY KEY (periodo, grupo, peldano)
) WITHOUT ROWID;

-- OpenTelemetry spans whose trace is not a turn yet: a row for those that came together.
CREATE TABLE tramos_en_espera (
    traza TEXT NOT NULL,
    llegada REAL NOT NULL,  -- seconds since 1970
    de_agente INTEGER NOT NULL,  -- one of them is an agent's, a model's or a tool's
    con_raiz INTEGER NOT NULL,  -- one of them has no parent in its process
    cuantos INTEGER NOT NULL,
    tramos BLOB NOT NULL  -- MessagePack
);
CREATE INDEX tramos_por_traza ON tramos_en_espera (traza, llegada, de_agente, con_raiz, cuantos);
-- The spans of a received turn, without their text, deflated, so that a late one can join them.
CREATE TABLE tramos_recibidos (turno INTEGER PRIMARY KEY, tramos BLOB NOT NULL);
CREATE TRIGGER turno_borrado AFTER DELETE ON traza_turnos BEGIN
    DELETE FROM tramos_recibidos WHERE turno = old.n;
END;

-- The sources that the live harness learns from.
CREATE TABLE origenes_vivos (origen TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO origenes_vivos VALUES ('local');

CREATE TABLE topes_propios (
    modelo TEXT PRIMARY KEY, pasos INTEGER, segundos REAL, desatascos INTEGER, silencio REAL
) WITHOUT ROWID;

CREATE TABLE topes_cambios (
    n INTEGER PRIMARY KEY,
    fecha TEXT NOT NULL,
    modelo TEXT NOT NULL,
    antes TEXT NOT NULL,  -- JSON: the user's own caps, by field
    despues TEXT NOT NULL,
    deshecho INTEGER NOT NULL DEFAULT 0,
    es_vuelta INTEGER NOT NULL  -- it is the undoing of another
);

-- Findings that the user has put aside, and how bad each was then.
CREATE TABLE hallazgos_apartados (
    tipo TEXT, sujeto TEXT, gravedad REAL NOT NULL, PRIMARY KEY (tipo, sujeto)
) WITHOUT ROWID;

-- Small things to remember that belong with these data, as JSON.
CREATE TABLE notas (clave TEXT PRIMARY KEY, valor TEXT NOT NULL);

-- Each copy of harness.py, as last seen in good order.
CREATE TABLE harness_visto (
    ruta TEXT PRIMARY KEY, instalacion TEXT, de_serie BLOB NOT NULL, contenido BLOB NOT NULL
);
CREATE TABLE harness_cambios (
    n INTEGER PRIMARY KEY,
    ruta TEXT NOT NULL,
    fecha TEXT NOT NULL,
    tipo TEXT NOT NULL,
    deshecho INTEGER NOT NULL DEFAULT 0,
    claves TEXT NOT NULL,  -- JSON: [[key, text before, text after], ...]
    antes BLOB NOT NULL,
    despues BLOB NOT NULL
);
-- How the user's hints differ from the shipped ones. Both columns are JSON, which can hold any
-- Python string; the text null is a removal.
CREATE TABLE pistas_propias (clave TEXT PRIMARY KEY, texto TEXT NOT NULL);
-- The installer's saved copies that have been merged into those.
CREATE TABLE harness_anteriores (carpeta TEXT PRIMARY KEY);
