"""Backups: making one and checking it, listing them, and thinning the old ones."""

import os
import re
import shutil
from collections.abc import Callable, Hashable
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Event
from typing import Literal, cast

from jmax.almacen import fallos
from jmax.almacen.base import Conexion
from jmax.almacen.cerrojo import Cerrojo
from jmax.almacen.conexion import Detenido, comprobar_lo_leido, conectar, detenible
from jmax.idioma import _, marcar

Motivo = Literal["diaria", "manual", "formato", "sustituida"]
MOTIVOS: dict[Motivo, str] = {
    "diaria": marcar("Diaria"),
    "manual": marcar("Hecha a mano"),
    "formato": marcar("Antes de cambiar de formato"),
    "sustituida": marcar("La base que se sustituyó al restaurar"),
}
# The newest daily copy is kept for this many of each span, among the spans that have one.
CONSERVAR = 3
_TRAMOS: tuple[Callable[[datetime], Hashable], ...] = (
    lambda fecha: fecha.date(),
    lambda fecha: fecha.isocalendar()[:2],
    lambda fecha: (fecha.year, fecha.month),
)
_RESERVA = 100_000_000  # bytes that a copy leaves free, so that recording goes on
_PAGINAS_POR_VEZ = 2000
_SELLO = "%Y%m%dT%H%M%SZ"
_ESPERA_A_OTRA = 600.0


@dataclass(frozen=True, slots=True)
class Copia:
    ruta: Path
    fecha: datetime  # in this machine's zone
    motivo: Motivo
    bytes: int


def carpeta(base: Path) -> Path:
    return base.parent / "copias"


def listar(base: Path) -> list[Copia]:
    """Newest first. A file that someone renamed is theirs: it is neither listed nor thinned."""
    patron = rf"{re.escape(base.stem)}-(\d{{8}}T\d{{6}}Z)-({'|'.join(MOTIVOS)})"
    copias = []
    for ruta in carpeta(base).glob("*.db"):
        try:
            if partes := re.fullmatch(patron, ruta.stem):
                fecha = datetime.fromisoformat(partes[1]).astimezone()
                copias.append(Copia(ruta, fecha, cast(Motivo, partes[2]), ruta.stat().st_size))
        except (ValueError, OSError):  # no date after all, or thinned just now
            continue
    return sorted(copias, key=lambda copia: copia.fecha, reverse=True)


def sitio(base: Path, motivo: Motivo, ahora: datetime | None = None) -> Path:
    """A name that no copy has."""
    momento = (ahora or datetime.now()).astimezone(UTC)
    while (ruta := carpeta(base) / f"{base.stem}-{momento:{_SELLO}}-{motivo}.db").exists():
        momento += timedelta(seconds=1)
    return ruta


def copiar(base: Path, clave: str, motivo: Motivo, parar: Event | None = None) -> Path:
    """Others may keep writing meanwhile."""
    with fallos.traducidos(base), _cerrojo(base, _ESPERA_A_OTRA):
        return _copiar(base, clave, sitio(base, motivo), parar)


def copiar_si_toca(
    base: Path, clave: str, parar: Event | None = None, ahora: datetime | None = None
) -> Path | None:
    """Today's copy, unless there is one. Only a good new copy lets an old one go."""
    ahora = (ahora or datetime.now()).astimezone()

    def hecha() -> bool:
        return any(c.motivo == "diaria" and c.fecha.date() == ahora.date() for c in listar(base))

    if hecha():
        return None
    with fallos.traducidos(base), _cerrojo(base, 0):
        if hecha():
            return None
        nueva = _copiar(base, clave, sitio(base, "diaria", ahora), parar)
        for copia in sobrantes(listar(base)):
            if copia.ruta != nueva:  # which is not the newest if the clock went back
                copia.ruta.unlink()
    return nueva


def sobrantes(copias: list[Copia]) -> list[Copia]:
    """Of a list as `listar` gives it. Only daily copies are ever thinned."""
    diarias = [copia for copia in copias if copia.motivo == "diaria"]
    quedan: set[Copia] = set()
    for tramo in _TRAMOS:
        ultimas = {tramo(copia.fecha): copia for copia in reversed(diarias)}
        quedan.update(list(ultimas.values())[-CONSERVAR:])
    return [copia for copia in diarias if copia not in quedan]


def _cerrojo(base: Path, espera: float) -> Cerrojo:
    return Cerrojo(carpeta(base) / f"{base.stem}.lock", espera=espera)


def _copiar(base: Path, clave: str, destino: Path, parar: Event | None) -> Path:
    provisional = carpeta(base) / f"{base.stem}.parcial"
    volcar(base, clave, provisional, clave, parar)
    return provisional.replace(destino)


def volcar(
    de: Path, su_clave: str, a: Path, clave: str, parar: Event | None = None, diario: str = "DELETE"
) -> None:
    """Write the database `de` as the one file `a`, checked and synced, or leave no such file."""
    a.unlink(missing_ok=True)
    if shutil.disk_usage(a.parent).free < de.stat().st_size + _RESERVA:
        raise fallos.ErrorBase(
            _("No hay sitio en {carpeta} para una copia. Libera espacio.", carpeta=a.parent)
        )

    def mirar(*_avance: int) -> None:
        if parar and parar.is_set():
            raise Detenido

    try:
        with closing(conectar(de, su_clave, "ro")) as origen:
            origen.execute("BEGIN")  # one view throughout; else each write would restart it
            origen.execute("SELECT count(*) FROM sqlite_schema").fetchall()
            with closing(conectar(a, clave, "rwc")) as destino:
                destino.execute("PRAGMA journal_mode = OFF")
                origen.backup(destino, pages=_PAGINAS_POR_VEZ, progress=mirar)
            comprobar_lo_leido(origen)
        with closing(conectar(a, clave, "rw")) as destino:  # anew, to read it from the file
            with detenible(destino, parar):
                if not sana(destino):
                    raise fallos.BaseDanada(de)
            destino.execute(f"PRAGMA journal_mode = {diario}")
        with a.open("r+b") as archivo:
            os.fsync(archivo.fileno())
    except BaseException:
        a.unlink(missing_ok=True)
        raise


def sana(con: Conexion) -> bool:
    """Reads every page in use, and so also checks each one's seal."""
    return bool(con.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)])
