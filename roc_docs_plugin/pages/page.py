"""A page's blocks and inline values.

Snippets and macros shift lines, so what Markdown gets is traced to its file by its text.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar

from roc_docs_plugin.config.options import SiteLimits
from roc_docs_plugin.config.references import INLINE_VALUE
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.scanner import Fence, Scan, Span, scan
from roc_docs_plugin.pages.source import Source
from roc_docs_plugin.problems import Place, Problem

T = TypeVar("T")


class Quote(NamedTuple):
    """An inline value where its author wrote it."""

    reference: str
    source: Source
    line: int  # from 0
    column: int

    @property
    def place(self) -> Place:
        return Place(self.source.name, self.line + 1)

    @property
    def is_remark(self) -> bool:
        """Tell whether it is in a YAML comment of the front matter."""
        source = self.source
        return self.line < source.body_start and source.lines[self.line] in source.remarks

    @property
    def sentence(self) -> str:
        return self.source.sentence(self.line, self.column)


class Page:
    def __init__(
        self, path: str, sources: list[Source], lines: list[str], limits: SiteLimits
    ) -> None:
        """Scan a page. `sources` are its file and then its snippets; `lines` is their expansion."""
        self.path, self.sources, self._limits = path, sources, limits
        self.ids: dict[str, Block] = {}
        self._blocks: dict[tuple[str, int], Block] = {}
        self._fences: dict[str, list[Place]] = defaultdict(list)
        self._spans: dict[object, list[Quote]] = defaultdict(list)
        captions = []
        for source in sources:
            for fence in source.scan.fences:
                self._fences[fence.body].append(Place(source.name, fence.start + 1))
                captions += [
                    (fence.body, Quote(value[1].strip(), source, line, value.start()))
                    for line in range(fence.start + 1, fence.end)
                    for value in INLINE_VALUE.finditer(source.lines[line])
                ]
            for span in source.scan.spans:
                quote = Quote(span.reference, source, span.line, span.start)
                self._spans[span.reference].append(quote)
                self._spans[_in_its_line(span, source.lines)].append(quote)
        found = self.scan(lines)
        self.blocks: list[Block] = []
        self.blocks = self.blocks_in(found)
        self._numbers = {block: number for number, block in enumerate(self.blocks)}
        self.problems = self.bare_references_in(found)
        self.texts = [lines]  # its lines as written, and as each conversion got them
        self.literals = set(found.literals)  # code that shows a reference, in any of those
        self.sections: list[str] = []  # the lines that we generated for it
        quotes = list(zip(found.spans, self.quotes_in(found.spans, lines), strict=True))
        self.quotes = [quote for span, quote in quotes if not (span.in_code or quote.is_remark)]
        # Those in a figure's caption, and those that only Markdown itself can tell from code.
        used = {fence.body for fence in found.fences}
        self.other_quotes = [quote for body, quote in captions if body in used]
        self.other_quotes += [quote for span, quote in quotes if span.in_code]

    def scan(self, lines: list[str]) -> Scan:
        """Scan the lines that Markdown got, unless they are those of the page's own file."""
        own = self.sources[0]
        is_same = "\n".join(lines).rstrip("\n") == "\n".join(own.lines).rstrip("\n")
        return own.scan if is_same else scan(lines)

    @property
    def met_blocks(self) -> list[Block]:
        """List its blocks, with those that another plugin made or changed."""
        return list(dict.fromkeys(self._blocks.values()))

    @cached_property
    def references(self) -> dict[str, None]:
        """Return the references of its inline values, in order and each once."""
        return dict.fromkeys(quote.reference for quote in self.quotes + self.other_quotes)

    def number_of(self, block: Block) -> int:
        return self._numbers.setdefault(block, len(self._numbers))

    def place_of(self, text: str) -> Place:
        """Find the first line that has this text, in the page's file or else in a snippet."""
        has_it = (source for source in self.sources if any(text in line for line in source.lines))
        return next(has_it, self.sources[0]).place_of(text)

    def bare_references_in(self, found: Scan) -> list[Problem]:
        """Find references without their backticks, which would be printed as they are."""
        written = {
            (text, line): Place(source.name, number + 1)
            for source in reversed(self.sources)
            for number, line, text in reversed(source.scan.bare)
        }
        return [
            Problem(
                written.get((text, line)) or self.place_of(text),
                f"{text} would be printed as it is. Put it in backticks to print its value, "
                "or in double backticks to show it as code.",
            )
            for _, line, text in found.bare
            if line not in self.sources[0].remarks
        ]

    def blocks_in(self, found: Scan) -> list[Block]:
        """Return each fence's block, taking in any that another plugin made or changed."""
        seen: Counter[str] = Counter()
        bodies = {fence.body for fence in found.fences}
        blocks, ids = list[Block](), dict[str, Block]()
        for fence in found.fences:
            key = fence.body, seen[fence.body]
            seen[fence.body] += 1
            if key not in self._blocks:
                made = self._new_block(fence, key[1], bodies)
                changed = (own for (body, _), own in self._blocks.items() if body not in bodies)
                same = (
                    own for own in changed if own not in blocks and own.differs_only_in_words(made)
                )
                self._blocks[key] = written = next(same, made)
                written.reworded = made
            blocks.append(block := self._blocks[key])
            if block.id and (first := ids.setdefault(block.id, block)) is not block:
                message = f"the id `{block.id}` is taken by the block at {first.place}. Rename one."
                block.problems.append(Problem(block.line_of("id"), message))
        self.ids |= ids
        return blocks

    def _new_block(self, fence: Fence, occurrence: int, bodies: set[str]) -> Block:
        places = self._fences.get(fence.body)
        is_as_written = bool(places)
        if not places:
            # Its likeliest origin is the written fence with the most lines in common.
            lines = set(fence.body.split("\n"))
            changed = [body for body in self._fences if body not in bodies]
            origin = max(changed, key=lambda body: len(lines & set(body.split("\n"))), default=None)
            unknown = [Place(self.sources[0].name, fence.start + 1)]
            places = unknown if origin is None else self._fences[origin]
        place = _nth(places, occurrence)
        block = Block(self.path, place, fence.body, self._limits, is_as_written)
        if fence.fault:
            block.problems[:] = [Problem(place, fence.fault)]
        return block

    def quotes_in(self, spans: Iterable[Span], lines: list[str]) -> list[Quote]:
        seen: Counter[object] = Counter()
        quotes, own = [], self.sources[0]
        for span in spans:
            key: object = _in_its_line(span, lines)
            key = key if key in self._spans else span.reference
            unknown = [Quote(span.reference, own, min(span.line, len(own.lines) - 1), 0)]
            quotes.append(_nth(self._spans.get(key) or unknown, seen[key]))
            seen[key] += 1
        return quotes


def _in_its_line(span: Span, lines: list[str]) -> tuple[str, ...]:
    return span.reference, *lines[span.line].lstrip("> \t").split()


def _nth(candidates: list[T], occurrence: int) -> T:
    return candidates[min(occurrence, len(candidates) - 1)]
