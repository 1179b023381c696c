"""Which columns of its inputs a recipe reads. Naming too many is safe, and too few never is."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from flowstudio.core.errors import Broken, UserError
from flowstudio.core.flow import Flow
from flowstudio.core.lineage import InputColumn
from flowstudio.core.nodes import Recipe
from flowstudio.core.planning.facts import ColumnsRead
from flowstudio.core.schema import Schema, bare, shape
from flowstudio.core.values import digest
from flowstudio.engines.binding import with_empty_tables
from flowstudio.engines.connections import Sandbox
from flowstudio.engines.inference import compile_recipe, context_in
from flowstudio.engines.lineage.operators import Analysis
from flowstudio.engines.lineage.plans import Unclear, plan_of
from flowstudio.recipes import settings_of
from flowstudio.recipes.sql import SqlSettings
from flowstudio.recipes.sql_guard import fold, nodes_in, parse

_Tables = tuple[tuple[str, Schema], ...]

_PASSING_ON = {"filter", "sort", "split"}
_LEADING_STAR = re.compile(r"\s*select\s+\*\s*(,|from\b)")
_TEXT = re.compile(r"'[^']*'")
_WORDS = re.compile(r"(\bas\s+)?\b(\w+)")
_NARROWING = re.compile(r"\bwith\b|\(\s*(select|from)\b|--|/\*")
# DuckDB answers these while it binds, so their arguments leave no trace in the plan.
_ABOUT_TYPES = re.compile(r"type|^enum_|^(alias|stats|can_cast_implicitly|struct_keys)$")
# What DuckDB calls the second of two columns with one name.
_NUMBERED = re.compile(r"[_:]\d+$")


def columns_read(
    sandbox: Sandbox, flow: Flow, recipe: Recipe, wanted: Collection[str] | None = None
) -> ColumnsRead | None:
    """For all its outputs and warnings. None if it reads all, whichever columns there may be.

    With `wanted`, it is folded, and its readers read only these columns of its output.
    Variables are values and never code, so the answer holds for every partition.
    """
    settings = settings_of(recipe)
    if recipe.outputs[1:]:
        wanted = None
    inputs = {each.alias: flow.items[each.item] for each in recipe.inputs}
    if (
        not inputs
        or (settings.keeps_columns() and wanted is None)
        or settings.has_runtime_schema()
        or any(each.kind != "dataset" for each in inputs.values())
        or any(each.kind != "dataset" for each in flow.outputs(recipe))
    ):
        return None
    compiled = compile_recipe(sandbox, flow, recipe)
    if isinstance(compiled, Broken) or not compiled:
        return None
    tables = tuple((alias, bare(each.columns or ())) for alias, each in inputs.items())
    gives = [shape(each.schema) for each in compiled]
    places = None
    if wanted is not None and gives[0] == shape(flow.outputs(recipe)[0].columns or ()):
        places = tuple(n for n, (name, _) in enumerate(gives[0]) if name in wanted)
    if places is None and recipe.type in _PASSING_ON and _passes_on(tables[0][1], gives):
        return None
    try:
        context = context_in(sandbox, flow, recipe)
        if isinstance(settings, SqlSettings) and (places is None or len(places) == len(gives[0])):
            read = _read_by_sql(sandbox, settings.queries(context)[0], tables)
        else:
            notes = [each.query for each in settings.notes(context) if each.level == "warning"]
            read = _read_by(sandbox, (*settings.queries(context), *notes), tables, places)
    except UserError:
        return None
    if read is None:
        return None
    names: dict[str, set[str]] = {each.id: set() for each in inputs.values()}
    for alias, name in read:
        names[inputs[alias].id].add(name)
    return ColumnsRead(names, digest(gives))


def _passes_on(schema: Schema, gives: Iterable[Sequence[tuple[str, str]]]) -> bool:
    return any({*shape(schema)} <= {*each} for each in gives)


@lru_cache(maxsize=20_000)
def _read_by_sql(sandbox: Sandbox, query: str, tables: _Tables) -> frozenset[InputColumn] | None:
    """A simple query shows that it reads all there is, and needs no plan for that.

    Once there are other columns, the answer is no longer this one, or comes from the plan.
    """
    text = _TEXT.sub("0", fold(query))
    if len(tables) == 1 and not _NARROWING.search(text):
        [(alias, schema)] = tables
        if _LEADING_STAR.match(text):
            return None
        words = {word for naming, word in _WORDS.findall(text) if not naming}
        if all(fold(each.name) in words for each in schema):
            return frozenset(InputColumn(alias, each.name) for each in schema)
    return _read_by(sandbox, (query,), tables)


@lru_cache(maxsize=20_000)
def _read_by(
    sandbox: Sandbox,
    queries: tuple[str, ...],
    tables: _Tables,
    places: tuple[int, ...] | None = None,
) -> frozenset[InputColumn] | None:
    """`places` are the columns of the first query that matter, if not all."""
    # The tables here have a `rowid` of their own, and those of a build do not.
    if any("rowid" in fold(each) or _is_uncertain(each) for each in queries):
        return None
    read: set[InputColumn] = set()
    with with_empty_tables(sandbox, dict(tables)) as cursor:
        for number, query in enumerate(queries):
            analysis = Analysis()
            try:
                result = analysis.of(plan_of(cursor, query))
            except (Unclear, RecursionError):
                return None
            cells = result.cells if number or places is None else [result.cells[n] for n in places]
            read.update(analysis.evaluated, *(each.sources for each in cells))
    return frozenset(read)


def _is_uncertain(query: str) -> bool:
    """Whether columns that its plan lacks may matter, by their names, places or types."""
    nodes = [node for node, _ in nodes_in(parse(query))]
    listed = {id(each) for node in nodes for each in node.get("select_list") or ()}
    # `ORDER BY ALL` is parsed as a star, and means only what is selected.
    ordering = {id(each["expression"]) for node in nodes for each in node.get("orders") or ()}
    stars = [
        node
        for node in nodes
        if node.get("class") == "STAR" and (id(node) not in ordering or node.get("expr"))
    ]
    return (
        any(each["columns"] or id(each) not in listed for each in stars)
        or any(map(_looks_around, nodes))
        or bool(stars and any(map(_goes_by_place, nodes)))
    )


def _looks_around(node: Mapping[str, Any]) -> bool:
    renames = bool(node.get("column_name_alias"))
    return (
        node.get("class") == "POSITIONAL_REFERENCE"
        or (node.get("type") in ("BASE_TABLE", "JOIN", "PIVOT") and renames)
        or node.get("ref_type") == "NATURAL"
        or node.get("setop_type") == "UNION_BY_NAME"
        or bool(_ABOUT_TYPES.search(fold(str(node.get("function_name", "")))))
    )


def _goes_by_place(node: Mapping[str, Any]) -> bool:
    """Harmless, unless a star decides what stands in that place."""
    keys = [
        *(each["expression"] for each in node.get("orders") or ()),
        *(node.get("group_expressions") or ()),
        *(node.get("distinct_on_targets") or ()),
    ]
    return (
        node.get("type") in ("SET_OPERATION_NODE", "RECURSIVE_CTE_NODE")
        or bool(node.get("column_name_alias") or node.get("aliases"))
        or any(each.get("class") in ("CONSTANT", "COLLATE") for each in keys)
        or any(map(_NUMBERED.search, node.get("column_names") or ()))
    )
