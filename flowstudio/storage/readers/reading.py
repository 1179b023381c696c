"""Storing a dataset's files as one Parquet file, under the declared schema."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType

from flowstudio.core.errors import DataError
from flowstudio.core.quoting import quote_text
from flowstudio.core.schema import Column, Schema
from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.copying import copied, copy, guarded, take_copy
from flowstudio.storage.readers.evidence import Evidence, kept_as_text
from flowstudio.storage.readers.formats import blaming, open_table
from flowstudio.storage.readers.misfits import first_misfit, unclear_value
from flowstudio.storage.readers.names import (
    check_file_column,
    extra_names,
    file_columns,
    listed,
    match_columns,
)
from flowstudio.storage.readers.paths import scratch_file, sql_path
from flowstudio.storage.readers.spellings import declared_tiers, detected_tiers, is_open
from flowstudio.storage.readers.survey import Question, admitting, could_be_typed, survey
from flowstudio.storage.readers.table import STRING, Conversion, Table, cell, shown
from flowstudio.storage.readers.warnings import abridged


def read(
    files: Sequence[SourceFile],
    settings: ReadSettings,
    schema: Schema,
    target: Path,
    work: Workspace,
    defaults: Mapping[str, str] = MappingProxyType({}),
    most_rows: int | None = None,
) -> tuple[str, ...]:
    """Write the rows to `target`, in the order of files and lines, and give the warnings.

    `defaults` has texts from the files' paths, by column, for a file that lacks that column.
    `most_rows` is for each file.
    """
    given = {*defaults, *file_columns(schema, settings)}
    schema = tuple(each.but(optional=True) if each.name in given else each for each in schema)
    tables = [open_table(file, settings, work) for file in files]
    for table in tables if most_rows else ():
        table.rows, table.place = f"(FROM {table.rows} LIMIT {most_rows})", None
    imports = {table: _Import.of(table, schema, settings, work, defaults) for table in tables}
    evidence = Evidence(tables, lambda table: imports[table].questions(), work)
    parts = [target] if len(tables) == 1 else [scratch_file(work) for _ in tables]
    try:
        for table, part in zip(tables, parts, strict=True):
            with blaming(table.file):
                imports[table].write(part, evidence)
        if len(parts) > 1:
            paths = ", ".join(sql_path(part, work) for part in parts)
            rows = f"read_parquet([{paths}], hive_partitioning = false)"
            copy(
                [cell(n) for n in range(len(schema))], _renamed(rows, schema), schema, target, work
            )
        return _warnings(list(imports.values()), evidence)
    except BaseException:
        target.unlink(missing_ok=True)
        raise


def _renamed(rows: str, schema: Schema) -> str:
    return f"{rows} AS parts({', '.join(cell(n) for n in range(len(schema)))})"


def _constant(
    file: SourceFile, column: Column, text: str, settings: ReadSettings, work: Workspace
) -> str:
    """Read as strictly as a cell. A cast would round 1.5, and put 01-02-20 into the year 1."""
    kind = column.parsed_type
    if kind == STRING:
        return quote_text(text)
    tier = next(admitting(declared_tiers(kind, settings), [text]), ())
    if tier and not is_open(tier) and tier[0].type == kind:
        value = tier[0].conversion(quote_text(text)).value
        if work.cursor.execute(f"SELECT {value} IS NOT NULL").fetchall()[0][0]:
            return value
    raise DataError(
        f"{file.name}: the path gives {shown(text)} for the column {shown(column.name)}, which is "
        f"no clear value of type {column.type}. Make the column a string."
    )


def _warnings(imports: Sequence["_Import"], evidence: Evidence) -> tuple[str, ...]:
    doubts: dict[str, str] = {}
    extras: dict[tuple[str, ...], list[str]] = {}
    for each in imports:
        table = each.table
        for position, column in each.columns.items():
            if column.name in doubts or not each.may_be_unclear(position):
                continue
            if doubt := evidence.doubt(table, position):
                doubts[column.name] = kept_as_text(table, column.name, doubt[1])
        if extra := extra_names(table, each.columns, each.settings.ignored_columns):
            extras.setdefault(extra, []).append(table.file.name)
    ignored = [
        f"{files[0]}{f' and {len(files) - 1} more' if len(files) > 1 else ''}: ignored the extra "
        f"{'column' if len(names) == 1 else 'columns'} {listed(names)}, which the schema lacks. "
        "To read more columns, detect the schema again or add them to it."
        for names, files in extras.items()
    ]
    settings, schema = imports[0].settings, imports[0].schema
    if settings.file_column and not file_columns(schema, settings):
        ignored.append(
            f"The schema lacks {shown(settings.file_column)}, the column of file names. "
            "Detect the schema again, or add it."
        )
    own = [warning for each in imports for warning in each.table.warnings]
    return abridged([*doubts.values(), *ignored, *own])


@dataclass(frozen=True)
class _Import:
    """One file, matched to the schema."""

    table: Table
    schema: Schema
    columns: Mapping[int, Column]
    """The declared columns that the file has, by their place in it."""
    settings: ReadSettings
    work: Workspace
    constants: Mapping[str, str]
    """SQL for the columns that only its path tells."""

    @classmethod
    def of(
        cls,
        table: Table,
        schema: Schema,
        settings: ReadSettings,
        work: Workspace,
        defaults: Mapping[str, str],
    ) -> "_Import":
        check_file_column(table, settings)
        defaults = {**dict.fromkeys(file_columns(schema, settings), table.file.name), **defaults}
        pairs = [*zip(match_columns(table, schema), schema, strict=True)]
        columns = {position: column for position, column in pairs if position is not None}
        constants = {
            column.name: _constant(table.file, column, defaults[column.name], settings, work)
            for position, column in pairs
            if position is None and column.name in defaults
        }
        return cls(table, schema, columns, settings, work, constants)

    def questions(self) -> dict[int, Question]:
        """Columns that are not converted are asked about too, for what their numbers prove."""
        table, detected = self.table, Question(detected_tiers(self.settings))
        questions = {n: detected for n in table.columns if not table.stored_type(n)}
        for position, column in self.columns.items():
            if not table.conversion(position, column.parsed_type):
                tiers = declared_tiers(column.parsed_type, self.settings)
                questions[position] = Question(tiers, declared=True)
        return questions

    def may_be_unclear(self, position: int) -> bool:
        """Whether a column may be text only for want of a setting. Mostly the examples say no."""
        table = self.table
        if self.columns[position].parsed_type != STRING or not self.settings.infer_types:
            return False
        if position in table.unused or table.stored_type(position):
            return False
        examples = table.examples.get(position, ())
        if not could_be_typed(examples) or (table.examples_are_all and not examples):
            return False
        tiers = admitting(detected_tiers(self.settings), examples)
        if table.examples_are_all:
            return is_open(next(tiers, ()))
        if not any(map(is_open, tiers)):
            return False
        # In a large file, looking at this column alone mostly spares a survey of them all.
        alone = {position: Question(detected_tiers(self.settings))}
        with blaming(table.file):
            return not table.place or is_open(survey(table, alone, self.work)[position].fitting)

    def write(self, target: Path, evidence: Evidence) -> None:
        is_whole = len(self.columns) == len(self.schema)
        if is_whole and take_copy(self.table, self.columns, target, self.work):
            return
        failed = []
        for hopeful in (True, False):
            if (guessed := self._guessed(hopeful)) is not None and guessed not in failed:
                if self._written(guessed, target):
                    return
                failed.append(guessed)
        options = {position: self._options(position, evidence) for position in self.columns}
        if all(len(each) == 1 for each in options.values()):
            chosen = {position: each[0] for position, each in options.items()}
            if chosen not in failed and self._written(chosen, target):
                return
        raise first_misfit(self.table, self.columns, options, self.work)

    def _guessed(self, hopeful: bool) -> dict[int, Conversion] | None:
        """Conversions by the first rows alone. If the whole file fits them, they are right.

        A hopeful guess expects plain texts throughout where the first rows have them.
        """
        guessed = {}
        for position, column in self.columns.items():
            conversion = self.table.conversion(position, column.parsed_type)
            if not conversion:
                examples = self.table.examples.get(position, ())
                tiers = declared_tiers(column.parsed_type, self.settings)
                tier = next(admitting(tiers, examples), ())
                if not tier or is_open(tier):
                    return None
                plain = hopeful and tier[0].all_plain(examples)
                conversion = tier[0].conversion(cell(position), only_plain=plain)
            guessed[position] = conversion
        return guessed

    def _options(self, position: int, evidence: Evidence) -> list[Conversion]:
        """The conversion that the whole file calls for, or if none fits, all that might have."""
        table, column = self.table, self.columns[position]
        if conversion := table.conversion(position, column.parsed_type):
            return [conversion]
        if spelling := evidence.spelling(table, position):
            return [spelling.conversion(cell(position))]
        if doubt := evidence.doubt(table, position):
            raise unclear_value(table, position, column, *doubt, self.work)
        tiers = declared_tiers(column.parsed_type, self.settings)
        tier = tiers[-1] if evidence.answers(table)[position].examples else tiers[0][:1]
        return [each.conversion(cell(position)) for each in tier]

    def _written(self, conversions: Mapping[int, Conversion], target: Path) -> bool:
        values = dict(self.constants) | {
            self.columns[position].name: guarded(each) for position, each in conversions.items()
        }
        ordered = [values.get(column.name, "NULL") for column in self.schema]
        return copied(ordered, self.table.rows, self.schema, target, self.work)
