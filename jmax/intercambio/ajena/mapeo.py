"""Which of their columns holds each of our fields, and that mapping as a TOML file."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, field

from jmax.errores import ErrorJmax
from jmax.idioma import _, marcar
from jmax.intercambio.ajena.archivo import Tablas
from jmax.intercambio.cifrado import exigir_archivo

MAX_ARCHIVO = 1_000_000  # bytes
TABLA = "tabla"
Clase = Literal[
    "id", "texto", "cuenta", "duracion", "fecha", "resultado", "si_no", "lugar", "motivo", "nota"
]


@dataclass(frozen=True, slots=True)
class Campo:
    titulo: str
    clase: Clase
    obligatorio: bool = False


TITULOS = {
    "turnos": marcar("Turnos"),
    "pasos": marcar("Pasos"),
    "calificaciones": marcar("Calificaciones"),
}
CAMPOS: dict[str, dict[str, Campo]] = {
    "turnos": {
        "id": Campo(marcar("Id del turno"), "id", obligatorio=True),
        "modelo": Campo(marcar("Modelo"), "texto", obligatorio=True),
        "cumplio": Campo(marcar("Si cumplió"), "resultado", obligatorio=True),
        "donde": Campo(marcar("Local o nube"), "lugar"),
        "inicio": Campo(marcar("Cuándo empezó"), "fecha"),
        "fin": Campo(marcar("Cuándo acabó"), "fecha"),
        "segundos": Campo(marcar("Duración"), "duracion"),
        "silencio": Campo(marcar("Silencio más largo"), "duracion"),
        "agotado": Campo(marcar("Por qué se agotó"), "motivo"),
        "tokens": Campo(marcar("Tokens"), "cuenta"),
        "chat": Campo(marcar("Id del chat"), "id"),
        "respuesta_id": Campo(marcar("Id de la respuesta"), "id"),
        "pregunta": Campo(marcar("Pregunta"), "texto"),
        "respuesta": Campo(marcar("Respuesta"), "texto"),
        "estrellas": Campo(marcar("Estrellas"), "nota"),
    },
    "pasos": {
        "turno": Campo(marcar("Id del turno"), "id", obligatorio=True),
        "herramienta": Campo(marcar("Herramienta"), "texto", obligatorio=True),
        "orden": Campo(marcar("Orden en el turno"), "cuenta"),
        "ok": Campo(marcar("Si salió bien"), "si_no"),
        "error": Campo(marcar("Error"), "texto"),
        "firma": Campo(marcar("Firma del error"), "texto"),
        "segundos": Campo(marcar("Duración"), "duracion"),
        "argumentos": Campo(marcar("Argumentos"), "texto"),
        "resultado": Campo(marcar("Resultado"), "texto"),
        "pista": Campo(marcar("Pista"), "texto"),
        "peldano": Campo(marcar("Peldaño"), "texto"),
        "avanzo": Campo(marcar("Si el peldaño sirvió"), "si_no"),
    },
    "calificaciones": {
        "estrellas": Campo(marcar("Estrellas"), "nota", obligatorio=True),
        "chat": Campo(marcar("Id del chat"), "id"),
        "respuesta_id": Campo(marcar("Id de la respuesta"), "id"),
        "turno": Campo(marcar("Id del turno"), "id"),
        "comentario": Campo(marcar("Comentario"), "texto"),
        "orden": Campo(marcar("Cuál es la última"), "cuenta"),
    },
}


class Mapeo(Struct, frozen=True):
    """`columnas` has, for each part in use, its `tabla` and the column of each field."""

    columnas: dict[str, dict[str, str]]
    lectura: dict[str, str] = field(default_factory=dict)  # the answers to doubts, by their keys


def resolver(mapeo: Mapeo, tablas: Tablas) -> Mapeo:
    """The same mapping with the database's own spelling of each name. Raises if it cannot work."""
    columnas = {}
    for parte, campos in CAMPOS.items():
        dadas = mapeo.columnas.get(parte, {})
        if not dadas.get(TABLA):
            if parte == "turnos" or any(dadas.values()):
                raise _falta(parte, TABLA, _("Tabla"), tablas)
            continue
        tabla = _entre(dadas[TABLA], tablas, f"{parte}.{TABLA}")
        columnas[parte] = {TABLA: tabla}
        for nombre, campo in campos.items():
            if dadas.get(nombre):
                columnas[parte][nombre] = _entre(dadas[nombre], tablas[tabla], f"{parte}.{nombre}")
            elif campo.obligatorio:
                raise _falta(parte, nombre, _(campo.titulo), tablas[tabla])
    return Mapeo(columnas, mapeo.lectura)


