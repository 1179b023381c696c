"""The Arrow types that Flow Studio stores."""

from collections.abc import Callable

import pyarrow as pa
from pyarrow import types as arrow

from flowstudio.core.schema import repeated
from flowstudio.core.types import Type

_PLAIN = {
    "string": pa.large_string(),
    "integer": pa.int64(),
    "float": pa.float64(),
    "boolean": pa.bool_(),
    "date": pa.date32(),
    "time": pa.time64("us"),
    "timestamp": pa.timestamp("us"),
    "timestamptz": pa.timestamp("us", "UTC"),
    "binary": pa.large_binary(),
}
_KINDS = {
    "string": (arrow.is_string, arrow.is_large_string, arrow.is_string_view),
    "integer": (arrow.is_integer,),
    "float": (arrow.is_floating,),
    "boolean": (arrow.is_boolean,),
    "date": (arrow.is_date,),
    "time": (arrow.is_time,),
    "binary": (
        *(arrow.is_binary, arrow.is_large_binary),
        *(arrow.is_binary_view, arrow.is_fixed_size_binary),
    ),
}


class Unfit(Exception):
    """With advice, if there is any."""


def arrow_type(kind: Type) -> pa.DataType:
    parts = [*map(arrow_type, kind.parts)]
    match kind.kind:
        case "decimal":
            return pa.decimal128(*kind.digits)
        case "list":
            return pa.large_list(*parts)
        case "map":
            return pa.map_(*parts)
        case "struct":
            return pa.struct([*zip(kind.names, parts, strict=True)])
    return _PLAIN[kind.kind]


def label(kind: pa.DataType) -> str:
    return next((name for name, each in _PLAIN.items() if each == kind), str(kind))


def _inside(kind: pa.DataType, change: Callable[[pa.DataType], pa.DataType]) -> pa.DataType | None:
    """A nested type with its parts changed."""
    if arrow.is_map(kind):
        return pa.map_(change(kind.key_type), change(kind.item_type))
    if arrow.is_list(kind) or arrow.is_large_list(kind) or arrow.is_fixed_size_list(kind):
        return pa.large_list(change(kind.value_type))
    if arrow.is_struct(kind):
        return pa.struct([(each.name, change(each.type)) for each in kind])
    return None


def storable(kind: pa.DataType) -> pa.DataType:
    """The null type stays, for `merged` to replace."""
    if arrow.is_null(kind):
        return kind
    if arrow.is_dictionary(kind):
        return storable(kind.value_type)
    if arrow.is_timestamp(kind):
        return _PLAIN["timestamptz" if kind.tz else "timestamp"]
    if arrow.is_decimal(kind):
        if not 0 <= kind.scale <= kind.precision <= 38:
            raise Unfit("A decimal has at most 38 digits.")
        return pa.decimal128(kind.precision, kind.scale)
    if arrow.is_duration(kind):
        raise Unfit("Turn it into a number, such as with .dt.total_seconds().")
    if arrow.is_struct(kind):
        names = [each.name for each in kind]
        if not names or not all(names) or repeated(names):
            raise Unfit("Its fields need distinct names, letter case aside.")
    for name, tests in _KINDS.items():
        if any(test(kind) for test in tests):
            return _PLAIN[name]
    if (nested := _inside(kind, storable)) is None:
        raise Unfit("Convert it, such as with .astype(str).")
    return nested


def merged(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    """One storable type for the values of two."""
    if first == second or arrow.is_null(second):
        return first
    if arrow.is_null(first):
        return second
    if {first, second} == {pa.int64(), pa.float64()}:
        return pa.float64()
    if arrow.is_decimal(first) and arrow.is_decimal(second):
        scale = max(first.scale, second.scale)
        whole = max(each.precision - each.scale for each in (first, second))
        return pa.decimal128(min(38, whole + scale), scale)
    if arrow.is_large_list(first) and arrow.is_large_list(second):
        return pa.large_list(merged(first.value_type, second.value_type))
    if arrow.is_struct(first) and arrow.is_struct(second) and first.names == second.names:
        pairs = zip(first, second, strict=True)
        return pa.struct([(one.name, merged(one.type, other.type)) for one, other in pairs])
    raise Unfit


def without_null(kind: pa.DataType) -> pa.DataType:
    return _PLAIN["string"] if arrow.is_null(kind) else _inside(kind, without_null) or kind
