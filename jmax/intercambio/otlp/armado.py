"""A trace's spans as one turn.

The result depends on which spans there are, and not on the order in which they came. Each text is
taken from the span that ranks first by its own times, so one that lost once can never win, and the
skeleton that is kept for late spans needs no text.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

from jmax.core.cortes import POR_TOKENS
from jmax.core.filtro import PRIMER_DIA, ULTIMO_DIA
from jmax.core.turno import MAX_SEGUNDOS, Paso, Turno, de_micros
from jmax.intercambio.mensajes import SIN_MODELO
from jmax.intercambio.otlp.convenciones import MAX_TOKENS
from jmax.intercambio.otlp.tramo import Clase, Tramo

_NANOS = 10**9
_AJENO, _CADENA, _AGENTE, _MODELO, _HERRAMIENTA = Clase
_su_padre = attrgetter("padre")
_en_el_tiempo = attrgetter("inicio", "fin")


class _Arbol(NamedTuple):
    cimas: list[Tramo]  # those whose parent is not here
    exteriores: list[Tramo]  # the agent's spans that are inside no other of them
    llamadas: list[Tramo]  # to the model, less those made from inside a tool
    agentes: list[Tramo]  # likewise
    tokens: int | None


class Armada(NamedTuple):
    """`esqueleto` is the spans without their text. With the turn, `vestir` makes them whole."""

    turno: Turno
    esqueleto: list[Tramo]


def es_de_un_agente(tramos: Iterable[Tramo]) -> bool:
    return any(tramo.clase >= _AGENTE for tramo in tramos)


def distintos(tramos: Iterable[Tramo]) -> list[Tramo]:
    """The first copy of each span."""
    por_id: dict[bytes, Tramo] = {}
    for tramo in tramos:
        por_id.setdefault(tramo.id, tramo)
    return list(por_id.values())


def ha_terminado(tramos: Sequence[Tramo]) -> bool:
    """Whether the root is here, which a sender reports last; or each process's own root is."""
    if not all(map(_su_padre, tramos)):
        return True
    ids = {tramo.id for tramo in tramos}
    return all(tramo.remoto for tramo in tramos if tramo.padre not in ids)


def armar(traza: str, tramos: Sequence[Tramo], origen: str) -> Armada:
    """The turn of these distinct spans, which it strips. `origen` stands in for a service name."""
    tramos = sorted(tramos, key=_en_el_tiempo)
    arbol = _recorrer(tramos)
    raices = [tramo for tramo in arbol.cimas if not tramo.padre] or arbol.cimas or tramos
    inicio = min([tramo.inicio for tramo in raices if tramo.inicio], default=0)
    fin = max([tramo.fin for tramo in raices])
    # An agent's own span has the whole of its run, even if what called it never reports.
    entera = ha_terminado(tramos) or all(t.clase is _AGENTE for t in arbol.exteriores)
    modelo = _modelo(arbol.llamadas, tramos)
    de_fuera_adentro = sorted(tramos, key=lambda t: (t.inicio, -t.fin))
    con_pregunta = [t for t in de_fuera_adentro if t.pregunta is not None]
    con_respuesta = [t for t in de_fuera_adentro if t.respuesta is not None]
    pregunta = min(con_pregunta, key=attrgetter("pregunta_opaca"), default=None)
    respuesta = min(con_respuesta, key=lambda t: (t.respuesta_opaca, -t.fin), default=None)
    chat = next((t for t in de_fuera_adentro if t.chat), None)
    servicio = next((t for t in de_fuera_adentro if t.servicio and t.clase is not _AJENO), None)
    fallidos = _fallidos(arbol, raices, respuesta)
    agotado = next((tramo.agotado for tramo in fallidos if tramo.agotado), None)
    if arbol.llamadas and _ultimo(arbol.llamadas).agotado == POR_TOKENS:
        agotado = agotado or POR_TOKENS
    turno = Turno(
        id=traza,
        origen=(servicio and servicio.servicio) or origen,
        modelo=(modelo and modelo.modelo) or SIN_MODELO,
        chat=(chat and chat.chat) or traza,
        respuesta_id=traza,
        pasos=_pasos(tramos, arbol.llamadas, inicio),
        cumplio=entera and not fallidos and not agotado,
        donde=modelo.donde if modelo else None,
        inicio=momento(inicio),
        segundos=_segundos(inicio, fin),
        tokens=arbol.tokens,
        agotado=agotado,
        interrumpido=not entera,
        pregunta=(pregunta and pregunta.pregunta) or None,
        respuesta=(respuesta and respuesta.respuesta) or None,
    )
    for tramo in tramos:
        tramo.paso = tramo.propios = None
        tramo.pregunta = "" if tramo is pregunta else None
        tramo.respuesta = "" if tramo is respuesta else None
        if tramo is not chat:
            tramo.chat = None
        if tramo is not servicio:
            tramo.servicio = None
    return Armada(turno, tramos)


def vestir(esqueleto: list[Tramo], turno: Turno) -> list[Tramo]:
    """Put the stored turn's steps and texts back in the spans that they came from."""
    herramientas = [tramo for tramo in esqueleto if tramo.clase is _HERRAMIENTA]
    for tramo, paso in zip(herramientas, turno.pasos, strict=True):
        tramo.paso = paso
    for tramo in esqueleto:
        if tramo.pregunta is not None:
            tramo.pregunta = turno.pregunta or ""
        if tramo.respuesta is not None:
            tramo.respuesta = turno.respuesta or ""
    return esqueleto


