"""Findings that the user has put aside until they get worse."""

from jmax.almacen.base import Base, Conexion

EMPEORA = 1.25  # times as bad as when it was put aside


def apartar(base: Base, tipo: str, sujeto: str, gravedad: float) -> None:
    with base.escritura(duradera=True) as con:
        con.execute("REPLACE INTO hallazgos_apartados VALUES (?, ?, ?)", (tipo, sujeto, gravedad))


def recuperar(base: Base, tipo: str, sujeto: str) -> None:
    with base.escritura(duradera=True) as con:
        con.execute("DELETE FROM hallazgos_apartados WHERE (tipo, sujeto) = (?, ?)", (tipo, sujeto))


def limites(con: Conexion) -> dict[tuple[str, str], float]:
    """How bad each may get and stay aside."""
    filas = con.execute("SELECT * FROM hallazgos_apartados")
    return {(tipo, sujeto): EMPEORA * gravedad for tipo, sujeto, gravedad in filas}
