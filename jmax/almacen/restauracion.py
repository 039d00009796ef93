"""Putting a backup in the database's place. What was there is kept among the backups."""

import shutil
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from jmax.almacen import copias, fallos
from jmax.almacen.apertura import existe, reconocer
from jmax.almacen.cerrojo import Cerrojo, de_la_base
from jmax.almacen.clave import clave_para_una_base_nueva
from jmax.almacen.conexion import conectar
from jmax.errores import ErrorJmax
from jmax.idioma import _


class OtraClave(ErrorJmax):
    """This machine's key does not open the file, so its recovery key is needed."""


@dataclass(frozen=True, slots=True)
class Restaurada:
    de: Path
    anterior: Path | None  # where the database that it replaced now is
    recifrada: bool  # this machine already had another key, which now applies

    def __str__(self) -> str:
        frases = [_("Datos recuperados de {ruta}.", ruta=self.de)]
        if self.anterior:
            frases.append(_("La base anterior queda en {ruta}.", ruta=self.anterior))
        if self.recifrada:
            frases.append(
                _(
                    "Ahora van cifrados con la clave de este equipo: guarda su clave de "
                    "recuperación, que es otra."
                )
            )
        return " ".join(frases)


def restaurar(base: Path, de: Path | None = None, recuperacion: str | None = None) -> Restaurada:
    """Restore the file `de`, or else the newest good backup. Nobody may have `base` open.

    With `de` equal to `base`, it brings back a database whose key this machine has lost.
    """
    if de is not None:
        return _restaurar(base, de.absolute(), recuperacion)
    primero = None
    for copia in copias.listar(base):
        if copia.motivo != "sustituida":
            try:
                return _restaurar(base, copia.ruta, recuperacion)
            except (fallos.BaseDanada, OtraClave) as error:
                primero = primero or error
    raise primero or ErrorJmax(_("No hay ninguna copia en {ruta}.", ruta=copias.carpeta(base)))


def _restaurar(base: Path, de: Path, recuperacion: str | None) -> Restaurada:
    if not de.is_file() or not de.stat().st_size:
        raise ErrorJmax(_("No existe el archivo {ruta}.", ruta=de))
    with fallos.traducidos(de):
        suya = _clave_de(de, recuperacion)
    with fallos.traducidos(base), Cerrojo(de_la_base(base)):
        clave = clave_para_una_base_nueva(suya).lower()
        if de == base and clave == suya:
            return Restaurada(de, None, False)
        _comprobar_que_esta_libre(base)
        nueva = base.with_suffix(".nueva")
        with fallos.traducidos(de):
            copias.volcar(de, suya, nueva, clave, diario="WAL")
        try:
            _comprobar_que_esta_libre(base)  # again, as a large copy takes a while
            anterior = _apartar(base)
            nueva.replace(base)
        finally:
            nueva.unlink(missing_ok=True)
    return Restaurada(de, anterior, clave != suya)


def _clave_de(de: Path, recuperacion: str | None) -> str:
    try:
        return reconocer(de, recuperacion)[0].lower()
    except fallos.FalloDeClave as error:
        if recuperacion:
            texto = _("Esa clave de recuperación no abre {ruta}. No se ha cambiado nada.", ruta=de)
        else:
            texto = _(
                "La clave de este equipo no abre {ruta}. Si es una copia de JMAX, hace falta su "
                "clave de recuperación.",
                ruta=de,
            )
        raise OtraClave(texto) from error


def _comprobar_que_esta_libre(base: Path) -> None:
    """A process that has the old file open would go on writing turns that nobody sees.

    Another program's database, or a newer one, is refused here too.
    """
    try:
        with fallos.traducidos(base):
            if existe(base):
                clave, _version = reconocer(base, None)
                with closing(conectar(base, clave, "rw")) as con:
                    con.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    except (fallos.BaseDanada, fallos.FalloDeClave):
        pass  # nobody else can have opened it either


def _apartar(base: Path) -> Path | None:
    """By copying, so that the database's place is never empty."""
    diario = Path(f"{base}-wal")
    destino = None
    if base.exists():
        destino = copias.sitio(base, "sustituida")
        destino.parent.mkdir(exist_ok=True)
        if diario.exists() and diario.stat().st_size:
            shutil.copyfile(diario, f"{destino}-wal")
        shutil.copyfile(base, destino.with_suffix(".parcial"))
        destino.with_suffix(".parcial").replace(destino)
    # SQLite would replay them into the new file.
    diario.unlink(missing_ok=True)
    Path(f"{base}-shm").unlink(missing_ok=True)
    return destino
