"""The base of all values that are stored as JSON or cross the API."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    ValidationError,
    WrapValidator,
)
from pydantic_core import CoreSchema, ErrorDetails, InitErrorDetails, PydanticCustomError

from flowstudio.core.errors import Refused
from flowstudio.core.field_docs import field_doc


class Value(BaseModel):
    """Immutable, and strict about unknown keys, so that a typo is never ignored."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        serialize_by_alias=True,
        json_schema_serialization_defaults_required=True,
        defer_build=True,
    )

    @classmethod
    def __get_pydantic_json_schema__(
        cls, core_schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        schema = handler(core_schema)
        properties = handler.resolve_ref_schema(schema).get("properties", {})
        for name, field in cls.model_fields.items():
            described = properties.get(field.alias or name)
            if described is not None and not field.description and (doc := field_doc(cls, name)):
                described["description"] = doc
        return schema

    def plain(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def brief(self) -> dict[str, Any]:
        """Without default values, so that adding a setting changes no fingerprint."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def but(self, **fields: object) -> Self:
        return self.model_copy(update=fields)


Number = Annotated[int, Field(ge=0, lt=2**62)]
"""An offset or a count that a database's integer can hold."""


def canonical(data: object) -> str:
    """One spelling for each JSON value. Unlike `==`, it tells 1 from 1.0 and from true."""
    return json.dumps(data, sort_keys=True, separators=(",", ":"))


def digest(data: object) -> str:
    return hashlib.blake2b(canonical(data).encode(), digest_size=16).hexdigest()


@contextmanager
def refusing_invalid(where: str = "", *, node: str | None = None, at: str = "") -> Iterator[None]:
    """Turn failed validation into a refusal that names each place, below the path `at`."""
    try:
        yield
    except ValidationError as error:
        found = [(_path(at, each), _complaint(each)) for each in error.errors()[:5]]
        text = "; ".join(f"{path}: {what}" if path else what for path, what in found)
        text += "" if text.endswith("?") else "."
        message = f"{where}: {text}" if where else text
        raise Refused(message, node=node, field=found[0][0] or None) from None


def _without_tag(value: object, validate: Callable[[object], object]) -> object:
    try:
        return validate(value)
    except ValidationError as error:
        moved = [
            InitErrorDetails(
                type=PydanticCustomError(each["type"], "{said}", {"said": each["msg"]}),
                loc=each["loc"][1:],
                input=each["input"],
            )
            for each in error.errors()
        ]
        raise ValidationError.from_exception_data(error.title, moved) from None


UNTAGGED = WrapValidator(_without_tag)
"""For a tagged union, whose tag pydantic would put into an error's path as if it were a key."""


def _path(at: str, error: ErrorDetails) -> str:
    return ".".join(str(part) for part in (at, *error["loc"]) if part not in ("", "[key]"))


def _complaint(error: ErrorDetails) -> str:
    match error["type"]:
        case "extra_forbidden":
            return "unknown key"
        case "missing":
            return "is required"
        case "model_type" | "dict_type" | "model_attributes_type":
            return "should be a mapping of keys to values"
        case "tuple_type" | "list_type":
            return "should be a list"
        case _:
            return error["msg"].removeprefix("Value error, ").removeprefix("Input ").rstrip(".")
