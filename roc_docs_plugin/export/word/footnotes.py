"""Markdown's footnotes, which are also what mkdocs-bibtex makes of citations."""

from collections.abc import Iterator

from bs4 import Tag

from roc_docs_plugin.export.word.markup import element, styled, words

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def place_footnotes(page: Tag, unused_numbers: Iterator[int]) -> None:
    """Move notes to the foot of the page, unless they are a section, as references are.

    Word has no footnote without a mark in the text, or with one in another note.
    """
    if (section := page.select_one("div.footnote")) is None:
        return
    notes = {f"#{note['id']}": note for note in section.select(":scope > ol > li[id]")}
    marks = [mark for mark in page.select("a.footnote-ref") if mark.get("href") in notes]
    _separate(marks)
    above = section.find_previous_sibling()
    if (
        (above is not None and above.name in _HEADINGS)
        or set(notes) != {mark["href"] for mark in marks}
        or section.select_one("a.footnote-ref")
    ):
        section.replace_with(styled("Bibliography", section.select(":scope > ol")))
        return
    section.extract()
    numbers: dict[str, str] = {}
    for mark in marks:
        target = str(mark["href"])
        if target not in numbers:
            numbers[target] = str(next(unused_numbers))
            page.append(element("div", notes[target].contents, data_roc_note=numbers[target]))
        assert mark.parent is not None
        mark.parent.replace_with(element("span", [words(mark)], data_roc_mark=numbers[target]))


def _separate(marks: list[Tag]) -> None:
    """Part adjacent notes, so that 1 and 2 do not read as note 12."""
    for mark in marks:
        assert mark.parent is not None
        before = mark.parent.previous_sibling
        if isinstance(before, Tag) and (before.name == "sup" or before.sup) and words(before):
            mark.parent.insert_before(element("sup", [","]))
