"""Starting Django inside someone else's program, and keeping it off that program's event loop."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import django
from django.apps import apps
from django.conf import settings
from django.db import connections

from flowstudio.core.errors import Refused
from flowstudio.framework.home import migrate_if_needed
from flowstudio.framework.releases import check_home
from flowstudio.site.environment import home_path

T = TypeVar("T")


def apart(work: Callable[[], T]) -> T:
    """On a thread of its own: Django refuses to query where a loop runs, as Jupyter's does."""

    def run() -> T:
        try:
            return work()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result()


@cache
def start_django() -> None:
    if not settings.configured:
        check_home(home_path())  # The settings would end the whole program.
        from flowstudio.site import settings as ours

        # Given this way, they leave the program's time zone and logging as they are.
        values = {name: value for name, value in vars(ours).items() if name.isupper()}
        installed = [each for each in ours.INSTALLED_APPS if each != "flowstudio.site"]
        settings.configure(**values | {"LOGGING_CONFIG": None, "INSTALLED_APPS": installed})
        django.setup()
    if not apps.is_installed("flowstudio.projects"):
        raise Refused("This program is another Django site. Use the REST API or the command line.")
    apart(migrate_if_needed)
