"""Pistas: the lists of hints, the editor and the history."""
