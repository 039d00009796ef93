"""A throw-away database of simulated use, with its own copy of `harness.py`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from jmax.almacen.apertura import abrir
from jmax.almacen.clave import clave_al_azar
from jmax.core.archivo import Archivo
from jmax.core.lugar import Lugar
from jmax.demo.simulacion import simular


@contextmanager
def demo(ahora: datetime | None = None) -> Iterator[Lugar]:
    """The key lives only in memory, and the files go when the block ends."""
    with TemporaryDirectory(prefix="jmax-demo-", ignore_cleanup_errors=True) as carpeta:
        harness = Path(carpeta, "harness.py")
        harness.write_bytes(Archivo().de_serie())
        lugar = Lugar(Path(carpeta, "jmax.db"), clave_al_azar(), harness)
        with abrir(lugar.base, clave=lugar.clave) as base:
            simular(base, harness, ahora or datetime.now().astimezone())
        yield lugar
