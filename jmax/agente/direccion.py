"""A model server's address: its form, whether it is local, and its API key."""

import ipaddress
import os
import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from jmax.almacen import secretos
from jmax.core.turno import Donde
from jmax.errores import ErrorJmax
from jmax.idioma import _

VARIABLE_DE_LA_CLAVE = "JMAX_API_KEY"


@dataclass(frozen=True, slots=True)
class Direccion:
    origen: str  # scheme, host and port
    camino: str  # the API's path, such as /v1
    donde: Donde

    @classmethod
    def de(cls, url: str) -> Self:
        """From an address as people type or paste it."""
        url = url.strip()
        try:
            partes = urlsplit(url if "://" in url else f"//{url}")
            vale = partes.scheme in ("", "http", "https") and partes.port != 0
        except ValueError:
            vale = False
        if not vale or not partes.hostname or re.search(r"[\s@?#]", url) or not url.isprintable():
            raise ErrorJmax(
                _(
                    "La dirección del servidor no vale. Escríbela como http://127.0.0.1:8080/v1, "
                    "sin claves ni parámetros."
                )
            )
        donde: Donde = "local" if _es_de_casa(partes.hostname) else "nube"
        esquema = partes.scheme or ("http" if donde == "local" else "https")
        camino = partes.path.rstrip("/").removesuffix("/chat/completions")
        return cls(f"{esquema}://{partes.netloc.lower()}", camino or "/v1", donde)

    def __str__(self) -> str:
        return self.origen + self.camino

    @property
    def raiz(self) -> str:
        """Where llama-server has `/health` and `/props`."""
        return str(self).removesuffix("/v1")

    @property
    def en_este_equipo(self) -> bool:
        maquina = urlsplit(self.origen).hostname or ""
        return maquina in ("localhost", "::1") or bool(re.fullmatch(r"127(\.\d+){3}", maquina))

    def clave(self) -> str:
        """The API key to send here, or nothing. A stored key goes only to its own server."""
        return os.environ.get(VARIABLE_DE_LA_CLAVE) or next(iter(secretos.leer(self._cuenta)), "")

    def guardar_clave(self, clave: str) -> None:
        """An empty one removes it."""
        if clave := clave.strip():
            secretos.guardar(self._cuenta, self.comprobar_clave(clave))
        else:
            secretos.borrar(self._cuenta)

    def comprobar_clave(self, clave: str) -> str:
        if not re.fullmatch(r"[!-~]*", clave):
            raise ErrorJmax(_("La clave de la API tiene espacios o caracteres que no admite."))
        if clave and self.donde == "nube" and self.origen.startswith("http:"):
            raise ErrorJmax(
                _("La clave de la API viajaría sin cifrar a {url}. Usa https.", url=self.origen)
            )
        return clave

    @property
    def _cuenta(self) -> str:
        return f"api:{self.origen}"


def _es_de_casa(maquina: str) -> bool:
    """This machine, or one on the user's own network."""
    try:
        return not ipaddress.ip_address(maquina).is_global
    except ValueError:
        return "." not in maquina or maquina.endswith((".localhost", ".local", ".lan", ".internal"))
