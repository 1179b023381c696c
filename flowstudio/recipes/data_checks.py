"""A data check as SQL, and in plain words."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from flowstudio.core import data_checks as checks
from flowstudio.core.errors import Broken, suggestion
from flowstudio.core.names import Scalar
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Column
from flowstudio.core.variables import REFERENCE, StandIn, as_text
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Table
from flowstudio.recipes.conditions import literal_for
from flowstudio.recipes.formulas import condition_formula, group_formula
from flowstudio.recipes.sql_text import variables_in

# No name in a formula can be taken for these tables.
CHECKED, OTHER = quote_name("/checked"), quote_name("/other")
_ORDERED = ("date", "time", "timestamp", "timestamptz")


@dataclass(frozen=True)
class Test:
    """Its SQL reads the tables `CHECKED` and `OTHER`."""

    rule: str
    """What must hold, as the start of a sentence."""
    finding: Callable[[int, int], str | None]
    """Of the measured number and the count of all rows: how the rule is broken, if it is."""
    aggregate: str | None = None
    """Measures it, in a scan that all such tests share."""
    query: str | None = None
    """Measures it, where no aggregate can."""
    offenders: str | None = None
    """The rows that break it. The measured number is their count."""


def as_test(check: checks.DataCheck, context: Context) -> Test:
    """`context` has the dataset, then any other that it names. Raises `Broken`."""
    table = context.tables[0]
    match check:
        case checks.RowCountCheck():
            return _row_count(check, context)
        case checks.NotNullCheck():
            test = " OR ".join(f"{each} IS NULL" for each in _names(table, check.columns))
            rule = f"{_listed(check.columns)} must have a value"
            return _row_by_row(rule, test, "has none", "have none")
        case checks.UniqueCheck():
            return _unique(check, table)
        case checks.RangeCheck():
            return _range(check, table.column(check.column, "column"), context)
        case checks.AllowedValuesCheck():
            return _allowed(check, table.column(check.column, "column"), context)
        case checks.PresentInCheck():
            return _present(check, table, context.tables[1])
        case checks.FormulaCheck():
            return _formula(check, table, context)


def _row_count(check: checks.RowCountCheck, context: Context) -> Test:
    def bound(value: Scalar, field: str) -> int | None:
        _check_variables(REFERENCE.findall(as_text(value)), context, field)
        return None if value is None else context.whole_number(value, field)

    least, most = bound(check.min, "min"), bound(check.max, "max")
    if least is not None and most is not None and least > most:
        raise Broken("The maximum is below the minimum.", field="max")

    def finding(_: int, rows: int) -> str | None:
        fits = (least or 0) <= rows and (most is None or rows <= most)
        return None if fits else f"it is {rows:,}"

    bounds = _between(*(None if each is None else f"{each:,}" for each in (least, most)))
    return Test(f"The row count must be {bounds}", finding, aggregate="count(*)")


def _unique(check: checks.UniqueCheck, table: Table) -> Test:
    names = _names(table, check.columns)
    keys, filled = ", ".join(names), " AND ".join(f"{each} IS NOT NULL" for each in names)
    repeats = f"FROM {CHECKED} WHERE {filled} GROUP BY {keys} HAVING count(*) > 1"
    same = " AND ".join(f"{CHECKED}.{each} = repeats.{each}" for each in names)
    return Test(
        f"{_listed(check.columns)} must be unique{' together' if names[1:] else ''}",
        _counting("is a duplicate", "are duplicates"),
        query=f"SELECT coalesce(sum(n), 0) FROM (SELECT count(*) {repeats}) AS sizes(n)",
        offenders=f"SELECT * FROM {CHECKED} SEMI JOIN (SELECT {keys} {repeats}) AS repeats "
        f"ON {same} ORDER BY {keys}",
    )


def _range(check: checks.RangeCheck, column: Column, context: Context) -> Test:
    kind, name = column.parsed_type, quote_name(column.name)
    if not kind.numeric and kind.kind not in _ORDERED:
        raise Broken(
            f"A range is for numbers, dates and times, and {column.name} is of type {kind}.",
            field="column",
        )
    tests = [f"isnan({name})"] if kind.kind == "float" else []
    texts: dict[str, str] = {}
    for field, value, beyond in (("min", check.min, "<"), ("max", check.max, ">")):
        if value is not None:
            texts[field] = _text(value, context, field)
            tests.append(f"{name} {beyond} {_literal(column, value, context, field)}")
    certain = not any(_stands_in(each, context) for each in (check.min, check.max))
    both = kind.numeric and len(texts) == 2 and certain
    if both and Decimal(texts["min"]) > Decimal(texts["max"]):
        raise Broken("The maximum is below the minimum.", field="max")
    rule = f"{column.name} must be {_between(texts.get('min'), texts.get('max'))}"
    return _row_by_row(rule, " OR ".join(tests), "is not", "are not")


def _allowed(check: checks.AllowedValuesCheck, column: Column, context: Context) -> Test:
    # A null passes anyway, and in the list it would let every other value pass too.
    values = [each for each in check.values if each is not None]
    if not values:
        raise Broken("Enter at least one value.", field="values")
    literals = ", ".join(_literal(column, each, context, "values") for each in values)
    shown = [f'"{_short(context.text(each), 40)}"' for each in values[:5]]
    shown += [f"one of {len(values) - 5:,} more"] if values[5:] else []
    rule = f"{column.name} must be {_listed(shown, 'or')}"
    return _row_by_row(rule, f"{quote_name(column.name)} NOT IN ({literals})", "is not", "are not")


def _present(check: checks.PresentInCheck, table: Table, other: Table) -> Test:
    filled, same = [], []
    for index, (name, wanted) in enumerate(zip(check.columns, check.counterparts, strict=True)):
        own = table.column(name, f"columns.{index}")
        theirs = other.column(wanted, field := f"dataset_columns.{index}")
        if own.type != theirs.type and not (own.parsed_type.numeric and theirs.parsed_type.numeric):
            raise Broken(
                f"{own.name} is of type {own.type}, and {theirs.name} of {other.name} is of type "
                f"{theirs.type}. Convert one of them.",
                field=field,
            )
        filled.append(f"{CHECKED}.{quote_name(name)} IS NOT NULL")
        same.append(f"{CHECKED}.{quote_name(name)} = {OTHER}.{quote_name(wanted)}")
    absent = f"FROM {CHECKED} ANTI JOIN {OTHER} ON {' AND '.join(same)} "
    absent += f"WHERE {' AND '.join(filled)}"
    where = "" if check.counterparts == check.columns else f"{_listed(check.counterparts)} of "
    return Test(
        f"{_listed(check.columns)} must be present in {where}{other.name}",
        _counting("is not", "are not"),
        query=f"SELECT count(*) {absent}",
        offenders=f"SELECT * {absent}",
    )


def _formula(check: checks.FormulaCheck, table: Table, context: Context) -> Test:
    _check_variables(variables_in(check.formula), context, "formula")
    shown = _short(" ".join(check.formula.split()), 120)
    if check.over == "row":
        try:
            code = trees.render(condition_formula(check.formula, table, context, "formula"))
        except Broken as error:
            advice = "check it over the whole dataset"
            message = error.message.replace("use a group recipe", advice)
            raise Broken(message, field=error.field, line=error.line) from None
        rule = f"{shown} must be true for every row"
        return _row_by_row(rule, f"({code}) IS NOT TRUE", "fails", "fail")
    tree, kind = group_formula(check.formula, table, (), context, "formula")
    if kind.kind != "boolean":
        raise Broken(
            f"The formula must be true or false, as sum(price) > 10 is. It is of type {kind}.",
            field="formula",
        )
    return Test(
        f"{shown} must be true",
        lambda wrong, _: "it is not" if wrong else None,
        aggregate=f"({trees.render(tree)}) IS NOT TRUE",
    )


def _row_by_row(rule: str, offends: str, one: str, several: str) -> Test:
    return Test(
        rule,
        _counting(one, several),
        aggregate=f"count(*) FILTER (WHERE {offends})",
        offenders=f"SELECT * FROM {CHECKED} WHERE {offends}",
    )


def _counting(one: str, several: str) -> Callable[[int, int], str | None]:
    def finding(count: int, rows: int) -> str | None:
        among = "its only row" if rows == 1 else f"{count:,} of {rows:,} rows"
        return f"{among} {one if count == 1 else several}" if count else None

    return finding


def _names(table: Table, columns: Sequence[str]) -> list[str]:
    found = (table.column(name, f"columns.{index}") for index, name in enumerate(columns))
    return [*dict.fromkeys(quote_name(each.name) for each in found)]


def _check_variables(names: Iterable[str], context: Context, field: str) -> None:
    for name in sorted({*names} - context.variables.keys()):
        hint = suggestion(name, context.variables)
        raise Broken(f"There is no variable {name}.{hint}", field=field)


def _text(value: Scalar, context: Context, field: str) -> str:
    _check_variables(REFERENCE.findall(as_text(value)), context, field)
    return context.text(value)


def _stands_in(value: Scalar, context: Context) -> bool:
    names = REFERENCE.findall(as_text(value))
    return any(isinstance(context.variables[name], StandIn) for name in names)


def _literal(column: Column, value: Scalar, context: Context, field: str) -> str:
    text = _text(value, context, field)
    return "NULL" if _stands_in(value, context) else trees.render(literal_for(column, text, field))


def _between(least: str | None, most: str | None) -> str:
    if least is None or most is None:
        return f"at most {most}" if least is None else f"at least {least}"
    return least if least == most else f"between {least} and {most}"


def _listed(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if words[1:] else words[0]


def _short(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
