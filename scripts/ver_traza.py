"""The trace viewer: the same as `jmax traza`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.append(str(Path(__file__).resolve().parents[1]))  # a checkout that is not installed
    from jmax.cli import main

    sys.exit(main(["traza", *sys.argv[1:]]))
