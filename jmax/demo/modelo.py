"""The demo's fake model and its folder. It follows a few fixed rules, and says so."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jmax.agente import Opciones
from jmax.evaluacion.falso import Jugada, Peticion
from jmax.evaluacion.servidor import ServidorFalso

ARCHIVOS = {
    "lista.txt": "pan\naceite\nnaranjas\n",
    "archivo/acta.txt": "Se acuerda pintar la fachada en abril.\n",
    "archivo/facturas.csv": "concepto;importe\nluz;84,20\nagua;31,05\n",
}
_PAUSA = 0.02
_AYUDA = (
    "Soy un modelo de mentira, y solo sé leer, listar y escribir. Prueba con «Lee acta.txt», "
    "«¿Qué archivos hay?» o «Escribe una nota»."
)


@contextmanager
def modelo_de_demo(carpeta: Path) -> Iterator[Opciones]:
    for ruta, texto in ARCHIVOS.items():
        (carpeta / ruta).parent.mkdir(parents=True, exist_ok=True)
        (carpeta / ruta).write_text(texto, "utf-8")
    with ServidorFalso(_jugar) as servidor:
        yield Opciones(servidor.url, servidor.nombre, "native", clave="", carpeta=carpeta)


def _jugar(peticion: Peticion) -> Jugada:
    mensajes = peticion.mensajes
    pregunta = next(m["content"] for m in reversed(mensajes) if m["role"] == "user")
    nombre = re.search(r"[\w/-]+\.\w+", pregunta)
    if mensajes[-1]["role"] == "user":
        if re.search(r"escrib|crea|apunta|guarda|write", pregunta, re.I):
            ruta = nombre[0] if nombre else "nota.txt"
            return _llamar("fs_write", path=ruta, content="Una nota de ejemplo.\n")
        if nombre:
            return _llamar("fs_read", path=nombre[0])
        if re.search(r"archivo|carpeta|list|file", pregunta, re.I):
            return _llamar("fs_list")
        return Jugada(dice=_AYUDA, pausa=_PAUSA)
    ultima = next(m for m in reversed(mensajes) if m["role"] == "assistant")
    llamada = ultima.get("tool_calls", [{"function": {"name": ""}}])[-1]["function"]
    herramienta = llamada["name"]
    resultado, _separador, pista = peticion.nuevo.partition("\n\nPista:")
    if pista and "permiso." not in resultado and "plan" not in resultado:
        # It goes where the hint points, and repeats itself when the hint points nowhere.
        otra = next((n for n in peticion.ofrecidas if n != herramienta and n in pista), None)
        if otra:
            return _llamar(
                otra, **({"pattern": nombre[0] if nombre else "*"} if otra == "fs_search" else {})
            )
        argumentos = json.loads(llamada["arguments"]) | (
            {"otra_vez": "sí"} if herramienta in pista else {}
        )
        if "No estás avanzando" not in pista:
            return _llamar(herramienta, **argumentos)
    if herramienta == "fs_search" and (hallado := resultado.partition("\n")[0]) in ARCHIVOS:
        return _llamar("fs_read", path=hallado)
    if resultado.startswith("Error"):
        return Jugada(dice="No he podido hacerlo, así que lo dejo como estaba.", pausa=_PAUSA)
    return Jugada(dice=f"Hecho. Este es el resultado:\n{resultado}", pausa=_PAUSA)


def _llamar(herramienta: str, **argumentos: str) -> Jugada:
    return Jugada(llama=[(herramienta, argumentos)], pausa=_PAUSA)
