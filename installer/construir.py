"""The steps of the build, in order. build.py runs this on the pinned Python."""

import shutil
import sys
from pathlib import Path

from packaging.version import Version

from installer import imagenes, interprete, lanzadores, licencias, taller

MAX_BYTES = 60_000_000
LISTA = "jmax-panel.lista"


def construir(salida: Path) -> Path:
    obra = taller.vaciar(taller.OBRA / "obra")
    arbol = obra / "JMAX"

    print("Laying out Python and the program", file=sys.stderr)
    taller.ejecutar(
        sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", obra, en=taller.RAIZ
    )
    (rueda,) = obra.glob("*.whl")
    programa = interprete.montar(arbol / "python", rueda)
    numeros = ".".join(map(str, (*Version(programa.version).release, 0, 0, 0)[:4]))
    imagenes.dibujar(obra)
    lanzadores.poner_ventana(programa.version, numeros, obra / "jmax.ico", arbol)
    lanzadores.poner_ordenes(programa, arbol / "bin")
    licencias.reunir(arbol / "licencias", arbol / "python" / "Lib" / "site-packages")
    (arbol / "scripts").mkdir()
    for guion in (taller.RAIZ / "scripts").glob("*.py"):
        shutil.copy(guion, arbol / "scripts")
    _listar(arbol, obra / LISTA)

    print("Compressing", file=sys.stderr)
    hecho = obra / f"JMAX-Setup-{programa.version}.exe"
    datos = {
        "VERSION": programa.version,
        "NUMEROS": numeros,
        "OBRA": obra,
        "SALIDA": hecho,
        "KILOBYTES": sum(ruta.stat().st_size for ruta in arbol.rglob("*")) // 1024,
        # NSIS for Windows has only 32-bit stubs, and Wine without multiarch runs only 64-bit ones.
        "DESTINO": "x86-unicode" if taller.EN_WINDOWS else "amd64-unicode",
    }
    taller.ejecutar(
        *(taller.makensis(), "-V2", "-WX", "-INPUTCHARSET", "UTF8"),
        *(f"-D{nombre}={valor}" for nombre, valor in datos.items()),
        taller.AQUI / "nsis" / "jmax.nsi",
    )
    if (tamano := hecho.stat().st_size) > MAX_BYTES:
        raise taller.Fallo(f"{hecho} has {tamano:,} bytes, and the limit is {MAX_BYTES:,}.")
    salida.mkdir(parents=True, exist_ok=True)
    return Path(shutil.move(hecho, salida / hecho.name))


def _listar(arbol: Path, lista: Path) -> None:
    """All that a removal may delete. A folder ends in a backslash and follows its content."""
    lineas = [
        "\\".join(ruta.relative_to(arbol).parts) + ("\\" if ruta.is_dir() else "")
        for ruta in sorted(arbol.rglob("*"), reverse=True)
    ]
    lista.write_text("\n".join([*lineas, ""]), "utf-16", newline="\r\n")


if __name__ == "__main__":
    try:
        instalador = construir(Path(sys.argv[1]))
    except taller.Fallo as fallo:
        sys.exit(str(fallo))
    print(f"{instalador} ({instalador.stat().st_size / 1e6:.1f} MB)")
