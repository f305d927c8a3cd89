"""How a part says which values it prints, and to what digits.

A part that is made from `Cited` values has a citation after each of their numbers. So a number that
a view works out and then drops, or that stands in a hidden column, is not among those of the part.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct, structs

from roc_engine.results.record import Value

# Unicode keeps these two signs for a program's own use. Views leave hexadecimal digits alone.
_CITATION = re.compile("\ufdd2([0-9a-f]+)\ufdd3")
NUMBER = re.compile(r"(−?[\d.,·\u202f]*\d(?:e-?\d+)?%?)")
_CITED_NUMBER = NUMBER.pattern + _CITATION.pattern


class Cited(Value, frozen=True, array_like=True):
    """A value that prints with its name and its formats."""

    name: str = ""


class Drawn(float):
    """The number of a cited value. A figure that is given it shows as much as a table would."""

    text: str


def citation(value: Cited, formats: Sequence[str]) -> str:
    """Write the mark that follows a cited value's number."""
    return f"\ufdd2{' '.join([value.name, *formats]).encode().hex()}\ufdd3"


def uncited(text: str) -> str:
    """Remove the citations from a text."""
    return _CITATION.sub("", text)


def cited_numbers(text: str, rewrite: Callable[[str, str], str]) -> str:
    """Rewrite each cited number, given its text and its value's name, and drop the citations."""

    def one(found: re.Match[str]) -> str:
        return rewrite(found[1], bytes.fromhex(found[2]).decode().partition(" ")[0])

    return uncited(re.sub(_CITED_NUMBER, one, text))


def citations_in(part: object) -> dict[str, set[str]]:
    """Collect the formats in which a part prints each cited value, by the value's name."""
    formats = defaultdict(set)
    for text in _texts(part):
        for found in _CITATION.findall(text):
            name, *specs = bytes.fromhex(found).decode().split(" ")
            formats[name].update(specs)
    return dict(formats)


def _texts(item: object) -> Iterator[str]:
    if isinstance(item, str | Drawn):
        yield item.text if isinstance(item, Drawn) else item
    elif isinstance(item, Struct):
        yield from _texts(structs.astuple(item))
    elif isinstance(item, list | tuple | dict):
        for each in item.values() if isinstance(item, dict) else item:
            yield from () if type(each) is float else _texts(each)
