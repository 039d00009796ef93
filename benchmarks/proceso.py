"""Timing a module as a whole process."""

import re
import subprocess
import sys
import time

# The child reads its own peak: the one that `wait4` gives starts from its parent's.
_MEDIDO = """
import atexit, os, runpy, sys
if os.path.exists("/proc/self/status"):
    atexit.register(lambda: print(open("/proc/self/status").read()))
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


def proceso(*argumentos: object, entrada: bytes = b"") -> tuple[float, str]:
    """The seconds that a whole process takes, and its peak memory where the system tells it."""
    comienzo = time.perf_counter()
    orden = [sys.executable, "-c", _MEDIDO, *map(str, argumentos)]
    salida = subprocess.run(orden, input=entrada, capture_output=True, check=True).stdout
    pico = re.search(rb"VmHWM:\s+(\d+)", salida)
    return time.perf_counter() - comienzo, f"{int(pico[1]) / 1024:.0f} MB" if pico else ""
