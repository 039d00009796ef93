"""The lists of the Pistas page."""

from collections.abc import Callable

from gui import formato
from gui.piezas.celdas import Celda, Columna
from gui.piezas.tabla import DOS_LINEAS, Tabla
from jmax.core.desatascar import CASOS_PARA_REORDENAR, PELDANOS, Peldano
from jmax.core.pistas import Historial
from jmax.core.promocion import TIPOS, Cambio
from jmax.idioma import _
from jmax.tablero.consejos import Aprendida, Dada, Fija


def _tasa(tasa: float | None, bien: int, total: int, *, mala: bool = False) -> Celda:
    if tasa is None:
        return Celda(_("sin usar"), tono="tenue")
    return Celda(
        "⚠ " * mala + formato.porciento(tasa),
        _("{n} de {total}", n=bien, total=total),
        tono="aviso" if mala else "texto",
    )


def _ayuda_de_aciertos() -> str:
    return _("Veces que, tras la pista, la siguiente llamada a la misma herramienta salió bien.")


def aprendidas() -> Tabla[Aprendida]:
    def firma(una: Aprendida) -> Celda:
        h = una.historial
        salida = _("→ {herramienta}, con otros argumentos", herramienta=h.aconseja)
        return Celda(h.firma, salida if h.misma else f"→ {h.aconseja}")

    def estado(una: Aprendida) -> Celda:
        if una.fijada:
            return Celda(_("✓ Fijada"), tono="bien")
        if una.viva:
            return Celda(_("En vivo"), tono="acento")
        ayuda = _(
            "El harness no la da: solo aprende de todo lo grabado aquí. Fíjala para que la use."
        )
        return Celda(_("Inactiva"), tono="tenue", ayuda=ayuda)

    columnas: list[Columna[Aprendida]] = [
        Columna(
            _("Error y salida"), _("La firma del error y la herramienta que lo resuelve."), firma
        ),
        Columna(
            _("Casos"),
            _("Turnos en los que se resolvió así, de todos los que lo resolvieron."),
            lambda a: _("{n} de {total}", n=a.historial.veces, total=a.historial.resueltos),
            104,
            True,
            lambda a: a.historial.veces,
        ),
        Columna(_("Estado"), _("Si el harness ya da esta pista."), estado, 88, True),
    ]
    vacia = _(
        "Aún no hay nada aprendido. Hacen falta tres turnos que resuelvan igual un mismo error."
    )
    return Tabla(
        _("Aprendidas"), columnas, lambda a: a.historial.firma, vacia=vacia, alto=DOS_LINEAS
    )


def huecos() -> Tabla[Historial]:
    columnas: list[Columna[Historial]] = [
        Columna(
            _("Error"),
            _("La firma del error y las herramientas que lo dan."),
            lambda h: Celda(h.firma, ", ".join(nombre for nombre, _fallos in h.herramientas)),
        ),
        Columna(
            _("Turnos"),
            _("Turnos en los que apareció."),
            lambda h: formato.numero(h.casos),
            72,
            True,
            lambda h: h.casos,
        ),
        Columna(
            _("Fallos"),
            _("Llamadas que acabaron en error."),
            lambda h: formato.numero(h.fallos),
            72,
            True,
            lambda h: h.fallos,
        ),
    ]
    vacia = _("✓ Ningún error de este periodo se ha quedado sin pista.")
    return Tabla(_("Huecos"), columnas, lambda h: h.firma, vacia=vacia, alto=DOS_LINEAS)


def fijas() -> Tabla[Fija]:
    columnas: list[Columna[Fija]] = [
        Columna(
            _("Clave y texto"),
            _("Una firma, una herramienta, o * para cualquier otro error."),
            lambda f: Celda(f.clave, f.texto),
        ),
        Columna(
            _("Aciertos"),
            _ayuda_de_aciertos(),
            lambda f: _tasa(f.tasa, f.aciertos, f.dadas),
            104,
            True,
            lambda f: f.tasa,
        ),
    ]
    vacia = _("_HINTS está vacío. Fija una pista aprendida o escribe una nueva.")
    return Tabla(_("Fijas"), columnas, lambda f: f.clave, vacia=vacia, alto=DOS_LINEAS)


