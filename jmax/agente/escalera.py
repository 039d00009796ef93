"""The ladder in one turn: noticing that it is stuck, and what each rung does about it."""

from collections.abc import Sequence

from jmax.agente.conversacion import Conversacion, Hecha, en_una_linea
from jmax.agente.ejecutor import Ejecutor
from jmax.agente.modelo import Modelo
from jmax.core.desatascar import CICLO_MAXIMO, REPETICIONES, Intento, atascado

TEMPERATURA_ALTA = 0.9
_NOTAS = {
    "retirar": "No estás avanzando. {herramienta} no está disponible en el próximo paso.",
    "compactar": "No estás avanzando. Se han resumido los pasos anteriores: sigue de otra manera.",
    "temperatura": "No estás avanzando. Prueba algo distinto.",
}


class Escalera:
    def __init__(self, orden: Sequence[str]) -> None:
        self.probados = 0
        self.pendiente = False  # the last rung has not been seen to work yet
        self._orden = orden
        self._intentos: list[Intento] = []  # since the last rung
        self._hechas: list[Hecha] = []
        self._del_atasco: set[Intento] = set()

    def anotar(self, hecha: Hecha) -> bool:
        """Take in a call. True if it shows that the last rung worked: it succeeded, and is new."""
        argumentos = sorted((hecha.llamada.argumentos or {}).items())
        intento = Intento(hecha.llamada.nombre, hecha.ok, hash((repr(argumentos), hecha.resultado)))
        self._intentos.append(intento)
        self._hechas = [*self._hechas[1 - REPETICIONES :], hecha]
        avanza = self.pendiente and hecha.ok and intento not in self._del_atasco
        self.pendiente &= not avanza
        return avanza

    @property
    def atascada(self) -> bool:
        return atascado(self._intentos)

    def subir(self, pregunta: str) -> tuple[str, str]:
        """The next rung, and what it tells the model."""
        peldano = self._orden[self.probados % len(self._orden)]
        self.probados += 1
        self.pendiente = True
        self._del_atasco, self._intentos = set(self._intentos[-CICLO_MAXIMO:]), []
        if peldano != "recordar":
            return peldano, _NOTAS[peldano].format(herramienta=self._hechas[-1].llamada.nombre)
        lineas = dict.fromkeys(map(en_una_linea, self._hechas))
        objetivo = f"No estás avanzando. El objetivo es: {pregunta[:500]}"
        return peldano, "\n".join([objetivo, "Esto no ha servido, no lo repitas:", *lineas])

    def aplicar(
        self, peldano: str, conversacion: Conversacion, ejecutor: Ejecutor, modelo: Modelo
    ) -> None:
        """Its effect on the next request, once the round is in the conversation."""
        if peldano == "retirar":
            ejecutor.retirada = self._hechas[-1].llamada.nombre
        elif peldano == "compactar":
            conversacion.compactar()
        elif peldano == "temperatura":
            modelo.temperatura = TEMPERATURA_ALTA
