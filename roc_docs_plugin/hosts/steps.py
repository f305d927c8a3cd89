"""What we add to Python-Markdown's conversion of a page.

Blocks and inline values become tokens before Markdown runs. Each is then filled in wherever
Markdown put it: in the tree, or in raw HTML.
"""

import re
from html import unescape
from typing import Any
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.extensions import toc
from markdown.inlinepatterns import InlineProcessor
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import AtomicString
from msgspec import Struct, field

from roc_docs_plugin.config import internals
from roc_docs_plugin.hosts.citations import CITATION, CITED, cite
from roc_docs_plugin.hosts.conversion import TOKEN, Conversion
from roc_docs_plugin.hosts.formulas import with_mathml
from roc_docs_plugin.hosts.host import Host
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.pages.scanner import count_openings
from roc_docs_plugin.pages.source import split_lines
from roc_docs_plugin.problems import ProblemError
from roc_docs_plugin.site import Site

_TIE = re.compile(r"<!-- roc-docs page: ([0-9a-f]*) -->")
_LITERAL_HTML = re.compile(r"<(code|pre)\b.*?</\1>|<!--.*?-->", re.S | re.I)
_ANYTHING_OURS = re.compile(r"roc(:|[-_ –]?run|-docs:)|-caption", re.I)
_INLINE_CODE = re.compile(r"<pre\b.*?</pre>|<!--.*?-->|<code\b[^>]*>(roc:[^<]*)<", re.S | re.I)
_TAG = re.compile(r"<[^<>]*>")
_HEADING = re.compile(r"h[1-6]")


def tied(markdown: str, page: str) -> str:
    """Tie text to its page, for a builder that converts it again elsewhere, as a blog does."""
    return f"{markdown}\n<!-- roc-docs page: {page.encode().hex()} -->"


class _State(Struct):
    host: Host
    page: str | None = None
    located: tuple[Site, Page] | None = None
    conversion: Conversion | None = None
    ids: set[str] = field(default_factory=set)
    quoted_blocks: int = 0  # those that the text shows as examples
    is_tree_done: bool = False
    words: list[tuple[Element, Element]] = field(default_factory=list)  # each with its holder


class Steps(Extension):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host

    def extendMarkdown(self, md: Markdown) -> None:
        state = _State(self.host)
        md.preprocessors.register(_Untie(md, state), "roc-docs-page", 40)
        # After snippets (32) and critic marks (31.1), and before fences (31.05 or 25).
        md.preprocessors.register(_Tokenize(md, state), "roc-docs", 31.07)
        md.preprocessors.register(_CheckFences(md, state), "roc-docs-fences", 24)
        # Before code is highlighted (30).
        md.treeprocessors.register(_RestoreCode(md, state), "roc-docs-code", 35)
        # Before inline Markdown (20), so that it converts the blocks' titles and captions too.
        md.treeprocessors.register(_AddWords(md, state), "roc-docs-words", 25)
        # After code (190), formulas and escapes (180), and before links (170).
        md.inlinePatterns.register(_MarkCitation(md, state), "roc-docs-citation", 178)
        # After attribute lists (8), and before the table of contents (5) and the page's title.
        md.treeprocessors.register(_FillTree(md, state), "roc-docs", 6.5)
        md.treeprocessors.register(_Cite(md, state), "roc-docs-citations", 6.4)
        # After pymdownx.blocks.caption has numbered its own (4), and before it links to them (3.9).
        md.treeprocessors.register(_FinishOwnItems(md, state), "roc-docs-captions", 3.95)
        md.treeprocessors.register(_EndTree(md, state), "roc-docs-end", -100)
        md.postprocessors.register(_FillRawHtml(md, state), "roc-docs", 15)


class _Step:
    def __init__(self, md: Markdown, state: _State) -> None:
        self.md, self.state = md, state


