"""Find the blocks and references that reached the built pages as they were typed."""

import re
from collections.abc import Iterator, Mapping
from html import unescape
from urllib.parse import unquote

from roc_docs_plugin.config.references import MENTION
from roc_docs_plugin.pages.library import Library
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.problems import Place, Problem

_LITERAL = re.compile(r"<!--.*?-->|<(pre|code|script|style|textarea)\b([^>]*)>(.*?)</\1>", re.S)
_DIAGRAM = re.compile(r'<pre class="mermaid\b.*?</pre>', re.S)
_HEADING = re.compile(r"<(h[1-6])\b.*?</\1>", re.S)
_UNRUN_BLOCK = re.compile(r'<(?:code|div|pre) class="[^"]*\blanguage-roc-run\b')


def may_have_leftovers(html: bytes) -> bool:
    return b"roc:" in html or b"language-roc-run" in html


def leftovers(library: Library, built: Mapping[str, str]) -> Iterator[Problem]:
    """Find raw blocks and references in the `built` pages, whose HTML is by file name."""

    def place(name: str, text: str) -> Place:
        return Place(name, built[name].partition(text)[0].count("\n") + 1)

    suspects = {name: html for name, html in built.items() if "roc:" in html}
    examples, strays = _Examples(library, list(suspects.values())), dict[str, str]()
    for name, html in suspects.items():
        for mention in examples.strays_in(html):
            strays.setdefault(mention, name)
    for mention, name in sorted(strays.items()):
        yield Problem(
            _origin(library, mention) or place(name, mention),
            f"{mention} is printed as it was typed in `{name}`. A value is filled in only between "
            "backticks, in a page's text or front matter, or in a block's `labels` or `figure`.",
        )
    for name, html in built.items():
        if "language-roc-run" in html and (block := _UNRUN_BLOCK.search(html)):
            yield Problem(
                place(name, block[0]),
                "a block is printed as code here, because another plugin converted it. Move it "
                "into a page's own text.",
            )


class _Examples:
    """The references that a site shows on purpose."""

    def __init__(self, library: Library, built: list[str]) -> None:
        pages = library.seen
        self._code = {code for page in pages for code in page.literals}
        # The validation page lists claims, which may hold references.
        self._sections = _letters(unescape("".join(t for page in pages for t in page.sections)))
        # A theme repeats a heading's code as plain text, in titles and in the navigation.
        self._in_headings = {
            mention
            for html in built
            for heading in _HEADING.finditer(html)
            for code in _LITERAL.finditer(heading[0])
            for mention in _mentions(code[0])
        }

    def strays_in(self, html: str) -> set[str]:
        head, _, body = html.rpartition("</head>")
        strays, in_code = _mentions("".join(_DIAGRAM.findall(body))), set[str]()
        for code in _LITERAL.finditer(body):
            in_code |= _mentions(code[0])
            # A value that never met the extension is code that no page gave as an example.
            if code[1] == "code" and not code[2] and code[3].startswith("roc:"):
                text = " ".join(unescape(code[3]).split())
                if text not in self._code and _letters(text) not in self._sections:
                    strays |= _mentions(text)
        if "roc:" in (prose := _LITERAL.sub("<>", body)):
            for text in re.split("[<>]", prose):
                if "roc:" in text and (
                    "`" in text or _letters(unescape(text)) not in self._sections
                ):
                    strays |= _mentions(text)
        # A page's description may be an extract of its text, without the marks of code.
        strays |= _mentions(_LITERAL.sub(" ", head)) - in_code
        return strays - self._in_headings


def _mentions(html: str) -> set[str]:
    return set(MENTION.findall(unescape(html))) if "roc:" in html else set()


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


def _origin(library: Library, mention: str) -> Place | None:
    """Find where a reference was typed, if that is in one page's files only."""
    pages = [
        page
        for page in library.seen
        if any(mention in line for source in page.sources for line in source.lines)
    ]
    return pages[0].place_of(mention) if len(pages) == 1 else None


def reference_in_address(page: Page, url: str) -> Iterator[Problem]:
    """Refuse a reference in a page's address, which a blog makes from the title as typed."""
    address = _letters(unquote(url))
    for quote in page.quotes if "roc" in address else ():
        if (name := _letters(quote.reference)) in address and name not in _letters(page.path):
            yield Problem(
                quote.place,
                f"this reference would be part of the page's address, `{url}`. Add `slug: …` to "
                "the front matter.",
            )
            return
