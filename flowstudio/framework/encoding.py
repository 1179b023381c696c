"""JSON for the database."""

import json
import re
from decimal import Decimal
from typing import Any

_TEXT_OR_LARGE_FLOAT = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|(\d(?:\.\d+)?e\+\d+)')


class KeepingFloats(json.JSONEncoder):
    """For fields that hold users' values: PostgreSQL would hand 1e+22 back as an integer."""

    def encode(self, o: Any) -> str:
        return _TEXT_OR_LARGE_FLOAT.sub(
            lambda match: f"{Decimal(match[1]):f}.0" if match[1] else match[0], super().encode(o)
        )
