"""Find a typed confidence level, such as "95% CI", on an interval that has another level."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from roc_docs_plugin.checks.typed_numbers.cells import cell_at
from roc_docs_plugin.checks.typed_numbers.labels import (
    LIMIT,
    VALUE,
    LevelLabel,
    label_between,
    label_from_headings,
    labels_in,
)
from roc_docs_plugin.checks.typed_numbers.mentions import sentence_around
from roc_docs_plugin.config.references import INLINE_VALUE
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.page import Page, Quote
from roc_docs_plugin.pages.source import Source
from roc_docs_plugin.problems import Place, Problem, ProblemError
from roc_docs_plugin.render.views.formatting import percent
from roc_docs_plugin.site import Site

# The rest of a table, and then its caption.
_CAPTION_BELOW = re.compile(r"(?:[^\n|]*\|.*\n)++\s*/{3,} *[\w-]*caption.*\n((?s:.*?))\n *///")
_INLINE_LIMIT = re.compile(r"`roc:[^`]*\.(?:ci|low|high)\b")


class _Limit(NamedTuple):
    """An inline `.ci`, `.low` or `.high`."""

    quote: Quote
    end: int
    block: Block
    level: float


def mislabelled_intervals(site: Site, pages: list[Page]) -> list[Problem]:
    problems: dict[object, Problem] = {}
    for page in pages:
        by_source = defaultdict(list)
        for quote in (*page.quotes, *page.other_quotes):
            by_source[quote.source.name].append(quote)
        for quotes in by_source.values():
            for limit, label in _labelled_limits(site, page, quotes):
                if not math.isclose(label.two_sided_level, limit.level):
                    # `.low` and `.high` under one label are one mistake.
                    key = limit.quote.place, label, limit.block
                    what = f"`{limit.quote.reference}`, which is from"
                    problem = _problem(limit.quote.place, label, what, limit.block, limit.level)
                    problems.setdefault(key, problem)
        for block in page.blocks:
            with suppress(ProblemError):
                problems.update((problem, problem) for problem in _in_titles(site, block))
    return list(problems.values())


def _in_titles(site: Site, block: Block) -> Iterator[Problem]:
    """Check the levels that a block's titles, captions and notes give to its own intervals."""
    keys = block.page_keys
    worded: list[tuple[list[str], object]] = [(["figure"], keys.figure)]
    worded += [(["outputs", name], own) for name, own in keys.outputs.items()]
    for path, words in worded:
        for key in ("title", "caption", "notes"):
            # A sentence that quotes a limit is checked against that limit.
            sentences = (getattr(words, key, None) or "").split(". ")
            text = ". ".join(each for each in sentences if not _INLINE_LIMIT.search(each))
            for label in labels_in(INLINE_VALUE.sub(VALUE, text)):
                owners = [block, *(loan.block for loan in site.loans.taken_by(block))]
                for owner in owners:
                    level = _level(site, owner)
                    if level and not math.isclose(label.two_sided_level, level):
                        what = "what this block shows, which has"
                        yield _problem(block.line_of(*path, key), label, what, owner, level)


def _level(site: Site, block: Block) -> float | None:
    level = site.record(block).values.get("level")
    return level.value if level and isinstance(level.value, float) else None


def _labelled_limits(
    site: Site, page: Page, quotes: list[Quote]
) -> Iterator[tuple[_Limit, LevelLabel]]:
    """Find the limits among one file's inline values, each with its label."""
    source = quotes[0].source
    lines, limits = _prose_and_captions(source), []
    for quote in quotes:
        line = lines[quote.line]
        written = INLINE_VALUE.match(source.lines[quote.line], quote.column)
        if written is None or len(line) < written.end():  # it was generated, or is in code
            continue
        width = len(written[0])
        placeholder = VALUE * width
        with suppress(ProblemError):
            block, reference = site.target(page.path, quote.reference, quote.place)
            level = _level(site, block)
            is_limit = reference.name.endswith((".ci", ".low", ".high"))
            if reference.name == "level":
                placeholder = site.quote(page.path, quote.reference, quote.place).text
            elif is_limit and level:
                placeholder = LIMIT * width
                limits.append(_Limit(quote, written.end(), block, level))
        lines[quote.line] = (
            line[: quote.column] + placeholder[:width].rjust(width) + line[written.end() :]
        )
    for limit in limits:
        if label := _label_of(lines, limit):
            yield limit, label


def _prose_and_captions(source: Source) -> list[str]:
    lines = list(source.scan.prose)
    for fence in source.scan.fences:
        lines[fence.start + 1 : fence.end] = source.lines[fence.start + 1 : fence.end]
    return lines


def _label_of(lines: list[str], limit: _Limit) -> LevelLabel | None:
    position = limit.quote.line, limit.quote.column, limit.end
    if (cell := cell_at(lines, *position)) is None:
        return label_between(*sentence_around(lines, *position))
    below = _CAPTION_BELOW.match("\n".join(lines[limit.quote.line :]))
    caption = below[1] if below else ""
    return label_between(cell.before, cell.after) or label_from_headings(cell, caption)


def _problem(place: Place, label: LevelLabel, what: str, block: Block, level: float) -> Problem:
    right = (1 + level) / 2 if label.is_one_sided else level
    message = (
        f'"{label.text}" labels {what} a two-sided {percent(level)} interval. Write '
        f"{percent(right)}, or set `level: {label.two_sided_level:.10g}` in the block at "
        f"{block.place}."
    )
    return Problem(place, message, is_failed_check=True)
