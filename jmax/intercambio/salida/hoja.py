"""CSV as Excel opens it with a double click: one row a turn."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator

from jmax.core.turno import extracto
from jmax.idioma import idioma
from jmax.intercambio.salida.seleccion import Saliente

MAX_FILAS = 1_048_575  # a sheet's, less the header
MAX_CELDA = 32_000  # of Excel's 32,767 UTF-16 units
COLUMNAS = (
    *("id", "origen", "modelo", "donde", "inicio", "cumplio", "interrumpido", "agotado", "pasos"),
    *("fallos", "segundos", "silencio", "tokens", "estrellas", "puntaje", "chat", "respuesta_id"),
    *("herramientas", "firmas"),
)
CON_TEXTO = ("pregunta", "respuesta", "comentario", "errores")
_MARCA_DECIMAL_DE_WINDOWS = 0x0E

_FORMULA = re.compile(r"[\t\r]|[\s\ufeff]*[-=+@－＝＋＠]")
# An Excel that expects the other separator ignores the quotes, and starts cells inside a text.
# Such a cell runs on into the next texts, so only a plain line that ends here is left: a list item.
_FORMULA_DENTRO = re.compile(r'(?<=[,;\r\n])(?="*+(?:=|[-+@](?![^\r\n(|]{0,256}[\r\n])))')
# An id that Excel would turn into another number, or into a date.
_PARECE_NUMERO = re.compile(r"0\d+|\d{12,}|\d+[eE][-+]?\d+|\d+(?:[-/:.,]\d+){1,2}")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def usa_coma() -> bool:
    """Excel follows Windows' region, not its language: Mexico writes a point, Spain a comma."""
    if sys.platform == "win32":
        import ctypes

        marca = ctypes.create_unicode_buffer(8)
        ctypes.windll.kernel32.GetLocaleInfoEx(None, _MARCA_DECIMAL_DE_WINDOWS, marca, len(marca))
        return marca.value == ","
    return idioma() == "es"


def filas(salientes: Iterable[Saliente], *, con_texto: bool, coma: bool) -> Iterator[bytes]:
    """With `coma` as the decimal mark, a semicolon separates the cells."""
    papel = io.StringIO()
    escritor = csv.writer(papel, delimiter=";" if coma else ",")

    def fila(celdas: Iterable[object]) -> bytes:
        papel.seek(0)
        papel.truncate()
        escritor.writerow([_celda(celda, coma) for celda in celdas])
        return papel.getvalue().encode()

    yield "\ufeff".encode() + fila(COLUMNAS + CON_TEXTO * con_texto)
    for saliente in salientes:
        t = saliente.turno
        inicio = t.inicio and f"{t.inicio.astimezone():%Y-%m-%d %H:%M:%S}"
        celdas = [
            *(t.id, t.origen, t.modelo, t.donde, inicio, t.cumplio, t.interrumpido, t.agotado),
            *(len(t.pasos), sum(not p.ok for p in t.pasos), t.segundos, t.silencio, t.tokens),
            *(saliente.estrellas, saliente.puntaje, t.chat, t.respuesta_id),
            " > ".join(p.herramienta for p in t.pasos),
            " | ".join(dict.fromkeys(p.firma for p in t.pasos if p.firma)),
        ]
        if con_texto:
            errores = "\n".join(f"{p.herramienta}: {p.error}" for p in t.pasos if p.error)
            celdas += [t.pregunta, t.respuesta, saliente.comentario, errores]
        yield fila(celdas)


def _celda(valor: object, coma: bool) -> object:
    if isinstance(valor, str):
        return _como_texto(valor)
    if isinstance(valor, float):
        numero = f"{valor:z.6f}".rstrip("0").rstrip(".")
        return numero.replace(".", ",") if coma else numero
    return int(valor) if isinstance(valor, bool) else valor


def _como_texto(texto: str) -> str:
    texto = _CONTROL.sub(" ", texto)
    if len(texto) > MAX_CELDA // 2:
        texto = extracto(texto, MAX_CELDA if max(texto) <= "\uffff" else MAX_CELDA // 2)
    if len(texto := _FORMULA_DENTRO.sub("'", texto)) > MAX_CELDA + 500:
        texto = _FORMULA_DENTRO.sub("'", texto[: MAX_CELDA + 500])
    return f"'{texto}" if _FORMULA.match(texto) or _PARECE_NUMERO.fullmatch(texto) else texto
