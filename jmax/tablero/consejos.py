"""The hint sections: how the given hints did, what was learned, and the gaps."""

from collections.abc import Mapping
from dataclasses import dataclass

from jmax.almacen.base import Conexion
from jmax.core import desatascar, pistas, sumas
from jmax.core.filtro import VIVO, Filtro
from jmax.core.pistas import Historial
from jmax.tablero.cifras import razon

VECES_PARA_JUZGAR = 5
TASA_DE_PISTA_MALA = 0.2


@dataclass(frozen=True, slots=True)
class Dada:
    """One text, given after failures of one tool."""

    herramienta: str
    texto: str
    clave: str  # the key to edit in order to change it
    dadas: int
    aciertos: int
    seguidas: int  # times the model went on to another tool that the text names
    sirvieron: int  # and that call succeeded

    @property
    def tasa(self) -> float:
        return self.aciertos / self.dadas

    @property
    def mala(self) -> bool:
        util = max(self.aciertos, self.sirvieron) / self.dadas
        return self.dadas >= VECES_PARA_JUZGAR and util < TASA_DE_PISTA_MALA


@dataclass(frozen=True, slots=True)
class Aprendida:
    historial: Historial
    viva: bool  # the running harness has learned the same
    fijada: bool  # `_HINTS` has a text for its signature, which goes first


@dataclass(frozen=True, slots=True)
class Fija:
    """An entry of `_HINTS`, and the record of its present text."""

    clave: str
    texto: str
    dadas: int
    aciertos: int

    @property
    def tasa(self) -> float | None:
        return razon(self.aciertos, self.dadas)


@dataclass(frozen=True, slots=True)
class Consejos:
    dadas: list[Dada]
    aprendidas: list[Aprendida]
    huecos: list[Historial]
    fijas: list[Fija]
    escalera: list[desatascar.Peldano]
    orden_vivo: Mapping[str, list[str]]  # each model's ladder in the running harness


def consejos(con: Conexion, filtro: Filtro, fijas: Mapping[str, str]) -> Consejos:
    todos = pistas.historiales(con, filtro)
    aprendidos = sorted((h for h in todos if h.aconseja), key=lambda h: -h.veces)
    vivos = {h.firma: h.aconseja for h in pistas.historiales(con, VIVO)} if aprendidos else {}
    dadas = _dadas(con, filtro, fijas)
    escalera = desatascar.escalera(con, filtro)
    peldanos_vivos = desatascar.escalera(con, VIVO) if escalera else []
    return Consejos(
        dadas,
        [Aprendida(h, vivos.get(h.firma) == h.aconseja, h.firma in fijas) for h in aprendidos],
        pistas.huecos(todos, fijas),
        [_fija(clave, texto, dadas) for clave, texto in fijas.items()],
        escalera,
        {
            modelo: desatascar.orden(p for p in peldanos_vivos if p.modelo == modelo)
            for modelo in {peldano.modelo for peldano in escalera}
        },
    )


def _dadas(con: Conexion, filtro: Filtro, fijas: Mapping[str, str]) -> list[Dada]:
    partes: dict[tuple[str, str], list[tuple[str, list[int]]]] = {}
    for herramienta, clave, texto, *cifras in sumas.sumar(
        con, sumas.PISTAS, filtro, sumas.PISTAS.claves
    ):
        partes.setdefault((herramienta, texto), []).append((clave, cifras))
    clave_del_texto = {texto: clave for clave, texto in fijas.items()}
    dadas = []
    for (herramienta, texto), filas in partes.items():
        grabada = max(filas, key=lambda fila: fila[1][0])[0]
        totales = map(sum, zip(*(cifras for _clave, cifras in filas), strict=True))
        clave = grabada or clave_del_texto.get(texto, herramienta)
        dadas.append(Dada(herramienta, texto, clave, *totales))
    return sorted(dadas, key=lambda d: (-d.dadas, d.herramienta, d.texto))


def _fija(clave: str, texto: str, dadas: list[Dada]) -> Fija:
    suyas = [dada for dada in dadas if dada.texto == texto]
    return Fija(clave, texto, sum(d.dadas for d in suyas), sum(d.aciertos for d in suyas))
