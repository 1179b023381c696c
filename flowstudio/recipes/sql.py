"""SQL: the user's own query, which runs as written."""

from collections.abc import Mapping
from typing import ClassVar

from flowstudio.core.errors import Refused
from flowstudio.core.names import Scalar
from flowstudio.core.schema import Text
from flowstudio.recipes.base import Context, Settings
from flowstudio.recipes.sql_guard import check_query
from flowstudio.recipes.sql_text import variables_in, with_variables, without_terminator


class SqlSettings(Settings):
    input_count: ClassVar[tuple[int, int | None]] = (0, None)
    names_its_inputs: ClassVar[bool] = True

    query: Text
    """One query in DuckDB's dialect. Each input is a table of its name."""

    def variables(self) -> frozenset[str]:
        return variables_in(self.query)

    def check(self, aliases: tuple[str, ...], variables: Mapping[str, Scalar]) -> None:
        self._guarded(aliases, variables)

    def queries(self, context: Context) -> tuple[str, ...]:
        return (self._guarded(tuple(each.name for each in context.tables), context.variables),)

    def _guarded(self, aliases: tuple[str, ...], variables: Mapping[str, Scalar]) -> str:
        try:
            query = with_variables(self.query, variables)
            check_query(query, aliases)
        except Refused as error:
            error.field = "settings.query"
            raise
        return without_terminator(query)
