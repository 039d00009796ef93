"""`python -m gui` is the `jmax-panel` command."""

from gui.inicio import main

if __name__ == "__main__":
    raise SystemExit(main())