class _Untie(_Step, Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        ties = [tie for line in lines if (tie := _TIE.fullmatch(line))]
        self.state.page = bytes.fromhex(ties[-1][1]).decode() if ties else None
        return [line for line in lines if not _TIE.fullmatch(line)] if ties else lines


class _Tokenize(_Step, Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        state = self.state
        state.located, state.conversion, state.is_tree_done = None, None, False
        lines = split_lines("\n".join(lines))
        site, page = state.host.locate(self.md, state.page, lines)
        if not site.project.options.enabled:
            return lines
        try:
            site.library.page(page, lines).texts.append(lines)
        except ProblemError as error:
            state.host.report(error.problems)
            return lines
        state.located = site, site.library.page(page)
        if not _ANYTHING_OURS.search("\n".join(lines)):
            return lines
        # An excerpt stands among other pages' excerpts, whose ids may be the same.
        is_excerpt = internals.is_blog_excerpt(self.md)
        state.conversion = Conversion(site, page, state.host, with_ids=not is_excerpt)
        lines = state.conversion.tokenized(lines)
        state.quoted_blocks = count_openings("\n".join(lines))
        return lines


class _CheckFences(_Step, Preprocessor):
    """An example keeps its first line. One that lost it was a fence after all, and did not run."""

    def run(self, lines: list[str]) -> list[str]:
        if (conversion := self.state.conversion) and self.state.quoted_blocks:
            code = (_TAG.sub("", str(html)) for html in self.md.htmlStash.rawHtmlBlocks)
            if count_openings(unescape("\n".join([*lines, *code]))) < self.state.quoted_blocks:
                conversion.refuse_escaped_block()
        return lines


class _RestoreCode(_Step, Treeprocessor):
    def run(self, root: Element) -> None:
        if conversion := self.state.conversion:
            for code in root.iterfind(".//pre/code"):
                code.text = AtomicString(conversion.restored(code.text or ""))


class _AddWords(_Step, Treeprocessor):
    """Puts authors' captions beside their block's token, to number footnotes in reading order."""

    def run(self, root: Element) -> None:
        self.state.words = []
        if conversion := self.state.conversion:
            for holder in list(root.iter()):
                text = "".join([holder.text or "", *(child.tail or "" for child in holder)])
                if holder.tag == "code" or not TOKEN.search(text):
                    continue
                if TOKEN.fullmatch(holder.text or ""):
                    holder.text = AtomicString(holder.text)  # it has nothing for Markdown to find
                for words in conversion.words_for_markdown(text):
                    holder.append(words)
                    self.state.words.append((holder, words))


class _FillTree(_Step, Treeprocessor):
    def run(self, root: Element) -> None:
        if conversion := self.state.conversion:
            self.state.ids = {element.get("id", "") for element in root.iter()}
            for holder, words in self.state.words:
                holder.remove(words)
                self.fill(conversion, words, is_plain=False)
            self.fill(conversion, root, is_plain=False)
            root.extend(conversion.foot(self.md))

    def fill(
        self, conversion: Conversion, element: Element, is_plain: bool, is_math: bool = False
    ) -> None:
        """Replace the tokens in an element. Where a link cannot stand, a value is plain text."""
        if _HEADING.fullmatch(element.tag):
            self.keep_anchor(conversion, element)
            is_plain = True
        is_math = is_math or "arithmatex" in (element.get("class") or "")
        is_plain = is_plain or is_math or element.tag in ("a", "summary", "label", "script", "code")
        for name, value in element.items():
            if value:  # that of `{ download }` is None
                element.set(name, conversion.as_text(value))

        def split(text: str | None) -> tuple[str | None, list[Element]]:
            if not text or not TOKEN.search(text):
                return text, []
            if is_plain:
                return type(text)(conversion.as_text(text, in_math=is_math)), []
            first, *rest = TOKEN.split(text)
            elements = [conversion.element(int(number), self.md) for number in rest[::2]]
            for made, tail in zip(elements, rest[1::2], strict=True):
                made.tail = tail
            return first, elements

        element.text, children = split(element.text)
        for child in element:
            if not _has_token(child):
                children.append(child)
                continue
            self.fill(conversion, child, is_plain, is_math)
            child.tail, following = split(child.tail)
            children += [*_around_blocks(child), *following]
        element[:] = children

    def keep_anchor(self, conversion: Conversion, heading: Element) -> None:
        """Name the anchor after a value and not its digits, so that links outlive the number."""
        text = "".join(heading.itertext())
        if TOKEN.search(text) and "id" not in heading.attrib and "toc" in self.md.treeprocessors:
            contents: Any = self.md.treeprocessors["toc"]
            words = re.sub("\x02[^\x03]*\x03", "", conversion.as_names(text))
            heading.set("id", toc.unique(contents.slugify(words, contents.sep), self.state.ids))


def _has_token(element: Element) -> bool:
    """Tell whether a token is in an element, in what it holds, or just after it."""
    texts = [*element.itertext(), element.tail]
    texts += [value for each in element.iter() for _, value in each.items()]
    return bool(TOKEN.search("".join(filter(None, texts))))


def _around_blocks(element: Element) -> list[Element]:
    """Split a paragraph around each block in it, since a paragraph cannot hold one."""
    if element.tag != "p" or all(child.get("class") != "roc-block" for child in element):
        return [element]
    parts = [Element("p", element.attrib)]
    parts[0].text = element.text
    for child in element:
        if child.get("class") == "roc-block":
            parts += [child, Element("p")]
            parts[-1].text, child.tail = child.tail, None
        else:
            parts[-1].append(child)
    kept = [part for part in parts if part.tag != "p" or len(part) or (part.text or "").strip()]
    kept[-1].tail = element.tail
    return kept


class _MarkCitation(InlineProcessor):
    def __init__(self, md: Markdown, state: _State) -> None:
        super().__init__(CITATION, md)
        self.state = state

    def handleMatch(self, m: re.Match[str], data: str) -> Any:  # type: ignore[override]
        if not (self.state.located and self.state.located[0].project.options.bibliography):
            return None, None, None
        mark = Element("span", {"class": CITED})
        mark.text = AtomicString(m[0])
        return mark, *m.span()


class _Cite(_Step, Treeprocessor):
    def run(self, root: Element) -> None:
        if (located := self.state.located) and located[0].project.options.bibliography:
            try:
                cite(root, self.md, *located)
            except ProblemError as error:
                self.state.host.report(error.problems)


class _FinishOwnItems(_Step, Treeprocessor):
    def run(self, root: Element) -> None:
        if conversion := self.state.conversion:
            conversion.finish_own_items(root, self.md)


class _EndTree(_Step, Treeprocessor):
    def run(self, root: Element) -> None:
        self.state.is_tree_done = True


class _FillRawHtml(_Step, Postprocessor):
    def run(self, text: str) -> str:
        if conversion := self.state.conversion:
            for code in filter(None, _INLINE_CODE.findall(text)):
                conversion.check_code(" ".join(unescape(code).split()))
            if TOKEN.search(text):
                text = _LITERAL_HTML.sub(lambda code: conversion.restored(code[0]), text)
                text = TOKEN.sub(lambda token: conversion.as_html(int(token[1])), text)
        if (located := self.state.located) and located[0].project.options.formulas:
            text = with_mathml(text, located[1], self.state.host.report)
        # Until then, the text is a heading on its way to the table of contents.
        return self.state.host.finished(text) if self.state.is_tree_done else text
