"""Random recipes, each with plain SQL that gives the same rows in the same order.

`{a}` and `{b}` are inputs, `{p}` and `{q}` columns of the first, `{r}` one of the second, and
`{new}` any name. The few names recur, so that columns keep taking them over from each other.
"""

import json
import re
from typing import NamedTuple

NAMES = ("k", "x", "y", "z")


class Template(NamedTuple):
    type: str
    settings: dict
    sql: str


def _sql(query):
    return Template("sql", {"query": query}, query)


def _prepare(sql, **step):
    return Template("prepare", {"steps": [step]}, sql)


WIDE = [
    _sql("select * from {a}"),
    _sql("select * replace ({p} + ${bonus} as {p}) from {a}"),
    _sql("select *, {p} * 2 as {new} from {a}"),
]
TEMPLATES = [
    *WIDE,
    _sql("select {p} from {a}"),
    _sql("select {q} as {p}, {p} as {q} from {a}"),
    _sql("select * exclude ({p}) from {a}"),
    _sql("select {p} from {a} where {q} > 1"),
    _sql("select count(*) as {new} from {a} where {q} % 2 = 0"),
    _sql("select sum({p}) as {new} from {a} group by {q} order by {q}"),
    _sql("select {p} from {a} limit 1"),
    _sql("select {p} from {a} order by {q} desc, {p} limit 2"),
    _sql("select {p} + 1 as {new} from {a} where {new} > 2"),
    _sql("select {p} from (select distinct * from {a}) order by all"),
    _sql("select count(*) as {new} from {a}"),
    _sql("select 7 as {new} from {a}"),
    _sql("select #2 as {new} from {a}"),
    _sql("select {new} from {a} as t({new})"),
    _sql("select columns('[xy]') from {a}"),
    _sql("select length(t::varchar) as {new} from {a} as t"),
    _sql("select length(typeof({q})) as {new} from {a}"),
    _sql("select {p} from {a} where {q} in (select {r} from {b}) order by all"),
    _sql("select (select count(*) from {b} where {r} < {q}) as {new} from {a} order by all"),
    _sql("select {a}.{p} from {a} join {b} on {a}.{q} = {b}.{r} order by all limit 9"),
    _sql("select count(*) as {new} from {a} natural join {b}"),
    _sql("select {p} from {a} union all select {r} from {b} order by all limit 9"),
    _sql("select {p} from (from {a} union all by name from {b}) order by all limit 9"),
    Template("sync", {}, "from {a}"),
    Template(
        "filter",
        {"conditions": [{"column": "{p}", "operator": ">", "value": "${bonus}"}]},
        "from {a} where {p} > ${bonus}",
    ),
    Template(
        "group",
        {"keys": ["{p}"], "aggregates": [{"function": "sum", "column": "{q}", "name": "{new}"}]},
        "select {p}, sum({q}) as {new} from {a} group by 1 order by 1",
    ),
    Template(
        "sort",
        {"order": [{"column": "{p}"}]},
        "select * exclude n from (select *, row_number() over () n from {a}) order by {p}, n",
    ),
    _prepare("select {p} from {a}", type="keep_columns", columns=["{p}"]),
    _prepare("select * exclude ({p}) from {a}", type="delete_columns", columns=["{p}"]),
]
PYTHON = Template(
    "python",
    {
        "code": "from flowstudio.sdk import inputs, outputs\n"
        "outputs['{out}'].write(inputs['{a}'].to_arrow().select(['{p}']))"
    },
    "select {p} from {a}",
)


def filled(template, **words):
    return Template(
        *json.loads(re.sub(r"(?<!\$)\{(\w+)\}", lambda m: words[m[1]], json.dumps(template)))
    )
