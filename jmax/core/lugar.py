"""One set of data to work on: the user's, a checkout's or the demo's."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Lugar:
    base: Path
    clave: str | None = field(default=None, repr=False)  # None: the stored key
    harness: Path | None = None  # None: the copy that is running
