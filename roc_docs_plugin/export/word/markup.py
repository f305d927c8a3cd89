"""Make the HTML that pandoc turns into Word's styles."""

from collections.abc import Iterable

from bs4 import BeautifulSoup, Tag
from bs4.element import PageElement

_MAKER = BeautifulSoup("", "html.parser")
_BLOCKS = ["p", "div", "ul", "ol", "dl", "pre", "table", "blockquote"]


def element(name: str, content: Iterable[PageElement | str] = (), **attributes: str) -> Tag:
    """Make an element. `data_x` is the attribute `data-x`, and `class_` is `class`."""
    named = {key.rstrip("_").replace("_", "-"): value for key, value in attributes.items()}
    made = _MAKER.new_tag(name, attrs=named)
    made.extend(list(content))
    return made


def styled(style: str, content: Iterable[PageElement | str]) -> Tag:
    """Put the content in paragraphs of one of the styles in reference/styles.xml."""
    made = element("div", data_custom_style=style)
    paragraph = None
    for part in list(content):
        if isinstance(part, Tag) and part.name in _BLOCKS:
            made.append(part)
            paragraph = None
            continue
        if paragraph is None:
            if isinstance(part, str) and not part.strip(" \n"):
                made.append(part)
                continue
            made.append(paragraph := element("p"))
        paragraph.append(part)
    return made


def remove(parent: Tag, selector: str) -> None:
    for found in parent.select(selector):
        found.extract()


def words(tag: Tag) -> str:
    return " ".join(tag.get_text().split())
