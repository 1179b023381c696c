"""Settling a column's decimal mark or date order when its own values allow both."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from flowstudio.storage.readers.base import Workspace
from flowstudio.storage.readers.doubts import Doubt, which_date_order, which_mark
from flowstudio.storage.readers.formats import blaming
from flowstudio.storage.readers.names import folded
from flowstudio.storage.readers.spellings import is_open
from flowstudio.storage.readers.spellings.spelling import Spelling
from flowstudio.storage.readers.survey import Answer, Question, survey
from flowstudio.storage.readers.table import Table, cell, shown


class Evidence:
    """Surveys the files of one dataset, each at most once and only when asked about it."""

    def __init__(
        self,
        tables: Sequence[Table],
        questions: Callable[[Table], Mapping[int, Question]],
        work: Workspace,
        *,
        copying: bool = False,
    ) -> None:
        """With `copying`, the survey of a large file leaves a typed copy for its first read."""
        self._copying = copying
        self._tables = tables
        self._questions = questions
        self._work = work
        self._answers: dict[Table, dict[int, Answer]] = {}
        self._shared: dict[tuple[str | None, str | None], set[str]] = {}

    def answers(self, table: Table) -> Mapping[int, Answer]:
        if table not in self._answers:
            with blaming(table.file):
                self._answers[table] = survey(
                    table, self._questions(table), self._work, copying=self._copying
                )
        return self._answers[table]

    def spelling(self, table: Table, column: int) -> Spelling | None:
        """None if no spelling fits, or if it stays open which is meant."""
        fitting = self.answers(table)[column].fitting
        if not is_open(fitting):
            return fitting[0] if fitting else None
        if fitting[0].needs_setting:
            return None
        if fitting[0].type.numeric:
            choices = self._marks(table, column)
        else:
            choices = self._among_peers(table, folded(table.names[column]))
        return next((each for each in fitting if {each.choice} == choices), None)

    def doubt(self, table: Table, column: int) -> tuple[str, Doubt] | None:
        """For a column that stays open: a value that shows it, and what to say about that."""
        answer = self.answers(table)[column]
        if not answer.fitting or self.spelling(table, column):
            return None
        tiers = self._questions(table)[column].tiers
        kind = answer.fitting[0].type
        neutral = [each for tier in tiers for each in tier if not each.choice]
        unclear = (text for text in answer.examples if not any(s.admits(text) for s in neutral))
        value = next(unclear, answer.examples[-1])
        if kind.numeric:
            advice = 'could have decimals or thousands. Set decimal_mark to "." or ","'
            return value, which_mark(f"{shown(value)} {advice}", value)
        if answer.fitting[0].needs_setting:
            advice = "does not show the order of day, month and year. Set date_order to dmy or mdy"
        else:
            advice = "could be day-first or month-first. Set date_order to dmy or mdy"
        return value, which_date_order(f"{shown(value)} {advice}", value)

    def _marks(self, table: Table, column: int) -> set[str]:
        marks = self._proven([table], None)
        if not table.favours_point or self._has_commas(table, column):
            return marks or self._among_peers(table, None)
        # Here 1.234 is ordinary, and a stray "1,5" elsewhere is too little to make it 1234.
        return marks | {"."}

    def _has_commas(self, table: Table, column: int) -> bool:
        query = f"SELECT bool_or(contains({cell(column)}, ',')) FROM {table.rows}"
        with blaming(table.file):
            return bool(self._work.cursor.execute(query).fetchall()[0][0])

    def _among_peers(self, table: Table, name: str | None) -> set[str]:
        """Files with another separator come from another writer, and prove nothing."""
        separator = table.found.get("separator")
        if (separator, name) not in self._shared:
            peers = (each for each in self._tables if each.found.get("separator") == separator)
            self._shared[separator, name] = self._proven(peers, name)
        return self._shared[separator, name]

    def _proven(self, tables: Iterable[Table], name: str | None) -> set[str]:
        """The date orders proven for the column `name`, or without one, all proven marks."""
        return {
            spelling.choice
            for table in tables
            for column, answer in self.answers(table).items()
            if not is_open(answer.fitting) and name in (None, folded(table.names[column]))
            for spelling in answer.fitting
            if spelling.choice and spelling.type.numeric == (name is None)
        }


def kept_as_text(table: Table, name: str, doubt: str) -> str:
    warning = f"{table.file.name}: the column {shown(name)} stays text, since {doubt}."
    return doubt.reworded(warning) if isinstance(doubt, Doubt) else warning
