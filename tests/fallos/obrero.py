"""A process that does one kind of work until it is killed, and prints what it has finished.

python -m tests.fallos.obrero JOB ROUND
"""

import sys
from functools import partial
from itertools import count
from pathlib import Path

from jmax.agente import Opciones, run_turn
from jmax.almacen import copias, esquema
from jmax.almacen.apertura import abrir
from jmax.almacen.rutas import casa
from jmax.core import borrado
from jmax.core.calificaciones import calificar_turno
from jmax.core.promocion import Promotor
from jmax.core.registro import Registro
from jmax.errores import ErrorJmax
from jmax.evaluacion.falso import Jugada
from jmax.evaluacion.servidor import ServidorFalso
from jmax.intercambio import importar, lineas
from jmax.intercambio.otlp.servidor import Servidor

MARCA = "secretodelchat"


def decir(*palabras):
    print(*palabras, flush=True)


def grabar(ronda):
    with Registro() as registro:
        decir("listo")
        for n in count():
            with registro.turno("m", MARCA, id=f"{ronda}-{n}") as turno:
                for paso in range(1, 4):
                    turno.paso("fs_read", MARCA, error=f"No existe /{MARCA}" if paso == 1 else None)
                    decir("paso", turno.id, paso)
                turno.responder(MARCA)
            decir("turno", turno.id)


def importar_sin_fin(ronda):
    importar._TURNOS_POR_LOTE = 7

    def leer(vez):
        for n in range(30):
            linea = lineas.Linea(f"{ronda}-{vez}-{n}", "m", True, pregunta=MARCA, estrellas=4)
            yield lineas.Leida(linea, 1)

    with abrir() as base:
        decir("listo")
        for vez in count():
            importar.importar(base, [importar.Fuente("memoria", lambda vez=vez: leer(vez))])
            for n in range(30):
                decir("turno", f"{ronda}-{vez}-{n}")


def calificar(ronda):
    with Registro() as registro:
        decir("listo")
        for n in count():
            with registro.turno("m", id=f"{ronda}-{n}") as turno:
                turno.responder(MARCA)
            for estrellas in (1, 2 + n % 4):
                calificar_turno(registro.base, turno.id, "local", estrellas, MARCA)
            decir("nota", turno.id, estrellas)


def promover(ronda):
    with abrir() as base:
        promotor = Promotor(base)
        decir("listo")
        for n in count():
            promotor.aplicar(promotor.sincronizar().proponer({f"k{ronda}": str(n)}))
            decir("pista", f"k{ronda}", n)


def copiar(_ronda):
    copias._PAGINAS_POR_VEZ = 5
    with abrir() as base:
        decir("listo")
        while True:
            decir("copia", copias.copiar(base.ruta, base.clave, "manual").name)


def borrar(ronda):
    with Registro() as registro:
        decir("listo")
        for n in count():
            with registro.turno("m", MARCA, id=f"{ronda}-{n}"):
                pass
            borrado.borrar(registro.base, borrado.Alcance("id = ?", (f"{ronda}-{n}",)))
            decir("borrado", f"{ronda}-{n}")


def migrar(_ronda):
    """Each migration rewrites the steps, and leaves a row that shows it was whole."""
    esquema.MIGRACIONES = carpeta = casa() / "migraciones"
    abrir().cerrar()
    decir("listo")
    while True:
        version = esquema.version_actual() + 1
        (carpeta / "nueva").write_text(
            "CREATE TABLE aparte AS SELECT * FROM traza_pasos; DELETE FROM traza_pasos;"
            "INSERT INTO traza_pasos SELECT * FROM aparte; DROP TABLE aparte;"
        )
        (carpeta / "nueva").replace(carpeta / f"{version:03}.sql")
        abrir().cerrar()
        decir("formato", version)


def recibir(_ronda):
    with abrir() as base, Servidor(base, "token", 0, partial(print, file=sys.stderr)) as servidor:
        decir("listo", servidor.puerto)
        sys.stdin.read()


def preguntar(ronda):
    def modelo(peticion):
        if len(peticion.mensajes) < 6:
            return Jugada(llama=[("fs_read", {"path": f"{MARCA}{len(peticion.mensajes)}"})])
        return Jugada(dice=MARCA)

    with Registro() as registro, ServidorFalso(modelo) as servidor:
        opciones = Opciones(servidor.url, clave="", carpeta=Path(casa(), "trabajo"))
        decir("listo")
        for n in count():
            fin = run_turn(MARCA, opciones, chat=f"{ronda}-{n}", registro=registro)
            servidor.peticiones.clear()
            decir("chat" if fin.cumplio and fin.grabado else "fallo", f"{ronda}-{n}")


if __name__ == "__main__":
    try:
        globals()[sys.argv[1]](sys.argv[2])
    except ErrorJmax as error:
        sys.exit(f"ErrorJmax: {error}")
