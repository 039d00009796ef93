"""An error's signature: what stays the same each time the same thing goes wrong."""

import re
import unicodedata
from functools import lru_cache

PALABRAS = 7
# Only this much is read at each end of an error, and of its key line, so the cost is bounded.
_EXTREMO = 4000
_LINEA = 400
_PALABRA = 40

_ARTICULOS = frozenset(
    ["a", "an", "the", "el", "la", "los", "las", "un", "una", "unos", "unas", "lo"]
)
# Left dangling at the end once the value that followed has gone.
_ENLACES = frozenset(["in", "on", "at", "for", "of", "to", "or", "with", "en", "de", "para", "con"])

_ADORNOS = re.compile(
    r"\x1b\[[0-9;?]{0,30}[A-Za-z]|</?[\w-]{0,30}(?:error|stderr|stdout|output|result)>", re.I
)
_RUIDO = re.compile(
    r"""\W{0,3}(?:error:\s)?(?:(?:command|process|proceso)\s(?:\w+\s){1,2}(?:with|con)\s)?
        (?:exit\s?(?:code|status)|return\s?code|code|c[oó]digo(?:\sde\ssalida)?)\W{0,3}-?\d+\W*$
      | (?:npm\s|\W{0,2})(?:warn(?:ing)?|advertencia|aviso|notice|info|debug)\b
      | (?:\S{1,200}\s)?\w*Warning:
      | \++\s | at\s\S.*[\d)]$ | En\slínea:\s?\d | File\s" | Node\.js\sv | Traceback\s\(""",
    re.I | re.X,
)
_CLASE = r"(?:[a-z_]\w*\.|[A-Z]\w*\.)*(?:[A-Z]\w*)?(?:Error|Exception|Interrupt|Exit)"
_EXCEPCION = re.compile(
    rf"(?:Uncaught |Exception in thread \S+ |<ref \S+ )?(?P<clase>{_CLASE})(?: \[\w+\])?(?::|$)"
)
_SENAL = re.compile(
    r"error|fail|fatal|panic|cannot|can't|could not|unable|invalid|unknown|denied|refused"
    r"|not found|no such|timed? ?out|\bno (?:se|existe)|fall[oó]|denegad|inválid",
    re.I,
)
_MENSAJE_JSON = re.compile(r'"(?:message|mensaje|detail|error|msg)"\s?:\s?"((?:[^"\\]|\\.){3,300})')

_ENVOLTORIO = re.compile(
    r"^(?:\W*(?:error executing (?:tool \S+|command)|error processing request|mcp error -?\d+"
    r"|execution error|error|fatal|exit code:? -?\d+|(?:/\S*/)?(?:ba|z)?sh(?:: (?:line )?\d+)?"
    r"):\s*)+",
    re.I,
)
_ESTADO_HTTP = re.compile(
    r"\b(?i:http(?:/\d(?:\.\d)?)?(?: ?error)?|status(?:[ _]?code)?|estado|error code)"
    r"\W{0,3}([3-5]\d\d)\b"
    r"|(?<![\w.#/-])([45]\d\d):? \(?(?:Not|Bad|Forbidden|Unauth|Too|Internal|Service|Gateway"
    r"|Client|Server|Conflict|Method|Unprocessable|Request|Payment|Gone)"
    r"|^(?i:error )?([45]\d\d)\b(?! [a-z])"
)
# What the system answered is the cause, whichever program passed it on.
_DEL_SISTEMA = re.compile(
    r"(?:^|[:\]] )(no such file or directory|(?:file|command|parent directory) not found"
    r"|permission denied|(?:is|not) a directory|no space left on device|connection refused)",
    re.I,
)
_DE_SINTAXIS = re.compile(r"(?:(?<!\w )(?:syntax|parse) error\s*:\s*)+")
_PROGRAMA_Y_OPERANDO = re.compile(r"^([a-z][\w.-]*): (?:line \d+: )?(?!\S*(?i:error))\S+: (?=\S)")
_MODULO = re.compile(r"\b(?:[A-Za-z_]\w*\.)+(?=[A-Z]\w*:|\w*(?:Error|Exception)\b)")
_EXTENSION = r"\.[A-Za-z][A-Za-z0-9]{0,4}\b"
_RAIZ = r"(?:\b[A-Za-z]:[\\/]|\\\\|(?<!\S)(?:~|\.\.?)?/)"
_URL = re.compile(r"\b[a-z][a-z0-9+]{1,15}://\S*[^\s:]")
_VALOR = re.compile(
    rf"""(?<!\w)'[^']*'(?!\w) | "[^"]*" | `[^`]*` | «[^»]*» | “[^”]*” | ‘[^’]*’
      | \b(?:at|on|en\sla)\s(?:line|línea)\s\d+(?:,?\s(?:column|columna)\s\d+)?
      | \b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,?\s)?(?:\d\d?\s)?
        (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?,?\s\d+
      | \b(?:(?:after|tras)\s)?\d[\d.,]*\s?
        (?:m?s|sec(?:onds?)?|segundos?|min(?:ut[eo]s?)?|[kKMG]i?B)\b
      | \b\d\d?\sde\s[a-z]{{4,10}}\sde\s\d+
      | (?<=[a-z]\s)(?!E)[A-Z]{{6,}}\b(?!_)            # a booking code; errno names start with E
      | (?<=:\s){_RAIZ}[^:,;]*$                       # a path that ends the message
      | {_RAIZ}(?:[^\s\\/:]+(?:\ [^\s\\/:]+){{0,4}}[\\/])*  # folders, which may hold spaces
        (?:(?:[^\s\\/:.]+\ (?=[\w(-])){{1,3}}[^\s\\/:]+{_EXTENSION}|[^\s:]*)
      | \[[^\]]*\] | \([^()]*\) | [\[({{].*""",
    re.X,
)
# After one of these and a colon comes the name of the thing, not more of the cause.
_ANUNCIA_UN_NOMBRE = re.compile(
    r"(?:\b(?:not found|no such \w+(?: or \w+)?|not exist|already exists|denied"
    r"|(?:unknown|invalid) (?!argument|param|input|request)\w+"
    r"|denegado|desconocid[ao]|no encontrad[ao]|is a directory"
    r"|(?:no (?:se encontró|se encuentra|existe)|ya existe)(?: \w+){0,4}))(?=: )"
    r"|\bnot found(?= (?:on|in|at)\b)",
    re.I,
)
_CODIGO = re.compile(r"[A-Z]+(?:_[A-Z]+)+")
_BORDES = ".,:;!?¡¿'\"*…()[]<>✗✘×"
_SOLO_LETRAS = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_SIN_CAUSA = frozenset(["error", "none", "null", "undefined", "exit", "code"])


