"""Plain SQL for the statements that every activity runs. Everything else uses the ORM.

Building a query costs the ORM several times what the database takes to answer it. Values still
pass through their model's fields, and the SQL is what SQLite and PostgreSQL have in common.
"""

from collections.abc import Callable, Collection, Sequence
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model
from django.db.models.expressions import Col

M = TypeVar("M", bound=Model)
_Converters = list[tuple[int, Callable[..., object], Col]]


def fetch(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def execute(sql: str, *values: Any) -> None:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, values)


def slots(values: Collection[object]) -> str:
    """A list of placeholders, in brackets."""
    return f"({', '.join(['%s'] * len(values)) or 'NULL'})"


def _listed(fields: Sequence["Field[Any, Any]"]) -> str:
    return ", ".join(f'"{each.column}"' for each in fields)


class Table(Generic[M]):
    def __init__(self, model: type[M], defer: Collection[str] = ()) -> None:
        """`select` leaves out the fields in `defer`, which are loaded if they are used."""
        self._model, self._name = model, model._meta.db_table
        self._fields = {each.name: each for each in model._meta.concrete_fields}
        self._loaded = [each for name, each in self._fields.items() if name not in defer]
        self._attributes = [each.attname for each in self._loaded]
        self._select = f"SELECT {_listed(self._loaded)} FROM {self._name} WHERE "
        self._by_vendor: dict[str, _Converters] = {}

    def _converters(self) -> _Converters:
        database = connections[DEFAULT_DB_ALIAS]
        return [
            (position, convert, column)
            for position, column in enumerate(each.get_col(self._name) for each in self._loaded)
            for convert in database.ops.get_db_converters(column)
            + column.get_db_converters(database)
        ]

    def select(self, condition: str, *values: object) -> list[M]:
        database, found = connections[DEFAULT_DB_ALIAS], []
        if (converters := self._by_vendor.get(database.vendor)) is None:
            converters = self._by_vendor[database.vendor] = self._converters()
        for row in map(list, fetch(self._select + condition, *values)):
            for position, convert, column in converters:
                row[position] = convert(row[position], column, database)
            found.append(self._model.from_db(DEFAULT_DB_ALIAS, self._attributes, row))
        return found

    def update(self, rows: Collection[M], /, **fields: object) -> None:
        """In the database and in these instances. A related row is given as an instance."""
        for row in rows:
            for name, value in fields.items():
                setattr(row, name, value)
        if rows:
            changed = [self._fields[name] for name in fields]
            settings = ", ".join(f'"{each.column}" = %s' for each in changed)
            execute(
                f"UPDATE {self._name} SET {settings} WHERE id IN {slots(rows)}",
                *self._values(next(iter(rows)), changed, adding=False),
                *(row.pk for row in rows),
            )

    def insert(self, row: M) -> None:
        database = connections[DEFAULT_DB_ALIAS]
        if not database.features.can_return_columns_from_insert:  # SQLite before 3.35.
            row.save()
            return
        [(row.pk,)] = fetch(*self._insertion(row, "RETURNING id"))
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS

    def upsert(self, row: M, unique: Sequence[str], update: Sequence[str]) -> None:
        """If a row has the same `unique` fields, it takes those in `update` instead."""
        columns = (self._fields[name.removesuffix("_id")].column for name in update)
        settings = ", ".join(f'"{each}" = EXCLUDED."{each}"' for each in columns)
        conflict = _listed([self._fields[name] for name in unique])
        execute(*self._insertion(row, f"ON CONFLICT ({conflict}) DO UPDATE SET {settings}"))

    def _insertion(self, row: M, ending: str) -> tuple[Any, ...]:
        fields = [each for each in self._fields.values() if not each.primary_key]
        sql = f"INSERT INTO {self._name} ({_listed(fields)}) VALUES {slots(fields)} {ending}"
        return (sql, *self._values(row, fields, adding=True))

    def _values(self, row: M, fields: Sequence["Field[Any, Any]"], *, adding: bool) -> list[object]:
        database = connections[DEFAULT_DB_ALIAS]
        return [each.get_db_prep_save(each.pre_save(row, adding), database) for each in fields]
