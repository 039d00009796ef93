"""The user's own caps for a model, with their history and undo."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from jmax.almacen.base import Base, Conexion
from jmax.errores import ErrorJmax
from jmax.idioma import _

CAMPOS = ("pasos", "segundos", "desatascos", "silencio")


@dataclass(frozen=True, slots=True)
class CambioDeTope:
    n: int
    fecha: datetime
    modelo: str
    antes: dict[str, Any]
    despues: dict[str, Any]
    deshecho: bool
    es_vuelta: bool


def en_palabras(propios: Mapping[str, Any]) -> str:
    return ", ".join(f"{campo}={valor:g}" for campo, valor in propios.items()) or _("automático")


def propios(con: Conexion) -> dict[str, dict[str, Any]]:
    return {
        modelo: {campo: v for campo, v in zip(CAMPOS, valores, strict=True) if v is not None}
        for modelo, *valores in con.execute("SELECT * FROM topes_propios")
    }


def fijar(
    base: Base, modelo: str, nuevos: Mapping[str, Any], fecha: datetime | None = None
) -> None:
    """Replace a model's own caps. A field that is left out is fitted, or comes from the table."""
    if not all(c in CAMPOS and (v > 0 or (c, v) == ("desatascos", 0)) for c, v in nuevos.items()):
        raise ErrorJmax(_("Un tope tiene que ser mayor que cero."))
    with base.escritura(duradera=True) as con:
        _escribir(con, modelo, dict(nuevos), fecha, es_vuelta=False)


def deshacer(base: Base, modelo: str | None = None) -> CambioDeTope:
    """Take back the last change, of this model or of any, and return it."""
    with base.escritura(duradera=True) as con:
        for cambio in historial(con):
            if modelo in (None, cambio.modelo) and not (cambio.deshecho or cambio.es_vuelta):
                con.execute("UPDATE topes_cambios SET deshecho = 1 WHERE n = ?", (cambio.n,))
                _escribir(con, cambio.modelo, cambio.antes, None, es_vuelta=True)
                return cambio
    raise ErrorJmax(_("No hay ningún cambio que deshacer."))


def historial(con: Conexion) -> list[CambioDeTope]:
    """Newest first."""
    return [
        CambioDeTope(
            n, datetime.fromisoformat(f), m, json.loads(a), json.loads(d), bool(h), bool(v)
        )
        for n, f, m, a, d, h, v in con.execute("SELECT * FROM topes_cambios ORDER BY n DESC")
    ]


def _escribir(
    con: Conexion, modelo: str, nuevos: dict[str, Any], fecha: datetime | None, *, es_vuelta: bool
) -> None:
    antes = propios(con).get(modelo, {})
    if nuevos == antes:
        return
    con.execute(
        "REPLACE INTO topes_propios VALUES (?, ?, ?, ?, ?)", (modelo, *map(nuevos.get, CAMPOS))
    )
    cuando = (fecha or datetime.now()).astimezone(UTC).isoformat()
    con.execute(
        "INSERT INTO topes_cambios VALUES (NULL, ?, ?, ?, ?, 0, ?)",
        (cuando, modelo, json.dumps(antes), json.dumps(nuevos), es_vuelta),
    )
