"""Finding the columns that a model learnt among those of the dataset that it is applied to."""

from collections.abc import Callable
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from flowstudio.core.errors import DataError
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Column, Schema, counterparts
from flowstudio.engines.learning.encoding import Encoding
from flowstudio.engines.learning.values import converted, feature_sql, target_sql, target_treatment
from flowstudio.engines.notes import ask
from flowstudio.recipes.base import Table
from flowstudio.recipes.train import Treatment, treatments_for


@dataclass(frozen=True)
class Matcher:
    table: Table
    training_columns: Schema
    """Those that the model's training set has now. They tell of renames since the training."""
    model: str
    warn: Callable[[str], None]

    def name_now(self, learnt: Column) -> str:
        return next(iter(counterparts((learnt,), self.training_columns)), learnt.name)

    def values(
        self, cursor: DuckDBPyConnection, query: str, encoding: Encoding, target: bool
    ) -> str:
        """A query for what the model takes of these rows. Raises `DataError`."""
        if lacking := [f.column.name for f in encoding.features if not self._find(f.column)]:
            names = ", ".join(f'"{name}"' for name in lacking)
            raise DataError(
                f"{self.table.name} lacks {names}, which the active version of {self.model} "
                f"learnt from. Add {'them' if lacking[1:] else 'it'}, or retrain without."
            )
        values = []
        for each in encoding.features:
            given = self._checked(cursor, query, each.column, each.treatment)
            values.append(feature_sql(each.position, given, each.column, each.treatment))
        if target:
            given = self._checked(cursor, query, encoding.target, target_treatment(encoding.task))
            values.append(target_sql(given, encoding.target, encoding.task))
        return f"SELECT {', '.join(values)} FROM ({query})"

    def _find(self, learnt: Column) -> Column | None:
        """By name, unless a rename has given that to another column here as in the training set."""
        named = {each.name: each for each in self.table.columns}
        known = (learnt.identity, learnt.name)
        if (now := named.get(self.name_now(learnt))) and now.identity in known:
            return now
        renamed = (each for each in self.table.columns if each.identity in known)
        return named.get(learnt.name) or now or next(renamed, None)

    def _checked(
        self, cursor: DuckDBPyConnection, query: str, learnt: Column, treatment: Treatment
    ) -> Column:
        if (given := self._find(learnt)) is None:
            raise DataError(
                f'{self.table.name} lacks "{learnt.name}", which the active version of '
                f"{self.model} predicts, so there is nothing to compare with."
            )
        if given.type == learnt.type:
            return given
        change = (
            f'"{given.name}" is of type {given.type} in {self.table.name}, but was {learnt.type} '
            f"when {self.model} was trained"
        )
        if not treatments_for(given):
            raise DataError(f"{change}. Convert it, or retrain.")
        value = quote_name(given.name)
        lost = f"{value} IS NOT NULL AND {converted(given, learnt, treatment)} IS NULL"
        lost += f" AND isfinite({value})" if given.type == "float" else ""
        if found := ask(cursor, f"SELECT {value}::VARCHAR FROM ({query}) WHERE {lost} LIMIT 1"):
            said = f'{change}, and "{found[0][0][:80]}" cannot be converted.'
            raise DataError(f"{said} Mend the column, or retrain.")
        self.warn(f"{change}. Its values are converted.")
        return given
