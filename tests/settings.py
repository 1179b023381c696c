"""The product's settings, on a home that belongs to this test run."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("FLOWSTUDIO_")]:
    del os.environ[name]
os.environ.pop("REDIS_URL", None)
os.environ.pop("DATABASE_URL", None)
os.environ["FLOWSTUDIO_HOME"] = tempfile.mkdtemp(prefix="flowstudio-tests-")
atexit.register(shutil.rmtree, os.environ["FLOWSTUDIO_HOME"], ignore_errors=True)

from flowstudio.site.settings import *  # noqa: E402, F403
from flowstudio.site.settings import DATABASES, HOME  # noqa: E402

# A file, since activities run on threads, which must see the same database.
DATABASES["default"]["TEST"] = {"NAME": HOME / "tests.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
