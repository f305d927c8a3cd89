"""Write values as the Python or YAML that a person would type."""

import math
from typing import Any

import yaml

_WIDTH = 88


class Code(str):
    """Python source, to be written as it is."""


def literal(value: object, indent: int = 0, taken: int = 0) -> str:
    """Write `value` as Python: on one line if it fits after `taken` characters, else on many."""
    if isinstance(value, Code):
        return value
    if isinstance(value, str):
        text = repr(value)
        return f'"{text[1:-1]}"' if text[0] == "'" and '"' not in text else text
    if isinstance(value, float) and math.isinf(value):
        return f'float("{value}")'
    if isinstance(value, dict):
        entries, (opening, closing) = [(f"{literal(k)}: ", v) for k, v in value.items()], "{}"
    elif isinstance(value, list | tuple):
        entries, (opening, closing) = [("", item) for item in value], "[]"
    else:
        return repr(value)
    inner = indent + 4
    items = [key + literal(item, inner, inner + len(key)) for key, item in entries]
    if taken + len(flat := opening + ", ".join(items) + closing) < _WIDTH and "\n" not in flat:
        return flat
    lines: list[str] = []
    for item in items:
        if opening == "[" and lines and inner + len(lines[-1]) + len(item) < _WIDTH - 2:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{item},")
    return "\n".join([opening, *(" " * inner + line for line in lines), " " * indent + closing])


def keywords(arguments: dict[str, object]) -> list[str]:
    return [f"{key}={literal(value, 4, 5 + len(key))}" for key, value in arguments.items()]


def as_yaml(keys: dict[str, Any]) -> str:
    """Write keys as a block has them: one a line, with short lists and mappings in brackets."""
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)

    def line(key: str, value: object) -> str:
        flow = None if isinstance(value, dict | list | tuple) else False
        return str(
            yaml.dump(
                {key: value},
                None,
                dumper,
                default_flow_style=flow,
                sort_keys=False,
                allow_unicode=True,
                width=90,
            )
        )

    return "".join(line(key, value) for key, value in keys.items())
