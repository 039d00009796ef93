# JMAX.exe: PyInstaller's bootloader, with the installed `python` folder as its contents.
# It freezes no module, so Qt ships once and harness.py stays a file that users can edit.

import sys

from PyInstaller.utils.win32 import versioninfo as v

version, numeros = sys.argv[1], tuple(map(int, sys.argv[2].split(".")))
textos = {
    "FileDescription": "JMAX Panel",
    "FileVersion": version,
    "OriginalFilename": "JMAX.exe",
    "ProductName": "JMAX Panel",
    "ProductVersion": version,
}
ficha = v.VSVersionInfo(
    v.FixedFileInfo(numeros, numeros),
    [
        v.StringFileInfo([v.StringTable("040904B0", [v.StringStruct(*t) for t in textos.items()])]),
        v.VarFileInfo([v.VarStruct("Translation", [0x409, 1200])]),
    ],
)

analisis = Analysis(["inicio.py"])
exe = EXE(
    PYZ([]),
    [guion for guion in analisis.scripts if guion[0] == "inicio"],
    name="JMAX",
    console=False,
    exclude_binaries=True,
    contents_directory="python",
    icon="jmax.ico",
    version=ficha,
    upx=False,
)
COLLECT(exe, [dato for dato in analisis.datas if dato[0] == "base_library.zip"], name="JMAX")
