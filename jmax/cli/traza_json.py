"""The dashboard as JSON. Other programs rely on these keys."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from jmax.tablero.cerebros import Cerebro
from jmax.tablero.secciones import Tablero
from jmax.tablero.turnos import FilaDeTurno

if TYPE_CHECKING:
    from jmax.core.repeticion import Repeticion


def informe(
    visto: Tablero,
    turnos: list[FilaDeTurno],
    repeticiones: "list[Repeticion] | None",
    *,
    demo: bool,
) -> str:
    consejos = visto.consejos
    datos: dict[str, object] = {
        "demo": demo,
        "cerebros": [_cerebro(cerebro) for cerebro in visto.cerebros],
        "turnos": [_turno(turno) for turno in turnos],
        "herramientas": [asdict(herramienta) for herramienta in visto.herramientas],
        "pistas": [{**asdict(dada), "mala": dada.mala} for dada in consejos.dadas],
        "aprendido": [
            {
                "firma": a.historial.firma,
                "herramienta": a.historial.aconseja,
                **_campos(a.historial, "veces casos resueltos"),
                **_campos(a, "viva fijada"),
            }
            for a in consejos.aprendidas
        ],
        "huecos": [
            {"firma": h.firma, "veces": h.casos, "fallos": h.fallos} for h in consejos.huecos
        ],
        "escalera": [asdict(peldano) for peldano in consejos.escalera],
        "hallazgos": [
            _campos(hallazgo, "tipo texto sujeto turnos segundos") for hallazgo in visto.hallazgos
        ],
        "calificaciones": {
            "en_espera": visto.en_espera,
            "sin_turno": [asdict(suelta) for suelta in visto.sin_turno],
        },
    }
    if repeticiones is not None:
        datos["presupuestos"] = [asdict(repeticion) for repeticion in repeticiones]
    # Escaped to ASCII, it survives whatever code page a shell reads it in.
    return json.dumps(datos, indent=1)


def _campos(objeto: object, nombres: str) -> dict[str, object]:
    return {nombre: getattr(objeto, nombre) for nombre in nombres.split()}


def _cerebro(cerebro: Cerebro) -> dict[str, object]:
    topes = {"pasos": cerebro.ajuste.pasos, "segundos": cerebro.ajuste.segundos}
    return {
        **_campos(cerebro, "modelo donde"),
        **_campos(cerebro.cifras, "turnos cumple pasos seg puntaje agotados estrellas"),
        "presupuesto": _campos(cerebro.ajuste.presupuesto, "pasos segundos"),
        "presupuesto_guia": {nombre: tope.guia for nombre, tope in topes.items()},
        "presupuesto_decide": {nombre: tope.decide for nombre, tope in topes.items()},
        "presupuesto_vivo": asdict(cerebro.en_vivo),
    }


def _turno(turno: FilaDeTurno) -> dict[str, object]:
    return {
        **_campos(turno, "id origen chat respuesta_id modelo"),
        "inicio": turno.inicio.isoformat() if turno.inicio else None,
        "cumplio": bool(turno.cumplio),
        "interrumpido": bool(turno.interrumpido),
        **_campos(turno, "pasos segundos agotado estrellas puntaje"),
    }
