"""Convert a text file's bytes to UTF-8."""

from itertools import pairwise, zip_longest
from typing import NamedTuple

from roc_engine.errors import InputError
from roc_engine.keys.spelling import Meaning, meaning, tidy
from roc_engine.tables.cells import NumberCells
from roc_engine.tables.file import DataFile
from roc_engine.tables.table import DataTable

_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be", "windows-1252")
NAME_THE_ENCODING = "Name its character set with `encoding`, such as `encoding: windows-1250`"


class Decoded(NamedTuple):
    text: bytes
    is_assumed: bool = False  # to be Windows-1252, which no file can prove


def decoded(file: DataFile, encoding: str | None = None) -> Decoded:
    """Return the file's text as UTF-8, from `encoding` or else from the one that it shows."""
    read: Decoded | None
    if encoding is not None:
        read = Decoded(_from_encoding(file, encoding))
    else:
        read = Decoded(file.content) if file.content.isascii() else _transcoded(file.content)
    if read is None or b"\0" in read.text:
        raise InputError(
            f"the file {file.name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}, "
            f"or has a NUL character. {NAME_THE_ENCODING}, or save the table as CSV UTF-8.",
            "data",
        )
    if not read.text or read.text.isspace():
        raise InputError(f"the file {file.name} is empty.", "data")
    return read


def _from_encoding(file: DataFile, encoding: str) -> bytes:
    try:
        return file.content.decode(encoding).encode()
    except UnicodeError:
        problem = f"the file {file.name} has text that is not in {encoding}"
    except (LookupError, ValueError):
        problem = f"the character set `{encoding}` of {file.name} is unknown"
    raise InputError(f"{problem}. {NAME_THE_ENCODING}.", "encoding")


def _transcoded(content: bytes) -> Decoded | None:
    from bs4.dammit import UnicodeDammit

    # It goes by a byte order mark, and then by these in order. Any further guess is refused.
    read = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    if read.contains_replacement_characters or read.original_encoding not in _ENCODINGS:
        return None
    if read.original_encoding == "utf-8":
        return Decoded(content)
    return Decoded(str(read.unicode_markup).encode(), read.original_encoding == "windows-1252")


def require_distinct_labels(table: DataTable) -> None:
    """Refuse two labels that are one in Windows-1252, but two in a double-byte encoding.

    Shift-JIS has ア as `ƒA` and ヂ as `ƒa`, which would pass for one label in two letter cases.
    """
    for key, (name, cells) in table.columns.items():
        if isinstance(cells, NumberCells):
            continue
        words = cells.words()
        seen: dict[Meaning, str] = {}
        for code, word in enumerate(spelling.strip(" ") for spelling in words.spellings):
            if word.isascii():
                continue
            letters = zip_longest(word, seen.setdefault(meaning(tidy(word)), word), fillvalue=" ")
            if any(a == b and not a.isascii() and c != d for (a, b), (c, d) in pairwise(letters)):
                raise InputError(
                    f"in {table.source}, {table.place(words.first_row(code))}, `{name}` has a "
                    "label that may or may not equal another, depending on the file's encoding. "
                    f"{NAME_THE_ENCODING}, or save the table as CSV UTF-8.",
                    *key,
                )
