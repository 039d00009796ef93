"""The one filter that every reader takes, and its SQL over turns and over roll-ups."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

SIEMPRE = 0  # the roll-up period that holds every turn, dated or not

# Dates outside these are refused when a turn is stored.
PRIMER_DIA = date(1971, 1, 1)
ULTIMO_DIA = date(2999, 12, 31)
_UN_DIA = timedelta(days=1)
_MICROS_AL_DIA = 86400 * 10**6

Sql = tuple[str, list[object]]


def numero_de_dia(dia: date) -> int:
    return dia.year * 10000 + dia.month * 100 + dia.day


def dia_de_numero(numero: int) -> date:
    return date(numero // 10000, numero // 100 % 100, numero % 100)


@dataclass(frozen=True, slots=True)
class Filtro:
    """Which turns to read. The days are inclusive, and either one leaves out undated turns."""

    desde: date | None = None
    hasta: date | None = None
    modelo: str | None = None
    origen: str | None = None
    vivo: bool = False  # only the sources that the live harness learns from

    @property
    def fechado(self) -> bool:
        return self.desde is not None or self.hasta is not None

    def dias(self) -> tuple[date, date]:
        return max(self.desde or PRIMER_DIA, PRIMER_DIA), min(self.hasta or ULTIMO_DIA, ULTIMO_DIA)

    def anterior(self) -> "Filtro | None":
        """As many days again, just before these; None unless both ends are set."""
        if self.desde is None or self.hasta is None:
            return None
        desde, hasta = self.dias()
        if desde > hasta:
            return None
        return replace(self, desde=desde - (hasta - desde) - _UN_DIA, hasta=desde - _UN_DIA)

    def de_grupo(self) -> Sql:
        """A condition on the columns `modelo` and `origen`."""
        partes = ["1"]
        valores: list[object] = []
        for columna, valor in (("modelo", self.modelo), ("origen", self.origen)):
            if valor is not None:
                partes.append(f"{columna} = ?")
                valores.append(valor)
        if self.vivo:
            partes.append("+origen IN origenes_vivos")
        return " AND ".join(partes), valores

    def de_turnos(self, orden: str = "orden", *, antes_de: int | None = None) -> Sql:
        """A condition on `traza_turnos`; `orden` names the column that an index can narrow."""
        condicion, valores = self.de_grupo()
        limites = [] if antes_de is None else [antes_de]
        if self.fechado:
            desde, hasta = self.dias()
            # The day decides. The range of `orden` is wide enough for any time zone.
            epoca = date(1970, 1, 1)
            condicion += f" AND dia BETWEEN ? AND ? AND {orden} >= ?"
            valores += [numero_de_dia(desde), numero_de_dia(hasta)]
            valores.append(((desde - epoca).days - 1) * _MICROS_AL_DIA)
            limites.append(((hasta - epoca).days + 2) * _MICROS_AL_DIA)
        if limites:
            condicion += f" AND {orden} < ?"
            valores.append(min(limites))
        return condicion, valores

    def periodos(self) -> list[tuple[int, int]]:
        """The fewest ranges of roll-up periods that cover the days: whole months, then the rest."""
        if not self.fechado:
            return [(SIEMPRE, SIEMPRE)]
        desde, hasta = self.dias()
        if desde > hasta:
            return [(1, 0)]
        primero = ((desde - _UN_DIA).replace(day=1) + timedelta(days=31)).replace(day=1)
        ultimo = (hasta + _UN_DIA).replace(day=1) - _UN_DIA
        if primero > ultimo:
            return [(numero_de_dia(desde), numero_de_dia(hasta))]
        return [
            (numero_de_dia(desde), numero_de_dia(primero - _UN_DIA)),
            (numero_de_dia(primero) // 100, numero_de_dia(ultimo) // 100),
            (numero_de_dia(ultimo + _UN_DIA), numero_de_dia(hasta)),
        ]


def ultimos_dias(dias: int) -> Filtro:
    """That many days, today being the last."""
    hoy = date.today()
    return Filtro(hoy - (dias - 1) * _UN_DIA, hoy)


TODO = Filtro()
VIVO = Filtro(vivo=True)
