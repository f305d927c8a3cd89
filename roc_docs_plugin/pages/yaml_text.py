"""Read a block's YAML as it was typed: with its lines, and with no guess at a bare word's type."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import yaml

from roc_docs_plugin.config.methods import YAML_LOADER
from roc_docs_plugin.config.options import SiteLimits
from roc_engine.errors import KeyPath
from roc_engine.keys.checking import Bare

# What pasting from a web page or a word processor leaves behind.
_PASTED = {0xA0: " ", 0x202F: " ", 0x200B: None, 0x2060: None, 0xFEFF: None}
_HINTS = {
    "mapping values": "Check the indentation, and put text that has `: ` in it in quotes.",
    "cannot start any token": "Indent with spaces, and put text that starts with a sign in quotes.",
    "expected ':'": "Each line needs `key: value`, with a space after the colon.",
}


class YamlError(Exception):
    def __init__(self, line: int, message: str) -> None:
        self.line, self.message = line, message  # lines count from 0


@lru_cache(maxsize=5000)  # a server reads every block again after each edit
def read_yaml(text: str, limits: SiteLimits) -> tuple[dict[str, Any], dict[KeyPath, int]]:
    """Read a block's keys, and the line of each key and list item. Neither may be changed."""
    try:
        return _Reader(yaml.parse(text.translate(_PASTED), YAML_LOADER), limits).document()
    except yaml.MarkedYAMLError as error:
        # An unclosed bracket or quote shows only later; its start is what needs mending.
        context = error.context or ""
        is_open = any(word in context for word in ("flow sequence", "flow mapping", "scanning"))
        mark = error.context_mark if is_open and error.context_mark else error.problem_mark
        cause = ", ".join(filter(None, [error.problem, context]))
        hint = next((hint for sign, hint in _HINTS.items() if sign in cause), None)
        hint = hint or ("Close the bracket or quote." if is_open else "Check the indentation.")
        line = min(mark.line if mark else 0, text.count("\n"))
        raise YamlError(line, f"this is not valid YAML: {cause}. {hint}") from None
    except (yaml.YAMLError, UnicodeError):
        lines = enumerate(text.split("\n"))
        line = next((number for number, words in lines if not words.isprintable()), 0)
        raise YamlError(line, "this line has a control character. Remove it.") from None


class _Reader:
    """Builds values from the parser's events, so that the limits stop it early."""

    def __init__(self, events: Iterator[Any], limits: SiteLimits) -> None:
        self.events, self.limits = events, limits
        self.lines: dict[KeyPath, int] = {}
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # the value, its size and its depth
        self.size = self.deepest = 0

    def document(self) -> tuple[dict[str, Any], dict[KeyPath, int]]:
        keys = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent) and (value := self.value(event, ())) is not None:
                if keys is not None:
                    raise YamlError(-1, "a block is one YAML document. Remove the line `---`.")
                keys = value
        if keys is None:
            raise YamlError(-1, "this block is empty. Give it data, such as `dataset: hanley1982`.")
        if not isinstance(keys, dict):
            raise YamlError(0, "a block is lines of `key: value`, with a space after the colon.")
        return keys, self.lines

    def value(self, event: Any, path: KeyPath) -> Any:
        line = event.start_mark.line
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise YamlError(line, f"there is no anchor `&{event.anchor}` above this alias.")
            value, size, depth = self.anchors[event.anchor]
            self.grow(size, len(path) + depth, line)
            return value
        if event.tag:
            raise YamlError(line, "a block takes no `!` tags. If this is text, put it in quotes.")
        size_before, deepest_before, self.deepest = self.size, self.deepest, 0
        if isinstance(event, yaml.ScalarEvent):
            self.grow(1 + len(event.value) // 100, len(path), line)
            is_null = event.value in ("", "~", "null", "Null", "NULL")
            value = event.value if event.style else None if is_null else Bare(event.value)
        else:
            self.grow(1, len(path), line)
            is_list = isinstance(event, yaml.SequenceStartEvent)
            value = self.sequence(path) if is_list else self.mapping(path)
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - size_before, self.deepest - len(path)
        self.deepest = max(self.deepest, deepest_before)
        return value

    def grow(self, size: int, depth: int, line: int) -> None:
        self.size, self.deepest = self.size + size, max(self.deepest, depth)
        for limit, used, what in (
            ("block_values", self.size, "values"),
            ("depth", depth, "levels"),
        ):
            if used > (most := getattr(self.limits, limit)):
                remedy = f"If you mean it, raise `{limit}` under the `limits` option."
                raise YamlError(line, f"this block is past the limit of {most:,} {what}. {remedy}")

    def sequence(self, path: KeyPath) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            self.lines[*path, len(items)] = event.start_mark.line
            items.append(self.value(event, (*path, len(items))))
        return items

    def mapping(self, path: KeyPath) -> dict[str, Any]:
        items: dict[str, Any] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            line = event.start_mark.line
            if not isinstance(event, yaml.ScalarEvent):
                raise YamlError(line, "a key must be a word. Check the brackets on this line.")
            if (key := event.value) in items:
                raise YamlError(line, f"`{key}` is given twice. Keep one.")
            self.lines[*path, key] = line
            items[key] = self.value(next(self.events), (*path, key))
            if items[key] is None and ":" in key:
                raise YamlError(line, f"`{key}` needs a space after its colon.")
        return items
