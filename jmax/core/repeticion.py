"""Offline replay: what other caps would have done to the recorded turns. It is an estimate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jmax.almacen.base import Base, Conexion
from jmax.core import puntaje
from jmax.core.cortes import corte_de
from jmax.core.filtro import Filtro
from jmax.core.presupuestos import LOCAL, NUBE, Ajustador, Presupuesto

Columna = NDArray[np.float64]
_CORTES = (None, "pasos", "segundos", "silencio", "desatascos")
_SIN_CORTE = -1
_LOTE = 1000
_TOLERANCIA = 1e-6  # seconds


@dataclass(frozen=True, slots=True)
class Repeticion:
    nombre: str
    turnos: int
    cumple: float | None
    estrangula: int  # fulfilled turns that the cap would have cut
    ahorra: float  # seconds saved on turns that were lost anyway
    puntaje: float | None
    inciertos: int  # already cut, and this cap is looser: they keep their recorded figures


class Grabados:
    """The turns of a filter as columns, to try many caps on one read. NaN is unknown."""

    def __init__(self, con: Conexion, filtro: Filtro) -> None:
        condicion, valores = filtro.de_turnos()
        consulta = con.execute(
            "SELECT cumplio, pasos, segundos, silencio, estrellas, modelo, donde, agotado, tiempos"
            f" FROM traza_turnos WHERE cumplio IS NOT NULL AND {condicion}",
            valores,
        )
        cerebros: dict[tuple[str, str | None], int] = {}
        cortes: dict[str | None, int] = {None: _SIN_CORTE}
        lotes = [np.empty((8, 0))]
        tiempos = bytearray()
        while filas := consulta.fetchmany(_LOTE):
            *cifras, modelos, dondes, agotados, marcas = zip(*filas, strict=True)
            for agotado in set(agotados) - cortes.keys():
                cortes[agotado] = _CORTES.index(corte_de(agotado))
            de_cada = [
                cerebros.setdefault(c, len(cerebros)) for c in zip(modelos, dondes, strict=True)
            ]
            otras = [de_cada, [cortes[a] for a in agotados], [m is not None for m in marcas]]
            lotes.append(np.array([*cifras, *otras], dtype=float))
            tiempos += b"".join(filter(None, marcas))
        (
            cumplio,
            self.pasos,
            self.segundos,
            self.silencio,
            self.estrellas,
            cerebro,
            corte,
            medido,
        ) = np.concatenate(lotes, axis=1)
        self.cumplio = cumplio > 0
        self.cerebros = list(cerebros)
        self._cerebro = cerebro.astype(np.intp)
        self._corte = corte
        self._medido = medido > 0
        # The timed turns laid end to end, a second apart, so that one search serves them all.
        cuantos = np.where(self._medido, self.pasos, 0).astype(np.intp)
        largos = np.where(self._medido, self.segundos + 1, 0)
        self._primero = np.cumsum(cuantos) - cuantos
        self._comienzo = np.cumsum(largos) - largos
        self._linea = np.frombuffer(tiempos, dtype="<f8")
        self._linea += np.repeat(self._comienzo, cuantos)

    def repetir(self, nombre: str, topes: Sequence[Presupuesto]) -> Repeticion:
        """Replay every turn under the budget that `topes` gives its entry in `cerebros`."""
        total = len(self.pasos)
        if not total:
            return Repeticion(nombre, 0, None, 0, 0.0, None, 0)
        por_cerebro = np.array([(t.pasos, t.segundos, t.silencio) for t in topes], dtype=float)
        tope_pasos, tope_segundos, tope_silencio = por_cerebro[self._cerebro].T
        cortado = (
            (self.pasos > tope_pasos)
            | (self.segundos > tope_segundos)
            | (self.silencio > tope_silencio)
        )
        i = np.flatnonzero(cortado)
        pasos, segundos = self._hasta_el_corte(i, tope_pasos[i], tope_segundos[i], tope_silencio[i])
        ahorro = np.nan_to_num(self.segundos[i] - segundos)
        estrellas = self.estrellas[~cortado & ~np.isnan(self.estrellas)]
        cumplidos = int((self.cumplio & ~cortado).sum())
        puntos = puntaje.terminos(
            cumplidos,
            int(self.pasos.sum() - (self.pasos[i] - pasos).sum()),
            float(np.nansum(self.segundos) - ahorro.sum()),
            len(estrellas),
            int(estrellas.sum()),
        )
        # The very cap that cut a turn would cut it again; any looser one leaves it unknown.
        igual = (self._corte == _CORTES.index("pasos")) & (self.pasos == tope_pasos)
        igual |= (self._corte == _CORTES.index("segundos")) & (self.segundos == tope_segundos)
        igual |= (self._corte == _CORTES.index("silencio")) & (self.silencio == tope_silencio)
        igual |= self._corte == _CORTES.index("desatascos")  # which replay does not vary
        return Repeticion(
            nombre,
            total,
            cumple=cumplidos / total,
            estrangula=int(self.cumplio[i].sum()),
            ahorra=float(ahorro[~self.cumplio[i]].sum()),
            puntaje=puntos.total / total,
            inciertos=int(((self._corte != _SIN_CORTE) & ~cortado & ~igual).sum()),
        )

    def _hasta_el_corte(
        self,
        i: NDArray[np.intp],
        tope_pasos: Columna,
        tope_segundos: Columna,
        tope_silencio: Columna,
    ) -> tuple[Columna, Columna]:
        """The steps and seconds that the turns `i` had used when the first cap bit."""
        pasos, segundos = self.pasos[i], self.segundos[i]
        permitidos = np.minimum(pasos, tope_pasos)
        # When the silence began is not recorded; the latest it can have been is the turn's end.
        sobra = np.nan_to_num(self.silencio[i] - tope_silencio).clip(0)
        reloj = np.minimum(tope_segundos, (segundos - sobra).clip(0))
        reloj = np.where(pasos > tope_pasos, np.minimum(reloj, self._fin(i, permitidos)), reloj)
        # How many steps had ended by then.
        with np.errstate(all="ignore"):
            hechos = np.floor((reloj + _TOLERANCIA) / segundos * pasos)
        medido = self._medido[i]
        con_tiempos = i[medido]
        instantes = self._comienzo[con_tiempos] + reloj[medido] + _TOLERANCIA
        hechos[medido] = np.searchsorted(self._linea, instantes) - self._primero[con_tiempos]
        return np.fmin(hechos, permitidos), reloj

    def _fin(self, i: NDArray[np.intp], paso: Columna) -> Columna:
        """When step number `paso` of the turns `i` ended."""
        fin: Columna = self.segundos[i] * paso / np.maximum(self.pasos[i], 1)
        medido = self._medido[i] & (paso > 0)
        i, paso = i[medido], paso[medido]
        fin[medido] = self._linea[self._primero[i] + paso.astype(np.intp) - 1] - self._comienzo[i]
        return fin


def _escalado(tope: Presupuesto, factor: float) -> Presupuesto:
    return replace(
        tope,
        pasos=max(1, int(tope.pasos * factor)),
        segundos=tope.segundos * factor,
        silencio=tope.silencio * factor,
    )


def comparar(
    base: Base, filtro: Filtro, a_medida: Mapping[str, Any] | None = None
) -> list[Repeticion]:
    """The usual rows, and one more for the caps in force with `a_medida` changed."""
    with base.lectura() as con:
        grabados = Grabados(con, filtro)
        ajustador = Ajustador(con, filtro)
        vigentes = [ajustador.ajuste(*cerebro).presupuesto for cerebro in grabados.cerebros]
    filas = {
        "vigente": vigentes,
        "NUBE": [NUBE] * len(vigentes),
        "LOCAL": [LOCAL] * len(vigentes),
        "apretado": [_escalado(tope, 0.5) for tope in vigentes],
        "holgado": [_escalado(tope, 2) for tope in vigentes],
    }
    if a_medida:
        filas["a medida"] = [replace(tope, **a_medida) for tope in vigentes]
    return [grabados.repetir(nombre, topes) for nombre, topes in filas.items()]
