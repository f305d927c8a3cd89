"""A Markdown file as it stands on disk."""

import re
from functools import cached_property, lru_cache
from pathlib import Path

from msgspec import Struct

from roc_docs_plugin.pages.scanner import Scan, scan
from roc_docs_plugin.problems import Place, ProblemError

# The line ends that Markdown knows. `str.splitlines` knows more, and would shift line numbers.
LINE_END = re.compile(r"(\r\n|\r|\n)")


def split_lines(text: str) -> list[str]:
    return LINE_END.split(text)[::2] if "\r" in text else text.split("\n")


@lru_cache(maxsize=2000)  # a server reads every page again after each edit
def _scanned(lines: tuple[str, ...]) -> Scan:
    return scan(list(lines))


class Source(Struct, frozen=True, dict=True):
    name: str  # as messages give it
    lines: list[str]
    path: Path | None = None

    @classmethod
    def read(cls, path: Path, name: str, encoding: str = "utf-8-sig") -> "Source":
        try:
            text = path.read_bytes().decode(encoding)
        except OSError as error:
            raise ProblemError.at(Place(name, 1), f"{error.strerror}.") from None
        except UnicodeDecodeError as error:
            place = Place(name, error.object[: error.start].count(b"\n") + 1)
            raise ProblemError.at(place, "this file is not UTF-8. Save it as UTF-8.") from None
        return cls(name, split_lines(text), path)

    @cached_property
    def scan(self) -> Scan:
        return _scanned(tuple(self.lines))

    @cached_property
    def body_start(self) -> int:
        """Find the first line after the front matter."""
        if self.lines[0].rstrip() != "---":
            return 0
        ends = (i for i, line in enumerate(self.lines) if i and line.rstrip() in ("---", "..."))
        return next(ends, -1) + 1

    @cached_property
    def remarks(self) -> list[str]:
        """List the YAML comments of the front matter."""
        return [line for line in self.lines[: self.body_start] if line.lstrip().startswith("#")]

    def place_of(self, text: str) -> Place:
        """Find the first line that has this text."""
        return Place(
            self.name, next((n for n, line in enumerate(self.lines, 1) if text in line), 1)
        )

    def sentence(self, line: int, column: int) -> str:
        """Return the sentence, table row or heading around a position, on one line."""

        def breaks_before(number: int) -> bool:
            pair = self.lines[number - 1], self.lines[number]
            return any(not re.search(r"\w", text) for text in pair) or bool(
                re.match(r"[> ]*([#|]|!!!|\?\?\?|===|```|~~~)", pair[0])
                or re.match(r"[> ]*([#|]|[-+*] |\d+[.)] |```|~~~)", pair[1])
            )

        first = last = line
        while first > max(0, line - 20) and not breaks_before(first):
            first -= 1
        while last + 1 < min(len(self.lines), line + 20) and not breaks_before(last + 1):
            last += 1
        text = " ".join(self.lines[first : last + 1])
        at = sum(len(before) + 1 for before in self.lines[first:line]) + column
        stops = [stop.end() for stop in re.finditer(r"(?<!\bal)(?<!\b\w)[.!?] +(?![a-z\d(])", text)]
        if text.lstrip("> ").startswith("|"):
            stops = []
        start = max((stop for stop in stops if stop <= at), default=0)
        end = min((stop for stop in stops if stop > at), default=len(text))
        return " ".join(text[start:end].split())
