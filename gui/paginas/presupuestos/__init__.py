"""Presupuestos: sliders over the recorded turns, and the trade-off curve."""
