"""Exporting the turns of a filter to one file, from one view of the data, in flat memory."""

import gzip
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Literal, NamedTuple

from jmax.almacen.base import Base, Conexion
from jmax.almacen.conexion import comprobar_lo_leido
from jmax.core import calificaciones
from jmax.core.filtro import TODO, Filtro
from jmax.errores import ErrorJmax
from jmax.idioma import _, plural
from jmax.intercambio import piloto
from jmax.intercambio.salida import destino, hoja, jsonl, otlp
from jmax.intercambio.salida.seleccion import Saliente, salientes
from jmax.tablero.cifras import totales

Formato = Literal["jsonl", "csv", "otlp", "piloto"]
EXTENSIONES: dict[Formato, str] = {
    "jsonl": ".jsonl",
    "csv": ".csv",
    "otlp": ".otlp.jsonl",
    "piloto": piloto.EXTENSION,
}
_CADA = 200  # turns between two reports of progress


@dataclass(frozen=True, slots=True)
class Pedido:
    ruta: Path
    formato: Formato
    filtro: Filtro = TODO
    con_texto: bool = False
    coma: bool = False  # a CSV's decimal mark
    frase: str = field(default="", repr=False)  # a pilot's


class Progreso(NamedTuple):
    hechos: int
    total: int | None

    def __str__(self) -> str:
        if self.total is None:
            return _("Exportando…")
        return _("Exportando… {n} de {total} turnos", n=self.hechos, total=self.total)


@dataclass(slots=True)
class Exportado:
    pedido: Pedido
    turnos: int = 0
    sin_fecha: int = 0
    en_espera: int = 0  # ratings that have not reached a turn, and so stay behind

    def __str__(self) -> str:
        pedido = self.pedido
        frases = [
            plural(
                "{n} turno exportado a {ruta}.",
                "{n} turnos exportados a {ruta}.",
                self.turnos,
                ruta=pedido.ruta,
            ),
            que_viaja(pedido.formato, con_texto=pedido.con_texto),
        ]
        if self.sin_fecha and pedido.formato == "otlp":
            frases.append(
                plural(
                    "{n} turno no tiene fecha: un servidor lo mostrará en 1970.",
                    "{n} turnos no tienen fecha: un servidor los mostrará en 1970.",
                    self.sin_fecha,
                )
            )
        if self.en_espera:
            frases.append(
                plural(
                    "{n} calificación no ha llegado a ningún turno, y no viaja.",
                    "{n} calificaciones no han llegado a ningún turno, y no viajan.",
                    self.en_espera,
                )
            )
        return " ".join(frases)


def que_viaja(formato: Formato, *, con_texto: bool) -> str:
    """What the user is told, before and after."""
    if con_texto:
        texto = _("Lleva el texto: conversaciones, argumentos, resultados, errores y comentarios.")
    else:
        texto = _(
            "No lleva conversaciones, argumentos, resultados, errores ni comentarios. Sí lleva "
            "cifras, nombres, pistas y firmas, que son las primeras palabras de cada error."
        )
    if formato == "piloto":
        return f"{texto} {_('Va cifrado: envía la frase por otro medio.')}"
    return f"{texto} {_('El archivo no va cifrado.')}"


def formato_de(ruta: Path) -> Formato:
    """The format that a file's name suggests."""
    nombre = ruta.name.lower().removesuffix(".gz")
    if nombre.endswith((".otlp", ".otlp.json", ".otlp.jsonl")):
        return "otlp"
    return next((f for f, final in EXTENSIONES.items() if nombre.endswith(final)), "jsonl")


def cuantos(base: Base, filtro: Filtro) -> int:
    with base.lectura() as con:
        return totales(con, filtro).turnos


def comprobar(base: Base, pedido: Pedido) -> int:
    """Refuse what cannot be done, the passphrase aside. Returns how many turns would go."""
    if piloto.es_piloto(pedido.ruta) != (pedido.formato == "piloto"):
        raise ErrorJmax(
            _("El archivo cifrado de un piloto, y solo él, lleva un nombre acabado en .jmax.")
        )
    if pedido.ruta.suffix.lower() in (".xlsx", ".xls"):
        raise ErrorJmax(_("Para Excel, usa un nombre acabado en .csv."))
    destino.comprobar(pedido.ruta, base.ruta)
    if not (total := cuantos(base, pedido.filtro)):
        raise ErrorJmax(_("No hay ningún turno que exportar, así que no se ha escrito nada."))
    if pedido.formato == "csv" and total > hoja.MAX_FILAS:
        raise ErrorJmax(
            _(
                "Son {n} turnos, y en una hoja de Excel caben {maximo}. Acota las fechas.",
                n=total,
                maximo=hoja.MAX_FILAS,
            )
        )
    return total


def exportar(
    base: Base, pedido: Pedido, al_avanzar: Callable[[Progreso], None] = lambda _progreso: None
) -> Exportado:
    """Write the file. An exception, from `al_avanzar` too, leaves the folder as it was."""
    if pedido.formato == "piloto":
        piloto.comprobar_frase(pedido.frase)
    with base.lectura() as con:
        total = comprobar(base, pedido)
        hecho = Exportado(pedido, en_espera=calificaciones.en_espera(base))

        def contados(turnos: Iterable[Saliente]) -> Iterator[Saliente]:
            for saliente in turnos:
                if hecho.turnos % _CADA == 0:
                    al_avanzar(Progreso(hecho.turnos, total))
                hecho.turnos += 1
                hecho.sin_fecha += saliente.turno.inicio is None
                yield saliente

        with (
            closing(salientes(con, pedido.filtro, con_texto=pedido.con_texto)) as turnos,
            destino.provisional(pedido.ruta) as nuevo,
        ):
            _escribir(nuevo, pedido, _contenido(con, pedido, contados(turnos)))
            comprobar_lo_leido(con)
    return hecho


def _contenido(con: Conexion, pedido: Pedido, turnos: Iterable[Saliente]) -> Iterator[bytes]:
    match pedido.formato:
        case "csv":
            return hoja.filas(turnos, con_texto=pedido.con_texto, coma=pedido.coma)
        case "otlp":
            return otlp.peticiones(turnos)
        case "piloto":
            return jsonl.lineas(turnos, jsonl.id_en_un_origen)
        case "jsonl" if pedido.filtro.origen is None:
            return jsonl.lineas(turnos, partial(jsonl.id_entre_origenes, con))
        case "jsonl":
            return jsonl.lineas(turnos, attrgetter("id"))


def _escribir(ruta: Path, pedido: Pedido, trozos: Iterable[bytes]) -> None:
    if pedido.formato == "piloto":
        piloto.escribir(ruta, pedido.frase, trozos)
        return
    with ruta.open("wb") as archivo:
        if pedido.ruta.suffix.lower() == ".gz":
            with gzip.GzipFile(pedido.ruta.name, "wb", 6, archivo) as comprimido:
                comprimido.writelines(trozos)
        else:
            archivo.writelines(trozos)
