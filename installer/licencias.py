"""The `licencias` folder: the licence text of every third party that ships, and an index."""

import json
import shutil
from collections.abc import Iterable
from importlib.metadata import distribution, distributions
from pathlib import Path

from installer import taller

_NOMBRES = ("licen", "copying", "copyright", "notice")
# These packages carry no text, or only the commercial one. textos/LEEME.txt covers them.
_EN_TEXTOS = ("libsqlite", "PySide6_Essentials", "shiboken6")


def reunir(destino: Path, sitio: Path) -> None:
    shutil.copytree(taller.AQUI / "textos", destino)
    indice = []

    def copiar(nombre: str, version: str, carpeta: Path, textos: Iterable[Path]) -> None:
        if nombre in _EN_TEXTOS:
            indice.append(f"{nombre} {version}: see above")
            return
        textos = [t for t in textos if t.is_file() and t.suffix.lower() not in (".rtf", ".docx")]
        if not textos:
            raise taller.Fallo(f"{nombre} has no licence text. Add it to installer/textos.")
        # One file for each package: numpy's tree of licences would pass Windows' path limit.
        (destino / f"{nombre}.txt").write_bytes(
            b"\n\n".join(
                f"===== {t.relative_to(carpeta).as_posix()}\n\n".encode() + t.read_bytes()
                for t in sorted(textos)
            )
        )
        indice.append(f"{nombre} {version}: {nombre}.txt")

    fichas = taller.python_de_windows() / "conda-meta"
    for pedido in taller.fijadas("python"):
        nombre, version = pedido.split("=")
        (ficha,) = fichas.glob(f"{nombre}-{version}-*.json")
        paquete = Path(json.loads(ficha.read_bytes())["extracted_package_dir"])
        carpeta = paquete / "info" / "licenses"
        copiar(nombre, version, carpeta, carpeta.rglob("*"))

    de_pyinstaller = taller.python_con_ruedas("pyinstaller").parent / "Lib" / "site-packages"
    ruedas = [
        *distributions(path=[str(sitio)]),
        *distributions(name="pyinstaller", path=[str(de_pyinstaller)]),
        distribution("distlib"),
    ]
    for rueda in sorted(ruedas, key=lambda d: d.name.lower()):
        if rueda.name != "jmax-panel":
            carpeta = Path(str(rueda.locate_file("")))
            textos = (
                carpeta / archivo
                for archivo in rueda.files or ()
                if any(n in str(archivo).lower() for n in _NOMBRES) and archivo.suffix != ".py"
            )
            copiar(rueda.name, rueda.version, carpeta, textos)
    for carpeta in sitio.glob("*.dist-info/licenses"):
        shutil.rmtree(carpeta)

    with (destino / "LEEME.txt").open("a", encoding="utf-8") as leeme:
        leeme.writelines(f"{linea}\n" for linea in indice)
