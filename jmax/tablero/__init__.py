"""Read-only questions about recorded turns, shared by the window and the commands."""
