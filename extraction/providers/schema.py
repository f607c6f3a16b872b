"""JSON Schema in the subset that OpenAI's strict mode, Anthropic and local servers all take."""

from pydantic import BaseModel

from extraction.providers.exchange import Json


def strict_schema(model: type[BaseModel]) -> Json:
    """The model's schema with references inlined, every field required, and no defaults or bounds.

    An optional field should allow None. Bounds still hold when the answer is validated with the model.
    """
    schema = model.model_json_schema()
    return _strict(schema, schema.get("$defs", {}), ())


def _strict(node: Json, definitions: Json, within: tuple[str, ...]) -> Json:
    strict = {key: node[key] for key in ("type", "description", "enum") if key in node}
    if "$ref" in node:
        name = node["$ref"].rpartition("/")[2]
        if name in within:
            raise TypeError(f"{name} is recursive, which not every provider supports.")
        return _strict(definitions[name], definitions, (*within, name)) | strict
    if "const" in node:
        strict["enum"] = [node["const"]]
    if choices := node.get("anyOf") or node.get("oneOf"):
        strict["anyOf"] = [_strict(choice, definitions, within) for choice in choices]
    if "items" in node:
        strict["items"] = _strict(node["items"], definitions, within)
    if node.get("minItems"):
        strict["minItems"] = 1  # Anthropic takes no higher one.
    if node.get("type") == "object":
        if "properties" not in node:
            raise TypeError("A free-form dict cannot be part of a strict schema.")
        fields = {name: _strict(field, definitions, within) for name, field in node["properties"].items()}
        strict |= {"properties": fields, "required": list(fields), "additionalProperties": False}
    return strict
