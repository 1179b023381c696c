import pytest

from flowstudio.jobs import producing


@pytest.fixture
def meanwhile(monkeypatch):
    """Does something once, when the next activity has written its file but not yet published."""

    def arrange(action):
        write = producing.write_parquet

        def write_and_act(*arguments):
            monkeypatch.setattr(producing, "write_parquet", write)
            write(*arguments)
            action()

        monkeypatch.setattr(producing, "write_parquet", write_and_act)

    return arrange
