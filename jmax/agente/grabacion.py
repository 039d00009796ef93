"""The turn's use of the database, which may fail without costing the user the answer."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from jmax.agente.reloj import Reloj
from jmax.almacen.apertura import abrir
from jmax.core import desatascar, pistas
from jmax.core.archivo import Archivo
from jmax.core.en_curso import TurnoEnCurso
from jmax.core.literal import leer
from jmax.core.lugar import Lugar
from jmax.core.pistas import Pista
from jmax.core.presupuestos import Presupuesto, de_tabla
from jmax.core.registro import Registro
from jmax.core.turno import Donde, Paso
from jmax.errores import ErrorJmax
from jmax.idioma import _


class Grabacion:
    """With no database, the table's caps, the starting ladder and the fixed hints still apply."""

    def __init__(self, registro: Registro | Lugar | None, avisar: Callable[[str], object]) -> None:
        self.grabado = False
        self._avisar = avisar
        self._propio = ExitStack()
        self._abierto = ExitStack()
        self._turno: TurnoEnCurso | None = None
        self._registro = registro if isinstance(registro, Registro) else None
        self._fallo: Exception | None = None
        self._harness = registro.harness if isinstance(registro, Lugar) else None
        if not isinstance(registro, Registro):
            with self._si_se_puede():
                base = None
                if registro:
                    base = self._propio.enter_context(abrir(registro.base, clave=registro.clave))
                self._registro = self._propio.enter_context(Registro(base, harness=self._harness))

    @contextmanager
    def _si_se_puede(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # whatever it is, the answer matters more
            self._fallo = error
            if self._turno:
                self._turno.diferido = True

    @property
    def secretos(self) -> set[str]:
        return (
            {self._registro.base.clave} if self._registro and self._registro.base.clave else set()
        )

    def lo_sabido(
        self, chat: str, modelo: str, donde: Donde
    ) -> tuple[Presupuesto, list[str], list[tuple[str, str]]]:
        """The model's budget and ladder, and the chat so far."""
        if registro := self._registro:
            with self._si_se_puede():
                tope = registro.presupuesto(modelo, donde)
                return tope, registro.escalera(modelo), registro.historia(chat)
        return de_tabla(donde), desatascar.orden(()), []

    def empezar(
        self, id: str, chat: str, pregunta: str, modelo: str, donde: Donde, reloj: Reloj
    ) -> None:
        if self._registro:
            with self._si_se_puede():
                turno = self._registro.turno(
                    modelo, pregunta, donde=donde, chat=chat, id=id, reloj=reloj
                )
                self._turno = self._abierto.enter_context(turno)

    def pista(self, herramienta: str, error: str) -> Pista | None:
        if registro := self._registro:
            with self._si_se_puede():
                pista = registro.pista(herramienta, error)
                if registro.aviso:
                    self._avisar(registro.aviso)
                return pista
        try:
            fijas = leer(Archivo(self._harness).leer())
        except ErrorJmax as problema:
            self._avisar(str(problema))
            return None
        return pistas.elegir(herramienta, pistas.firma(herramienta, error), fijas, None)

    def paso(self, paso: Paso) -> None:
        if self._turno:
            with self._si_se_puede():
                self._turno.anadir(paso)

    def desatascado(self) -> None:
        if self._turno:
            self._turno.desatascado()

    def terminar(
        self,
        respuesta: str | None,
        agotado: str | None,
        parado: bool,
        silencio: float,
        tokens: int | None,
    ) -> None:
        with self._propio:
            if turno := self._turno:
                turno.responder(respuesta or "", tokens=tokens)
                turno.silencio(silencio)
                if agotado:
                    turno.cortar(agotado)
                if parado:
                    turno.interrumpir()
                with self._si_se_puede():
                    self._abierto.close()
                    self.grabado = True
        if self._registro and self._registro.fallo_de_copia:
            self._avisar(self._registro.fallo_de_copia)
        if self._fallo and not self.grabado:
            self._avisar(_("Este turno no se ha podido grabar. {causa}", causa=self._fallo))
