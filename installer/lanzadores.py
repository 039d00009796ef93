"""The `bin` folder: one small program for each entry point of the wheel."""

from importlib.metadata import Distribution
from pathlib import Path

from installer import interprete, taller

_GRUPOS = {"console_scripts": "console", "gui_scripts": "windows"}


def compilar(programa: Distribution, numeros: str, obra: Path, destino: Path) -> None:
    """`numeros` is the version as Windows wants it, and `obra` holds the icon."""
    destino.mkdir()
    for entrada in programa.entry_points:
        if entrada.group not in _GRUPOS:
            continue
        ventana = entrada.group == "gui_scripts"
        datos = {
            "VENTANA": int(ventana),
            "ENTRADA": f'"{entrada.value}"',
            "ARCHIVO": f'"{entrada.name}.exe"',
            "DESCRIPCION": '"JMAX Panel"' if ventana else f'"JMAX Panel: {entrada.name}"',
            "PYTHON": f'L"{interprete.NOMBRE}"',
            "VERSION": f'"{programa.version}"',
            "NUMEROS": numeros.replace(".", ","),
        }
        (obra / "datos.h").write_text("".join(f"#define {n} {v}\n" for n, v in datos.items()))
        # Relative names: windres hands its arguments to a shell, unquoted.
        for nombre in ("lanzador.c", "lanzador.rc", "lanzador.manifest"):
            (obra / nombre).write_bytes((taller.AQUI / "lanzador" / nombre).read_bytes())
        taller.ejecutar(taller.WINDRES, "lanzador.rc", "recursos.o", en=obra)
        taller.ejecutar(
            *(taller.GCC, "-Os", "-s", "-Wall", "-Werror", "-municode", "-static"),
            *(f"-m{_GRUPOS[entrada.group]}", "-isystem", taller.python_de_windows() / "include"),
            # Python needs the stack that python.exe has, to reach its recursion limit.
            "-Wl,--stack,4000000,--no-insert-timestamp",
            *("lanzador.c", "recursos.o", "-o", destino / f"{entrada.name}.exe"),
            en=obra,
        )
