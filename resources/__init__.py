"""Files that the window loads: its icons and its style sheet."""

from pathlib import Path

CARPETA = Path(__file__).parent
