"""Conversar: ask the model, watch its steps, approve, stop and rate."""
