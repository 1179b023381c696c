import pytest

from flowstudio.jobs import running


@pytest.fixture
def meanwhile(monkeypatch):
    """Does something once, when the next activity has written its file but not yet published."""

    def arrange(action):
        write = running.write_parquet

        def write_and_act(*arguments):
            monkeypatch.setattr(running, "write_parquet", write)
            write(*arguments)
            action()

        monkeypatch.setattr(running, "write_parquet", write_and_act)

    return arrange
