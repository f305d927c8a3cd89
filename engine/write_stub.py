"""Write `roc_engine/__init__.pyi` from the declared keys, for editors and type checkers."""

from inspect import Parameter, signature
from pathlib import Path
from types import NoneType
from typing import Any, Literal, get_type_hints

import roc_engine
from roc_engine.keys.checking import KeyShape, choices_of

STUB = Path(__file__).parent / "roc_engine" / "__init__.pyi"

_HEADER = """\
# Written by `python tasks.py stubs`. To change it, change the declared keys.

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from numpy.typing import NDArray
"""


def stub() -> str:
    imported: set[tuple[str, str]] = set()
    functions = []
    for name in roc_engine.__all__:
        member = getattr(roc_engine, name)
        if not hasattr(member, "declared_keys"):
            imported.add((member.__module__, name))
        elif name == "simulate":
            functions.append(_function(name, member, "dict[str, NDArray[Any]]"))
        else:
            result = get_type_hints(member)["return"]
            imported.add((result.__module__, result.__name__))
            functions.append(_function(name, member, result.__name__))
    imports = [
        f"from {module} import {', '.join(sorted(n for home, n in imported if home == module))}"
        for module in sorted({module for module, _ in imported})
    ]
    names = ["", f"__all__ = {roc_engine.__all__}", "__version__: str", ""]
    return "\n".join([_HEADER, *imports, *names, *functions]) + "\n"


def _function(name: str, function: Any, result: str) -> str:
    parameters = []
    for parameter in signature(function).parameters.values():
        if parameter.kind is Parameter.VAR_KEYWORD:
            parameters.append(f"**{parameter.name}: Any")
            continue
        if parameter.kind is Parameter.KEYWORD_ONLY and "*" not in parameters:
            parameters.append("*")
        if parameter.name == "limits":
            annotation = "Mapping[str, int] | None"
        else:
            annotation = _union(choices_of(function.declared_keys, parameter.name))
        default = "" if parameter.default is Parameter.empty else f" = {parameter.default!r}"
        parameters.append(f"{parameter.name}: {annotation}{default}")
    summary = function.__doc__.partition("\n")[0]
    return f'def {name}({", ".join(parameters)}) -> {result}:\n    """{summary}"""'


def _union(choices: list[KeyShape]) -> str:
    if choices[0].allows("arrays"):
        return "object"  # a column's name, an array, or any library's data frame
    return " | ".join(dict.fromkeys(name for shape in choices for name in _types(shape)))


def _types(shape: KeyShape) -> list[str]:
    """Name the types that a caller may pass, which are more than the checked key then holds."""
    if shape.base is Literal:
        return [f"Literal{list(shape.arguments)}"]
    if shape.is_keys:
        return ["Mapping[str, Any]"]
    if shape.base is dict:
        return [f"Mapping[Any, {_union(shape.items[1])}]"]
    if shape.base in (list, tuple):
        return [f"Iterable[{_union([s for item in shape.items for s in item])}]"]
    if shape.allows("label"):
        return ["str", "float"]
    return ["None" if shape.base is NoneType else shape.base.__name__]


if __name__ == "__main__":
    STUB.write_text(stub(), encoding="utf-8", newline="\n")
