"""Which spellings fit every value of a column.

Python rules spellings out on a few examples, and DuckDB tries the rest on the whole file. Each
misfit that it finds is one more example, so a regular file is scanned once. A large file
is surveyed on its first rows before that, and for detection the scan also writes its typed copy.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from flowstudio.core.schema import Column
from flowstudio.storage.readers.base import Workspace
from flowstudio.storage.readers.copying import copy_ahead
from flowstudio.storage.readers.spellings import Tier, is_open
from flowstudio.storage.readers.spellings.spelling import Spelling, filled, matches
from flowstudio.storage.readers.table import STRING, Conversion, Table, cell

_FIRST_ROWS = 20_000
# The time to plan a query grows with the square of its aggregates.
_AT_ONCE = 500
_OCTET = "(1[0-9]{2}|2[0-4][0-9]|25[0-5])"
# Phone numbers and IP addresses can pass for numbers with a sign or with thousands.
_CODE = re.compile(rf"\+[0-9 ]{{8,}}|{_OCTET}(\.{_OCTET}){{3}}")
_WORD = re.compile(r"\s*[-+]?(nan|inf|infinity)\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    tiers: Sequence[Tier]
    declared: bool = False
    """Then only the way of writing is asked for.

    Otherwise 2.625, being no integer, would prove that an integer column has thousands points.
    """


@dataclass
class Answer:
    examples: list[str]
    """Values other than missing ones. There are none only if the column has none."""
    fitting: Tier = ()
    untried: list[Tier] = field(default_factory=list)


def admitting(tiers: Sequence[Tier], examples: Sequence[str]) -> Iterator[Tier]:
    """What the examples leave of each tier, without those of which nothing is left."""
    for tier in tiers:
        if left := tuple(each for each in tier if all(map(each.admits, examples))):
            yield left


def could_be_typed(examples: Sequence[str]) -> bool:
    """False for most columns of text, at less cost than trying every pattern."""
    if examples and all(_CODE.fullmatch(text) for text in examples):
        return False
    return all(re.search(r"(?i)[0-9]|true|false|nan|inf", text) for text in examples)


def survey(
    table: Table, questions: Mapping[int, Question], work: Workspace, *, copying: bool = False
) -> dict[int, Answer]:
    answers = {column: Answer(list(table.examples.get(column, ()))) for column in questions}
    _find_examples(table, answers, work)
    for column, answer in answers.items():
        if answer.examples and (questions[column].declared or _is_data(answer.examples)):
            answer.untried = list(questions[column].tiers)
    if table.place:
        _narrow(f"(FROM {table.rows} LIMIT {_FIRST_ROWS})", questions, answers, work)
        if copying and _proven_by_copy(table, answers, work):
            return answers
        for answer in answers.values():
            answer.untried.insert(0, answer.fitting)
            answer.fitting = ()
    _narrow(table.rows, questions, answers, work)
    return answers


def _narrow(
    rows: str, questions: Mapping[int, Question], answers: Mapping[int, Answer], work: Workspace
) -> None:
    while tiers := {column: tier for column, each in answers.items() if (tier := _next(each))}:
        trials = [
            _first_misfit(column, spelling, questions[column], answers[column])
            for column, tier in tiers.items()
            for spelling in tier
        ]
        misfits = iter(_ask(rows, trials, work))
        for column, tier in tiers.items():
            _note(answers[column], [(spelling, next(misfits)) for spelling in tier])


def _proven_by_copy(table: Table, answers: Mapping[int, Answer], work: Workspace) -> bool:
    """Whether the whole file fits the one reading that its first rows have left."""
    tiers = [each.fitting for each in answers.values()]
    if [*answers] != table.columns or not any(tiers) or any(map(is_open, tiers)):
        return False
    columns, values = {}, []
    for column, answer in answers.items():
        if answer.fitting:
            spelling = answer.fitting[0]
            plain = spelling.all_plain(answer.examples)
            kind, value = spelling.type, spelling.conversion(cell(column), only_plain=plain)
        else:
            kind, value = STRING, table.conversion(column, STRING) or Conversion(cell(column))
        columns[column] = Column(name=table.names[column], type=str(kind))
        values.append(value)
    if fits := copy_ahead(table, columns, values, work):
        for answer in answers.values():
            answer.fitting = answer.fitting[:1]
    return fits


def _is_data(examples: Sequence[str]) -> bool:
    """Without a number beside them, Nan and Inf are names."""
    return could_be_typed(examples) and not all(map(_WORD.fullmatch, examples))


def _next(answer: Answer) -> Tier:
    while answer.untried and not answer.fitting:
        if tier := next(admitting([answer.untried.pop(0)], answer.examples), ()):
            return tier
    return ()


def _first_misfit(column: int, spelling: Spelling, question: Question, answer: Answer) -> str:
    if question.declared:
        trial = spelling.recognition(cell(column))
    else:
        trial = spelling.conversion(cell(column), only_plain=spelling.all_plain(answer.examples))
    return f"min(CASE WHEN {trial.misfit} THEN {cell(column)} END)"


def _note(answer: Answer, results: Sequence[tuple[Spelling, str | None]]) -> None:
    misfits = [(spelling, text) for spelling, text in results if text is not None]
    # A spelling that was tried only in its plain form has not failed on a text of another form.
    if any(
        each.all_plain(answer.examples) and not each.all_plain([text]) for each, text in misfits
    ):
        answer.untried.insert(0, tuple(spelling for spelling, _ in results))
    else:
        answer.fitting = tuple(spelling for spelling, text in results if text is None)
    answer.examples += [text for _, text in misfits]


def _find_examples(table: Table, answers: Mapping[int, Answer], work: Workspace) -> None:
    """Look further for the columns whose first rows tell nothing."""
    silent = [
        column for column, each in answers.items() if all(map(_WORD.fullmatch, each.examples))
    ]
    if table.examples_are_all or not silent:
        return
    word = f"(?i){_WORD.pattern}"
    picks = [
        f"coalesce(min({name}) FILTER ({filled(name)} AND NOT {matches(name, word)}), "
        f"min({name}) FILTER ({filled(name)}))"
        for name in map(cell, silent)
    ]
    for column, example in zip(silent, _ask(table.rows, picks, work), strict=True):
        if example is not None:
            answers[column].examples.append(example)


def _ask(rows: str, aggregates: Sequence[str], work: Workspace) -> Sequence[str | None]:
    found: list[str | None] = []
    for start in range(0, len(aggregates), _AT_ONCE):
        work.check()
        some = ", ".join(aggregates[start : start + _AT_ONCE])
        found += work.cursor.execute(f"SELECT {some} FROM {rows}").fetchall()[0]
    return found
