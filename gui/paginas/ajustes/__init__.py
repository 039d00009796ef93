"""The Ajustes page and its cards."""
