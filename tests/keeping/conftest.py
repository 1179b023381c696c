import shutil

import pytest
from django.conf import settings

from flowstudio.storage import holds

pytest.register_assert_rewrite("tests.keeping.helpers")


@pytest.fixture(autouse=True)
def own_home(monkeypatch, tmp_path_factory):
    """A cleanup sees the whole home. Its clock is the holds' own, so they need no margin."""
    monkeypatch.setattr(settings, "HOME", home := tmp_path_factory.mktemp("home"))
    monkeypatch.setattr(holds, "MARGIN_SECONDS", 0)
    yield home
    shutil.rmtree(home)
