"""What the comparison asks of each product, and what the two servers share."""

import json
import os
import signal
import socket
import sqlite3
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

PAGINA = 50
_PACIENCIA = 600


class Totales(NamedTuple):
    turnos: int
    fallidos: int
    herramientas_fallidas: int


class Producto(ABC):
    nombre: ClassVar[str]
    cabeceras: ClassVar[dict[str, str]] = {}
    base: Path

    def __init__(self, carpeta: Path) -> None:
        self.carpeta = carpeta
        self.puerto = puerto_libre()
        self.proceso: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def escuchar(self) -> None:
        """Start its process, and return when it can take traces."""

    @abstractmethod
    def guardadas(self) -> int:
        """How many whole traces are in its file."""

    @abstractmethod
    def preparar(self) -> float:
        """Get ready for queries on what is stored. Returns its seconds to start."""

    @abstractmethod
    def memoria(self) -> float: ...

    @abstractmethod
    def cifras(self, desde: float, hasta: float) -> Totales:
        """The figures for each model and tool, added up."""

    @abstractmethod
    def ultimas(self, palabra: str = "") -> int:
        """How many of the latest `PAGINA` it gives; with `palabra`, of those that have it."""

    @abstractmethod
    def calificar(self, traza: str) -> None: ...

    def pedir(
        self, camino: str, cuerpo: bytes | None = None, **cabeceras: str
    ) -> tuple[int, bytes]:
        with closing(HTTPConnection("127.0.0.1", self.puerto, timeout=_PACIENCIA)) as conexion:
            conexion.request(
                "POST" if cuerpo else "GET", camino, cuerpo, self.cabeceras | cabeceras
            )
            respuesta = conexion.getresponse()
            return respuesta.status, respuesta.read()

    def lanzar(self, orden: list[object], entorno: dict[str, str], salud: str) -> None:
        with (self.carpeta / "registro").open("ab") as registro:
            self.proceso = subprocess.Popen(
                list(map(str, orden)),
                env=entorno,
                cwd=self.carpeta,
                stdout=registro,
                stderr=registro,
                start_new_session=True,
            )
        while self.proceso.poll() is None:
            with suppress(OSError):
                if self.pedir(salud)[0] < 500:
                    return
            time.sleep(0.02)
        raise SystemExit(f"{self.nombre} did not start:\n{(self.carpeta / 'registro').read_text()}")

    def parar(self) -> None:
        if self.proceso:
            with suppress(ProcessLookupError):
                os.killpg(self.proceso.pid, signal.SIGTERM)
            self.proceso.wait()
            self.proceso = None


class Par(Producto):
    """A server on SQLite, from an environment of its own."""

    requisitos: ClassVar[tuple[str, ...]]

    def __init__(self, carpeta: Path, entornos: Path) -> None:
        super().__init__(carpeta)
        self.entorno = entornos.absolute() / self.nombre.lower()
        self.variables = {
            "PATH": f"{self.entorno / 'bin'}{os.pathsep}{os.defpath}",
            "HOME": str(carpeta),
            "LANG": "C.UTF-8",
            # Nothing may call home, or look for a cloud.
            "DO_NOT_TRACK": "1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
            "FASTMCP_CHECK_FOR_UPDATES": "off",
        }

    def sql(self, sentencia: str) -> Any:
        with closing(sqlite3.connect(self.base, timeout=_PACIENCIA)) as con:
            return con.execute(sentencia).fetchone()

    def json(self, camino: str, cuerpo: object) -> Any:
        tipo = {"Content-Type": "application/json"}
        estado, respuesta = self.pedir(camino, json.dumps(cuerpo).encode(), **tipo)
        if estado != 200:
            raise SystemExit(f"{self.nombre} answered {estado}: {respuesta[:300]!r}")
        return json.loads(respuesta)

    def guardadas(self) -> int:
        return int(self.sql("SELECT count(*) / 7 FROM spans")[0])

    def preparar(self) -> float:
        self.parar()
        self.sql("ANALYZE")  # without statistics, a search takes the wrong index
        self.sql("PRAGMA wal_checkpoint(TRUNCATE)")
        tiempos = []
        for _vez in range(3):
            self.parar()
            comienzo = time.perf_counter()
            self.escuchar()
            tiempos.append(time.perf_counter() - comienzo)
        time.sleep(15)  # it goes on starting after it answers
        return sorted(tiempos)[1]

    def memoria(self) -> float:
        """What its processes hold now, in MB. Pages that they share count once."""
        total = 0
        for estado in Path("/proc").glob("[0-9]*/smaps_rollup"):
            with suppress(OSError):
                if self.proceso and os.getsid(int(estado.parent.name)) == self.proceso.pid:
                    total += int(estado.read_text().partition("\nPss:")[2].split()[0])
        return total / 1024


def puerto_libre() -> int:
    with socket.create_server(("127.0.0.1", 0)) as enchufe:
        return int(enchufe.getsockname()[1])
