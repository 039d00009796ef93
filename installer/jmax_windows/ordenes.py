"""Put the commands' folder on the user's PATH, or take it off: `poner DIR`, `quitar DIR`.

NSIS cuts strings at 1,024 characters, so it would destroy a long PATH.
"""

import ntpath
import sys


def _normal(carpeta: str) -> str:
    return ntpath.normcase(ntpath.normpath(carpeta.strip('"')))


def sin(camino: str, carpeta: str) -> str:
    return ";".join(parte for parte in camino.split(";") if _normal(parte) != _normal(carpeta))


def con(camino: str, carpeta: str) -> str:
    """Last, so that it hides no command that the user already has."""
    if ";" in carpeta or sin(camino, carpeta) != camino:  # a semicolon would make two entries
        return camino
    return f"{camino};{carpeta}" if camino else carpeta


if sys.platform == "win32" and __name__ == "__main__":
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as entorno:
        try:
            antes, tipo = winreg.QueryValueEx(entorno, "Path")
        except FileNotFoundError:
            antes, tipo = "", winreg.REG_EXPAND_SZ
        despues = {"poner": con, "quitar": sin}[sys.argv[1]](antes, sys.argv[2])
        if despues != antes:
            winreg.SetValueEx(entorno, "Path", 0, tipo, despues)
