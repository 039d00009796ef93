"""Builders and constants that the tests share."""

import json
import os
import runpy
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
import sqlcipher3

from jmax.almacen.fallos import PAGINA
from jmax.core.filtro import TODO
from jmax.evaluacion.falso import Jugada
from jmax.intercambio.importar import importar
from jmax.tablero.secciones import tablero
from jmax.tablero.turnos import turnos

RAIZ = Path(__file__).resolve().parents[1]
CLAVE = "5a" * 32
LARGO = bool(os.environ.get("JMAX_LARGO"))  # the long form of the fault tests
REALES = RAIZ.parent / "shared" / "traces" / "real.jsonl.gz"
con_trazas_reales = pytest.mark.skipif(
    not REALES.exists(), reason="the public benchmark traces are not beside the checkout"
)
HARNESS = b'''"""Rules."""

# The user's own note.
_HINTS: dict[str, str] = {
    "bash": "Lee la salida.",
    "*": "Prueba otra cosa.",  # the last resort
}
OTRA = 1
'''
NO_EXISTE = r"No existe la ruta indicada: C:\a b\c.txt"
FIRMA = "fs:no existe ruta indicada"


def bien(herramienta, **campos):
    return {"herramienta": herramienta, "ok": True, **campos}


def mal(herramienta, error=NO_EXISTE, **campos):
    return {"herramienta": herramienta, "ok": False, "error": error, **campos}


def turno(id, *pasos, **campos):
    ids = {"id": str(id), "chat": f"c{id}", "respuesta_id": "r"}
    return {**ids, "modelo": "m", "cumplio": True, "pasos": list(pasos), **campos}


def resuelto(id, salida="fs_search", **campos):
    return turno(id, mal("fs_read"), bien(salida), **campos)


def llama(herramienta, **argumentos):
    return Jugada(llama=[(herramienta, argumentos)])


def hasta_que(condicion):
    limite = time.monotonic() + 30
    while not condicion():
        assert time.monotonic() < limite
        time.sleep(0.01)


def archivo_de(ruta, lineas):
    ruta.write_bytes("".join(json.dumps(linea) + "\n" for linea in lineas).encode())
    return ruta


def cargar(base, *lineas, origen=None):
    return importar(base, [archivo_de(base.ruta.with_name("entrada.jsonl"), lineas)], origen)


def visto(base, filtro=TODO, fijas=None):
    return tablero(base, filtro, fijas or {})


def lista(base, filtro=TODO, busqueda=None, **opciones):
    with base.lectura() as con:
        return turnos(con, filtro, busqueda, **opciones)


def desde_fuera(ruta, sql, *valores):
    """Run SQL as another program that has the key would."""
    with closing(sqlcipher3.connect(ruta, isolation_level=None)) as con:
        con.execute(f"PRAGMA key = \"x'{CLAVE}'\"")
        return con.execute(sql, valores).fetchall()


def estropear(ruta, tabla):
    """Flip a byte in a table's first page. Nobody may have the database open."""
    [(pagina,)] = desde_fuera(ruta, "SELECT rootpage FROM sqlite_schema WHERE name = ?", tabla)
    contenido = bytearray(ruta.read_bytes())
    contenido[pagina * PAGINA - 1000] ^= 1
    ruta.write_bytes(contenido)


def descifrado(ruta):
    """Every page in clear, free ones and unused space too, as the key's holder could read it."""
    cifras = pytest.importorskip("cryptography.hazmat.primitives.ciphers")
    diario = Path(f"{ruta}-wal")
    archivo, marcos = ruta.read_bytes(), diario.read_bytes() if diario.exists() else b""
    paginas = [archivo[n : n + PAGINA] for n in range(0, len(archivo), PAGINA)]
    paginas += [marcos[n : n + PAGINA] for n in range(32 + 24, len(marcos), 24 + PAGINA)]
    aes = cifras.algorithms.AES(bytes.fromhex(CLAVE))
    return b"".join(  # each page ends in its IV and its seal
        cifras.Cipher(aes, cifras.modes.CBC(p[-80:-64])).decryptor().update(p[:-80])
        for p in paginas
    )


def segun_python(harness):
    """What Python itself finds in `_HINTS`."""
    return runpy.run_path(str(harness))["_HINTS"]


def python(*argumentos, **opciones):
    orden = [sys.executable, *map(str, argumentos)]
    return subprocess.run(orden, capture_output=True, timeout=120, **{"cwd": RAIZ, **opciones})
