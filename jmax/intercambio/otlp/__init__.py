"""OpenTelemetry traces as turns, from a socket or from a file."""
