"""What a sender needs: the receiver's token, and the lines that point an exporter at it."""

import secrets
from typing import Literal

from jmax.almacen import secretos

CUENTA = "token-otlp"
MAQUINA = "127.0.0.1"
Consola = Literal["powershell", "sh"]
CONSOLAS: dict[Consola, str] = {"powershell": "PowerShell", "sh": "sh"}
_LINEAS: dict[Consola, str] = {"powershell": '$env:{} = "{}"', "sh": 'export {}="{}"'}


def token_al_azar() -> str:
    return secrets.token_hex(24)


def token(*, nuevo: bool = False) -> str:
    """The stored token, made first if there is none or a new one is asked for."""
    if not nuevo and (guardado := next(filter(None, map(str.strip, secretos.leer(CUENTA))), "")):
        return guardado
    secretos.guardar(CUENTA, creado := token_al_azar())
    return creado


def direccion(puerto: int) -> str:
    return f"http://{MAQUINA}:{puerto}"


def lineas(puerto: int, token: str, consola: Consola) -> str:
    variables = {
        "OTEL_EXPORTER_OTLP_ENDPOINT": direccion(puerto),
        "OTEL_EXPORTER_OTLP_PROTOCOL": "http/protobuf",
        "OTEL_EXPORTER_OTLP_HEADERS": f"Authorization=Bearer%20{token}",
    }
    return "\n".join(_LINEAS[consola].format(*variable) for variable in variables.items())
