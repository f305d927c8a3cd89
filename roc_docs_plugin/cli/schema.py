"""JSON Schemas for editors, from the declarations that validate blocks and options."""

from types import NoneType
from typing import Any, Literal

from roc_docs_plugin.config.methods import keys_of, working_methods
from roc_docs_plugin.config.options import Options
from roc_docs_plugin.config.presentation import PageKeys
from roc_docs_plugin.render.views import view_of
from roc_engine.keys.checking import KeyShape, choices_of, fields
from roc_engine.keys.declaring import Keys

Schema = dict[str, Any]

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_TYPES = {NoneType: "null", bool: "boolean", int: "integer", float: "number"}
_BOUNDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}
_REFERENCE = {"type": "string", "pattern": "^roc:"}


def options_schema() -> Schema:
    return _DIALECT | {"title": "roc-docs options"} | _of_keys(Options, in_block=False)


def block_schema() -> Schema:
    def of_method(method: str) -> Schema:
        schema, output = (
            _of_keys(keys_of(method), in_block=True),
            {"enum": list(view_of(method).outputs)},
        )
        page = _of_keys(PageKeys, in_block=True)["properties"]
        page["show"]["anyOf"] = [output, {"type": "array", "items": output}]
        # `from` can supply a required key.
        needs = {"anyOf": [{"required": schema.pop("required", [])}, {"required": ["from"]}]}
        return schema | needs | {"properties": page | schema["properties"]}

    def naming(method: str) -> Schema:
        named: Schema = {"properties": {"method": {"const": method}}, "required": ["method"]}
        unnamed = {"not": {"anyOf": [{"required": ["method"]}, {"required": ["from"]}]}}
        return {"anyOf": [named, unnamed]} if method == "roc" else named

    uses = {method: {"$ref": f"#/$defs/{method}"} for method in working_methods()}
    return _DIALECT | {
        "title": "roc-run block",
        "type": "object",
        "properties": {"method": {"enum": list(working_methods())}},
        "allOf": [
            *({"if": naming(method), "then": use} for method, use in uses.items()),
            {"if": {"required": ["from"]}, "then": {"anyOf": list(uses.values())}},
        ],
        "$defs": {method: of_method(method) for method in working_methods()},
    }


def _of_keys(keys: type[Keys], in_block: bool) -> Schema:
    properties = {}
    for name, key in fields(keys).items():
        choices = list(choices_of(keys, name))
        if not key.required:  # an empty key is as good as none
            choices.append(KeyShape(NoneType, (), ()))
        properties[name] = {"description": choices[0].description} | _of_choices(choices, in_block)
    required = [name for name, key in fields(keys).items() if key.required]
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | ({"required": required} if required else {})


def _of_choices(choices: list[KeyShape], in_block: bool) -> Schema:
    schemas = [_of_shape(shape, in_block) for shape in choices]
    if in_block and any(shape.base in (int, float) for shape in choices):
        schemas.append(_REFERENCE)
    return {"anyOf": [schema for i, schema in enumerate(schemas) if schema not in schemas[:i]]}


def _of_shape(shape: KeyShape, in_block: bool) -> Schema:
    if shape.is_keys:
        return _of_keys(shape.base, in_block)
    if shape.base is Literal:
        return {"enum": list(shape.arguments)}
    if shape.base is str:
        # In a block, a bare 1 or Yes is text where text is wanted.
        return {"type": ["string", "number", "boolean"] if in_block else "string"}
    if shape.base in _TYPES:
        bounds = {
            word: shape.bounds[name] for name, word in _BOUNDS.items() if name in shape.bounds
        }
        return {"type": _TYPES[shape.base]} | bounds
    inner = [_of_choices(item, in_block) for item in shape.items]
    if shape.base is tuple:
        return {
            "type": "array",
            "prefixItems": inner,
            "minItems": len(inner),
            "maxItems": len(inner),
        }
    if shape.base is list:
        return {"type": "array", "items": inner[0]}
    return {"type": "object", "additionalProperties": inner[1]}
