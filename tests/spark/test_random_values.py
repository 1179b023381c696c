"""Seeded random values, for what is imitated step by step and not simply called."""

import math
from random import Random

import pytest

from flowstudio.core.errors import Broken, DataError
from flowstudio.core.quoting import quote_text
from flowstudio.engines.spark.patterns import pattern_of
from flowstudio.engines.spark.terms import Unfit

pytestmark = pytest.mark.every


def differences(both, values, kind, expressions, unless=()):
    listed = ", ".join(quote_text(str(each)) for each in values)
    tables = {"t": both.stored(f"SELECT DISTINCT unnest([{listed}])::{kind} AS v")}
    computed = ", ".join(f"{each} AS c{n}" for n, each in enumerate(expressions))
    query = f"SELECT v, {computed} FROM t ORDER BY v"
    rows = zip(both.on_duckdb(query, tables), both.on_spark(query, tables), strict=True)
    return [
        (ours[0], expression, a, b)
        for ours, theirs in rows
        for expression, a, b in zip(expressions, ours[1:], theirs[1:], strict=True)
        if a != b and str(b) not in unless
    ][:25]


def texts(pieces, count, longest, start=("",)):
    random = Random(1)
    return [
        random.choice(start) + "".join(random.choices(pieces, k=random.randint(0, longest)))
        for _ in range(count)
    ]


def test_rounding(both):
    random = Random(1)
    values = [round(random.uniform(-100, 100), random.randint(1, 4)) for _ in range(3000)]
    values += [random.uniform(-1, 1) * 10 ** random.randint(-5, 20) for _ in range(3000)]
    halves = [(n + 0.5) * 10.0**power for n in range(-40, 40) for power in (-2, 0, 1, 3, 7)]
    values += [math.nextafter(each, to) for each in halves for to in (each, 0, each * 2)]
    expressions = [f"round(v, {places})" for places in (0, 1, 2, 3, 10, 15, 18, -1, -3, -7)]
    expressions += ["TRY_CAST(v AS DECIMAL(18,2))", "TRY_CAST(v AS BIGINT)", "v % 0.3"]
    assert not (found := differences(both, values, "DOUBLE", expressions)), found


_NUMBERS = texts([*"0159", "12", *"..--+eE _x", "nan", "inf", "\t"], 6000, 6)
_DAYS = texts(
    [*" T-:./Z0", "+01", "12", "24", "07:08", "07:08:09", ".5", "x", "\n", " (BC)"],
    6000,
    4,
    ("2024-01-05", " 2024/2/30", "2024-1-", "2024", "", "2024-01-05 07:08:09"),
)


@pytest.mark.parametrize(
    ("kind", "doubt"),
    [
        ("BIGINT", "77"),
        ("DECIMAL(6,2)", "77.00"),
        ("DOUBLE", "77.0"),
        ("DATE", "1977-07-07"),
        ("TIMESTAMP", "1977-07-07 00:00:00"),
        ("TIMESTAMPTZ", "1977-07-07 00:00:00+00"),
    ],
)
def test_text_is_read_alike_or_doubted(both, monkeypatch, kind, doubt):
    marker = (
        f"CAST('{doubt}' AS {'TIMESTAMP_NTZ' if kind == 'TIMESTAMP' else kind.replace('TZ', '')})"
    )
    monkeypatch.setattr("flowstudio.engines.spark.casts.failure", lambda *parts: marker)
    values = _DAYS if "-" in doubt else _NUMBERS
    found = differences(both, values, "VARCHAR", [f"TRY_CAST(v AS {kind})"], [doubt])
    assert not found, found


def test_formats(both):
    values = texts([*"0123/- :", "12", "31", "2024", "/1/", "\t"], 8000, 6)
    formats = ("%d/%m/%Y", "%Y%m%d", "%Y-%m", "%H:%M", "%d %m %S")
    expressions = [f"try_strptime(v, '{each}')::VARCHAR" for each in formats]
    expressions = [f"CASE WHEN year({e.split('::')[0]}) > 0 THEN {e} END" for e in expressions]
    values = [each for each in values if not each.strip().startswith("0") and "/0" not in each]
    assert not (found := differences(both, values, "VARCHAR", expressions)), found


def test_patterns(both):
    pieces = [*"ab.|^$*+?", "(a|ab)", "(b*)", "(?:a|)", "[^a]", r"\b", r"\s", "{2}", "+?", "(a)"]
    expressions = []
    for text in dict.fromkeys(texts(pieces, 400, 5)):
        quoted = quote_text(text)
        try:
            both.on_duckdb(f"SELECT regexp_matches('', {quoted}) AS v", {})
            pattern = pattern_of(text)
        except (Unfit, Broken, DataError):
            continue
        expressions.append(f"regexp_full_match(v, {quoted})")
        if not pattern.loose_groups:
            new = f"'<\\0|\\{min(pattern.groups, 1)}>'"
            flags = "" if pattern.can_be_empty else ", 'g'"
            expressions.append(f"regexp_replace(v, {quoted}, {new}{flags})")
    assert len(expressions) > 150
    values = texts([*"aab \n", "😀"], 150, 5)
    assert not (found := differences(both, values, "VARCHAR", expressions)), found
