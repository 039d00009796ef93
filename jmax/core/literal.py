"""Reading and editing the `_HINTS` literal in a Python file's bytes, without running it."""

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Mapping

from jmax.errores import ErrorJmax
from jmax.idioma import _

MAX_BYTES = 8 * 1024 * 1024
_NOMBRE = "_HINTS"
# All that can stand between two strings of the literal.
_RELLENO = re.compile(rb"(?:[\s\\]|#[^\r\n]*)*+")
_FIN_DE_LINEA = re.compile(rb"\r\n|\n|\r")
_RESTO_DE_LINEA = re.compile(rb"[ \t]*(#[^\r\n]*)?(?:\r\n|\n|\r)")
_ESCAPES = {'"': '\\"', "\\": "\\\\"}


class HarnessRoto(ErrorJmax):
    """The file is not Python, or its `_HINTS` is not a plain literal."""

    def __init__(self, linea: int, causa: str) -> None:
        self.linea = linea
        super().__init__(
            _(
                "harness.py tiene un error en la línea {linea}: {causa}. Hasta que lo corrijas "
                "siguen en uso las últimas pistas buenas, y no se escribe en él.",
                linea=linea,
                causa=causa,
            )
        )


def leer(contenido: bytes) -> dict[str, str]:
    return _Literal(_decodificar(contenido)[0]).pistas


def como_texto(contenido: bytes) -> str:
    return _decodificar(contenido)[0].decode()


def editar(contenido: bytes, cambios: Mapping[str, str | None]) -> bytes:
    """Set each key's text, or remove the key for None, and keep every other byte."""
    fuente, codificacion = _decodificar(contenido)
    literal = _Literal(fuente)
    esperadas = {k: v for k, v in {**literal.pistas, **cambios}.items() if v is not None}
    for clave, texto in cambios.items():
        while literal.pistas.get(clave) != texto:  # a key typed twice is removed twice
            literal = _Literal(
                literal.quitar(clave) if texto is None else literal.poner(clave, texto)
            )
    # Only our own strings can hold what the encoding lacks, and there an escape means the same.
    nuevo = literal.fuente.decode().encode(codificacion, "backslashreplace")
    if leer(nuevo) != esperadas:
        raise ErrorJmax(_("La codificación de harness.py no admite ese texto. Guárdalo en UTF-8."))
    return nuevo


def _decodificar(contenido: bytes) -> tuple[bytes, str]:
    """The source in UTF-8, which `ast` counts columns in, and the file's own encoding."""
    if len(contenido) > MAX_BYTES:
        raise HarnessRoto(1, _("ocupa más de {n} MB", n=MAX_BYTES >> 20))
    try:
        codificacion = tokenize.detect_encoding(io.BytesIO(contenido).readline)[0]
        return contenido.decode(codificacion).encode(), codificacion
    except (SyntaxError, LookupError, UnicodeError) as error:
        linea = contenido.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise HarnessRoto(linea, _("el archivo no está guardado en UTF-8")) from error


def _cadena(texto: str) -> bytes:
    letras = (_ESCAPES.get(c, c) if c.isprintable() else repr(c)[1:-1] for c in texto)
    return f'"{"".join(letras)}"'.encode()


