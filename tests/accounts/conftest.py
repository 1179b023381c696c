import pytest

from tests.commands.conftest import run  # noqa: F401
from tests.studio import Studio


@pytest.fixture
def root(studio):
    """An administrator, who is no member of anything."""
    root = Studio("root", studio.folder, studio.broker)
    root.user.is_superuser = True
    root.user.save()
    return root
