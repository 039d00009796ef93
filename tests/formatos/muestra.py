"""Makes the sample database of the current format, with something of each kind.

python -m tests.formatos.muestra    # once for each new format; an existing sample is never remade
"""

import io
import json
import os
import shutil
import sys
from contextlib import redirect_stdout
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from jmax.almacen import notas
from jmax.almacen.apertura import abrir
from jmax.cli import main
from jmax.core.apartados import apartar
from jmax.core.registro import Registro
from jmax.intercambio.otlp import buzon, textual
from tests.apoyo import CLAVE, HARNESS, NO_EXISTE, cargar, desde_fuera, mal, resuelto, turno
from tests.trazas import cuerpo, recuperada

AQUI = Path(__file__).parent


def orden(*argumentos):
    with redirect_stdout(io.StringIO()) as salida:
        assert main(list(map(str, argumentos))) == 0
    return salida.getvalue()


def recibir(base, spans):
    return buzon.guardar(base, textual.leer(cuerpo(spans)).trazas)


def leer(texto):
    def en_utc(objeto):
        if objeto.get("inicio"):
            objeto["inicio"] = datetime.fromisoformat(objeto["inicio"]).astimezone(UTC).isoformat()
        return objeto

    return json.loads(texto, object_hook=en_utc)


def contenido(carpeta):
    """What the commands say of the data, leaving out what depends on the day that they run."""
    orden("exportar", carpeta / "todo.jsonl", "--con-texto")
    panel = leer(orden("traza", "--json"))
    secciones = ("herramientas", "pistas", "huecos", "escalera", "calificaciones", "turnos")
    return {
        "exportado": list(map(leer, (carpeta / "todo.jsonl").read_bytes().splitlines())),
        **{seccion: panel[seccion] for seccion in secciones},
    }


def llenar(base):
    with Registro(base) as registro:
        with registro.turno("qwen3", "¿Dónde está la cigüeña?", donde="local", id="vivo") as vivo:
            pista = registro.pista("fs_read", NO_EXISTE)
            vivo.paso("fs_read", {"path": "a"}, error=NO_EXISTE, pista=pista, peldano="recordar")
            vivo.paso("fs_search", {"pattern": "a"}, resultado="nido/a", segundos=0.5, tokens=40)
            vivo.desatascado()
            vivo.responder("En el nido.")
        registro.aprender_de("piloto")
    fecha = {"inicio": "2026-11-02T12:00:00Z", "segundos": 12.5}
    cortado = turno(4, mal("bash", "permiso denegado"), cumplio=False, agotado="tope de 1 pasos")
    cargar(base, *(resuelto(n, **fecha) for n in range(4)), cortado, origen="piloto")
    recibir(base, recuperada(1)[1:] + recuperada(2)[:-1])  # each lacks a span
    apartar(base, "hueco", "bash:permiso denegado", 3)
    notas.guardar(base, "muestra", "una nota")
    orden("calificar", "vivo", "vivo", 5, "--comentario", "Muy bien")
    orden("calificar", "todavía", "no", 2)
    orden("topes", "fijar", "qwen3", "pasos=7")
    orden("pistas", "promover", "fs_list", "--texto", "Mira la carpeta de arriba.")


if __name__ == "__main__":
    with TemporaryDirectory(prefix="jmax-") as casa:
        (harness := Path(casa, "harness.py")).write_bytes(HARNESS)
        os.environ.update(JMAX_HOME=casa, JMAX_DB_KEY=CLAVE, JMAX_HARNESS=str(harness))
        with abrir() as abierta:
            llenar(abierta)
        [(formato,)] = desde_fuera(abierta.ruta, "PRAGMA user_version")
        if (muestra := AQUI / f"{formato:03}.db").exists():
            sys.exit(f"{muestra} exists")
        shutil.copy(abierta.ruta, muestra)
        texto = json.dumps(contenido(Path(casa)), ensure_ascii=False, indent=1)
        muestra.with_suffix(".json").write_text(texto + "\n", "utf-8")
