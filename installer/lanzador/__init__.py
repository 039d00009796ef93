"""The sources of JMAX.exe."""
