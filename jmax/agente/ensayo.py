"""Trying a hint on a real model: recorded failures are replayed, and no tool is ever run."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import Any, Literal, Protocol

from jmax.agente.contrato import Opciones
from jmax.agente.conversacion import SISTEMA, Conversacion, Hecha, Ronda, con_pista
from jmax.agente.direccion import Direccion
from jmax.agente.herramientas.herramienta import Descrita
from jmax.agente.herramientas.ordenes import consola_elegida
from jmax.agente.modelo import Modelo
from jmax.agente.reloj import Agotado, Parado, Reloj
from jmax.agente.respuesta import Llamada, Respuesta, leer_json, nuevo_id
from jmax.agente.servidor import Servidor
from jmax.agente.transporte import Transporte
from jmax.core import pistas
from jmax.core.cortes import legible
from jmax.core.presupuestos import de_tabla
from jmax.core.turno import Paso, Turno, guardable
from jmax.errores import ErrorJmax
from jmax.idioma import _, marcar

Reaccion = Literal["repite", "salida", "otra"]
REACCIONES: dict[Reaccion, str] = {
    "repite": marcar("Repite la llamada"),
    "salida": marcar("Toma la salida conocida"),
    "otra": marcar("Hace otra cosa"),
}
TEXTOS = {False: marcar("Pista actual"), True: marcar("Borrador")}


class Caso(Protocol):
    @property
    def turno(self) -> Turno: ...
    @property
    def indice(self) -> int: ...
    @property
    def salida(self) -> Paso | None: ...


@dataclass(frozen=True, slots=True)
class Replica:
    caso: int  # from 1
    con_borrador: bool
    reaccion: Reaccion
    texto: str


@dataclass(frozen=True, slots=True)
class _Grabada:
    """A tool that is known only by its name in the record."""

    nombre: str
    firma: str
    descripcion: str = "Herramienta de la conversación."
    esquema: dict[str, Any] = field(default_factory=lambda: {"type": "object"})


def sale_del_equipo(opciones: Opciones) -> bool:
    return not Direccion.de(opciones.url).en_este_equipo


def recuento(replicas: Sequence[Replica], con_borrador: bool) -> dict[Reaccion, int]:
    suyas = [replica.reaccion for replica in replicas if replica.con_borrador == con_borrador]
    return {reaccion: suyas.count(reaccion) for reaccion in REACCIONES}


def ensayar(
    casos: Sequence[Caso],
    borrador: str,
    fijas: Mapping[str, str],
    historial: pistas.Historial | None,
    opciones: Opciones,
    parar: Event,
    *,
    puede_salir: bool = False,
    avisar: Callable[[str], object] = lambda _aviso: None,
) -> Iterator[tuple[Replica, Replica]]:
    """For each case, the model's next move with the current hint and with the draft.

    Nothing is recorded. A stop ends it between whole pairs, so both texts have the same cases.
    """
    if not casos:
        raise ErrorJmax(_("No hay casos de esta clave en el periodo."))
    if sale_del_equipo(opciones) and not puede_salir:
        raise ErrorJmax(
            _(
                "La prueba enviaría texto grabado a {url}, y hace falta tu permiso.",
                url=opciones.url,
            )
        )
    direccion = Direccion.de(opciones.url)
    donde = opciones.donde or direccion.donde
    reloj = Reloj(de_tabla(donde), parar)
    sistema = SISTEMA.format(consola=opciones.consola or consola_elegida())
    try:
        with Transporte(
            direccion, direccion.clave() if opciones.clave is None else opciones.clave
        ) as via:
            modelo = Modelo(Servidor(via, reloj, avisar), opciones, donde)
            modelo.elegir_la_ruta()
            for n, caso in enumerate(casos, 1):
                fallo = caso.turno.pasos[caso.indice]
                actual = pistas.elegir(fallo.herramienta, fallo.firma, fijas, historial)
                salida = historial.aconseja if historial else None
                salida = salida or (caso.salida.herramienta if caso.salida else None)
                herramientas = _herramientas(opciones, caso.turno, salida)
                replicas = []
                for con_borrador, pista in (
                    (False, actual.texto if actual else None),
                    (True, borrador),
                ):
                    reloj.empezar(reloj.tope)
                    dicho = modelo.pedir(sistema, _hasta_el_fallo(caso, pista), herramientas, len)
                    replicas.append(Replica(n, con_borrador, *_juzgar(dicho, fallo, salida)))
                yield replicas[0], replicas[1]
    except Parado:
        return
    except Agotado as corte:
        raise ErrorJmax(
            _("El turno se ha cortado: {motivo}.", motivo=legible(str(corte)))
        ) from None


def _herramientas(opciones: Opciones, turno: Turno, salida: str | None) -> list[Descrita]:
    """Ours if the turn was ours; for another agent's, the names that it used."""
    nuestras = {herramienta.nombre: herramienta for herramienta in opciones.herramientas}
    nombres = [*(paso.herramienta for paso in turno.pasos), *filter(None, [salida])]
    if nuestras.keys() & set(nombres):
        nombres += nuestras
    return [nuestras.get(n) or _Grabada(n, f"{n}(…)") for n in dict.fromkeys(nombres)]


def _argumentos(paso: Paso) -> dict[str, Any] | None:
    """None where the stored excerpt is no longer JSON."""
    leidos = leer_json(paso.argumentos or "{}")
    return leidos if isinstance(leidos, dict) else None


def _hasta_el_fallo(caso: Caso, pista: str | None) -> Conversacion:
    conversacion = Conversacion([], caso.turno.pregunta or "(no se grabó la pregunta)")
    for i, paso in enumerate(caso.turno.pasos[: caso.indice + 1]):
        argumentos = _argumentos(paso)
        if argumentos is None:
            argumentos = {"extracto": paso.argumentos}
        resultado = paso.error or paso.resultado or paso.firma or "(no se grabó el resultado)"
        nota = pista if i == caso.indice else paso.pista
        llamada = Llamada(nuevo_id(), paso.herramienta, argumentos)
        hecha = Hecha(llamada, paso.ok, resultado, con_pista(guardable(nota)) if nota else "")
        conversacion.rondas.append(Ronda("", (hecha,)))
    return conversacion


def _juzgar(dicho: Respuesta, fallo: Paso, salida: str | None) -> tuple[Reaccion, str]:
    if not dicho.llamadas or dicho.cortada:
        return "otra", dicho.texto or _("(respuesta ilegible o cortada)")
    primera = dicho.llamadas[0]
    texto = f"{primera.nombre} {json.dumps(primera.argumentos, ensure_ascii=False)}"
    mismos = (_argumentos(fallo), {"extracto": fallo.argumentos})
    if primera.nombre == fallo.herramienta and primera.argumentos in mismos:
        return "repite", texto
    return "salida" if primera.nombre == salida else "otra", texto
