"""What the launchers and the installer run on the installed Python. It ships only on Windows."""
