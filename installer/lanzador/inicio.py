"""All that JMAX.exe holds: it turns PyInstaller's interpreter into the one in `python`."""

import sys

if __name__ == "__main__":
    casa = vars(sys).pop("_MEIPASS")
    del vars(sys)["frozen"]
    sys.prefix = sys.exec_prefix = sys.base_prefix = sys.base_exec_prefix = casa
    sys.executable = vars(sys)["_base_executable"] = casa + "\\python.exe"
    sys.path[:] = [casa + carpeta for carpeta in ("\\DLLs", "\\Lib", "\\Lib\\site-packages")]
    # The packages loaded so far came from PyInstaller's archive, which has only part of them.
    for nombre, modulo in sys.modules.items():
        if "__path__" in vars(modulo):
            modulo.__path__ = ["\\".join([casa, "Lib", *nombre.split(".")])]
    sys.path_hooks[:] = [g for g in sys.path_hooks if not g.__module__.startswith("pyimod")]
    sys.path_importer_cache.clear()
    sys.exit(__import__("jmax_windows.arranque").arranque.ventana())