def _recorrer(tramos: Sequence[Tramo]) -> _Arbol:
    """Walk down without recursion. Spans that are each other's parents are tops of their own."""
    ids = {tramo.id for tramo in tramos}
    hijos: dict[bytes, list[Tramo]] = defaultdict(list)
    for tramo in tramos:
        hijos[tramo.padre].append(tramo)
    cimas = [tramo for tramo in tramos if tramo.padre not in ids]
    exteriores, llamadas, agentes = [], [], []
    bajada: list[tuple[Tramo, bytes]] = []
    for cima in (*cimas, *tramos):
        if not ids:
            break
        # With each span: its parent, whether it is inside the agent, whether inside a tool, and
        # the tool that directly wraps it.
        pila: list[tuple[Tramo, bytes, bool, bool, str | None]] = [(cima, b"", False, False, None)]
        while pila:
            tramo, padre, dentro, en_herramienta, envuelto = pila.pop()
            if tramo.id not in ids:
                continue
            ids.remove(tramo.id)
            bajada.append((tramo, padre))
            if tramo.paso and tramo.paso.herramienta == envuelto:
                # One call that two layers reported, such as a framework and its MCP client.
                tramo.clase, tramo.paso = _AJENO, None
            if tramo.clase is not _AJENO:
                if not dentro:
                    exteriores.append(tramo)
                if tramo.clase is _MODELO and not en_herramienta:
                    llamadas.append(tramo)
                elif tramo.clase is _AGENTE and not en_herramienta:
                    agentes.append(tramo)
                dentro, envuelto = True, tramo.paso.herramienta if tramo.paso else None
            if suyos := hijos.get(tramo.id):
                en_herramienta = en_herramienta or tramo.clase is _HERRAMIENTA
                pila += [(hijo, tramo.id, dentro, en_herramienta, envuelto) for hijo in suyos]
    llamadas.sort(key=_en_el_tiempo)
    return _Arbol(cimas, exteriores, llamadas, agentes, _tokens(bajada))


def _tokens(bajada: Sequence[tuple[Tramo, bytes]]) -> int | None:
    """A span's own count covers those below it, so each is worth the larger of the two."""
    debajo: dict[bytes, int] = {}
    for tramo, padre in reversed(bajada):
        if tramo.tokens is not None or tramo.id in debajo:
            debajo[padre] = debajo.get(padre, 0) + max(tramo.tokens or 0, debajo.get(tramo.id, 0))
    return min(debajo[b""], MAX_TOKENS) if debajo else None


def _fallidos(arbol: _Arbol, raices: Sequence[Tramo], respuesta: Tramo | None) -> list[Tramo]:
    """The errors that the trace ended with. One that the agent went on from is not among them."""
    finales = [
        _ultimo(raices),
        _ultimo([t for t in arbol.exteriores if t.clase is not _HERRAMIENTA] or raices),
    ]
    # Some frameworks close their outer spans as good around an agent that failed.
    if caidos := [tramo for tramo in arbol.agentes if tramo.fallo]:
        caido = _ultimo(caidos)
        siguio = any(tramo.inicio >= caido.fin for tramo in (*arbol.llamadas, *arbol.agentes))
        if not siguio and not (respuesta and respuesta.fin > caido.fin):
            finales.append(caido)
    return [tramo for tramo in finales if tramo.fallo]


def _ultimo(tramos: Sequence[Tramo]) -> Tramo:
    return max(tramos, key=attrgetter("fin", "inicio"))


def _modelo(llamadas: Sequence[Tramo], tramos: Sequence[Tramo]) -> Tramo | None:
    """A span of the model that was called most; between equals, of the one called last."""
    candidatos = [t for t in llamadas if t.modelo] or [t for t in tramos if t.modelo][:1]
    if len(candidatos) < 2:
        return candidatos[0] if candidatos else None
    veces = Counter([tramo.modelo for tramo in candidatos])
    return max(candidatos, key=lambda t: (veces[t.modelo], t.donde is not None, t.fin))


def _pasos(tramos: Sequence[Tramo], llamadas: Sequence[Tramo], inicio: int) -> list[Paso]:
    """Calls that follow the same reply of the model share a round, and the first has its tokens."""
    comienzos = [llamada.inicio for llamada in llamadas]
    pasos, anterior = [], 0
    for tramo in tramos:
        if paso := tramo.paso:
            paso.segundos = _segundos(tramo.inicio, tramo.fin)
            paso.fin = _segundos(inicio, tramo.fin)
            ronda = bisect_right(comienzos, tramo.inicio) if tramo.inicio else 0
            paso.ronda = ronda or None
            paso.tokens = llamadas[ronda - 1].tokens if ronda > anterior else None
            anterior = ronda
            pasos.append(paso)
    return pasos


def _segundos(inicio: int, fin: int) -> float | None:
    return (fin - inicio) / _NANOS if 0 < inicio <= fin <= inicio + MAX_SEGUNDOS * _NANOS else None


def momento(nanos: int) -> datetime | None:
    fecha = de_micros(nanos // 1000)
    return fecha if fecha and PRIMER_DIA < fecha.date() < ULTIMO_DIA else None