def firma(herramienta: str, error: str | None) -> str | None:
    """`family:first words of the cause`, or None for an error that has no words."""
    if not error:
        return None
    if len(error) > 2 * _EXTREMO:
        error = f"{error[:_EXTREMO]}\n{error[-_EXTREMO:]}"
    for linea in _candidatas(error):
        if causa := _causa(linea[:_LINEA]):
            return f"{_familia(herramienta)}:{causa}"
    return None


def _familia(herramienta: str) -> str:
    nombre = herramienta.rpartition("/")[2]
    if nombre.startswith("mcp__"):
        nombre = nombre.split("__", 2)[-1]
    return nombre.strip("_ ").partition("_")[0].lower()


def _candidatas(error: str) -> list[str]:
    """The lines that may state the cause, the likeliest first."""
    crudas = _ADORNOS.sub("", error).splitlines()
    if "Traceback (most recent call last)" in error:
        return _excepcion_de_python(crudas)
    if error.lstrip().startswith(("{", "[")) and (mensaje := _MENSAJE_JSON.search(error)):
        crudas.insert(0, "error: " + mensaje[1])
    lineas = [ln for cruda in crudas if (ln := cruda.strip()[:_LINEA]) and not _RUIDO.match(ln)]
    if len(lineas) > 1:
        # A line that ends in a colon only introduces the next one.
        unidas = [
            f"{linea} {siguiente}" if linea.endswith(":") else linea
            for linea, siguiente in zip(lineas, [*lineas[1:], ""], strict=True)
        ]
        lineas = sorted(unidas, key=_prioridad)
    return lineas[:8]


def _prioridad(linea: str) -> int:
    return 0 if _EXCEPCION.match(linea) else 1 if _SENAL.search(linea) else 2


def _excepcion_de_python(lineas: list[str]) -> list[str]:
    """The first line after the last traceback's frames; none if the text was cut before it."""
    inicio = max((i for i, linea in enumerate(lineas) if "Traceback (most" in linea), default=0)
    resto = [linea[:_LINEA] for linea in lineas[inicio + 1 :] if linea.strip()]
    al_margen = [linea for linea in resto if not linea[0].isspace() and not _RUIDO.match(linea)]
    sangradas = [linea.strip() for linea in resto if _EXCEPCION.match(linea.strip())]
    return (sangradas + al_margen)[:1]


@lru_cache(maxsize=4096)
def _causa(linea: str) -> str:
    linea = _ENVOLTORIO.sub("", unicodedata.normalize("NFC", linea)).strip()
    if linea.startswith('"') and linea.count('"') == 2 and linea.endswith('"'):
        linea = linea[1:-1]
    elif linea.startswith("{"):
        linea = re.sub(r'"[^"]*":|[{}\[\]"]', " ", linea)
    estado = next(filter(None, hallado.groups())) if (hallado := _ESTADO_HTTP.search(linea)) else ""

    return " ".join([*_palabras(_sin_valores(linea)), estado]).strip()


def _sin_valores(linea: str) -> str:
    excepcion = _EXCEPCION.match(linea)
    if excepcion:
        linea = _ENVOLTORIO.sub("", linea[excepcion.start("clase") :])
    if sistema := _DEL_SISTEMA.search(linea):
        linea = f"{excepcion['clase']}: {sistema[1]}" if excepcion else sistema[1]
    linea = _PROGRAMA_Y_OPERANDO.sub(r"\1: ", linea)
    linea = _VALOR.sub(" ", _MODULO.sub("", _URL.sub(" ", linea)))
    linea = _DE_SINTAXIS.sub("syntax error: ", linea)
    nombre = _ANUNCIA_UN_NOMBRE.search(linea)
    return linea[: nombre.end()] if nombre else linea


def _palabras(linea: str) -> list[str]:
    palabras: list[str] = []
    for trozo in re.split(r"[\s，：。]+", linea):
        palabra = "error" if trozo == "errors" else trozo.strip(_BORDES)
        if _es_palabra(palabra) and palabra.lower() not in _ARTICULOS:
            palabras.append(palabra.lower()[:_PALABRA])
        if len(palabras) == PALABRAS or (len(palabras) > 2 and trozo.endswith(".")):
            break
    while len(palabras) > 1 and palabras[-1] in _ENLACES:
        palabras.pop()
    return [] if _SIN_CAUSA.issuperset(palabras) else palabras


def _es_palabra(trozo: str) -> bool:
    """Prose, an exception's class or a symbolic code, rather than a name or a number."""
    return bool(
        _SOLO_LETRAS.fullmatch(trozo)
        or _CODIGO.fullmatch(trozo)
        or (trozo.isalnum() and trozo.endswith(("Error", "Exception")))
    )
