import json

import pytest

from jmax.agente import Opciones
from jmax.agente.ensayo import ensayar
from jmax.errores import ErrorJmax
from tests.apoyo import FIRMA, bien, cargar, llama, mal, turno, visto


def test_a_cap_is_set_for_the_running_harness_listed_and_undone(jmax, registro, base):
    cargar(base, *(turno(n, *[bien("a")] * 3, segundos=9) for n in range(20)))
    assert jmax("topes", "probar", "m")[1].splitlines()[-1].split()[-5:] == [
        "3",
        "9",
        "0",
        "0.0",
        "s",
    ]
    for orden, pasos in (
        ("fijar m pasos=7", 7),
        ("fijar m pasos=9", 9),
        ("quitar m", 40),
        ("deshacer", 9),
        ("deshacer", 7),
    ):
        assert jmax("topes", *orden.split())[0] == 0
        assert registro.presupuesto("m", "nube").pasos == pasos
    assert jmax("topes", "listar")[1].count("deshecho") == 2


def test_periods_and_models_are_compared(jmax, base):
    malos = (turno(n, cumplio=False, inicio="2026-05-01", modelo="a") for n in range(30))
    cargar(base, *malos, *(turno(f"b{n}", inicio="2026-05-02", modelo="b") for n in range(30)))

    def veredicto(*opciones):
        return json.loads(jmax("comparar", "--json", *opciones)[1])[0]["cumple"]["veredicto"]

    assert veredicto("--desde", "2026-05-02", "--hasta", "2026-05-02") == "mejor"
    assert veredicto("--modelos", "b", "a") == "peor"
    assert "pocos turnos para decirlo" in jmax("comparar")[1]


def test_the_queue_leads_with_the_most_informative(jmax, base):
    normales = (
        turno(n, bien("a"), respuesta="x", estrellas=5 if n < 10 else None) for n in range(12)
    )
    cargar(
        base,
        turno("con fallos", mal("a"), respuesta="x"),
        turno("largo", *[bien("a")] * 9, respuesta="x"),
        turno("otro modelo", modelo="nuevo", respuesta="x"),
        turno("sin respuesta", cumplio=False),
        turno("mala", respuesta="x", estrellas=2),
        *normales,
    )
    jmax("calificar", "de", "nadie", 3)
    datos = json.loads(jmax("calificaciones", "--json")[1])
    assert [t["id"] for t in datos["cola"]] == ["con fallos", "largo", "otro modelo", "11", "10"]
    assert ([t["id"] for t in datos["malas"]], datos["modelos"][0]["reparto"]) == (
        ["mala"],
        [0, 1, 0, 0, 10],
    )
    assert datos["sin_turno"][0]["chat"] == "de"
    assert "cumplió con fallos" in jmax("calificaciones")[1]


def test_a_draft_is_tried_on_recorded_failures_and_nothing_is_run_or_recorded(
    jmax, base, servir, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    pasos = (
        bien("ui_click", argumentos='{"cortado'),
        mal("fs_read", argumentos='{"path": "a"}'),
        bien("fs_search"),
    )
    cargar(base, *(turno(n, *pasos, pregunta=f"Pregunta {n}") for n in range(3)))

    def modelo(peticion):
        if "Pregunta 0" in peticion.todo:
            return llama("fs_write", path="no", content="")
        return (
            llama("fs_search", pattern="a")
            if "BUSCA" in peticion.nuevo
            else llama("fs_read", path="a")
        )

    servidor = servir(modelo=modelo)
    codigo, salida, _error = jmax(
        "pistas", "probar", FIRMA, "--texto", "BUSCA", "--url", servidor.url
    )
    assert [linea.split()[-3:] for linea in salida.splitlines()[-2:]] == [
        ["2", "0", "1"],
        ["0", "2", "1"],
    ]
    assert "seguir con fs_search" in servidor.peticiones[0].nuevo
    assert "ui_click" in servidor.peticiones[0].ofrecidas
    assert (codigo, (tmp_path / "no").exists(), visto(base).cifras.turnos) == (0, False, 3)


def test_recorded_text_does_not_leave_the_machine_unasked(monkeypatch):
    monkeypatch.delattr("jmax.agente.ensayo.Transporte")  # so that a failure reaches nobody
    with pytest.raises(ErrorJmax, match="permiso"):
        next(
            ensayar(
                [object()], "x", {}, None, Opciones("https://modelos.invalid", donde="local"), None
            )
        )
