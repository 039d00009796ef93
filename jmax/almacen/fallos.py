"""Each way in which a database can be unusable, with its plain message."""

import hashlib
import hmac
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import sqlcipher3

from jmax.errores import ErrorJmax
from jmax.idioma import _

PAGINA = 4096
_SAL = 16
_SELLO = 64
# SQLCipher reports a page that fails its check as a bare "SQL logic error".
_DANOS = (
    *("malformed", "not a database", "corrupt", "SQL logic error", "no such table"),
    "vtable constructor failed",
)


class ErrorBase(ErrorJmax):
    """The database cannot be used as asked."""


class FalloDeClave(ErrorBase):
    """The key is missing, malformed, unreadable or not this file's."""


class BaseAusente(ErrorBase):
    def __init__(self, ruta: Path) -> None:
        super().__init__(_("Todavía no hay ninguna base de datos en {ruta}.", ruta=ruta))


class BaseAjena(ErrorBase):
    def __init__(self, ruta: Path, tablas: Mapping[str, Sequence[str]]) -> None:
        lista = "".join(f"\n  {tabla}({', '.join(cols)})" for tabla, cols in tablas.items())
        super().__init__(
            _(
                "{ruta} es una base de datos de otro programa y no se ha tocado. Muévela o elige "
                "otra carpeta con JMAX_HOME; si es de otro JMAX, «jmax traer» copia después sus "
                "turnos. Tablas y columnas que contiene:{tablas}",
                ruta=ruta,
                tablas=lista or " " + _("ninguna"),
            )
        )


class BaseMasNueva(ErrorBase):
    def __init__(self, ruta: Path, version: int, conocida: int) -> None:
        super().__init__(
            _(
                "{ruta} viene de una versión más nueva de JMAX (formato {version}; esta lee hasta "
                "el {conocida}) y no se ha tocado. Actualiza JMAX para abrirla.",
                ruta=ruta,
                version=version,
                conocida=conocida,
            )
        )


class BaseDanada(ErrorBase):
    def __init__(self, ruta: Path) -> None:
        super().__init__(
            _(
                "La base de datos {ruta} está dañada y no se ha tocado. Restaura una copia de "
                "seguridad, en la ventana o con «jmax copias restaurar».",
                ruta=ruta,
            )
        )


class BaseBloqueada(ErrorBase):
    def __init__(self, ruta: Path) -> None:
        super().__init__(
            _(
                "Otro programa tiene bloqueada la base de datos {ruta}. No se ha cambiado nada: "
                "ciérralo o espera a que acabe, y vuelve a intentarlo.",
                ruta=ruta,
            )
        )


@contextmanager
def traducidos(ruta: Path) -> Iterator[None]:
    """Inside it, a fault of the environment comes out with its message."""
    try:
        yield
    except (sqlcipher3.Error, OSError) as error:
        if fallo := traducir(error, ruta):
            raise fallo from error
        raise


def traducir(error: BaseException, ruta: Path) -> ErrorBase | None:
    """The message for a fault of the environment; None for a bug, which must not be hidden."""
    texto = str(error)
    if isinstance(error, OSError):
        texto = error.strerror or texto
    elif not isinstance(error, sqlcipher3.DatabaseError):
        return None
    elif "locked" in texto:
        return BaseBloqueada(ruta)
    elif any(indicio in texto for indicio in _DANOS):
        return BaseDanada(ruta)
    elif not any(s in texto for s in ("disk", "readonly", "unable to open")):
        return None
    return ErrorBase(
        _(
            "No se puede usar {ruta} ({causa}). Comprueba el espacio libre del disco y los "
            "permisos de la carpeta.",
            ruta=ruta,
            causa=texto,
        )
    )


def por_que_no_descifra(ruta: Path, claves: Sequence[str]) -> ErrorBase:
    """Tell a wrong key from a damaged first page, which look the same to SQLCipher."""
    with ruta.open("rb") as archivo:
        cabeza = archivo.read(4 * PAGINA)
    if ruta.stat().st_size % PAGINA or any(_sella_una_pagina(cabeza, c) for c in claves):
        return BaseDanada(ruta)
    return FalloDeClave(
        _(
            "La clave no abre {ruta}, y el archivo no se ha tocado. Se cifró con otra clave: "
            "usa su clave de recuperación, en la ventana o con «jmax recuperacion usar», o entra "
            "con el usuario que creó la base.",
            ruta=ruta,
        )
    )


def _sella_una_pagina(cabeza: bytes, clave: str) -> bool:
    """Check the pages after the first against their HMAC, by SQLCipher 4's file format."""
    sal = bytes(byte ^ 0x3A for byte in cabeza[:_SAL])
    llave = hashlib.pbkdf2_hmac("sha512", bytes.fromhex(clave), sal, 2, 32)
    for indice in range(1, len(cabeza) // PAGINA):
        pagina = cabeza[indice * PAGINA : (indice + 1) * PAGINA]
        sellado = pagina[:-_SELLO] + (indice + 1).to_bytes(4, "little")
        if hmac.digest(llave, sellado, "sha512") == pagina[-_SELLO:]:
            return True
    return False
