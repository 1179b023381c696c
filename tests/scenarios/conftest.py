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


@pytest.fixture
def keeper(monkeypatch):
    """Its clock is also that of edits."""
    from flowstudio.scenarios.triggers import tasks
    from tests.scenarios.triggering import Keeper

    keeper = Keeper()
    monkeypatch.setattr("django.utils.timezone.now", lambda: keeper.now)
    monkeypatch.setattr(tasks.look_at_sources, "delay", lambda *sent: keeper.looks.append(sent))
    return keeper
