"""The columns of the table of models."""

from collections.abc import Callable
from operator import attrgetter

from gui import formato
from gui.paginas.resumen.titulares import AYUDAS
from gui.piezas.celdas import Celda, Columna
from jmax.core.presupuestos import Termino, Tope
from jmax.idioma import _, marcar, plural
from jmax.tablero.cerebros import LUGARES, TERMINOS, Cerebro

_PORQUE: dict[Termino, str] = {
    "tabla": marcar("Sale de la tabla de partida: aún no hay 20 turnos cumplidos con este dato."),
    "percentil": marcar("Sale del percentil de sus turnos cumplidos, con un 50 % de holgura."),
    "suelo": marcar("Manda el suelo: el percentil solo cortaría turnos que acaban bien."),
    "techo": marcar("Manda el techo, para que nadie espere de más."),
    "propio": marcar("Lo has fijado tú."),
}


def de_los_cerebros() -> list[Columna[Cerebro]]:
    def cifra(
        titulo: str, campo: str, texto: Callable[[float | None], str], ancho: int = 68
    ) -> Columna[Cerebro]:
        valor = attrgetter(f"cifras.{campo}")
        return Columna(titulo, _(AYUDAS[campo]), lambda c: texto(valor(c)), ancho, True, valor)

    def agotados(cerebro: Cerebro) -> Celda:
        cuantos = cerebro.cifras.agotados
        return Celda(f"⚠ {formato.numero(cuantos)}", tono="aviso") if cuantos else Celda("0")

    def decimal(valor: float | None) -> str:
        return formato.numero(valor, 1)

    ayuda_del_tope = _(
        "El tope que dan estos turnos y el término que lo decide. «Guía» es lo que daría el "
        "percentil con su holgura, sin suelo ni techo."
    )
    return [
        Columna(
            _("Modelo"),
            _("El cerebro, y si corre en este equipo o en la nube."),
            lambda c: Celda(c.modelo, _(LUGARES[c.donde]), modelo=c.modelo),
            orden=lambda c: c.modelo.lower(),
        ),
        cifra(_("Turnos"), "turnos", formato.numero),
        cifra(_("Cumple"), "cumple", formato.porciento),
        cifra(_("Pasos"), "pasos", decimal, 56),
        cifra(_("Duración"), "seg", formato.duracion, 76),
        cifra(_("Puntaje"), "puntaje", decimal),
        Columna(
            _("Agotados"), _(AYUDAS["agotados"]), agotados, 80, True, lambda c: c.cifras.agotados
        ),
        Columna(
            _("Estrellas"),
            _("Media de los turnos calificados."),
            lambda c: decimal(c.cifras.estrellas),
            72,
            True,
            lambda c: c.cifras.estrellas,
        ),
        Columna(
            _("Tope de pasos"),
            ayuda_del_tope,
            lambda c: _tope(c.ajuste.pasos, formato.numero),
            112,
            True,
        ),
        Columna(
            _("Tope de tiempo"),
            ayuda_del_tope,
            lambda c: _tope(c.ajuste.segundos, formato.duracion),
            120,
            True,
        ),
        Columna(
            _("En vivo"),
            _("Los topes que usa el harness, que salen de todo lo grabado en este equipo."),
            _en_vivo,
            88,
            True,
        ),
    ]


def _tope(tope: Tope, texto: Callable[[float], str]) -> Celda:
    origen = _(TERMINOS[tope.decide])
    if tope.guia is not None:
        origen += _(" · guía {n}", n=formato.numero(tope.guia))
    return Celda(texto(tope.valor), origen, ayuda=f"{texto(tope.valor)}. {_(_PORQUE[tope.decide])}")


def _en_vivo(cerebro: Cerebro) -> Celda:
    if cerebro.vivo:
        return Celda(_("✓ Estos"), tono="bien")
    vivo = cerebro.en_vivo
    return Celda(plural("{n} paso", "{n} pasos", vivo.pasos), formato.duracion(vivo.segundos))
