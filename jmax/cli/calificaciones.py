"""`jmax calificaciones`: what to rate next, and what the stars say."""

import argparse
import json
from dataclasses import asdict

from jmax.cli import mirar
from jmax.cli.consola import en_una_linea
from jmax.cli.traza_texto import cifra, seccion
from jmax.idioma import _
from jmax.tablero.turnos import FilaDeTurno
from jmax.tablero.valoraciones import valoraciones

opciones = mirar.opciones


def ejecutar(args: argparse.Namespace) -> None:
    filtro = mirar.filtro(args)
    with mirar.abierta(args) as (base, _lugar):
        visto = valoraciones(base, filtro)
    if args.json:
        datos = {
            "cola": [{**_ids(p.fila), "motivos": p.motivos} for p in visto.cola],
            "modelos": [
                {"modelo": n.modelo, "estrellas": n.cifras.estrellas, "reparto": n.reparto}
                for n in visto.modelos
            ],
            "malas": [{**_ids(fila), "estrellas": fila.estrellas} for fila in visto.malas],
            "sin_turno": [asdict(suelta) for suelta in visto.sin_turno],
        }
        print(json.dumps(datos, indent=1))
        return
    seccion(
        _("Por calificar"),
        "<<<<",
        [(*_fila(p.fila), ", ".join(map(_, p.motivos))) for p in visto.cola],
    )
    seccion(
        _("Por modelo"),
        "<>>>>>>",
        [(n.modelo, cifra(n.cifras.estrellas, 1), *n.reparto) for n in visto.modelos],
        (_("modelo"), "★", *"12345"),
    )
    seccion(
        _("Cumplidos y mal valorados"),
        "<<<<",
        [(*_fila(f), "★" * (f.estrellas or 0)) for f in visto.malas],
    )
    seccion(
        _("Sin turno"),
        "<<<",
        [(s.chat, s.respuesta_id, "★" * s.estrellas) for s in visto.sin_turno],
    )


def _ids(turno: FilaDeTurno) -> dict[str, str]:
    return {campo: getattr(turno, campo) for campo in ("id", "origen", "chat", "respuesta_id")}


def _fila(turno: FilaDeTurno) -> tuple[str, str, str]:
    return turno.chat, turno.respuesta_id, en_una_linea(turno.pregunta or "", 40)
