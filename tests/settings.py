"""The product's settings, on a home that belongs to this test run.

With TEST_DATABASE_URL, the tests make their database on that PostgreSQL server.
"""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("FLOWSTUDIO_")]:
    del os.environ[name]
# Otherwise each process that a test starts would compile the same modules again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.pop("REDIS_URL", None)
os.environ.pop("DATABASE_URL", None)
if "TEST_DATABASE_URL" in os.environ:
    os.environ["DATABASE_URL"] = os.environ["TEST_DATABASE_URL"]
os.environ["FLOWSTUDIO_HOME"] = tempfile.mkdtemp(prefix="flowstudio-tests-")
atexit.register(shutil.rmtree, os.environ["FLOWSTUDIO_HOME"], ignore_errors=True)

from flowstudio.site.settings import *  # noqa: E402, F403
from flowstudio.site.settings import DATABASES, HOME  # noqa: E402

# Processes that tests start have a home, and so a database, of their own.
os.environ.pop("DATABASE_URL", None)
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, since activities run on threads, which must see the same database.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "tests.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
