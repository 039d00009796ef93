"""A tool is one typed function: its signature gives the schema and validates the arguments."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, get_type_hints

import msgspec

from jmax.almacen.ajustes import Consola


class Fallo(Exception):
    """A failure whose text goes to the model as it is."""


@dataclass(frozen=True, slots=True)
class Entorno:
    """What a tool gets in a parameter of this type, which the model does not see."""

    carpeta: Path  # resolved
    comprobar: Callable[[], None]  # call it in any long loop: it raises when the turn must end
    consola: Consola
    segundos_por_orden: float
    secretos: frozenset[str]


class Descrita(Protocol):
    """All that a model is told of a tool."""

    @property
    def nombre(self) -> str: ...
    @property
    def descripcion(self) -> str: ...
    @property
    def esquema(self) -> dict[str, Any]: ...
    @property
    def firma(self) -> str: ...


class Herramienta:
    def __init__(self, funcion: Callable[..., object], *, solo_lee: bool) -> None:
        self.funcion = funcion
        self.nombre = funcion.__name__
        self.descripcion = " ".join((funcion.__doc__ or "").split())
        self.solo_lee = solo_lee
        tipos = get_type_hints(funcion, include_extras=True)
        parametros = inspect.signature(funcion).parameters.values()
        self._con_entorno = [p.name for p in parametros if tipos[p.name] is Entorno]
        campos: list[Any] = [
            (p.name, tipos[p.name]) if p.default is p.empty else (p.name, tipos[p.name], p.default)
            for p in parametros
            if p.name not in self._con_entorno
        ]
        self._tipo = msgspec.defstruct(
            self.nombre, campos, forbid_unknown_fields=True, kw_only=True
        )

    @cached_property
    def esquema(self) -> dict[str, Any]:
        completo = msgspec.json.schema(self._tipo)
        esquema: dict[str, Any] = _sin_referencias(completo, completo.pop("$defs"))
        return esquema

    @property
    def firma(self) -> str:
        """`fs_read(path, line?)`, with the type of whatever is not text."""
        partes = [
            nombre
            + "?" * (nombre not in self.esquema["required"])
            + (
                ""
                if (tipo := e.get("type") or e.get("enum") or "JSON") == "string"
                else f": {tipo}"
            )
            for nombre, e in self.esquema["properties"].items()
        ]
        return f"{self.nombre}({', '.join(partes)})"

    def validar(self, argumentos: Mapping[str, Any]) -> dict[str, Any]:
        try:
            return msgspec.structs.asdict(msgspec.convert(argumentos, self._tipo, strict=False))
        except msgspec.ValidationError as error:
            raise Fallo(f"Argumentos no válidos. {error}. Se usa así: {self.firma}") from None

    def __call__(self, entorno: Entorno, argumentos: Mapping[str, Any]) -> object:
        return self.funcion(**argumentos, **dict.fromkeys(self._con_entorno, entorno))


def herramienta(*, solo_lee: bool = False) -> Callable[[Callable[..., object]], Herramienta]:
    """Make a tool of a function. Unless it `solo_lee`, it needs the user's permission."""
    return lambda funcion: Herramienta(funcion, solo_lee=solo_lee)


def _sin_referencias(nodo: Any, definiciones: dict[str, Any]) -> Any:
    """Small servers do not follow `$ref`."""
    if isinstance(nodo, list):
        return [_sin_referencias(hijo, definiciones) for hijo in nodo]
    if not isinstance(nodo, dict):
        return nodo
    if "$ref" in nodo:
        definicion = definiciones[nodo["$ref"].rpartition("/")[2]]
        nodo = {k: v for k, v in (definicion | nodo).items() if k not in ("$ref", "title")}
    return {clave: _sin_referencias(hijo, definiciones) for clave, hijo in nodo.items()}
