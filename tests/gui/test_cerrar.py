"""Closing the window in the middle of each long job."""

from threading import Event

import pytest

from gui import borrado as de_la_ventana
from gui import sesion
from jmax.almacen import copias
from jmax.core import borrado, recuento
from jmax.core.filtro import TODO
from jmax.intercambio.salida.exportar import Pedido
from tests.apoyo import cargar, hasta_que, resuelto, visto
from tests.gui.gestos import ir

TURNOS = 2500


def exportar(nombre, formato, frase=None):
    def empezar(ventana, casa):
        ventana.exportacion.exportar(Pedido(casa / nombre, formato, TODO, frase=frase))
        hasta_que(lambda: list(casa.glob("*fuera*")))

    return empezar


def borrar(alcance):
    def empezar(ventana, _casa):
        de_la_ventana._empezar(ventana.sesion, alcance)
        Event().wait(0.02)

    return empezar


def copiar(ventana, casa):
    ventana.paginas.ajustes.copias.hacer.click()
    hasta_que(lambda: list(casa.rglob("copias/*")))


def ronda(ventana, casa):
    sesion.DEMORA_DE_LA_COPIA = 0
    ventana.abrir()
    hasta_que(lambda: list(casa.rglob("copias/*")))


TRABAJOS = {
    "jsonl": exportar("fuera.jsonl", "jsonl"),
    "pilot": exportar("fuera.jmax", "piloto", "una frase bien larga"),
    "source": borrar(borrado.un_origen("importado")),
    "text": borrar(borrado.el_texto(0)),
    "backup": copiar,
    "daily backup": ronda,
    "demo": lambda ventana, _casa: ventana.abrir(demo=True),
    "report": lambda ventana, casa: ventana.guardar_el_informe(str(casa / "informe.pdf")),
}


@pytest.mark.parametrize("trabajo", TRABAJOS)
def test_it_leaves_no_half_file_and_figures_that_add_up(
    base, casa, abrir_ventana, monkeypatch, trabajo
):
    monkeypatch.setattr(sesion, "DEMORA_DE_LA_COPIA", 3600)
    monkeypatch.setattr(copias, "_PAGINAS_POR_VEZ", 1)
    cargar(base, *(resuelto(n, pregunta=f"pregunta {n}") for n in range(TURNOS)))
    ventana = abrir_ventana()
    ir(ventana, "ajustes")
    antes = set(casa.rglob("*"))
    TRABAJOS[trabajo](ventana, casa)
    assert ventana.close()
    nuevos = {r for r in set(casa.rglob("*")) - antes if r.is_file() and r.suffix != ".lock"}
    # A job may have ended first, and then its file has its final name.
    enteros = {c.ruta for c in copias.listar(base.ruta)}
    enteros |= {casa / nombre for nombre in ("ajustes.json", "fuera.jsonl", "fuera.jmax")}
    assert nuevos <= enteros
    assert recuento.descuadres(base) == []
    assert trabajo == "source" or visto(base).cifras.turnos == TURNOS
