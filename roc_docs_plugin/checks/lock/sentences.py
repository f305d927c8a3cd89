"""The sentences that quote values which have moved."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from roc_docs_plugin.checks.lock.file import Entry
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.page import Page, Quote
from roc_docs_plugin.problems import Place, ProblemError
from roc_docs_plugin.render.views import formatting
from roc_docs_plugin.render.views.typesetting import styled
from roc_docs_plugin.site import Site
from roc_docs_plugin.site.values import Quoted
from roc_engine.errors import InputError


class Reading(NamedTuple):
    """How one inline value printed, and how it prints now."""

    place: Place
    sentence: str
    reference: str
    old: str
    new: str


class Sentence(NamedTuple):
    place: Place
    text: str
    readings: list[Reading]


def sentences_of(readings: Iterable[Reading]) -> list[Sentence]:
    """Each sentence once, in the order of the pages."""
    found: dict[tuple[str, str], Sentence] = {}
    for reading in sorted(dict.fromkeys(readings), key=lambda reading: reading.place):
        place, text = reading.place, reading.sentence
        found.setdefault((place.file, text), Sentence(place, text, [])).readings.append(reading)
    return list(found.values())


class Quotes:
    """Every inline value on the site, by the value that it prints. Built when first needed."""

    def __init__(self, site: Site, pages: list[Page]) -> None:
        self._site, self._pages = site, pages

    def of(self, block: Block, name: str, entry: Entry) -> list[Reading]:
        values, readings = self._site.values(block), []
        for quote, quoted in self._index.get((block, name), ()):
            parts = formatting.parts(values, quoted.reference.name)
            old = {p: entry.value(p, values[p]) if p in entry.values else values[p] for p in parts}
            try:
                with styled(self._site.style):
                    was = formatting.quoted(old, quoted.reference.name, quoted.reference.format)
            except InputError:  # the format suits only the new value
                was = " to ".join(map(formatting.in_full, old.values()))
            readings.append(Reading(quote.place, quote.sentence, quote.reference, was, quoted.text))
        return readings

    @cached_property
    def _index(self) -> dict[tuple[Block, str], list[tuple[Quote, Quoted]]]:
        index = defaultdict(list)
        for page in self._pages:
            for quote in page.quotes + page.other_quotes:
                with suppress(ProblemError):
                    quoted = self._site.quote(page.path, quote.reference, quote.place)
                    values = self._site.quotable(quoted.block)
                    for part in (
                        formatting.parts(values, quoted.reference.name) if quoted.values else ()
                    ):
                        index[quoted.block, part].append((quote, quoted))
        return index
