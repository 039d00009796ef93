import pytest


@pytest.fixture(autouse=True)
def _temporales_a_la_vista(tmp_path, monkeypatch):
    """The workers' temporary files go where the search for clear text looks."""
    (tmp_path / "temp").mkdir()
    for nombre in ("TMPDIR", "TMP", "TEMP", "SQLITE_TMPDIR"):
        monkeypatch.setenv(nombre, str(tmp_path / "temp"))
