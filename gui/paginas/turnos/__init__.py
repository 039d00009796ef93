"""Turnos: the list, the search and the side panel."""
