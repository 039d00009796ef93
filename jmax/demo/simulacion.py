"""Plays the demo's script through the recording API, with a seed and a simulated clock."""

from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from jmax.almacen.base import Base
from jmax.core import calificaciones, topes
from jmax.core.archivo import Archivo
from jmax.core.cortes import Corte, motivo
from jmax.core.en_curso import TurnoEnCurso
from jmax.core.presupuestos import de_tabla
from jmax.core.promocion import Promotor
from jmax.core.registro import Registro
from jmax.demo import guion

SEMILLA = 7
DIAS = 100
_DIAS_DE_EMPEORAR = 14
_DIAS_DESDE_LA_PISTA = 17
_DIAS_DESDE_EL_TOPE = 8
_VUELTAS_DE_UN_ATASCO = 3
_EFICACIA = {"recordar": 0.25, "retirar": 0.7, "compactar": 0.4, "temperatura": 0.35}


def simular(base: Base, harness: Path, ahora: datetime) -> None:
    azar = Random(SEMILLA)
    dia = ahora - timedelta(days=DIAS + 1)
    promotor = Promotor(base, Archivo(harness), lambda: dia)
    for clave, texto in guion.PISTAS.items():
        promotor.aplicar(promotor.sincronizar().proponer({clave: texto}))
    pesos = [modelo.peso for modelo in guion.MODELOS]
    with Registro(base, harness=harness) as registro, base.escritura():
        for hace in range(DIAS, 0, -1):
            dia = (ahora - timedelta(days=hace)).replace(hour=8, minute=0, second=0, microsecond=0)
            if hace == _DIAS_DESDE_LA_PISTA:
                promotor.aplicar(
                    promotor.fijas().proponer({guion.FIRMA_REESCRITA: guion.PISTA_REESCRITA})
                )
            if hace == _DIAS_DESDE_EL_TOPE:
                topes.fijar(base, "nube-grande", {"silencio": 60.0}, dia)
            al_dia = 4 + (DIAS - hace) // 4 + azar.randint(0, 5)  # use grows over the months
            minutos = sorted(azar.sample(range(660), al_dia))
            for i, minuto in enumerate(minutos):
                modelo = azar.choices(guion.MODELOS, pesos)[0]
                rodeos = azar.randint(2, 6) if modelo.empeora and hace <= _DIAS_DE_EMPEORAR else 0
                _Actor(registro, azar, modelo).actuar(
                    f"chat-{DIAS - hace}-{i // 3}", f"r{i}", dia + timedelta(minutes=minuto), rodeos
                )
        calificaciones.calificar_respuesta(base, "chat-de-otro-equipo", "r1", 4)


class _Cortado(Exception):
    """A budget ended the simulated turn."""


class _Actor:
    """One simulated turn."""

    _turno: TurnoEnCurso

    def __init__(self, registro: Registro, azar: Random, modelo: guion.Modelo) -> None:
        self._registro, self._azar, self._modelo = registro, azar, modelo
        self._tope = de_tabla(modelo.donde)
        self._archivo = azar.choice(guion.ARCHIVOS)
        self._reloj = 0.0
        self._pasos = 0

    def actuar(self, chat: str, respuesta_id: str, inicio: datetime, rodeos: int) -> None:
        azar, modelo = self._azar, self._modelo
        tarea = azar.choice(guion.TAREAS)
        rodeos += azar.randint(0, 2)
        plan = [*azar.choices(("fs_list", "fs_search"), k=rodeos), *tarea.herramientas]
        cumple = False
        with self._registro.turno(
            modelo.nombre,
            self._con_archivo(tarea.pregunta),
            donde=modelo.donde,
            id=f"{chat}-{respuesta_id}",
            chat=chat,
            respuesta_id=respuesta_id,
            inicio=inicio,
            reloj=lambda: self._reloj,
        ) as self._turno:
            try:
                if azar.random() < modelo.se_atasca:
                    self._atascarse()
                cumple = all(map(self._conseguir, plan)) and azar.random() < modelo.acierta
                if azar.random() < modelo.se_calla:
                    self._reloj += self._tope.silencio
                    self._turno.silencio(self._tope.silencio)
                    self._cortar("silencio", self._tope.silencio)
                self._pensar()
            except _Cortado:
                cumple = False
            if cumple:
                self._turno.responder(self._con_archivo(tarea.respuesta), tokens=120)
        if cumple and azar.random() < 0.2:
            estrellas = round(min(max(azar.gauss(8 * modelo.acierta - 3.6, 0.9), 1), 5))
            calificaciones.calificar_respuesta(self._registro.base, chat, respuesta_id, estrellas)

    def _conseguir(self, nombre: str) -> bool:
        """Call a tool and deal with its failure. False if the model gives up."""
        for fallo in guion.HERRAMIENTAS[nombre].fallos:
            if self._azar.random() < fallo.probabilidad:
                buena = self._llamar(nombre, fallo) == guion.PISTA_REESCRITA
                salida = self._azar.choice(fallo.con_buena_pista if buena else fallo.salidas)
                if salida is None:
                    return False
                if salida != nombre:
                    self._llamar(salida)
                break
        self._llamar(nombre)
        return True

    def _atascarse(self) -> None:
        for peldano in self._registro.escalera(self._modelo.nombre)[: self._tope.desatascos]:
            for _vuelta in range(1, _VUELTAS_DE_UN_ATASCO):
                self._llamar("fs_list")
            avanza = self._azar.random() < _EFICACIA[peldano]
            self._llamar("fs_list", peldano=peldano, avanzo=avanza)
            if avanza:
                return
        if self._azar.random() < 0.5:
            self._cortar("desatascos", self._tope.desatascos)
        while True:  # it wanders until a budget stops it
            self._llamar(self._azar.choice(("fs_list", "fs_search", "fs_read")))

    def _llamar(
        self,
        nombre: str,
        fallo: guion.Fallo | None = None,
        peldano: str | None = None,
        avanzo: bool | None = None,
    ) -> str | None:
        """Returns the hint that it was given."""
        self._pensar()
        if self._pasos == self._tope.pasos:
            self._cortar("pasos", self._tope.pasos)
        herramienta = guion.HERRAMIENTAS[nombre]
        segundos = herramienta.segundos * self._azar.lognormvariate(0, 0.4)
        self._reloj += segundos
        self._pasos += 1
        error = self._con_archivo(fallo.error) if fallo else None
        pista = self._registro.pista(nombre, error) if fallo else None
        self._turno.paso(
            nombre,
            self._con_archivo(herramienta.argumentos),
            resultado=None if fallo else self._con_archivo(herramienta.resultado),
            error=error,
            segundos=segundos,
            pista=pista,
            peldano=peldano,
            avanzo=avanzo,
            tokens=self._azar.randint(300, 1400),
        )
        return pista.texto if pista else None

    def _pensar(self) -> None:
        espera = self._modelo.piensa * self._azar.lognormvariate(0, 0.35)
        self._reloj += espera
        self._turno.silencio(espera / 3)
        if self._reloj > self._tope.segundos:
            self._reloj = self._tope.segundos
            self._cortar("segundos", self._tope.segundos)

    def _cortar(self, corte: Corte, tope: float) -> None:
        self._turno.cortar(motivo(corte, tope))
        raise _Cortado

    def _con_archivo(self, plantilla: str) -> str:
        return plantilla.replace("{x}", self._archivo)
