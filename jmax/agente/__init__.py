"""The live harness: `run_turn`, the model client with its two routes, and the tools."""

from jmax.agente.bucle import run_turn
from jmax.agente.contrato import Opciones, Oyente, Resultado

__all__ = ["Opciones", "Oyente", "Resultado", "run_turn"]
