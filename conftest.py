"""Loads pytest-qt only where Qt can load, so that a bare server still runs the other tests."""

import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # where the offscreen platform finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
try:
    import PySide6.QtWidgets  # noqa: F401
except ImportError as error:
    if os.environ.get("CI"):
        raise
    collect_ignore = ["tests/gui"]
    _SIN_QT = f"The window's tests were left out: Qt cannot load here ({error})."

    def pytest_terminal_summary(terminalreporter):
        terminalreporter.write_line(_SIN_QT, yellow=True)

else:
    pytest_plugins = ["pytestqt.plugin"]
