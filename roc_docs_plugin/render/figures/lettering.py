"""Measure and wrap text, so that none overlaps or leaves the figure.

Widths are those of DejaVu Sans, which the downloads use. It is wider than the fonts that a
browser will pick, so what fits here fits there. Each line of `letter_widths.txt` has a width, in
hundredths of the font's size and rounded up, and the characters that have it.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

_SPACE, _UNLISTED = 0.32, 1.25
_BOLD = 1.16  # how much wider bold text is
_WORD_ENDS = re.compile(r"\s|(?<=[^\W\d]-)")
_JOINTS = re.compile(r"(?<=[-–_/\xa0])")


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


def longest_word(texts: Iterable[str], size: float, bold: bool = False) -> float:
    """Measure the longest word. The halves of a name such as Smith-Jones count as two."""
    return widest((word for text in texts for word in _WORD_ENDS.split(text)), size, bold)


def wrapped(text: str, size: float, most: float, bold: bool = False) -> list[str]:
    """Break `text` into lines between words.

    A word that is too long by itself breaks after a hyphen, an underscore or the like. Only a
    piece that is still too long, as a sentence in Chinese is, breaks between two letters.
    """

    def fits(piece: str) -> bool:
        return width(piece, size, bold) <= most

    def pieces(word: str) -> list[str]:
        parts = [word] if fits(word) else _JOINTS.split(word)
        return [piece for part in parts for piece in ([part] if fits(part) else part)]

    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in filter(None, printable(paragraph).split(" ")):
            space = " " if lines[-1] else ""
            for piece in pieces(word):
                if fits(longer := lines[-1] + space + piece):
                    lines[-1] = longer
                else:
                    lines.append(piece)
                space = ""
    return list(filter(None, lines))
