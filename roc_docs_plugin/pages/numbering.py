"""A page's figures and tables in order, ours and its author's, and the references to them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import yaml

from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.captions import own_captions, typed_labels
from roc_docs_plugin.pages.library import Library
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.pages.source import Source
from roc_docs_plugin.problems import Place, Problem, ProblemError
from roc_docs_plugin.render.figures.chart import Figure
from roc_docs_plugin.render.views.parts import Shown, Table
from roc_engine.errors import suggestion


class Numbered(NamedTuple):
    label: str  # such as "Figure S2"
    place: Place
    block: Block | None  # None for the author's own
    id: str  # of the block's part, or of the author's caption


class Numbering:
    def __init__(self, library: Library, outline: Callable[[Block], list[Shown]]) -> None:
        self._library, self._outline = library, outline
        self._items: dict[Page, list[Numbered]] = {}

    def prefix(self, page: str) -> str | None:
        """Return what stands before each of a page's numbers, or None if it has no numbering."""
        source = self._library.page(page).sources[0]
        setting = _front_matter(source).get("numbering", self._library.project.options.numbering)
        if isinstance(setting, bool):
            return "" if setting else None
        if isinstance(setting, str) and re.fullmatch(r"[A-Z]{1,2}[-.]?|e", setting):
            return setting
        message = "`numbering` is `true` or `false`, without quotes, or a prefix such as `S`."
        raise ProblemError.at(source.place_of("numbering"), message)

    def items(self, path: str) -> list[Numbered]:
        """List what has a number on a page. Without numbering, the author's captions still do."""
        if (page := self._library.page(path)) not in self._items:
            self._items[page] = list(self._count(page, self.prefix(path)))
        return self._items[page]

    def _count(self, page: Page, prefix: str | None) -> Iterator[Numbered]:
        counts, found = Counter[str](), list[tuple[int, str, Place, Block | None, str]]()
        scanned = page.scan(page.texts[0])
        for fence, block in zip(scanned.fences, page.blocks, strict=True):
            with suppress(ProblemError):  # it is reported at its block
                for each in self._outline(block) if prefix is not None else ():
                    if isinstance(each.part, Table | Figure):
                        kind = "Table" if isinstance(each.part, Table) else "Figure"
                        found.append((fence.start, kind, block.place, block, each.id))
        for own in own_captions(page.texts[0], scanned):
            found.append((own.line, own.kind, _place(page, own.line), None, own.id))
        for _, kind, place, owner, name in sorted(found, key=lambda each: each[0]):
            counts[kind] += 1
            yield Numbered(f"{kind} {prefix or ''}{counts[kind]}", place, owner, name)

    def of(self, block: Block) -> dict[str, str]:
        """Return “Figure 2” or “Table 1” for each of a block's numbered parts, by its id."""
        return {each.id: each.label for each in self.items(block.page) if each.block is block}

    def reference(self, block: Block, part: str, place: Place) -> str:
        self._require(block.page, place)
        self._outline(block)  # a faulty block's own error says more
        if part not in (numbers := self.of(block)):
            message = f"`{block.id}` shows no figure or table `{part}`. {suggestion(part, numbers)}"
            raise ProblemError.at(place, message)
        return numbers[part]

    def own_reference(self, page: str, name: str, place: Place) -> str:
        """Return the label of the author's own figure or table that has this id."""
        self._require(page, place)
        own = {each.id: each.label for each in self.items(page) if each.id and not each.block}
        if name in own:
            return own[name]
        if name in self._library.page(page).ids:
            message = f"`{name}` is a block. Name its figure or table, as in `{name}.ref.curve`."
        else:
            hint = f"Name it, as in `/// table-caption | #{name}`."
            hint = suggestion(name, own) if own else hint
            message = f"no caption in `{page}` has the id `{name}`. {hint}"
        raise ProblemError.at(place, message)

    def _require(self, page: str, place: Place) -> None:
        if self.prefix(page) is None:
            message = (
                f"`{page}` does not number its figures and tables. Add `numbering: true` to "
                "its front matter, or to the plugin's options."
            )
            raise ProblemError.at(place, message)

    def clashes(self, paths: Iterable[str]) -> Iterator[Problem]:
        """Find two things with one label in the document that these pages make."""
        first: dict[str, tuple[str, Place]] = {}
        for path in paths:
            page, items = self._library.page(path), self.items(path)
            typed = typed_labels(page.scan(page.texts[0]))
            by_hand = [(label, _place(page, line)) for line, label in typed]
            for label, place in [*((each.label, each.place) for each in items), *by_hand]:
                if label not in first:
                    first[label] = path, place
                    continue
                remedy = (
                    "Give this page numbers of its own, with `numbering: S` in its front matter."
                    if first[label][0] != path
                    else "In place of a typed number, use `/// table-caption` or "
                    "`/// figure-caption`."
                )
                yield Problem(place, f"“{label}” is also the label at {first[label][1]}. {remedy}")
            named: dict[str, Place] = {}
            for each in (each for each in items if each.id and not each.block):
                if (place := named.setdefault(each.id, each.place)) != each.place:
                    yield Problem(each.place, f"`#{each.id}` is at {place} too. Rename one.")


def _place(page: Page, line: int) -> Place:
    """Trace a line of the page, with its snippets expanded, to its file."""
    lines = page.texts[0]
    text, before = lines[line].strip(), [each.strip() for each in lines[:line]]
    places = [
        Place(source.name, number)
        for source in page.sources
        for number, own in enumerate(source.lines, 1)
        if own.strip() == text
    ]
    return places[min(before.count(text), len(places) - 1)] if places else page.place_of(text)


def _front_matter(source: Source) -> dict[str, object]:
    """Read a page's front matter. A builder would print it as text if its YAML is faulty."""
    lines = source.lines[1 : max(source.body_start - 1, 0)]
    try:
        keys = yaml.safe_load("\n".join(lines)) if lines else {}
    except yaml.YAMLError as error:
        if not re.match(r"[\w-]+:|#", lines[0]):  # it is text between two rules
            return {}
        line = min(getattr(getattr(error, "problem_mark", None), "line", 0), len(lines) - 1)
        key, _, text = lines[line].partition(": ")
        remedy = "Correct this line, and put any text with a colon or a backtick in quotes."
        if ": " in text and text[0] not in "\"'":
            remedy = f'Text with a colon needs quotes: {key}: "{text.strip()}"'
        message = f"the front matter is not valid YAML. {remedy}"
        raise ProblemError.at(Place(source.name, line + 2), message) from None
    return keys if isinstance(keys, dict) else {}
