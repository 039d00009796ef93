"""The loop: ask the model, run its calls, tell it what happened, until it answers or is cut."""

import os
from dataclasses import replace
from threading import Event

from jmax.agente.contrato import Opciones, Oyente, Resultado
from jmax.agente.conversacion import SISTEMA, Conversacion, Hecha, Ronda, con_pista, recortar
from jmax.agente.direccion import Direccion
from jmax.agente.ejecutor import Ejecutor
from jmax.agente.escalera import Escalera
from jmax.agente.grabacion import Grabacion
from jmax.agente.herramientas.herramienta import Entorno
from jmax.agente.herramientas.ordenes import consola_elegida
from jmax.agente.modelo import Modelo
from jmax.agente.reloj import Agotado, Parado, Reloj
from jmax.agente.respuesta import Llamada, Respuesta, nuevo_id
from jmax.agente.servidor import Servidor
from jmax.agente.transporte import Transporte
from jmax.core.cortes import POR_TOKENS, motivo
from jmax.core.en_curso import como_texto
from jmax.core.lugar import Lugar
from jmax.core.presupuestos import de_tabla
from jmax.core.registro import Registro
from jmax.core.turno import Paso, guardable
from jmax.errores import ErrorJmax
from jmax.idioma import _

SIN_LLAMADA = "respuesta"  # the step's name when a reply holds no call that can be read
_SECRETO_MINIMO = 8  # a shorter "key" is a placeholder, and would match ordinary text
_CORTADA = (
    "La respuesta se cortó por el límite de tokens. No se ha ejecutado nada: hazla más corta."
)
_ILEGIBLE = "La respuesta no tiene un formato válido. Haz una llamada en JSON correcto, o responde."


def run_turn(
    pregunta: str,
    opciones: Opciones | None = None,
    *,
    chat: str | None = None,
    oyente: Oyente | None = None,
    parar: Event | None = None,
    registro: Registro | Lugar | None = None,
) -> Resultado:
    """Take one question to its end. What goes wrong is in the result; nothing is raised.

    `chat` continues an earlier one. Setting `parar` stops the turn. `registro` is an open recorder,
    or a place to open one for this turn; by default, the user's database.
    """
    turno = _Turno(guardable(pregunta), opciones or Opciones(), oyente or Oyente(), chat)
    return turno.correr(parar or Event(), registro)