def dadas() -> Tabla[Dada]:
    def otra(dada: Dada) -> Celda:
        if not dada.seguidas:
            return Celda(formato.SIN_DATO, tono="tenue")
        return Celda(_("{n} bien", n=dada.sirvieron), _("{n} seguidas", n=dada.seguidas))

    columnas: list[Columna[Dada]] = [
        Columna(
            _("Herramienta y texto"),
            _("La herramienta que falló y lo que se le dijo al modelo."),
            lambda d: Celda(d.herramienta, d.texto),
        ),
        Columna(
            _("Aciertos"),
            _ayuda_de_aciertos(),
            lambda d: _tasa(d.tasa, d.aciertos, d.dadas, mala=d.mala),
            96,
            True,
            lambda d: d.tasa,
        ),
        Columna(
            _("Con otra"),
            _("Si la pista nombra otra herramienta: veces que el modelo la usó, y le salió bien."),
            otra,
            96,
            True,
        ),
    ]
    vacia = _("En este periodo no se dio ninguna pista. Saldrán aquí cuando el harness las use.")
    return Tabla(
        _("Aciertos"), columnas, lambda d: (d.herramienta, d.texto), vacia=vacia, alto=DOS_LINEAS
    )


def escalera(puesto_vivo: Callable[[Peldano], int | None]) -> Tabla[Peldano]:
    def funciono(p: Peldano) -> Celda:
        ayuda = _("{n} de {total}", n=p.funciono, total=p.probado)
        return Celda(formato.porciento(p.tasa), barra=(p.funciono, p.probado), ayuda=ayuda)

    columnas: list[Columna[Peldano]] = [
        Columna(
            _("Modelo"),
            _("Cada modelo tiene su orden."),
            lambda p: Celda(p.modelo, modelo=p.modelo),
            240,
        ),
        Columna(
            _("Peldaño"),
            _("Lo que intenta el harness cuando un turno se atasca."),
            lambda p: Celda(p.peldano, _(PELDANOS[p.peldano]) if p.peldano in PELDANOS else ""),
        ),
        Columna(
            _("Probado"), _("Veces que se intentó."), lambda p: formato.numero(p.probado), 88, True
        ),
        Columna(_("Funcionó"), _("Veces que el turno avanzó después."), funciono, 216),
        Columna(
            _("Orden en vivo"),
            _(
                "Su puesto en el harness. Cambia cuando un peldaño reúne {n} casos.",
                n=CASOS_PARA_REORDENAR,
            ),
            lambda p: formato.numero(puesto_vivo(p)),
            112,
            True,
        ),
    ]
    vacia = _(
        "En este periodo no se probó ningún peldaño. Saldrán aquí cuando un turno se atasque."
    )
    return Tabla(
        _("Escalera"), columnas, lambda p: (p.modelo, p.peldano), vacia=vacia, alto=DOS_LINEAS
    )


def historial() -> Tabla[Cambio]:
    def que(cambio: Cambio) -> Celda:
        claves = ", ".join(diferencia.clave for diferencia in cambio.claves)
        tipo = _(TIPOS[cambio.tipo]) + (f" ({_('deshecho')})" if cambio.deshecho else "")
        return Celda(tipo, claves or _("fuera de _HINTS"), "tenue" if cambio.deshecho else "texto")

    columnas: list[Columna[Cambio]] = [
        Columna(_("Cambio"), _("Qué pasó y con qué claves."), que),
        Columna(
            _("Cuándo"),
            _("Cuándo se hizo, o cuándo se vio."),
            lambda c: formato.momento(c.fecha),
            144,
            True,
        ),
    ]
    vacia = _("harness.py no ha cambiado. Lo que fijes o edites a mano quedará aquí.")
    return Tabla(_("Historial"), columnas, lambda c: c.n, vacia=vacia, alto=DOS_LINEAS)
