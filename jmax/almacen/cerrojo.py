"""A lock between processes that the system releases when its holder dies."""

from pathlib import Path

import sqlcipher3


class Cerrojo:
    """SQLite's own file lock on an empty file, which works alike on every system."""

    def __init__(self, ruta: Path, *, espera: float = 10.0) -> None:
        """Take the lock, or raise `sqlcipher3.OperationalError` after `espera` seconds."""
        ruta.parent.mkdir(parents=True, exist_ok=True)
        self._con = sqlcipher3.connect(
            ruta, timeout=espera, isolation_level=None, check_same_thread=False
        )
        try:
            self._con.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except BaseException:
            self._con.close()
            raise

    def soltar(self) -> None:
        self._con.close()

    def __enter__(self) -> None:
        return None

    def __exit__(self, *_excepcion: object) -> None:
        self.soltar()


def de_la_base(base: Path) -> Path:
    """The lock for work on the whole file: creating, migrating, compacting or restoring it."""
    return base.with_suffix(".lock")


def tomado(ruta: Path) -> bool:
    """Whether a living process holds the lock."""
    if not ruta.exists():
        return False
    try:
        Cerrojo(ruta, espera=0).soltar()
    except sqlcipher3.OperationalError:
        return True
    return False
