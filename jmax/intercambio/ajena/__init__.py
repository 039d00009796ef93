"""Importing from the database of another JMAX, whose columns a mapping names. It only reads."""
