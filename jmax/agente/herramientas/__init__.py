"""The tools. Their text is for the model, and is never translated."""

from jmax.agente.herramientas.archivos import fs_edit, fs_list, fs_read, fs_search, fs_write
from jmax.agente.herramientas.herramienta import Entorno, Fallo, herramienta
from jmax.agente.herramientas.ordenes import bash

DE_SERIE = (fs_read, fs_list, fs_search, fs_write, fs_edit, bash)

__all__ = ["DE_SERIE", "Entorno", "Fallo", "herramienta"]
