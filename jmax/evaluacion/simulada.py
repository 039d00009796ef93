"""The mock suite: each case scripts the model, so any failure is the harness's."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from jmax.agente import Opciones, Oyente, Resultado, run_turn
from jmax.agente.contrato import Modo
from jmax.core import literal
from jmax.core.turno import Turno
from jmax.errores import ErrorJmax
from jmax.evaluacion.falso import Jugada, Peticion
from jmax.evaluacion.informe import Veredicto
from jmax.evaluacion.servidor import ServidorFalso
from jmax.evaluacion.taller import Taller, con_python, taller
from jmax.idioma import _

RESPUESTA = "Hecho, ñandú."
_SEGUNDOS = 20  # so that a harness that hangs fails its case


class Replica(Jugada):
    """A move of the script, and what the request that it answers must hold."""

    veces: int = 1
    ve: list[str] = []  # since the model last spoke, in this order
    recuerda: list[str] = []  # anywhere in the request
    no_ve: list[str] = []  # anywhere in the request
    sin: list[str] = []  # tools not offered
    mas_caliente: bool = False  # than the first request


class Caso(msgspec.Struct, forbid_unknown_fields=True):
    nombre: str
    guion: list[Replica]
    pasos: list[dict[str, Any]]  # fields of each recorded step; a text need only be contained
    rutas: tuple[str, ...] = ("native", "grammar", "auto")
    archivos: dict[str, str] = {}
    disco: dict[str, str] = {}  # the files that change; no other may
    pistas: dict[str, str] = {}
    antes: list[list[dict[str, Any]]] = []  # earlier turns of the chat, as their steps
    veces_antes: int = 1
    modo: Modo = "auto"
    permiso: bool | None = None  # the user's reply; None is nobody there
    tarda: float = 0.0  # seconds that the user takes over it
    tope: dict[str, Any] = {}
    segundos_por_orden: float = _SEGUNDOS
    servidor: dict[str, Any] = {}
    agotado: str | None = None
    error: bool = False


def casos() -> list[Caso]:
    contenido = Path(__file__).with_name("simulada.toml").read_bytes()
    return msgspec.toml.decode(contenido, type=dict[str, list[Caso]])["caso"]


class _Usuario(Oyente):
    def __init__(self, caso: Caso) -> None:
        self._caso = caso
        self.leido = ""

    def texto(self, trozo: str) -> None:
        self.leido += trozo

    def permiso(self, herramienta: str, argumentos: Mapping[str, Any]) -> bool:
        time.sleep(self._caso.tarda)
        return (
            super().permiso(herramienta, argumentos)
            if self._caso.permiso is None
            else self._caso.permiso
        )


def probar(caso: Caso, base: Opciones) -> Veredicto:
    comienzo = time.perf_counter()
    guion = [replica for replica in caso.guion for _vez in range(replica.veces)]
    pendientes = iter(guion)

    def modelo(_peticion: Peticion) -> Jugada:
        replica = next(pendientes, Replica(http=500, dice="the script has ended"))
        llamadas = [
            (nombre, {k: con_python(v) if isinstance(v, str) else v for k, v in argumentos.items()})
            for nombre, argumentos in replica.llama
        ]
        dice = replica.dice or RESPUESTA * (not llamadas)
        return msgspec.structs.replace(replica, llama=llamadas, dice=dice)

    ajustes: dict[str, Any] = {
        "contexto": base.contexto or 8192,
        "nombre": base.modelo or "modelo-falso",
    }
    ajustes |= caso.servidor
    with (
        taller(caso.archivos, literal.editar(b"_HINTS = {}", caso.pistas)) as sitio,
        ServidorFalso(modelo, **ajustes) as servidor,
    ):
        for pasos in caso.antes * caso.veces_antes:
            with sitio.registro.turno(servidor.nombre, "Pregunta anterior", chat="chat") as turno:
                for paso in pasos:
                    turno.paso(**paso)
                turno.responder("Respuesta anterior")
        opciones = replace(
            base,
            url=servidor.url,
            carpeta=sitio.carpeta,
            modo=caso.modo,
            tope={"segundos": _SEGUNDOS} | caso.tope,
            segundos_por_orden=caso.segundos_por_orden,
        )
        usuario = _Usuario(caso)
        fin = run_turn(
            f"Tarea {caso.nombre}", opciones, chat="chat", oyente=usuario, registro=sitio.registro
        )
        fallos = [
            *_del_disco(caso, sitio),
            *_de_lo_enviado(guion, servidor.peticiones),
            *_del_final(caso, fin, usuario.leido),
            *_de_lo_grabado(caso, fin, sitio),
        ]
    pasos_dados = [paso.herramienta for paso in fin.pasos]
    segundos = time.perf_counter() - comienzo
    return Veredicto(
        caso.nombre, base.ruta, fin.modelo, fallos, pasos_dados, fin.respuesta, segundos
    )


def _distinto(que: str, hallado: object, esperado: object) -> Iterator[str]:
    if hallado != esperado:
        yield _(
            "{que}: hay {hallado} y se esperaba {esperado}",
            que=que,
            hallado=repr(hallado)[:200],
            esperado=repr(esperado)[:200],
        )


def _del_disco(caso: Caso, sitio: Taller) -> Iterator[str]:
    hallado, esperado = sitio.disco(), caso.archivos | caso.disco
    for ruta in sorted(hallado.keys() | esperado.keys()):
        yield from _distinto(ruta, hallado.get(ruta), esperado.get(ruta))


def _de_lo_enviado(guion: list[Replica], peticiones: list[Peticion]) -> Iterator[str]:
    yield from _distinto(_("peticiones"), len(peticiones), len(guion))
    for n, (replica, peticion) in enumerate(zip(guion, peticiones, strict=False), 1):
        que, resto = _("petición {n}", n=n), peticion.nuevo
        faltan = [texto for texto in replica.recuerda if texto not in peticion.todo]
        for texto in replica.ve:
            _antes, hallado, despues = resto.partition(texto)
            faltan, resto = (faltan, despues) if hallado else ([*faltan, texto], resto)
        sobran = [texto for texto in replica.no_ve if texto in peticion.todo]
        sobran += [nombre for nombre in replica.sin if nombre in peticion.ofrecidas]
        if (
            replica.mas_caliente
            and peticion.cuerpo["temperature"] <= peticiones[0].cuerpo["temperature"]
        ):
            faltan.append("temperature")
        yield from (_("{que}: falta «{texto}»", que=que, texto=texto) for texto in faltan)
        yield from (_("{que}: sobra «{texto}»", que=que, texto=texto) for texto in sobran)


def _del_final(caso: Caso, fin: Resultado, leido: str) -> Iterator[str]:
    if bool(fin.error) != caso.error:
        yield from _distinto("error", fin.error, caso.error or None)
    if not (caso.agotado or caso.error):
        yield from _distinto(_("respuesta"), fin.respuesta, RESPUESTA)
        yield from _distinto(_("texto mostrado"), leido[-len(RESPUESTA) :], RESPUESTA)


def _de_lo_grabado(caso: Caso, fin: Resultado, sitio: Taller) -> Iterator[str]:
    try:
        turno: Turno = sitio.grabado(fin.id)
    except ErrorJmax as error:
        yield str(error)
        return
    yield from _distinto("agotado", turno.agotado, caso.agotado)
    yield from _distinto("cumplio", turno.cumplio, not (caso.agotado or caso.error))
    if turno.cumplio:
        yield from _distinto("tokens > 0", bool(turno.tokens), True)
    esperados = [paso for paso in caso.pasos for _vez in range(paso.get("veces", 1))]
    yield from _distinto(_("pasos"), len(turno.pasos), len(esperados))
    for n, (paso, esperado) in enumerate(zip(turno.pasos, esperados, strict=False), 1):
        que = _("paso {n}", n=n)
        yield from _distinto(f"{que}, segundos", paso.segundos is None, False)
        campos = {"ok": "error" not in esperado, "pista": None, "peldano": None} | esperado
        for campo in campos.keys() - {"veces"}:
            valor, buscado = getattr(paso, campo), campos[campo]
            if not (isinstance(valor, str) and isinstance(buscado, str) and buscado in valor):
                yield from _distinto(f"{que}, {campo}", valor, buscado)
