"""Find the author's sentences that read differently because a value moved."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from roc_docs_plugin.config.references import INLINE_VALUE
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.problems import Place, ProblemError
from roc_docs_plugin.render.views import formatting
from roc_docs_plugin.render.views.typesetting import styled
from roc_docs_plugin.site import Site
from roc_docs_plugin.site.values import Quoted
from roc_engine.errors import InputError
from roc_engine.results.record import Value


class Sentence(NamedTuple):
    """A sentence or a caption, as it was typed."""

    place: Place
    page: str
    text: str


class Reading(NamedTuple):
    """How one inline value printed, and how it prints now."""

    sentence: Sentence
    reference: str
    old: str
    new: str
    reasons: tuple[str, ...] = ()


def by_sentence(readings: Iterable[Reading]) -> dict[Sentence, list[Reading]]:
    """Group readings so that each sentence comes once, in the order of the pages."""
    first: dict[tuple[str, str], Sentence] = {}
    found: dict[Sentence, dict[str, Reading]] = defaultdict(dict)
    for each in sorted(readings, key=lambda reading: reading.sentence):
        sentence = first.setdefault((each.sentence.place.file, each.sentence.text), each.sentence)
        same = found[sentence].get(each.reference, each)
        found[sentence][each.reference] = each._replace(reasons=(*same.reasons, *each.reasons))
    return {
        sentence: sorted(own.values(), key=lambda each: sentence.text.find(each.reference))
        for sentence, own in found.items()
    }


class Quotes:
    """Every inline value on the site, by the value that it prints. Built when first needed."""

    def __init__(self, site: Site, pages: list[Page]) -> None:
        self._site, self._pages = site, pages

    def reworded(self, block: Block, name: str, moved: Mapping[str, Value]) -> Iterator[Reading]:
        """Yield each quote of a value that printed otherwise with the locked values, `moved`."""
        values = self._site.values(block)
        for sentence, reference, quoted in self._index.get((block, name), ()):
            own = quoted.reference
            old = {p: moved.get(p, values[p]) for p in formatting.parts(values, own.name)}
            try:
                with styled(self._site.style):
                    was = formatting.quoted(old, own.name, own.format)
            except InputError:  # the format suits only the new value
                was = " to ".join(map(formatting.in_full, old.values()))
            if was != quoted.text:
                yield Reading(sentence, reference, was.removesuffix(" (as locked)"), quoted.text)

    @cached_property
    def _index(self) -> dict[tuple[Block, str], list[tuple[Sentence, str, Quoted]]]:
        index = defaultdict(list)
        for sentence, reference in (each for page in self._pages for each in _quotes(page)):
            with suppress(ProblemError):
                quoted = self._site.quote(sentence.page, reference, sentence.place)
                if (block := quoted.block) and quoted.values:
                    for part in formatting.parts(self._site.quotable(block), quoted.reference.name):
                        index[block, part].append((sentence, reference, quoted))
        return index


def _quotes(page: Page) -> Iterator[tuple[Sentence, str]]:
    for quote in page.quotes + page.other_quotes:
        if not any(fence.start < quote.line < fence.end for fence in quote.source.scan.fences):
            yield Sentence(quote.place, page.path, quote.sentence), quote.reference
    for block in page.blocks:
        for path, text in _texts(block.keys):
            caption = Sentence(block.line_of(*path), page.path, " ".join(text.split()))
            yield from ((caption, each.strip()) for each in INLINE_VALUE.findall(text))


def _texts(value: object, *path: str | int) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Yield each text among a block's keys, with the keys that lead to it."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, *path, key)
