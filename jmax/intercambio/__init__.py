"""Turns that come from outside."""
