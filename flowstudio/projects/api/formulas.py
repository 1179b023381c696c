"""The functions that formulas and SQL can call."""

from functools import cache

import duckdb
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.values import Value
from flowstudio.framework.api import answer, route
from flowstudio.recipes.sql_guard import FORBIDDEN

_CATALOGUE = """
    SELECT function_name, function_type = 'aggregate', parameters, description, examples[1]
    FROM duckdb_functions()
    WHERE function_type IN ('scalar', 'aggregate', 'macro') AND description IS NOT NULL
        AND regexp_full_match(function_name, '[a-z][a-z0-9_]*') AND NOT has_side_effects IS TRUE
    QUALIFY row_number() OVER (
        PARTITION BY function_name ORDER BY len(parameters), description, parameters
    ) = 1
    ORDER BY function_name
"""


class SqlFunction(Value):
    name: str
    aggregate: bool
    parameters: list[str]
    """Those of its shortest form."""
    description: str
    example: str | None


class SqlFunctions(Value):
    functions: list[SqlFunction]


@cache
def _functions() -> SqlFunctions:
    with duckdb.connect(config={"enable_external_access": False}) as database:
        rows = database.execute(_CATALOGUE).fetchall()
    found = (SqlFunction(**dict(zip(SqlFunction.model_fields, row, strict=True))) for row in rows)
    return SqlFunctions(functions=[each for each in found if each.name not in FORBIDDEN])


class FunctionsView(APIView):
    @route("list_functions", needs="account", gives=SqlFunctions)
    def get(self, request: Request) -> Response:
        """The engine's own description of each function."""
        return answer(_functions())
