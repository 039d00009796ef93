"""Reading OTLP/JSON files as turns. Only the traces that are not complete yet are in memory."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeVar

from jmax.errores import ErrorJmax
from jmax.idioma import _
from jmax.intercambio import documentos, lineas
from jmax.intercambio.documentos import Documento
from jmax.intercambio.otlp import armado, propias, textual
from jmax.intercambio.otlp.tramo import MAX_TRAMOS, Excesivo, Ilegible, Tramo

_T = TypeVar("_T")
# A collector writes every signal to the same file, and an export of nothing is `{}`.
_ES_OTLP = re.compile(rb'"(?:resource_?(?i:spans|metrics|logs|profiles)|batches)"\s*:|\A\{\s*\}')


class Archivos:
    def __init__(self, rutas: Sequence[Path], al_avanzar: Callable[[int], None]) -> None:
        """Finds the last export of each trace. A file that grows afterwards is read up to here."""
        self.nombre = ", ".join(map(str, rutas))
        self._cuantos: list[tuple[Path, int]] = []
        self._ultimas: dict[str, int] = {}
        vistos = 0
        for ruta in rutas:
            antes = vistos
            for documento in documentos.leer(ruta):
                vistos += 1
                trazas = _decodificar(textual.trazas, ruta, documento)
                self._ultimas.update(dict.fromkeys(trazas, vistos))
                if vistos % 10 == 0:
                    al_avanzar(len(self._ultimas))
            self._cuantos.append((ruta, vistos - antes))

    def leer(self) -> Iterator[lineas.Leida]:
        abiertas: dict[str, list[Tramo]] = {}
        vistos = turnos = 0
        for ruta, cuantos in self._cuantos:
            for documento in islice(documentos.leer(ruta), cuantos):
                vistos += 1
                for traza, nuevos in _trazas(ruta, documento).items():
                    tramos = abiertas.setdefault(traza, [])
                    tramos += nuevos
                    if len(tramos) > MAX_TRAMOS:
                        raise documentos.en_la_linea(ruta, documento.linea, _demasiados())
                    if self._ultimas.get(traza) == vistos:
                        del abiertas[traza]
                        if armado.es_de_un_agente(tramos):
                            turnos += 1
                            yield _leida(traza, tramos, ruta, documento.linea)
        if not turnos:
            raise ErrorJmax(
                _(
                    "{ruta} es OTLP, pero ninguna traza es de un agente o un modelo: faltan los "
                    "atributos gen_ai.* o los de OpenInference.",
                    ruta=self.nombre,
                )
            )


def _leida(traza: str, tramos: list[Tramo], ruta: Path, numero: int) -> lineas.Leida:
    tramos = armado.distintos(tramos)
    with documentos.leyendo(ruta, numero):
        linea = propias.linea(tramos) or lineas.linea_de(armado.armar(traza, tramos, "").turno)
    textos = [linea.pregunta, linea.respuesta]
    for paso in linea.pasos or ():
        textos += (paso.argumentos, paso.resultado, paso.error)
    return lineas.Leida(linea, sum(len(texto) for texto in textos if isinstance(texto, str)))


def _trazas(ruta: Path, documento: Documento) -> dict[str, list[Tramo]]:
    lote = _decodificar(textual.leer, ruta, documento)
    for numero, campo in lote.rechazados:
        causa = _("«{campo}» falta o no vale en el span {n}", campo=campo, n=numero)
        raise documentos.en_la_linea(ruta, documento.linea, causa)
    if not lote.vistos and not _ES_OTLP.search(documento.texto):
        causa = _("falta «{campo}»", campo="resourceSpans")
        raise documentos.en_la_linea(ruta, documento.linea, causa)
    return lote.trazas


def _decodificar(leer: Callable[[bytes], _T], ruta: Path, documento: Documento) -> _T:
    try:
        return leer(documento.texto)
    except Excesivo as error:
        raise documentos.en_la_linea(ruta, documento.linea, _demasiados()) from error
    except Ilegible as error:
        causa = documentos.causa(error.__cause__ or error)
        raise documentos.en_la_linea(ruta, documento.linea, causa) from error


def _demasiados() -> str:
    return _("pasa del límite de {n} spans por traza o por exportación", n=MAX_TRAMOS)
