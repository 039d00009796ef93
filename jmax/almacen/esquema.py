"""The format's identity and the migrations that lead to it."""

from pathlib import Path

import sqlcipher3

IDENTIDAD = 0x4A4D5850  # "JMXP"
MIGRACIONES = Path(__file__).with_name("migraciones")


def version_actual() -> int:
    return len(list(MIGRACIONES.glob("*.sql")))


def migrar(con: sqlcipher3.Connection, desde: int) -> None:
    """Apply each later migration in one transaction with its version number."""
    for version in range(desde + 1, version_actual() + 1):
        guion = (MIGRACIONES / f"{version:03}.sql").read_text("utf-8")
        with con:
            con.executescript(
                f"BEGIN IMMEDIATE; {guion}\n;"
                f"PRAGMA application_id = {IDENTIDAD}; PRAGMA user_version = {version}; COMMIT"
            )
