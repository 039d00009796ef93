"""JMAX's harness: it records turns, learns from them and answers questions about them."""

__version__ = "0.1.0"
