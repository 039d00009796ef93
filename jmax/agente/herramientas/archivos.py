"""The file tools. An edit keeps every byte that it was not asked to change."""

import os
import re
import shutil
import stat
from codecs import BOM_UTF8
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from jmax.agente.herramientas.carpeta import dentro, recorrer
from jmax.agente.herramientas.herramienta import Entorno, Fallo, herramienta

MAX_ARCHIVO = 20 * 1024 * 1024
MAX_COINCIDENCIAS = 100
_MAX_ENTRADAS = 1000
_LINEA = 200

Texto = Annotated[str, Meta(min_length=1)]


def _existente(entorno: Entorno, path: str) -> Path:
    if not (ruta := dentro(entorno, path)).exists():
        raise Fallo(f"No existe la ruta indicada: {path}")
    return ruta


def _bytes_de(ruta: Path, path: str) -> bytes:
    if not ruta.is_file():
        raise Fallo(f"La ruta no es un archivo: '{path}'")
    if ruta.stat().st_size > MAX_ARCHIVO:
        raise Fallo(f"El archivo es demasiado grande. El límite son {MAX_ARCHIVO >> 20} MB.")
    contenido = ruta.read_bytes()
    if b"\0" in contenido:
        raise Fallo(f"El archivo no es texto en UTF-8: '{path}'")
    return contenido


def _como_en(modelo: bytes, texto: str) -> bytes:
    """The text with the line ends that `modelo` mostly has."""
    nuevo = texto.encode()
    if 2 * modelo.count(b"\r\n") > modelo.count(b"\n"):
        return re.sub(rb"\r?\n", b"\r\n", nuevo)
    return nuevo


def _guardar(ruta: Path, contenido: bytes) -> None:
    """In one step, so that a full disk or a crash leaves the old file whole."""
    if ruta.exists() and not (ruta.stat().st_mode & stat.S_IWUSR and os.access(ruta, os.W_OK)):
        raise Fallo(f"El archivo es de solo lectura: '{ruta.name}'")
    ruta.parent.mkdir(parents=True, exist_ok=True)
    provisional = ruta.with_name(f".jmax-{os.urandom(4).hex()}.tmp")
    try:
        provisional.touch(0o600 if ruta.exists() else 0o666, exist_ok=False)
        provisional.write_bytes(contenido)
        if ruta.exists():
            shutil.copymode(ruta, provisional)
        provisional.replace(ruta)
    finally:
        provisional.unlink(missing_ok=True)


@herramienta(solo_lee=True)
def fs_read(entorno: Entorno, path: str, line: Annotated[int, Meta(ge=1)] = 1) -> str:
    """Lee un archivo de texto; con line, desde esa línea."""
    texto = _bytes_de(_existente(entorno, path), path).decode("utf-8-sig", "replace")
    lineas = texto.replace("\r\n", "\n").split("\n", min(line, MAX_ARCHIVO) - 1)
    if len(lineas) < line:
        raise Fallo(f"El archivo no llega a esa línea. Tiene {len(lineas)}.")
    return lineas[-1]


@herramienta(solo_lee=True)
def fs_list(entorno: Entorno, path: str = ".") -> str:
    """Lista una carpeta."""
    if not (ruta := _existente(entorno, path)).is_dir():
        raise Fallo(f"La ruta no es una carpeta: '{path}'")
    with os.scandir(ruta) as entradas:
        nombres = sorted(e.name + "/" * e.is_dir() for e in entradas)
    sobran = [f"… y {len(nombres) - _MAX_ENTRADAS} más"] * (len(nombres) > _MAX_ENTRADAS)
    return "\n".join(nombres[:_MAX_ENTRADAS] + sobran) or "(carpeta vacía)"


@herramienta(solo_lee=True)
def fs_search(entorno: Entorno, pattern: Texto) -> str:
    """Busca un texto literal en los nombres y el contenido de los archivos, o nombres como *.md."""
    buscado = pattern.casefold()
    halladas = (h for ruta in recorrer(entorno) for h in _coincidencias(entorno, ruta, buscado))
    lineas = list(islice(halladas, MAX_COINCIDENCIAS + 1))
    if len(lineas) > MAX_COINCIDENCIAS:
        lineas[-1] = "… hay más. Afina la búsqueda."
    return "\n".join(lineas) or "Sin coincidencias."


def _coincidencias(entorno: Entorno, ruta: Path, buscado: str) -> list[str]:
    nombre = ruta.relative_to(entorno.carpeta).as_posix()
    plano, patron = nombre.casefold(), buscado.removeprefix("**/")
    por_nombre = buscado in plano or fnmatchcase(plano, patron) or fnmatchcase(plano, f"*/{patron}")
    halladas = [nombre] * por_nombre
    try:
        texto = _bytes_de(ruta, nombre).decode("utf-8-sig", "replace")
    except (Fallo, OSError):
        return halladas
    if buscado in texto.casefold():
        for numero, linea in enumerate(texto.split("\n"), 1):
            if (sitio := linea.casefold().find(buscado)) >= 0:
                desde = max(sitio - _LINEA // 2, 0)
                halladas.append(f"{nombre}:{numero}: {linea[desde : desde + _LINEA].strip()}")
                if len(halladas) > MAX_COINCIDENCIAS:
                    break
    return halladas


@herramienta()
def fs_write(entorno: Entorno, path: str, content: str) -> str:
    """Crea un archivo de texto, o lo sustituye entero."""
    ruta = dentro(entorno, path)
    antes = _bytes_de(ruta, path) if ruta.exists() else b""
    marca = BOM_UTF8 * antes.startswith(BOM_UTF8)
    _guardar(ruta, marca + _como_en(antes, content.removeprefix("\ufeff")))
    return f"Escrito {path}."


@herramienta()
def fs_edit(entorno: Entorno, path: str, old: Texto, new: str) -> str:
    """Cambia por new el texto old, que debe aparecer una sola vez en el archivo."""
    ruta = _existente(entorno, path)
    antes = _bytes_de(ruta, path)
    if not new.isascii() and antes.decode("utf-8", "ignore").encode() != antes:
        raise Fallo(f"El archivo no es texto en UTF-8: '{path}'")  # it would mix two encodings
    patron = rb"\r?\n".join(map(re.escape, re.split(rb"\r?\n", old.encode())))
    sitios = list(islice(re.finditer(patron, antes), 2))
    if not sitios:
        raise Fallo(f"No se encontró el texto buscado en '{path}'")
    if len(sitios) > 1:
        raise Fallo("El texto buscado aparece varias veces. Incluye más líneas en old.")
    desde, hasta = sitios[0].span()
    _guardar(ruta, antes[:desde] + _como_en(antes, new) + antes[hasta:])
    return f"Cambiado {path}."
