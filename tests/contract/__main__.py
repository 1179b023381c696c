"""`make contract`: adds what is new to `contract/`, unless something that is there would break."""

import json
import os
import sys

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from tests.contract.describing import FILES, ROOT, breaks, current  # noqa: E402

described = {name: current(name) for name in FILES}
known = [name for name in FILES if (ROOT / "contract" / name).exists()]
if found := [f"{name}: {each}" for name in known for each in breaks(name, described[name])]:
    sys.exit("\n".join(["This would break programs written for a release:", *found]))
for name, now in described.items():
    (ROOT / "contract" / name).write_text(json.dumps(now, indent=1, ensure_ascii=False) + "\n")
