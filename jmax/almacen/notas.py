"""Small things to remember that belong with the data, and so are encrypted and backed up."""

from typing import TypeVar

import msgspec

from jmax.almacen.base import Base

_T = TypeVar("_T")


def leer(base: Base, clave: str, tipo: type[_T]) -> _T | None:
    with base.lectura() as con:
        filas = con.execute("SELECT valor FROM notas WHERE clave = ?", (clave,)).fetchall()
    return msgspec.json.decode(filas[0][0], type=tipo) if filas else None


def guardar(base: Base, clave: str, valor: object) -> None:
    with base.escritura(duradera=True) as con:
        con.execute(
            "REPLACE INTO notas VALUES (?, ?)", (clave, msgspec.json.encode(valor).decode())
        )
