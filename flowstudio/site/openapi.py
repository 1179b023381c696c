"""Adds each recipe type's settings to the OpenAPI description, which has them as free JSON."""

from typing import Any

from pydantic.json_schema import models_json_schema

from flowstudio.recipes import TYPES


def add_recipe_settings(result: dict[str, Any], **context: object) -> dict[str, Any]:
    _, schema = models_json_schema(
        [(settings, "serialization") for settings in TYPES.values()],
        ref_template="#/components/schemas/{model}",
    )
    result["components"]["schemas"] |= schema["$defs"]
    return result
