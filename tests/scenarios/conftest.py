import pytest

pytest.register_assert_rewrite("tests.scenarios.runs")


@pytest.fixture
def runs(studio, monkeypatch):
    """The studio's scenarios, with a broker of their own. It has no project yet."""
    from flowstudio.scenarios import tasks
    from tests.scenarios.runs import Runs
    from tests.studio import Broker

    broker = Broker(tasks.advance)
    monkeypatch.setattr(tasks, "advance", broker)
    return Runs(studio, broker)