def _entre(nombre: str, nombres: Mapping[str, object], clave: str) -> str:
    for uno in (nombre, *nombres):
        if uno in nombres and uno.strip().casefold() == nombre.strip().casefold():
            return uno
    raise ErrorJmax(
        _(
            "{clave} es «{nombre}», y la base no lo tiene. Tiene: {nombres}.",
            clave=clave,
            nombre=nombre,
            nombres=", ".join(nombres),
        )
    )


def _falta(parte: str, campo: str, titulo: str, nombres: Mapping[str, object]) -> ErrorJmax:
    return ErrorJmax(
        _(
            "Falta elegir «{titulo}» ({clave}). La base tiene: {nombres}.",
            titulo=titulo,
            clave=f"{parte}.{campo}",
            nombres=", ".join(nombres) or "—",
        )
    )


def leer(ruta: Path) -> Mapeo:
    exigir_archivo(ruta)
    try:
        with ruta.open("rb") as archivo:
            crudo = archivo.read(MAX_ARCHIVO + 1)
        if len(crudo) > MAX_ARCHIVO:
            raise ErrorJmax(_("pasa de 1 MB"))
        return _de_toml(tomllib.loads(crudo.decode("utf-8-sig")))
    except OSError as error:
        raise ErrorJmax(
            _("No se puede leer {ruta} ({causa}).", ruta=ruta, causa=error.strerror)
        ) from error
    except UnicodeError:
        causa = _("no es texto en UTF-8; guarda el archivo con esa codificación")
    except (ValueError, RecursionError) as error:
        causa = _(
            'no es TOML válido ({detalle}); cada línea va como campo = "columna"', detalle=error
        )
    except ErrorJmax as error:
        causa = str(error)
    raise ErrorJmax(_("El mapeo {ruta} no vale: {causa}.", ruta=ruta, causa=causa))


def _de_toml(secciones: dict[str, Any]) -> Mapeo:
    """A misspelt key is refused: ignoring it would drop a column in silence."""
    columnas: dict[str, dict[str, str]] = {}
    lectura: dict[str, str] = {}
    for seccion, valores in secciones.items():
        parte = _conocida(seccion, [*CAMPOS, "lectura"])
        if not isinstance(valores, dict):
            raise ErrorJmax(
                _("«{clave}» tiene que ser una sección, entre corchetes", clave=seccion)
            )
        if parte == "lectura":
            lectura |= _aplanadas(valores)
            continue
        for clave, valor in valores.items():
            if not isinstance(valor, str):
                raise ErrorJmax(_("el valor de «{clave}» va entre comillas", clave=clave))
            columnas.setdefault(parte, {})[_conocida(clave, [TABLA, *CAMPOS[parte]])] = valor
    return Mapeo(columnas, lectura)


def _conocida(clave: str, conocidas: list[str]) -> str:
    if (llana := clave.strip().lower().translate(str.maketrans("óñ", "on"))) in conocidas:
        return llana
    raise ErrorJmax(
        _("no entiendo «{clave}»; valen {claves}", clave=clave, claves=", ".join(conocidas))
    )


def _aplanadas(valores: dict[str, Any], prefijo: str = "") -> Iterator[tuple[str, str]]:
    """A dotted key means the same with quotes or without."""
    for clave, valor in valores.items():
        if isinstance(valor, dict):
            yield from _aplanadas(valor, f"{prefijo}{clave}.")
        else:
            yield prefijo + clave, str(valor)


def como_toml(mapeo: Mapeo, tablas: Tablas) -> str:
    """Every field is there, so that editing is filling in. It ends inside `[lectura]`."""
    lineas = []
    for parte, campos in CAMPOS.items():
        dadas = mapeo.columnas.get(parte, {})
        hay = tablas.get(dadas.get(TABLA, "")) or tablas
        lineas += [f"[{parte}]", comentario(_("La base tiene: {nombres}", nombres=", ".join(hay)))]
        lineas += [f"{nombre} = {cadena(dadas.get(nombre, ''))}" for nombre in (TABLA, *campos)]
        lineas.append("")
    lineas.append("[lectura]")
    lineas += [f"{cadena(clave)} = {cadena(valor)}" for clave, valor in mapeo.lectura.items()]
    return "\n".join(lineas) + "\n"


def cadena(texto: str) -> str:
    return json.dumps(texto, ensure_ascii=False).replace("\x7f", r"\u007f")


def comentario(texto: str) -> str:
    return "# " + re.sub(r"[\x00-\x1f\x7f]", " ", texto)
