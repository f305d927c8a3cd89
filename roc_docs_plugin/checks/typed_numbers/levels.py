"""Find a typed confidence level, such as "95% CI", on an interval that has another level."""

import math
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
)
from roc_docs_plugin.checks.typed_numbers.mentions import sentence_around
from roc_docs_plugin.config.references import INLINE_VALUE
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.page import Page, Quote
from roc_docs_plugin.pages.source import Source
from roc_docs_plugin.problems import Problem, ProblemError
from roc_docs_plugin.render.views.formatting import percent
from roc_docs_plugin.site import Site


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
                    problems.setdefault(key, _problem(limit, label))
    return list(problems.values())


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
            level = site.record(block).values.get("level")
            is_limit = reference.name.endswith((".ci", ".low", ".high"))
            if reference.name == "level":
                placeholder = site.quote(page.path, quote.reference, quote.place).text
            elif is_limit and level and isinstance(level.value, float):
                placeholder = LIMIT * width
                limits.append(_Limit(quote, written.end(), block, level.value))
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
    return label_between(cell.before, cell.after) or label_from_headings(cell)


def _problem(limit: _Limit, label: LevelLabel) -> Problem:
    level = (1 + limit.level) / 2 if label.is_one_sided else limit.level
    message = (
        f'"{label.text}" labels `{limit.quote.reference}`, which is from a two-sided '
        f"{percent(limit.level)} interval. Write {percent(level)}, or set "
        f"`level: {label.two_sided_level:.10g}` in the block at {limit.block.place}."
    )
    return Problem(limit.quote.place, message, is_failed_check=True)