class _Literal:
    def __init__(self, fuente: bytes) -> None:
        self.fuente = fuente
        self._dict = _buscar(fuente)
        self._lineas = [0, *(fin.end() for fin in _FIN_DE_LINEA.finditer(fuente))]
        self._claves: list[str] = []
        self.pistas: dict[str, str] = {}
        for clave, valor in zip(self._dict.keys, self._dict.values, strict=True):
            self._claves.append(_texto_de(clave, valor))
            self.pistas[self._claves[-1]] = _texto_de(valor, valor)

    def poner(self, clave: str, texto: str) -> bytes:
        if clave in self.pistas:
            inicio, fin = self._tramo(self._dict.values[self._indice(clave)])
            return self.fuente[:inicio] + _cadena(texto) + self.fuente[fin:]
        fuente = self.fuente
        salto = hallado[0] if (hallado := _FIN_DE_LINEA.search(fuente)) else b"\n"
        cierre = self._tramo(self._dict)[1] - 1
        entrada = _cadena(clave) + b": " + _cadena(texto) + b","
        sangria = b"    "
        if self._claves:
            inicio, fin, con_coma = self._entrada(len(self._claves) - 1)
            sangria = self._margen(inicio) or sangria
            if not con_coma:
                fuente, cierre = fuente[:fin] + b"," + fuente[fin:], cierre + 1
        margen = self._margen(self._tramo(self._dict)[1] - 1)
        if margen is None:  # the brace shares its line
            return fuente[:cierre] + salto + sangria + entrada + salto + fuente[cierre:]
        linea = cierre - len(margen)
        return fuente[:linea] + sangria + entrada + salto + fuente[linea:]

    def quitar(self, clave: str) -> bytes:
        inicio, fin, _con_coma = self._entrada(self._indice(clave))
        margen, resto = self._margen(inicio), _RESTO_DE_LINEA.match(self.fuente, fin)
        if resto and resto[1]:
            fin = resto.start(1)  # the user's comment stays
        elif resto and margen is not None:
            inicio, fin = inicio - len(margen), resto.end()
        return self.fuente[:inicio] + self.fuente[fin:]

    def _indice(self, clave: str) -> int:
        return len(self._claves) - 1 - self._claves[::-1].index(clave)

    def _tramo(self, nodo: ast.expr) -> tuple[int, int]:
        assert nodo.end_lineno is not None and nodo.end_col_offset is not None
        return (
            self._lineas[nodo.lineno - 1] + nodo.col_offset,
            self._lineas[nodo.end_lineno - 1] + nodo.end_col_offset,
        )

    def _entrada(self, i: int) -> tuple[int, int, bool]:
        """Where entry `i` starts and ends, with its brackets and comma, and if it has a comma."""
        anterior = self._final(i - 1)[0] if i else self._tramo(self._dict)[0] + 1
        return self._tras_el_relleno(anterior), *self._final(i)

    def _final(self, i: int) -> tuple[int, bool]:
        fin = self._tramo(self._dict.values[i])[1]
        while (signo := self.fuente[(sitio := self._tras_el_relleno(fin))]) in b"),":
            fin = sitio + 1
            if signo == ord(","):
                return fin, True
        return fin, False

    def _tras_el_relleno(self, sitio: int) -> int:
        return relleno.end() if (relleno := _RELLENO.match(self.fuente, sitio)) else sitio

    def _margen(self, sitio: int) -> bytes | None:
        """The indentation before `sitio`, or None if something else precedes it on its line."""
        antes = self.fuente[:sitio]
        margen = antes[max(antes.rfind(b"\n"), antes.rfind(b"\r")) + 1 :]
        return None if margen.strip() else margen


def _texto_de(nodo: ast.expr | None, vecino: ast.expr) -> str:
    if isinstance(nodo, ast.Constant) and isinstance(nodo.value, str):
        return nodo.value
    raise HarnessRoto(
        (nodo or vecino).lineno, _("en _HINTS solo puede haber textos entre comillas")
    )


def _buscar(fuente: bytes) -> ast.Dict:
    try:
        with warnings.catch_warnings(action="ignore"):  # such as a lone backslash, which is legal
            modulo = ast.parse(fuente.decode())
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        causa = error.msg if isinstance(error, SyntaxError) else type(error).__name__
        raise HarnessRoto(getattr(error, "lineno", None) or 1, causa) from error
    hallado = None
    for sentencia in modulo.body:
        match sentencia:
            case (
                ast.Assign(targets=[ast.Name(id=nombre)], value=ast.Dict() as valor)
                | ast.AnnAssign(target=ast.Name(id=nombre), value=ast.Dict() as valor)
            ) if nombre == _NOMBRE and hallado is None:
                hallado = valor
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.Expr() | ast.Delete() if (
                _la_cambia(sentencia)
            ):
                raise HarnessRoto(
                    sentencia.lineno, _("_HINTS tiene que ser un único diccionario literal")
                )
    if hallado is None:
        raise HarnessRoto(1, _("falta el diccionario _HINTS"))
    return hallado


def _la_cambia(sentencia: ast.stmt) -> bool:
    """Whether Python would end up with other hints than those in the literal."""
    for nodo in ast.walk(sentencia):
        match nodo:
            case (
                ast.Name(id=nombre, ctx=ast.Store() | ast.Del())
                | ast.Subscript(value=ast.Name(id=nombre), ctx=ast.Store() | ast.Del())
                | ast.Attribute(value=ast.Name(id=nombre), attr="update" | "pop" | "setdefault")
            ) if nombre == _NOMBRE:
                return True
    return False
