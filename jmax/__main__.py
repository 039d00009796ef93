"""`python -m jmax` is the `jmax` command."""

from jmax.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
