"""Roll-ups by day, month and all time: how a turn adds to them, and how they are read.

They are integers, and equal a recount exactly in any order of writes. Only the squares of the
seconds and the score, which give intervals, are floats.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from jmax.almacen.base import Conexion
from jmax.core import lectura, puntaje
from jmax.core.cortes import corte_de
from jmax.core.filtro import SIEMPRE, Filtro
from jmax.core.turno import Turno

MICROS = 1_000_000


class Tabla(NamedTuple):
    nombre: str
    claves: tuple[str, ...]
    cifras: tuple[str, ...]


TURNOS = Tabla(
    "suma_turnos",
    (),
    (
        *("turnos", "cumplidos", "pasos", "pasos2", "micros", "medidos"),
        *("agotados", "callados", "tokens", "micros_perdidos", "segundos2"),
        *("calificados", "estrellas", "puntaje2"),
    ),
)
HERRAMIENTAS = Tabla(
    "suma_herramientas", ("herramienta",), ("llamadas", "fallos", "micros", "medidas")
)
FIRMAS = Tabla("suma_firmas", ("firma", "herramienta", "salida"), ("fallos", "casos"))
PISTAS = Tabla(
    "suma_pistas", ("herramienta", "clave", "texto"), ("dadas", "aciertos", "seguidas", "sirvieron")
)
PELDANOS = Tabla("suma_peldanos", ("peldano",), ("probado", "funciono"))

_Filas = dict[tuple[Any, ...], list[tuple[float, ...]]]


class Sumas:
    """Gathers what some turns add, then writes each affected row once."""

    def __init__(self, con: Conexion) -> None:
        self._con = con
        self._grupos: dict[tuple[str, str, str], int] = {}
        self._filas: dict[Tabla, _Filas] = defaultdict(lambda: defaultdict(list))

    def turno(
        self,
        turno: Turno,
        dia: int | None,
        casos: Sequence[lectura.Caso],
        estrellas: int | None = None,
    ) -> None:
        dia = dia or SIEMPRE
        grupo = self._grupo(turno.modelo, turno.donde, turno.origen)
        pasos, micros = turno.pasos, round((turno.segundos or 0) * MICROS)
        puntos = puntaje.del_turno(bool(turno.cumplio), len(pasos), turno.segundos, estrellas).total
        self._filas[TURNOS][dia, grupo].append(
            (
                *(1, bool(turno.cumplio), len(pasos), len(pasos) ** 2),
                *(micros, turno.segundos is not None),
                *(bool(turno.agotado), corte_de(turno.agotado) == "silencio"),
                *(turno.tokens or 0, 0 if turno.cumplio else micros, (micros / MICROS) ** 2),
                *(estrellas is not None, estrellas or 0, puntos**2),
            )
        )
        herramientas, firmas = self._filas[HERRAMIENTAS], self._filas[FIRMAS]
        for paso in pasos:
            medida = paso.segundos is not None
            herramientas[dia, grupo, paso.herramienta].append(
                (1, not paso.ok, round((paso.segundos or 0) * MICROS) if medida else 0, medida)
            )
            if paso.firma:
                firmas[dia, grupo, paso.firma, paso.herramienta, ""].append((1, 0))
        for caso in casos:
            salida = "" if caso.salida is None else pasos[caso.salida].herramienta
            firmas[dia, grupo, caso.firma, pasos[caso.paso].herramienta, salida].append((0, 1))
        for i, *efecto in lectura.efectos(turno):
            pista = (pasos[i].herramienta, pasos[i].pista_clave or "", pasos[i].pista)
            self._filas[PISTAS][dia, grupo, *pista].append((1, *efecto))
        for _paso, peldano, avanzo in lectura.intentos(turno):
            self._filas[PELDANOS][dia, grupo, peldano].append((1, avanzo))

    def estrellas(
        self,
        grupo: tuple[str, str | None, str],
        dia: int | None,
        antes: tuple[int | None, float],
        ahora: tuple[int | None, float],
    ) -> None:
        """A turn of `grupo` (model, place, source) changed its stars and its score."""
        nuevas, viejas = ahora[0] or 0, antes[0] or 0
        cambio = (bool(nuevas) - bool(viejas), nuevas - viejas, ahora[1] ** 2 - antes[1] ** 2)
        sin_cambio = (0,) * (len(TURNOS.cifras) - len(cambio))
        self._filas[TURNOS][dia or SIEMPRE, self._grupo(*grupo)].append(sin_cambio + cambio)

    def guardar(self) -> None:
        self._aplicar("+")

    def restar(self) -> None:
        """Take off what was gathered. A row or a group that is left with nothing goes."""
        for tabla, claves in self._aplicar("-").items():
            columnas = ("periodo", "grupo", *tabla.claves)
            self._con.executemany(
                f"DELETE FROM {tabla.nombre} WHERE {' AND '.join(f'{c} = ?' for c in columnas)}"
                f" AND {tabla.cifras[0]} = 0 AND {tabla.cifras[1]} = 0",
                claves,
            )
        self._con.executemany(
            "DELETE FROM grupos WHERE grupo = ?1 AND NOT EXISTS"
            f" (SELECT 1 FROM suma_turnos WHERE periodo = {SIEMPRE} AND grupo = ?1)",
            [(grupo,) for grupo in self._grupos.values()],
        )
        self._grupos.clear()

    def _aplicar(self, signo: str) -> dict[Tabla, list[tuple[Any, ...]]]:
        """Returns the keys of the rows that changed."""
        tocadas = {}
        for tabla, filas in self._filas.items():
            por_dia = _sumadas(filas)
            por_mes = _agrupadas(por_dia, 100)
            totales = _agrupadas(por_mes, 10**6)
            # An undated turn is only in the total, which the other two hold again as period 0.
            todas = por_dia | por_mes | totales
            huecos = ", ".join("?" * (2 + len(tabla.claves) + len(tabla.cifras)))
            suma = ", ".join(f"{c} = {c} {signo} excluded.{c}" for c in tabla.cifras)
            self._con.executemany(
                f"INSERT INTO {tabla.nombre} VALUES ({huecos}) ON CONFLICT DO UPDATE SET {suma}",
                [clave + cifras for clave, cifras in todas.items()],
            )
            tocadas[tabla] = list(todas)
        self._filas.clear()
        return tocadas

    def _grupo(self, modelo: str, donde: str | None, origen: str) -> int:
        clave = (modelo, donde or "", origen)
        if clave not in self._grupos:
            fila = (
                self._con.execute(
                    "SELECT grupo FROM grupos WHERE (modelo, donde, origen) = (?, ?, ?)", clave
                ).fetchall()
                or self._con.execute(
                    "INSERT INTO grupos VALUES (NULL, ?, ?, ?) RETURNING grupo", clave
                ).fetchall()
            )
            self._grupos[clave] = fila[0][0]
        return self._grupos[clave]


def _sumadas(filas: _Filas) -> dict[tuple[Any, ...], tuple[float, ...]]:
    return {
        clave: partes[0] if len(partes) == 1 else tuple(map(sum, zip(*partes, strict=True)))
        for clave, partes in filas.items()
    }


def _agrupadas(
    filas: dict[tuple[Any, ...], tuple[float, ...]], divisor: int
) -> dict[tuple[Any, ...], tuple[float, ...]]:
    """The same rows by a longer period: a day over 100 is its month."""
    mayores: _Filas = defaultdict(list)
    for clave, cifras in filas.items():
        mayores[clave[0] // divisor, *clave[1:]].append(cifras)
    return _sumadas(mayores)


def sumar(
    con: Conexion, tabla: Tabla, filtro: Filtro, por: Sequence[str], **mas: Any
) -> list[tuple[Any, ...]]:
    return list(recorrer(con, tabla, filtro, por, **mas))


def recorrer(
    con: Conexion,
    tabla: Tabla,
    filtro: Filtro,
    por: Sequence[str],
    *,
    periodos: Sequence[tuple[int, int]] | None = None,
    **iguales: str,
) -> Iterator[tuple[Any, ...]]:
    """The columns `por`, in their order, then the table's figures summed over the filter.

    `iguales` keeps only the rows with those values in the table's own key columns.
    """
    de_grupo, valores = filtro.de_grupo()
    condicion = "".join(f" AND {columna} = ?" for columna in iguales)
    if de_grupo != "1":
        grupos = f"(SELECT grupo FROM grupos WHERE {de_grupo})"
        condicion += f" AND grupo IN {grupos}"
    tramos = periodos or filtro.periodos()
    # With one period, the key can also seek by group.
    cuando = "periodo IN (?, ?)" if tramos == [(SIEMPRE, SIEMPRE)] else "periodo BETWEEN ? AND ?"
    tramo = f"SELECT * FROM {tabla.nombre} WHERE {cuando}{condicion}"
    con_grupos = "" if {"periodo", *tabla.claves}.issuperset(por) else "JOIN grupos USING (grupo)"
    columnas = ", ".join([*por, *(f"ifnull(sum({cifra}), 0)" for cifra in tabla.cifras)])
    filas: Iterator[tuple[Any, ...]] = con.execute(
        f"SELECT {columnas} FROM ({' UNION ALL '.join([tramo] * len(tramos))}) {con_grupos}"
        + (" GROUP BY {0} ORDER BY {0}".format(", ".join(por)) if por else ""),
        [valor for limites in tramos for valor in (*limites, *iguales.values(), *valores)],
    )
    return filas
