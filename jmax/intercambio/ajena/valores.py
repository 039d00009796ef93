"""How to read a column's values, decided by looking at all of them. What is unclear is asked."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

from jmax.almacen.base import Conexion
from jmax.core.turno import MAX_SEGUNDOS, extracto
from jmax.errores import ErrorJmax
from jmax.idioma import _, marcar
from jmax.intercambio.ajena import fechas, nombres
from jmax.intercambio.ajena.archivo import citar
from jmax.intercambio.ajena.mapeo import Clase

MAX_PALABRAS = 24  # distinct values of a column that holds a state, a place or stars
_MAX_CUENTA = 10**10
Lector = Callable[[Any], Any]

_SEGUNDOS = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60}
_UNIDADES = {
    "s": marcar("Segundos"),
    "ms": marcar("Milisegundos"),
    "us": marcar("Microsegundos"),
    "ns": marcar("Nanosegundos"),
    "min": marcar("Minutos"),
}
_ZONAS = {"utc": marcar("Hora universal (UTC)"), "local": marcar("La hora de este equipo")}
_ORDENES = {"dia": marcar("Primero el día"), "mes": marcar("Primero el mes")}
_IGNORAR = {"ignorar": marcar("Dejarlos sin dato")}
_SIGNIFICADOS: dict[Clase, dict[str, str]] = {
    "resultado": {
        "si": marcar("Cumplió"),
        "no": marcar("No cumplió"),
        "agotado": marcar("Lo cortó un tope"),
        "interrumpido": marcar("Se interrumpió"),
        "abierto": marcar("Sigue en curso"),
    },
    "si_no": {"si": marcar("Salió bien"), "no": marcar("Falló"), "nada": marcar("No se sabe")},
    "lugar": {
        "local": marcar("En el equipo"),
        "nube": marcar("En la nube"),
        "nada": marcar("No se sabe"),
    },
    "nota": {**{str(n): "★" * n for n in range(1, 6)}, "nada": marcar("Sin calificar")},
}
_CIERTO, _FALSO = {"1", "true", "t", "si", "sí", "yes", "y"}, {"0", "false", "f", "no", "n"}
_SABIDAS = {
    "si": "ok exito éxito cumplido cumplio cumplió bien success succeeded",
    "no": "error fallo falló fallido mal failed failure fail",
    "agotado": "agotado timeout exhausted",
    "interrumpido": "interrumpido cancelado interrupted cancelled canceled",
    "abierto": "abierto en_curso pendiente open running in_progress pending",
    "local": "local",
    "nube": "nube cloud",
}
_NUMERO = re.compile(r"\s*\d+(\.\d+)?\s*")


@dataclass(frozen=True, slots=True)
class Duda:
    """Something that the data do not settle. Nothing is imported until it has an answer."""

    clave: str
    pregunta: str
    opciones: dict[str, str]  # each answer, and its words
    respuesta: str | None


def texto(valor: object) -> str | None:
    if isinstance(valor, bytes):
        return valor.decode(errors="replace")
    return None if valor is None else str(valor)


def identificador(valor: object) -> str | None:
    """The same for 7, 7.0 and '7', which two tables may each prefer."""
    if isinstance(valor, bytes):
        return valor.hex()
    if isinstance(valor, float) and valor.is_integer():
        valor = int(valor)
    return None if valor in (None, "") else str(valor)


def _palabra(valor: object) -> str:
    return (identificador(valor) or "").strip().lower()


def _numero(valor: object) -> float | None:
    if valor in (None, ""):
        return None
    if isinstance(valor, int | float) or (isinstance(valor, str) and _NUMERO.fullmatch(valor)):
        return float(valor)
    raise ValueError(valor)


def _duracion(segundos_por_unidad: float, valor: object) -> float | None:
    if (numero := _numero(valor)) is None:
        return None
    if not 0 <= (segundos := numero * segundos_por_unidad) <= MAX_SEGUNDOS:
        raise ValueError(valor)
    return round(segundos, 9)


def _cuenta(valor: object) -> int | None:
    if (numero := _numero(valor)) is None:
        return None
    if not 0 <= numero <= _MAX_CUENTA:
        raise ValueError(valor)
    return round(numero)


def _motivo(valor: object) -> str | None:
    """A reason in words, or just a flag."""
    if (palabra := _palabra(valor)) in _FALSO or not palabra:
        return None
    return "agotado" if palabra in _CIERTO else texto(valor)


class Columna:
    """One of theirs. Making its reader adds to `dudas` each question that was needed."""

    def __init__(
        self,
        con: Conexion,
        tabla: str,
        nombre: str,
        respuestas: Mapping[str, str],
        dudas: dict[str, Duda],
    ) -> None:
        self._con, self._tabla, self._nombre = con, tabla, nombre
        self._respuestas = {clave.casefold(): valor for clave, valor in respuestas.items()}
        self._dudas = dudas
        self._entera = f"{tabla}.{nombre}"

    def lector(self, clase: Clase) -> Lector:
        match clase:
            case "id":
                return identificador
            case "texto":
                return texto
            case "motivo":
                return _motivo
            case "cuenta":
                return self._tolerante(_cuenta)
            case "duracion":
                return self._duraciones()
            case "fecha":
                return self._fechas()
        return self._significados(clase)

    def _valores(self, distintos: str = "") -> Iterator[Any]:
        columna = citar(self._nombre)
        for (valor,) in self._con.execute(
            f"SELECT {distintos} {columna} FROM {citar(self._tabla)} WHERE {columna} IS NOT NULL"
        ):
            yield valor

    def _dada(self, tema: str) -> str | None:
        dada = self._respuestas.get(f"{self._entera}.{tema}".casefold(), "")
        return dada.strip().lower().replace("í", "i") or None

    def _preguntar(self, tema: str, pregunta: str, opciones: Mapping[str, str]) -> str | None:
        clave, dada = f"{self._entera}.{tema}", self._dada(tema)
        if dada is not None and dada not in opciones:
            raise ErrorJmax(
                _(
                    "{clave} es «{valor}», y tiene que ser uno de estos: {opciones}.",
                    clave=clave,
                    valor=dada,
                    opciones=", ".join(opciones),
                )
            )
        self._dudas[clave] = Duda(clave, pregunta, {o: _(t) for o, t in opciones.items()}, dada)
        return dada

    def _tolerante(self, leer: Lector) -> Lector:
        """Their file cannot be mended from here, so the user may let bad values go."""
        malos, ejemplo = 0, None
        for valor in self._valores():
            try:
                leer(valor)
            except ValueError:
                malos, ejemplo = malos + 1, valor
        if malos:
            pregunta = _(
                "En {columna} hay valores que no se entienden ({n}), como «{valor}».",
                columna=self._entera,
                n=malos,
                valor=_corto(ejemplo),
            )
            self._preguntar("ilegibles", pregunta, _IGNORAR)

        def sin_fallar(valor: object) -> object:
            try:
                return leer(valor)
            except ValueError:
                return None

        return sin_fallar if malos else leer

    def _duraciones(self) -> Lector:
        """Only the name can tell the unit: 1500 is as good in seconds as in milliseconds."""
        unidad = nombres.unidad(self._nombre)
        ejemplos = [_corto(v) for v, _n in zip(filter(None, self._valores()), "123", strict=False)]
        if ejemplos and (unidad is None or self._dada("unidad")):
            pregunta = _(
                "¿En qué unidad está {columna}? Tiene valores como {valores}.",
                columna=self._entera,
                valores="; ".join(ejemplos),
            )
            if (unidad := self._preguntar("unidad", pregunta, _UNIDADES)) is None:
                return lambda _valor: None
        return self._tolerante(partial(_duracion, _SEGUNDOS[unidad or "s"]))

    def _fechas(self) -> Lector:
        leer = partial(fechas.momento, mes_primero=self._orden() == "mes")
        sin_zona = None
        for valor in self._valores():
            with suppress(ValueError):
                if isinstance(valor, str) and (leido := leer(valor)) and not leido.tzinfo:
                    sin_zona = valor
                    break
        zona = "utc" if "utc" in nombres.palabras(self._nombre) else None
        if sin_zona and (zona is None or self._dada("zona")):
            pregunta = _(
                "¿De qué zona son las horas de {columna}, como «{valor}»?",
                columna=self._entera,
                valor=_corto(sin_zona),
            )
            zona = self._preguntar("zona", pregunta, _ZONAS)

        def en_utc(valor: object) -> datetime | None:
            if (leido := leer(valor)) is None or not (leido.tzinfo or zona):
                return None
            if not leido.tzinfo and zona == "utc":
                return leido.replace(tzinfo=UTC)
            return leido.astimezone(UTC)

        return self._tolerante(en_utc)

    def _orden(self) -> str | None:
        """Where the year is last, a number over 12 shows which of the other two is the day."""
        vistos, ejemplo = set(), None
        for valor in self._valores():
            if numeros := fechas.con_el_ano_al_final(valor):
                ejemplo = valor
                vistos |= {o for o, n in zip(_ORDENES, numeros, strict=True) if n > 12}
        if ejemplo is None:
            return None
        if len(vistos) == 1 and not self._dada("orden"):
            return vistos.pop()
        pregunta = _(
            "¿Qué va primero en las fechas de {columna}, como «{valor}»?",
            columna=self._entera,
            valor=_corto(ejemplo),
        )
        return self._preguntar("orden", pregunta, _ORDENES)

    def _significados(self, clase: Clase) -> Lector:
        """A column with a few values, each of which must mean one of ours."""
        hay: set[str] = set()
        for valor in self._valores("DISTINCT"):
            hay.add(_palabra(valor))
            if len(hay) > MAX_PALABRAS:
                raise ErrorJmax(
                    _(
                        "{columna} tiene más de {n} valores distintos, así que no es un estado, un "
                        "lugar ni unas estrellas. Elige otra columna.",
                        columna=self._entera,
                        n=MAX_PALABRAS,
                    )
                )
        hay.discard("")
        opciones, sabidos = _SIGNIFICADOS[clase], self._sabidos(clase, hay)
        significados: dict[str, str | None] = {}
        for palabra in sorted(hay):
            if sabidos.get(palabra) in opciones and not self._dada(palabra):
                significados[palabra] = sabidos[palabra]
            else:
                pregunta = _(
                    "¿Qué significa «{valor}» en {columna}?",
                    valor=_corto(palabra),
                    columna=self._entera,
                )
                significados[palabra] = self._preguntar(palabra, pregunta, opciones)
        conocidos = {p: s for p, s in significados.items() if s != "nada"}
        return lambda valor: conocidos.get(_palabra(valor))

    def _sabidos(self, clase: Clase, hay: set[str]) -> dict[str, str]:
        if clase == "nota":
            # Thumbs are 0 and 1, and marks out of ten go past 5: neither are stars.
            en_escala = hay <= set("012345")
            if en_escala and (nombres.son_estrellas(self._nombre) or hay & set("345")):
                return {n: n for n in "12345"} | {"0": "nada"}
            return {}
        sabidos = {p: que for que, palabras in _SABIDAS.items() for p in palabras.split()}
        si = no = None
        dichas = nombres.palabras(self._nombre)
        if clase != "lugar":
            si, no = ("si", "no") if nombres.afirma(self._nombre) else (None, None)
        elif "local" in dichas:
            si, no = "local", "nube"
        elif dichas & {"nube", "cloud"}:
            si, no = "nube", "local"
        if si and no:
            sabidos |= dict.fromkeys(_CIERTO, si) | dict.fromkeys(_FALSO, no)
        return sabidos


def _corto(valor: object) -> str:
    return extracto(" ".join((identificador(valor) or "").split()), 40)
