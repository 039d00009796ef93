"""Starting workers, and holding the database to what they acknowledged."""

import json
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from itertools import count
from threading import Event, Thread

from jmax.almacen import copias, esquema
from jmax.almacen.apertura import abrir
from jmax.core import calificaciones, recuento
from jmax.core.registro import cerrar_interrumpidos
from tests.apoyo import RAIZ, segun_python
from tests.fallos.obrero import MARCA


class Obrero:
    """`hechos` holds the whole lines that the process has printed, or the receiver answered."""

    def __init__(self, trabajo, ronda, antes=()):
        self.proceso = subprocess.Popen(
            [*antes, sys.executable, "-m", "tests.fallos.obrero", trabajo, str(ronda)],
            cwd=RAIZ,
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
            encoding="utf-8",
            errors="replace",
        )
        self.hechos, self.errores, self.en_marcha = [], "", Event()
        saludo = self.proceso.stdout.readline().split()
        assert saludo, self.proceso.stderr.read()
        oir, argumentos = (
            (self._enviar, (int(saludo[1]), ronda)) if saludo[1:] else (self._leer, ())
        )
        self._hilo = Thread(target=oir, args=argumentos)
        self._hilo.start()

    def _anotar(self, *hecho):
        self.hechos.append(hecho)
        self.en_marcha.set()

    def _leer(self):
        for linea in self.proceso.stdout:
            if linea.endswith("\n"):
                self._anotar(*linea.split())

    def _enviar(self, puerto, ronda):
        cabeceras = {"Content-Type": "application/json", "Authorization": "Bearer token"}
        with closing(HTTPConnection("127.0.0.1", puerto, timeout=60)) as conexion:
            for n in count(1):
                traza = f"{ronda:08x}{n:024x}"
                try:
                    for span in spans(traza):  # the step and its root, in separate requests
                        cuerpo = json.dumps(
                            {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}
                        )
                        conexion.request("POST", "/v1/traces", cuerpo, cabeceras)
                        respuesta = conexion.getresponse()
                        if (texto := respuesta.read()) != b"{}":
                            self._anotar("rechazo", respuesta.status, texto.decode())
                            return
                except (OSError, HTTPException):
                    return
                self._anotar("turno", traza)
                self._anotar("paso", traza, 1)

    def matar(self):
        self.proceso.kill()
        return self.esperar()

    def esperar(self):
        with self.proceso:
            self._hilo.join()
            self.proceso.stdin.close()
            self.errores = self.proceso.stderr.read()
        return self.hechos


def spans(traza):
    for id, padre, clase in (("2", "1" * 16, "TOOL"), ("1", "", "AGENT")):
        atributos = {"openinference.span.kind": clase, "input.value": MARCA, "output.value": MARCA}
        yield {
            "traceId": traza,
            "spanId": id * 16,
            "parentSpanId": padre,
            "name": "leer",
            "startTimeUnixNano": 1790 * 10**15,
            "endTimeUnixNano": 1790 * 10**15 + 10**9,
            "attributes": [{"key": k, "value": {"stringValue": v}} for k, v in atributos.items()],
        }


def comprobar(hechos, harness):
    """Start as JMAX would afterwards, and find everything that was acknowledged."""
    pistas = segun_python(harness)
    with abrir() as base:
        cerrar_interrumpidos(base)
        calificaciones.cruzar(base)
        assert recuento.descuadres(base) == []
        with base.lectura() as con:
            assert copias.sana(con)
            assert con.execute("PRAGMA user_version").fetchone() == (esquema.version_actual(),)
            filas = con.execute(
                "SELECT id, chat_id, cumplio, estrellas, pasos,"
                " (SELECT count(*) FROM traza_pasos WHERE turno = t.n) FROM traza_turnos t"
            ).fetchall()
    assert [fila for fila in filas if fila[2] is None or fila[4] != fila[5]] == []
    turnos, chats = {fila[0]: fila for fila in filas}, {fila[1] for fila in filas if fila[2]}
    for hecho in hechos:
        match hecho:
            case "turno", id:
                assert turnos[id][2]
            case "paso", id, cuantos:
                assert turnos[id][4] >= int(cuantos)
            case "nota", id, estrellas:
                assert turnos[id][3] == int(estrellas)
            case "chat", chat:
                assert chat in chats
            case "borrado", id:
                assert id not in turnos
            case "pista", clave, n:
                assert int(pistas[clave]) >= int(n)
            case "copia", nombre:
                assert (copias.carpeta(base.ruta) / nombre).exists()
            case "formato", version:
                assert esquema.version_actual() >= int(version)
            case _:
                raise AssertionError(hecho)
    for copia in copias.listar(base.ruta):  # whatever is listed is whole
        with closing(copias.conectar(copia.ruta, base.clave, "ro")) as con:
            assert copias.sana(con)


def en_claro(carpeta):
    """The files that hold the conversations' marker."""
    return [r for r in carpeta.rglob("*") if r.is_file() and MARCA.encode() in r.read_bytes()]
