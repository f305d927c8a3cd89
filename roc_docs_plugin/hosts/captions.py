"""Number an author's own captions, those of pymdownx.blocks.caption, in one sequence with ours."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from roc_docs_plugin.pages.captions import own_captions
from roc_docs_plugin.pages.numbering import Numbered, Numbering
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.problems import Collected, Place, Problem, ProblemError

_MARK = "roc-caption-"  # a class that finds each caption again in the tree


class OwnCaptions:
    """The captions in one conversion of a page."""

    def __init__(self, numbering: Numbering, page: Page) -> None:
        self._numbering, self._page = numbering, page
        self._marked: list[Numbered] = []

    def marked(self, lines: list[str]) -> list[str]:
        """Mark the first line of each caption, if the page has numbering."""
        page, lines = self._page, list(lines)
        if self._numbering.prefix(page.path) is None:
            return lines
        Collected(self._numbering.clashes([page.path])).raise_any()
        found = list(own_captions(lines, page.scan(lines)))
        items = [each for each in self._numbering.items(page.path) if each.block is None]
        if [own.kind for own in found] != [each.label.split()[0] for each in items]:
            message = "another plugin adds or removes a caption here, so it cannot be numbered."
            place = Place(page.sources[0].name, 1)
            raise ProblemError.at(place, f"{message} Write it in the page, or in a snippet.")
        for at, (own, item) in enumerate(zip(found, items, strict=True)):
            if re.match(r"[<>]? *\^?\d", own.argument):
                message = f"this page numbers its captions, and this is {item.label}."
                raise ProblemError.at(item.place, f"{message} Remove the number after the bar.")
            opening = lines[own.line].partition("|")[0].rstrip()
            lines[own.line] = f"{opening} | {own.argument}.{_MARK}{at}"
        self._marked = items
        return lines

    def number(self, root: Element) -> Iterator[Problem]:
        """Put our labels in place of the extension's own, and yield each caption that is lost."""
        left = dict(enumerate(self._marked))
        for figure in list(root.iter("figure")) if left else ():
            mark = re.search(rf"{_MARK}(\d+)", classes := figure.get("class", ""))
            if mark and (caption := figure.find("figcaption")) is not None:
                figure.set("class", classes.replace(mark[0], "roc-captioned"))
                _label(figure, caption, (item := left.pop(int(mark[1]))).label)
                for link in root.iterfind(f".//a[@href='#{item.id}']"):
                    link.text = link.text or (None if len(link) else item.label)
        for item in left.values():
            message = (
                "this caption would be printed as text. Close it with `///`, and list "
                "`pymdownx.blocks.caption` under `markdown_extensions`."
            )
            yield Problem(item.place, message)


def _label(figure: Element, caption: Element, label: str) -> None:
    """Start a caption with its label. A table's title goes above it, and any more text below."""
    if (first := caption.find("p")) is None:
        caption.insert(0, first := Element("p"))
    if (prefix := first.find("span[@class='caption-prefix']")) is None:
        first.insert(0, prefix := Element("span", {"class": "caption-prefix"}))
        prefix.tail, first.text = f" {first.text or ''}", None
    prefix.text = f"{label}."
    if label.startswith("Table"):
        figure.remove(caption)
        figure.insert(0, caption)
        for note in caption.findall("p")[1:]:
            caption.remove(note)
            note.set("class", "roc-note")
            figure.append(note)