class _Turno:
    # Set once the server has answered.
    _modelo: Modelo
    _ejecutor: Ejecutor
    _escalera: Escalera
    _conversacion: Conversacion

    def __init__(self, pregunta: str, opciones: Opciones, oyente: Oyente, chat: str | None) -> None:
        self._pregunta, self._opciones, self._oyente = pregunta, opciones, oyente
        self._fin = Resultado(chat=chat or os.urandom(6).hex(), id=os.urandom(8).hex())
        self._pasos: list[Paso] = []
        self._avisos: list[str] = []
        self._tokens: int | None = None  # of the last reply, until a step takes them
        self._ronda = 0

    def correr(self, parar: Event, registro: Registro | Lugar | None) -> Resultado:
        self._grabacion = Grabacion(registro, self._avisar)
        self._reloj = Reloj(replace(de_tabla("local"), **self._opciones.tope), parar)
        try:
            direccion = Direccion.de(self._opciones.url)
            clave = direccion.clave() if self._opciones.clave is None else self._opciones.clave
            with Transporte(direccion, clave) as transporte:
                self._preparar(transporte)
                self._conversar()
        except Agotado as corte:
            self._fin = replace(self._fin, agotado=str(corte))
        except (Parado, KeyboardInterrupt):
            self._fin = replace(self._fin, parado=True)
        except ErrorJmax as error:
            self._fin = replace(self._fin, error=str(error))
        finally:
            fin = self._fin
            self._grabacion.terminar(
                fin.respuesta, fin.agotado, fin.parado, self._reloj.silencio, self._tokens
            )
        return replace(
            fin,
            grabado=self._grabacion.grabado,
            pasos=tuple(self._pasos),
            avisos=tuple(self._avisos),
        )

    def _avisar(self, texto: str) -> None:
        if texto not in self._avisos:
            self._avisos.append(texto)
            self._oyente.aviso(texto)

    def _preparar(self, transporte: Transporte) -> None:
        opciones, reloj, fin = self._opciones, self._reloj, self._fin
        if not self._pregunta.strip():
            raise ErrorJmax(_("La pregunta está vacía."))
        if not opciones.carpeta.is_dir():
            raise ErrorJmax(_("No existe la carpeta {ruta}.", ruta=opciones.carpeta))
        secretos = {transporte.clave, os.environ.get("JMAX_DB_KEY", ""), *self._grabacion.secretos}
        entorno = Entorno(
            opciones.carpeta.resolve(),
            reloj.comprobar,
            opciones.consola or consola_elegida(),
            opciones.segundos_por_orden,
            frozenset(s for s in secretos if len(s) >= _SECRETO_MINIMO),
        )
        self._ejecutor = Ejecutor(opciones, entorno, self._oyente, reloj)
        donde = opciones.donde or transporte.direccion.donde
        reloj.tope = replace(de_tabla(donde), **opciones.tope)
        self._modelo = modelo = Modelo(Servidor(transporte, reloj, self._avisar), opciones, donde)

        tope, orden, anteriores = self._grabacion.lo_sabido(fin.chat, modelo.nombre, donde)
        reloj.empezar(replace(tope, **opciones.tope))  # loading the model was not its doing
        self._escalera = Escalera(orden)
        self._conversacion = Conversacion(anteriores, self._pregunta)
        modelo.elegir_la_ruta()
        self._grabacion.empezar(fin.id, fin.chat, self._pregunta, modelo.nombre, donde, reloj)

    def _conversar(self) -> None:
        modelo, ejecutor = self._modelo, self._ejecutor
        sistema = SISTEMA.format(consola=ejecutor.entorno.consola)
        self._fin = replace(self._fin, modelo=modelo.nombre)
        while True:
            respuesta = modelo.pedir(
                sistema, self._conversacion, ejecutor.ofrecidas, self._oyente.texto
            )
            self._fin = replace(self._fin, ruta=modelo.ruta.nombre)
            contados = [n for n in (respuesta.entrada, respuesta.salida) if n is not None]
            self._tokens = sum(contados) if contados else None
            if respuesta.texto.strip() and not respuesta.llamadas:
                break
            self._atender(respuesta)
        self._fin = replace(self._fin, respuesta=respuesta.texto.strip())
        if respuesta.cortada:
            raise Agotado(POR_TOKENS)
        if self._escalera.pendiente:
            self._grabacion.desatascado()

    def _atender(self, respuesta: Respuesta) -> None:
        """Deal with a reply that is not the answer. Nothing in a cut or broken one is run."""
        self._ronda += 1
        llamadas = respuesta.llamadas
        rota = respuesta.cortada or not llamadas or not all(una.nombre for una in llamadas)
        rechazo = (_CORTADA if respuesta.cortada else _ILEGIBLE) if rota else None
        if rota:
            ultima = llamadas[-1] if llamadas else Llamada(nuevo_id(), "", None)
            llamadas = (replace(ultima, nombre=ultima.nombre or SIN_LLAMADA, argumentos=None),)
        hechas = [self._dar_un_paso(una, rechazo, una is llamadas[-1]) for una in llamadas]
        self._conversacion.rondas.append(Ronda(respuesta.texto, tuple(hechas), rota))
        self._ejecutor.retirada = None
        if peldano := self._pasos[-1].peldano:
            self._escalera.aplicar(peldano, self._conversacion, self._ejecutor, self._modelo)

    def _dar_un_paso(self, llamada: Llamada, rechazo: str | None, es_la_ultima: bool) -> Hecha:
        reloj, escalera, tope = self._reloj, self._escalera, self._reloj.tope
        reloj.comprobar()
        if len(self._pasos) >= tope.pasos:
            raise Agotado(motivo("pasos", tope.pasos))
        self._oyente.llamada(llamada.nombre, llamada.argumentos or {})
        argumentos = (
            llamada.crudos if llamada.argumentos is None else como_texto(llamada.argumentos)
        )
        paso = Paso(llamada.nombre, False, argumentos, ronda=self._ronda, tokens=self._tokens)
        self._tokens, comienzo, notas = None, reloj(), []
        try:
            paso.ok, texto = (False, rechazo) if rechazo else self._ejecutor.ejecutar(llamada)
            paso.resultado, paso.error = (texto, None) if paso.ok else (None, texto)
            hecha = Hecha(llamada, paso.ok, recortar(texto, self._modelo.ventana.por_resultado))
            if escalera.anotar(hecha):
                self._grabacion.desatascado()
            atascada = es_la_ultima and escalera.atascada
            if atascada and escalera.probados >= tope.desatascos:
                raise Agotado(motivo("desatascos", tope.desatascos))
            if not paso.ok and (pista := self._grabacion.pista(llamada.nombre, texto)):
                paso.pista, paso.pista_clave = guardable(pista.texto), guardable(pista.clave)
                notas.append(con_pista(paso.pista))
            if atascada:
                paso.peldano, nota = escalera.subir(self._pregunta)
                paso.avanzo = False  # until it is seen to
                notas.append(nota)
        finally:  # a step that the clock or the user cuts short is recorded too
            paso.fin = reloj()
            paso.segundos = paso.fin - comienzo
            paso.preparar()
            self._pasos.append(paso)
            self._grabacion.paso(paso)
            self._oyente.paso(paso)
        if len(self._pasos) == tope.pasos:
            notas.append("No te quedan más pasos. Responde ya con lo que tengas.")
        return replace(hecha, nota="\n".join(notas))
