"""What the commands that move turns say and ask while they work."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from getpass import getpass

_ANCHO = 60


@contextmanager
def progreso() -> Iterator[Callable[[object], None]]:
    """Gives the function that shows how far it has got, on one line and only at a terminal."""

    def mostrar(estado: object) -> None:
        if sys.stderr.isatty():
            print(f"{estado!s:{_ANCHO}}", end="\r", file=sys.stderr, flush=True)

    try:
        yield mostrar
    finally:
        mostrar("")


def hay_alguien() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty()


def pedir_secreto(pregunta: str) -> str:
    """From the terminal, unseen, or else a line of stdin. An argument could be read by others."""
    if hay_alguien():
        try:
            return getpass(f"{pregunta}: ")
        except EOFError:
            return ""
    linea = sys.stdin.buffer.readline(10_000) if sys.stdin else b""
    return linea.decode("utf-8-sig", "replace").rstrip("\r\n")
