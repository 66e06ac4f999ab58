import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test has a history folder of its own, which does not exist yet."""
    monkeypatch.setenv("REGRESSION_COURSE_DATA", str(tmp_path / "history"))
    return tmp_path / "history"
