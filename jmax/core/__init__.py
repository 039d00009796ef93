"""The rules of the domain. No Qt and no network."""
