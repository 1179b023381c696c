"""Teaches drf-spectacular our values. The settings name the hook, which imports this."""

from typing import Any

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.plumbing import ResolvedComponent


class ValueExtension(OpenApiSerializerExtension):
    """A field with a default may be left out of a request, but is always in a response."""

    target_class = "flowstudio.core.values.Value"
    match_subclasses = True
    priority = 1

    def get_name(self, auto_schema: Any, direction: str) -> str:
        return str(self.target.__name__)

    def get_identity(self, auto_schema: Any, direction: str) -> str:
        """Nested values are known only by name, so that must identify them all."""
        return self.get_name(auto_schema, direction)

    def map_serializer(self, auto_schema: Any, direction: str) -> dict[str, Any]:
        suffix = "Request" if direction == "request" else ""
        schema: dict[str, Any] = self.target.model_json_schema(
            ref_template=f"#/components/schemas/{{model}}{suffix}",
            mode="validation" if suffix else "serialization",
        )
        for name, part in schema.pop("$defs", {}).items():
            component = ResolvedComponent(name + suffix, ResolvedComponent.SCHEMA, part, name)
            auto_schema.registry.register_on_missing(component)
        return schema


def only_the_api(endpoints: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    return [each for each in endpoints if each[0].startswith("/api/v1/")]
