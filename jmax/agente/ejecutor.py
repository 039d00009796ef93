"""Dealing with one call: is it offered, is it valid, is it allowed, and what came of it."""

from jmax.agente.contrato import Opciones, Oyente
from jmax.agente.herramientas.herramienta import Entorno, Fallo, Herramienta
from jmax.agente.reloj import Agotado, Parado, Reloj
from jmax.agente.respuesta import Llamada
from jmax.core.en_curso import como_texto


class Ejecutor:
    def __init__(self, opciones: Opciones, entorno: Entorno, oyente: Oyente, reloj: Reloj) -> None:
        self.entorno = entorno
        self.retirada: str | None = None  # a tool that the ladder has withdrawn for a step
        self._todas = {herramienta.nombre: herramienta for herramienta in opciones.herramientas}
        self._modo, self._oyente, self._reloj = opciones.modo, oyente, reloj

    @property
    def ofrecidas(self) -> list[Herramienta]:
        return [
            h
            for h in self._todas.values()
            if h.nombre != self.retirada and (h.solo_lee or self._modo != "plan")
        ]

    def ejecutar(self, llamada: Llamada) -> tuple[bool, str]:
        """Whether it worked, and its result or its error. No failure escapes."""
        try:
            ok, valor = True, self._intentar(llamada)
        except (Agotado, Parado):
            raise
        except Fallo as fallo:
            ok, valor = False, str(fallo)
        except Exception as error:
            ok, valor = False, error
        texto = como_texto(valor) or ""
        for secreto in self.entorno.secretos:  # as in a settings file inside the folder
            texto = texto.replace(secreto, "[clave]")
        return ok, texto

    def _intentar(self, llamada: Llamada) -> object:
        herramienta = self._todas.get(llamada.nombre)
        if herramienta is None:
            nombres = ", ".join(h.nombre for h in self.ofrecidas)
            raise Fallo(f"No existe esa herramienta. Las que hay: {nombres}")
        if herramienta.nombre == self.retirada:
            raise Fallo("Esa herramienta está retirada durante un paso. Usa otra, o responde.")
        if llamada.argumentos is None:
            raise Fallo(
                f"Los argumentos no son un objeto JSON válido. Se usa así: {herramienta.firma}"
            )
        argumentos = herramienta.validar(llamada.argumentos)
        if not herramienta.solo_lee and self._modo != "auto":
            if self._modo == "plan":
                raise Fallo("Denegado en modo plan. Solo puedes leer: explica qué harías.")
            with self._reloj.en_pausa():
                permitido = self._oyente.permiso(herramienta.nombre, llamada.argumentos)
            self._reloj.comprobar()
            if not permitido:
                raise Fallo("El usuario no ha dado permiso. No insistas: dile qué querías hacer.")
        return herramienta(self.entorno, argumentos)
