"""Files that the window loads: its icons and its style sheet."""
