"""Measure and wrap text, so that none overlaps or leaves the figure.

Widths are those of DejaVu Sans, which the downloads use. It is wider than the fonts that a
browser will pick, so what fits here fits there. Each line of `letter_widths.txt` has a width, in
hundredths of the font's size and rounded up, and the characters that have it.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

_SPACE, _UNLISTED = 0.32, 1.25
_BOLD = 1.16  # how much wider bold text is


@cache
def _widths() -> dict[str, float]:
    lines = Path(__file__).with_name("letter_widths.txt").read_text("utf-8").splitlines()
    listed = {c: int(width) / 100 for width, letters in map(str.split, lines) for c in letters}
    return listed | dict.fromkeys(" \xa0", _SPACE)


@cache
def _advance(character: str) -> float:
    return _widths().get(character, 0.0 if unicodedata.combining(character) else _UNLISTED)


@lru_cache(maxsize=2000)
def width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(map(_advance, text)) * (_BOLD if bold else 1)


def widest(lines: Iterable[str], size: float, bold: bool = False) -> float:
    return max((width(line, size, bold) for line in lines), default=0.0)


def printable(text: str) -> str:
    """Remove control characters, which have no place in XML."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\xa0" else " " for c in text)


def wrapped(text: str, size: float, most: float, bold: bool = False) -> list[str]:
    """Break `text` into lines between words, or inside a word that is too long by itself."""
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in filter(None, printable(paragraph).split(" ")):
            if width(longer := f"{line} {word}".lstrip(" "), size, bold) <= most:
                line = longer
                continue
            if line:
                lines.append(line)
            line = ""
            for character in word:
                if width(line + character, size, bold) > most:
                    lines.append(line)
                    line = ""
                line += character
        lines.append(line)
    return list(filter(None, lines))
