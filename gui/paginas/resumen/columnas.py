"""The columns of the findings and of the models."""

from collections.abc import Callable
from operator import attrgetter

from gui import formato
from gui.paginas.resumen.titulares import AYUDAS
from gui.piezas.celdas import Celda, Columna
from jmax.core.presupuestos import Termino, Tope
from jmax.idioma import _, marcar
from jmax.tablero.cerebros import LUGARES, TERMINOS, Cerebro
from jmax.tablero.hallazgos import Hallazgo, Tipo

_ACCIONES: dict[Tipo, str] = {
    "hueco": marcar("Escribir la pista"),
    "promover": marcar("Fijar la pista"),
    "pista_mala": marcar("Reescribir la pista"),
}
_PORQUE: dict[Termino, str] = {
    "tabla": marcar("Sale de la tabla de partida: aún no hay 20 turnos cumplidos con este dato."),
    "percentil": marcar("Sale del percentil de sus turnos cumplidos, con un 50 % de holgura."),
    "suelo": marcar("Manda el suelo: el percentil solo cortaría turnos que acaban bien."),
    "techo": marcar("Manda el techo, para que nadie espere de más."),
    "propio": marcar("Lo has fijado tú."),
}


def de_los_hallazgos() -> list[Columna[Hallazgo]]:
    def signo(hallazgo: Hallazgo) -> Celda:
        return (
            Celda("↑", tono="acento") if hallazgo.tipo == "promover" else Celda("⚠", tono="aviso")
        )

    def accion(hallazgo: Hallazgo) -> Celda:
        return Celda(
            _(_ACCIONES.get(hallazgo.tipo, marcar("Ver los turnos"))) + "  ›", tono="acento"
        )

    return [
        Columna("", _("Clase"), signo, 32),
        Columna("", _("Hallazgo"), lambda hallazgo: hallazgo.texto),
        Columna("", _("Siguiente paso"), accion, 152, cifra=True),
    ]


def de_los_cerebros() -> list[Columna[Cerebro]]:
    def cifra(
        titulo: str, campo: str, texto: Callable[[float | None], str], ancho: int = 72
    ) -> Columna[Cerebro]:
        valor = attrgetter(f"cifras.{campo}")
        return Columna(titulo, _(AYUDAS[campo]), lambda c: texto(valor(c)), ancho, True, valor)

    def agotados(cerebro: Cerebro) -> Celda:
        cuantos = cerebro.cifras.agotados
        return Celda(f"⚠ {formato.numero(cuantos)}", tono="aviso") if cuantos else Celda("0")

    def decimal(valor: float | None) -> str:
        return formato.numero(valor, 1)

    return [
        Columna(
            _("Modelo"),
            _("El cerebro, y si corre en este equipo o en la nube."),
            lambda c: Celda(c.modelo, _(LUGARES[c.donde]), modelo=c.modelo),
            orden=lambda c: c.modelo.lower(),
        ),
        cifra(_("Turnos"), "turnos", formato.numero),
        cifra(_("Cumple"), "cumple", formato.porciento),
        cifra(_("Pasos"), "pasos", decimal, 64),
        cifra(_("Duración"), "seg", formato.duracion, 80),
        cifra(_("Puntaje"), "puntaje", decimal),
        Columna(
            _("Agotados"), _(AYUDAS["agotados"]), agotados, 88, True, lambda c: c.cifras.agotados
        ),
        Columna(
            _("Estrellas"),
            _("Media de los turnos calificados."),
            lambda c: decimal(c.cifras.estrellas),
            80,
            True,
            lambda c: c.cifras.estrellas,
        ),
        Columna(
            _("Tope de pasos"),
            _("El tope que dan estos turnos, qué término lo decide y la cifra de la guía."),
            lambda c: _tope(c.ajuste.pasos, c.en_vivo.pasos, formato.numero),
            120,
            True,
        ),
        Columna(
            _("Tope de tiempo"),
            _("El tope que dan estos turnos, qué término lo decide y la cifra de la guía."),
            lambda c: _tope(c.ajuste.segundos, c.en_vivo.segundos, formato.duracion),
            136,
            True,
        ),
    ]


def _tope(tope: Tope, en_vivo: float, texto: Callable[[float], str]) -> Celda:
    origen = _(TERMINOS[tope.decide])
    if tope.guia is not None:
        origen += _(" · guía {n}", n=formato.numero(tope.guia))
    vivo = tope.valor == en_vivo
    ayuda = _("Es el que usa el harness.") if vivo else _("El harness usa {n}.", n=texto(en_vivo))
    marca = _("{n} en vivo", n=texto(tope.valor)) if vivo else texto(tope.valor)
    return Celda(marca, origen, ayuda=f"{texto(tope.valor)}. {_(_PORQUE[tope.decide])} {ayuda}")
