"""Write NumPy-style docstrings from declared keys."""

import re
from collections.abc import Iterator
from inspect import cleandoc
from textwrap import wrap
from types import NoneType
from typing import Literal

from msgspec import structs

from roc_engine.keys.checking import KeyShape, describe, fields
from roc_engine.keys.columns import paired_with_outcome
from roc_engine.keys.declaring import Keys
from roc_engine.keys.limits import Limits
from roc_engine.keys.outline import OutlinedKey, default_of, outline

_INDENT = "    "
_WIDTH = 76  # `help` indents by four more


def docstring(function: str, written: str, declared: type[Keys], result: str | None) -> str:
    """Return the written docstring, with sections on the keywords and the result put in."""
    before, heading, references = cleandoc(written).partition("References\n----------\n")
    prose, prompt, examples = before.partition(">>>")
    if not prompt:
        references, prompt, examples = references.partition(">>>")
    if score := paired_with_outcome(declared):
        prose = f"{prose.strip()}\n\nTwo arrays need no keywords: `{function}(outcome, {score})`."
    parameters = [
        *_lines(outline(declared, set()), ""),
        "limits : dict, optional",
        f"{_INDENT}Raises the sizes past which this call is refused.",
        "",
        *_lines(outline(Limits, set()), _INDENT),
    ]
    sections = [prose.strip(), _section("Parameters", "\n".join(parameters))]
    if result:
        about = "A mapping of each value's name to the value, which is None if not defined. "
        about += "`to_frame()` gives them as a data frame."
        sections.append(_section("Returns", "\n".join([result, *_wrapped(about, _INDENT)])))
    if heading:
        sections.append(_section("References", references))
    if examples:
        sections.append(_section("Examples", prompt + examples))
    return "\n\n".join(filter(None, sections))


def _section(title: str, body: str) -> str:
    return f"{title}\n{'-' * len(title)}\n{body.strip()}"


def _wrapped(text: str, margin: str) -> list[str]:
    return wrap(
        text, _WIDTH, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )


def _lines(entries: list[OutlinedKey], margin: str) -> Iterator[str]:
    inside = margin + _INDENT
    for name, key, choices, inner in entries:
        yield f"{margin}{name} : {_type_names(choices)}{_default_words(key)}"
        meaning = choices[0].description.partition(" On a site, ")[0]  # of no use in Python
        yield from _wrapped(meaning + _range_words(choices), inside)
        for _, keys, own in inner:
            if own:
                yield from ("", *_lines(own, inside), "")
            else:
                yield from _wrapped(
                    f"Its keys (see each by name): {', '.join(fields(keys))}.", inside
                )


def _type_names(choices: list[KeyShape]) -> str:
    names = [_type_name(shape) for shape in choices if shape.base is not NoneType]
    if "scalar" in names:
        names = [name for name in names if name not in ("int", "float")]
    if choices[0].allows("arrays"):
        names.append("array-like")
    return " or ".join(dict.fromkeys(names))


def _type_name(shape: KeyShape) -> str:
    if shape.base is Literal:
        return "{" + ", ".join(map(repr, shape.arguments)) + "}"
    if shape.is_keys:
        return "dict"
    if shape.base is tuple:
        return f"({', '.join(map(_type_names, shape.items))})"
    if shape.base in (list, dict):
        items = _type_names(shape.items[-1])
        return f"{shape.base.__name__} of {f'({items})' if ' or ' in items else items}"
    return "scalar" if shape.allows("label") else str(shape.base.__name__)


def _default_words(key: structs.FieldInfo) -> str:
    if key.required:
        return ""
    default = default_of(key)
    return ", optional" if default is None else f", default {default!r}"


def _range_words(choices: list[KeyShape]) -> str:
    bounds = re.fullmatch(r"a (?:whole )?number (.+)", describe(choices))
    return f" Must be {bounds[1]}." if bounds and " or " not in bounds[0] else ""
