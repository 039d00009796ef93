"""Turns on their way out: one module for each format, and `exportar` in front of them."""
