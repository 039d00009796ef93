"""A mapping proposed from the names of the tables and the columns."""

from jmax.almacen.base import Conexion
from jmax.intercambio.ajena.archivo import FILA, Ajena, Tablas, citar
from jmax.intercambio.ajena.mapeo import CAMPOS, TABLA, Mapeo
from jmax.intercambio.ajena.nombres import PALABRAS, candidatos

_MUESTRA = 20
# A number called `respuesta` is the answer's id, and one called `error` is a flag.
_SI_ES_UN_NUMERO = {"respuesta_id": ("turnos", "respuesta"), "ok": ("pasos", "error")}


def proponer(ajena: Ajena) -> Mapeo:
    columnas: dict[str, dict[str, str]] = {}
    libres = list(ajena.tablas)
    for parte in ("pasos", "calificaciones", "turnos"):  # `turn_steps` is not the turns' table
        for tabla in candidatos(parte, TABLA, libres)[:1]:
            libres.remove(tabla)
            columnas[parte] = de_una_tabla(parte, tabla, ajena.tablas)
    if "turnos" in columnas and "turno" in columnas.get("pasos", ()):
        with ajena.lectura() as con:
            _elegir_el_id(con, columnas["turnos"], columnas["pasos"], ajena.tablas)
    return Mapeo(columnas)


def de_una_tabla(parte: str, tabla: str, tablas: Tablas) -> dict[str, str]:
    """Each column goes to one field at most."""
    tipos = tablas[tabla]
    libres = [columna for columna in tipos if columna != FILA]
    elegidas = {TABLA: tabla}
    for campo in PALABRAS[parte]:
        if campo == TABLA:
            continue
        posibles = candidatos(parte, campo, libres)
        if CAMPOS[parte][campo].clase == "texto":
            posibles = [c for c in posibles if not _es_numero(tipos[c])]
        elif (parte, campo) == ("pasos", "orden"):
            posibles = [c for c in posibles if _es_numero(tipos[c]) or not tipos[c]]
        elif campo in _SI_ES_UN_NUMERO:
            otros = candidatos(*_SI_ES_UN_NUMERO[campo], libres)
            posibles += [c for c in otros if _es_numero(tipos[c])]
        if posibles:
            elegidas[campo] = posibles[0]
            libres.remove(posibles[0])
    return elegidas


def _es_numero(tipo: str) -> bool:
    return any(parte in tipo for parte in ("INT", "BOOL", "REAL"))


def _elegir_el_id(
    con: Conexion, turnos: dict[str, str], pasos: dict[str, str], tablas: Tablas
) -> None:
    """A table may have a counter and a uuid: the id is the one that the steps point at."""
    tabla = turnos[TABLA]
    muestra = (
        f"SELECT DISTINCT CAST({citar(pasos['turno'])} AS TEXT) FROM {citar(pasos[TABLA])}"
        f" LIMIT {_MUESTRA}"
    )

    def aciertos(columna: str) -> int:
        consulta = (
            f"SELECT count(*) FROM {citar(tabla)}"
            f" WHERE CAST({citar(columna)} AS TEXT) IN ({muestra})"
        )
        return int(con.execute(consulta).fetchone()[0])

    posibles = candidatos("turnos", "id", list(tablas[tabla])) + [FILA] * (FILA in tablas[tabla])
    if posibles and aciertos(mejor := max(posibles, key=aciertos)):
        turnos["id"] = mejor
