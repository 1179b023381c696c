import os

import pytest

pytest.register_assert_rewrite("tests.studio", "tests.faults.checks")

SLOWEST_FIRST = ("faults", "serving", "browser", "python")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Quick files come last, so that the processes end together.

    A folder's files stay together, so that each process starts one browser.
    """
    if not os.environ.get("TEST_ALL"):
        config.hook.pytest_deselected(items=[e for e in items if e.get_closest_marker("every")])
        items[:] = [each for each in items if not each.get_closest_marker("every")]
    places = {folder: place for place, folder in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: places.get(item.path.parent.name, len(places)))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI, a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", report.longrepr[-1]
    return report


@pytest.fixture(scope="session", autouse=True)
def our_celery_app():
    """Until it is loaded, tasks belong to Celery's default app, whose broker is not the tests'."""
    import flowstudio.site.celery  # noqa: F401


@pytest.fixture
def broker(monkeypatch):
    """Stands in for Celery's broker, so that a test decides when each message arrives."""
    from flowstudio.jobs import tasks
    from tests.studio import Broker

    broker = Broker(tasks.run)
    monkeypatch.setattr(tasks, "run", broker)
    monkeypatch.setattr(tasks.propagate, "delay", tasks.propagate)
    return broker


@pytest.fixture
def studio(transactional_db, tmp_path, broker):
    """A signed-in user. Transactions are real, since activities use threads."""
    from tests.studio import Studio

    return Studio("ada", tmp_path, broker)


@pytest.fixture
def shop(studio):
    """The studio with the project of `SHOP`, not built."""
    from tests.studio import ORDERS, SHOP

    studio.write("orders.csv", ORDERS)
    studio.apply(SHOP)
    return studio


@pytest.fixture
def sent_events(monkeypatch):
    """What is sent to open pages."""
    from flowstudio.projects import events

    sent = []
    monkeypatch.setattr(events, "send", lambda project, event: sent.append(event))
    return sent
