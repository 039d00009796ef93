"""The roll-ups against a recount that shares no code with them."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jmax.almacen.apertura import abrir
from jmax.core import sumas, traza
from jmax.core.calificaciones import calificar_respuesta, cruzar
from jmax.core.filtro import Filtro
from jmax.core.registro import Registro
from tests.apoyo import cargar, desde_fuera, lista, visto

uno_de = st.sampled_from
DIAS = st.dates(date(2025, 11, 25), date(2026, 3, 5))
PASO = st.fixed_dictionaries(
    {
        "herramienta": uno_de(["fs_read", "fs_list", "bash"]),
        "error": uno_de([None, None, "No existe", "Sin permiso", "Exit code 1"]),
        "segundos": uno_de([None, 0.1, 2.5]),
        "pista": uno_de([None, "Usa fs_list"]),
        "peldano": uno_de([None, None, "retirar"]),
    }
)
TURNO = st.fixed_dictionaries(
    {
        "modelo": uno_de("ab"),
        "donde": uno_de([None, "local"]),
        "origen": uno_de("xy"),
        "chat": uno_de("123"),
        "respuesta_id": st.just("r"),
        "inicio": st.none() | DIAS.map(lambda dia: f"{dia}T23:30:00-03:00"),
        "segundos": uno_de([None, 0.0, 0.3, 77.7]),
        "cumplio": st.booleans(),
        "agotado": uno_de([None, None, "tope"]),
        "estrellas": uno_de([None, None, 1, 5]),
        "pasos": st.lists(PASO, max_size=6),
    }
)
ESTRELLAS = uno_de([None, 1, 2, 5])
OPERACION = st.one_of(
    st.tuples(st.just("importar"), st.lists(TURNO, min_size=1, max_size=4)),
    st.tuples(uno_de(["grabar", "abandonar"]), TURNO),
    st.tuples(uno_de(["directa", "respuesta", "fuera"]), st.tuples(st.integers(0, 9), ESTRELLAS)),
)
FILTRO = st.builds(
    Filtro, st.none() | DIAS, st.none() | DIAS, uno_de([None, "a"]), uno_de([None, "x", "local"])
)
_numeros = count()


def aplicar(base, registro, operacion, dato):
    if operacion == "importar":
        cargar(base, *({**turno, "id": next(_numeros)} for turno in dato))
    elif operacion in ("grabar", "abandonar"):
        inicio = datetime.fromisoformat(dato["inicio"]) if dato["inicio"] else datetime.now(UTC)
        bloque = registro.turno(dato["modelo"], chat=dato["chat"], respuesta_id="r", inicio=inicio)
        abierto = bloque.__enter__()
        for paso in dato["pasos"]:
            abierto.paso(**paso)
        if operacion == "abandonar":
            return bloque
        abierto.responder("ya" * dato["cumplio"])
        bloque.__exit__(None, None, None)
    elif operacion == "directa" and (turnos := lista(base)):
        elegido = turnos[dato[0] % len(turnos)]
        traza.calificar(elegido.id, dato[1], origen=elegido.origen, base=base)
    elif operacion == "respuesta":
        calificar_respuesta(base, str(dato[0] % 4), "r", dato[1], origen=[None, "x"][dato[0] % 2])
    elif operacion == "fuera" and dato[1] is None:
        desde_fuera(base.ruta, "DELETE FROM calificaciones WHERE chat_id = ?", dato[0] % 4)
    elif operacion == "fuera":
        sql = "REPLACE INTO calificaciones (chat_id, respuesta_id, estrellas) VALUES (?, 'r', ?)"
        desde_fuera(base.ruta, sql, dato[0] % 4, dato[1])
    return None


def pasa(fila, filtro):
    dia = fila.inicio.astimezone().date() if fila.inicio else None
    return (
        filtro.modelo in (None, fila.modelo)
        and filtro.origen in (None, fila.origen)
        and (filtro.desde is None or (dia is not None and dia >= filtro.desde))
        and (filtro.hasta is None or (dia is not None and dia <= filtro.hasta))
    )


def recuento(turnos):
    cuenta = Counter()
    for turno in turnos:
        vistas = set()
        for i, paso in enumerate(turno.pasos):
            resto = turno.pasos[i + 1 :]
            misma = [p.ok for p in resto if p.herramienta == paso.herramienta]
            cuenta["llamadas", paso.herramienta] += 1
            cuenta["fallos", paso.herramienta] += not paso.ok
            if paso.pista:
                cuenta["dadas", paso.herramienta] += 1
                cuenta["aciertos", paso.herramienta] += misma[:1] == [True]
            if paso.peldano:
                cuenta["probado", turno.modelo] += 1
                cuenta["funciono", turno.modelo] += resto[0].ok if resto else turno.cumplio
            if paso.firma and paso.firma not in vistas:
                vistas.add(paso.firma)
                salida = next((p.herramienta for p in resto if p.ok), "")
                cuenta["casos", paso.firma, salida if turno.cumplio or any(misma) else ""] += 1
    return +cuenta


def segun_las_sumas(con, filtro):
    cuenta = Counter()
    for tabla, por, nombres in (
        (sumas.HERRAMIENTAS, ("herramienta",), ("llamadas", "fallos")),
        (sumas.PISTAS, ("herramienta",), ("dadas", "aciertos")),
        (sumas.PELDANOS, ("modelo",), ("probado", "funciono")),
        (sumas.FIRMAS, ("firma", "salida"), ("casos",)),
    ):
        for fila in sumas.sumar(con, tabla, filtro, por):
            for nombre in nombres:
                cuenta[nombre, *fila[: len(por)]] = fila[len(por) + tabla.cifras.index(nombre)]
    return +cuenta


def media(valores):
    conocidos = [valor for valor in valores if valor is not None]
    return pytest.approx(sum(conocidos) / len(conocidos), abs=1e-5) if conocidos else None


@settings(max_examples=80)
@given(st.lists(OPERACION, min_size=3, max_size=14), st.lists(FILTRO, min_size=3, max_size=3))
def test_the_dashboard_equals_a_recount_after_any_writes(casa, operaciones, filtros):
    with abrir(casa / f"{next(_numeros)}.db") as base, Registro(base) as registro:
        abiertos = [aplicar(base, registro, *operacion) for operacion in operaciones]
        cruzar(base)
        todas = lista(base, cuantos=1000)
        enlazadas = "SELECT turno, estrellas FROM calificaciones WHERE turno IS NOT NULL"
        assert sorted(desde_fuera(base.ruta, enlazadas)) == sorted(
            (t.n, t.estrellas) for t in todas if t.estrellas
        )
        for filtro in (Filtro(), *filtros):
            filas = [fila for fila in todas if pasa(fila, filtro)]
            assert lista(base, filtro, cuantos=1000) == filas
            tablero = visto(base, filtro)
            c = tablero.cifras
            assert (c.turnos, c.agotados) == (len(filas), sum(bool(f.agotado) for f in filas))
            assert (c.cumple, c.pasos, c.seg, c.estrellas) == tuple(
                media(getattr(f, campo) for f in filas)
                for campo in ("cumplio", "pasos", "segundos", "estrellas")
            )
            assert c.puntaje == media(
                100 * f.cumplio
                - 2 * f.pasos
                - (f.segundos or 0) / 10
                + 20 * ((f.estrellas or 3) - 3)
                for f in filas
            )
            assert c.puntaje == media(f.puntaje for f in filas)
            assert (c.suma_puntaje2, c.suma_segundos2, c.micros_perdidos / 1e6) == pytest.approx(
                (
                    sum(f.puntaje**2 for f in filas),
                    sum((f.segundos or 0) ** 2 for f in filas),
                    sum(f.segundos or 0 for f in filas if not f.cumplio),
                ),
                abs=1e-3,
            )
            for n, (desde, hasta) in enumerate(tablero.series.tramos):
                puntos = [linea.puntos[n] for linea in tablero.series.lineas]
                assert sum(p.turnos for p in puntos if p) == sum(
                    pasa(f, Filtro(desde, hasta)) for f in filas
                )
            assert tablero.sin_fecha == sum(f.inicio is None for f in filas)
            with base.lectura() as con:
                turnos = [traza.leer(con, fila.n) for fila in filas]
                assert segun_las_sumas(con, filtro) == recuento(turnos)
        for bloque in filter(None, abiertos):
            bloque.__exit__(None, None, None)


@given(st.dates(date(2023, 1, 1), date(2025, 1, 1)), st.integers(0, 500))
def test_a_filters_periods_cover_each_day_once(desde, dias):
    filtro = Filtro(desde, desde + timedelta(days=dias))
    for n in range(-40, dias + 40):
        dia = desde + timedelta(days=n)
        periodos = (int(f"{dia:%Y%m%d}"), int(f"{dia:%Y%m}"))
        veces = sum(a <= p <= b for a, b in filtro.periodos() for p in periodos)
        assert veces == (0 <= n <= dias)
