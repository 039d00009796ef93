"""The build of the Windows installer. `python installer/build.py` runs it."""
