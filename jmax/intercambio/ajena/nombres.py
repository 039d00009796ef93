"""What the name of a table or a column suggests, in Spanish or in English."""

import re
import unicodedata

_CHAT = "chat conversacion conversation sesion session hilo thread"
_RESPUESTA = "respuesta mensaje answer response message msg reply"
_DURACION = "segundos duracion seg seconds duration elapsed latencia latency dur tiempo time took"
_ESTRELLAS = "estrellas stars rating calificacion valoracion nota"
_INICIO = (
    "inicio comienzo empezo empezado iniciado started start begin began creado creacion created"
    " fecha timestamp ts date momento cuando"
)
# For each field, the words that name it, the likeliest first. `a+b` needs both.
PALABRAS = {
    "turnos": {
        "tabla": "traza+turnos turnos turno turns turn runs traces trazas",
        "respuesta_id": " ".join(
            f"{que}+{como}" for que in _RESPUESTA.split() for como in ("id", "idx", "indice", "n")
        ),
        "chat": _CHAT,
        "id": "turno turn run uuid uid id pk",
        "modelo": "modelo cerebro model llm brain motor",
        "cumplio": "cumplio cumple cumplido exito exitoso ok success succeeded fulfilled resuelto"
        " estado status outcome resultado fallo failed",
        "donde": "donde local nube cloud lugar ubicacion location where",
        "silencio": "silencio silence",
        "fin": "fin terminado termino acabado finalizado cerrado ended end finished closed",
        "inicio": _INICIO,
        "segundos": _DURACION,
        "agotado": "motivo+agotado motivo+corte agotado corte exhausted cutoff",
        "tokens": "tokens",
        "pregunta": "pregunta question prompt consulta peticion query input objetivo"
        " pregunta+usuario mensaje+usuario user+message user+prompt user+input",
        "respuesta": "respuesta answer response reply output",
        "estrellas": _ESTRELLAS,
    },
    "pasos": {
        "tabla": "traza+pasos pasos paso steps step tool+calls llamadas calls",
        "turno": "turno turn run traza trace parent",
        "herramienta": "herramienta tool funcion function accion nombre name",
        "firma": "firma firma+error signature",
        "avanzo": "avanzo peldano+funciono peldano+ok",
        "ok": "ok exito exitoso success succeeded bien estado status fallo failed"
        " es+error is+error",
        "error": "error err error+mensaje error+message error+msg stderr",
        "segundos": _DURACION,
        "argumentos": "argumentos args arguments parametros params entrada input",
        "resultado": "resultado result salida output",
        "pista": "pista hint consejo",
        "peldano": "peldano rung desatasco",
        "orden": "orden paso n indice idx index seq step posicion position order numero",
    },
    "calificaciones": {
        "tabla": "calificaciones calificacion valoraciones ratings feedback",
        "chat": _CHAT,
        "turno": "turno turn run",
        "respuesta_id": _RESPUESTA,
        "estrellas": f"{_ESTRELLAS} puntuacion score valor value",
        "comentario": "comentario comment nota note",
        "orden": f"actualizado updated {_INICIO}",
    },
}
_UNIDADES = {
    "s": "s seg segs segundos sec secs seconds",
    "ms": "ms msec millis milisegundos milliseconds",
    "us": "us micros microsegundos microseconds",
    "ns": "ns nanos nanosegundos nanoseconds",
    "min": "mins minutos minutes",
}
# Words that add nothing to what a column is: `started_at`, `id_del_chat`, `args_json`.
_VACIAS = (
    "id at en de del el la es is fue was total json texto text txt nombre name utc iso epoch unix"
    " ref fk key clave uuid uid num nro max dada dado usado usada final por hora on"
    " fecha ts time tiempo"
)
_DE_RELLENO = set(" ".join([_VACIAS, *_UNIDADES.values()]).split())
_AFIRMAN = (
    "cumplio cumple cumplido exito exitoso ok success succeeded fulfilled resuelto bien avanzo"
    " funciono"
)
_NIEGAN = {"no", "not", "sin", "codigo", "code"}


def palabras(nombre: str) -> set[str]:
    llano = "".join(
        c for c in unicodedata.normalize("NFKD", nombre) if not unicodedata.combining(c)
    )
    return set(re.findall(r"[a-z]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", llano).lower()))


def candidatos(parte: str, campo: str, nombres: list[str]) -> list[str]:
    """Those that may be the field, the likeliest first. One that says anything more is not."""
    propias = {"turnos": {"turno", "turn"}, "pasos": {"paso", "step", "tool"}}.get(parte, set())
    relleno = _DE_RELLENO | propias
    de = {nombre: palabras(nombre) for nombre in nombres}
    hallados = []
    for clave in PALABRAS[parte][campo].split():
        pedidas = set(clave.split("+"))
        con_ellas = [nombre for nombre in nombres if pedidas <= de[nombre]]
        if campo != "tabla":
            con_ellas = [nombre for nombre in con_ellas if de[nombre] - pedidas <= relleno]
        if campo == "id":  # `turno_inicio` names the turn too
            con_ellas = [n for n in con_ellas if de[n] - pedidas <= {"id", "uuid", "uid", "key"}]
        hallados += sorted(con_ellas, key=lambda nombre: len(de[nombre]))
    if campo == "segundos":  # a column that is only a unit, such as `ms`
        hallados += [n for n in nombres if unidad(n) and de[n] <= relleno]
    return list(dict.fromkeys(hallados))


def unidad(nombre: str) -> str | None:
    """The one unit of time that a name states."""
    dichas = [u for u, nombres in _UNIDADES.items() if palabras(nombre) & set(nombres.split())]
    return dichas[0] if len(dichas) == 1 else None


def afirma(nombre: str) -> bool:
    """Whether 1 means that all went well. In `estado` or `fallo` it may mean anything."""
    return bool(palabras(nombre).intersection(_AFIRMAN.split())) and not palabras(nombre) & _NIEGAN


def son_estrellas(nombre: str) -> bool:
    return bool(palabras(nombre) & {"estrellas", "stars"})
