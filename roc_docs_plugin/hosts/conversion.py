"""What takes the place of each block and inline value in one conversion of one page."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from html import escape
from typing import TypeVar
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.util import AtomicString

from roc_docs_plugin.config.references import equals_before
from roc_docs_plugin.hosts.blocks import FOOT_ATTRIBUTES, PageBlocks
from roc_docs_plugin.hosts.captions import OwnCaptions
from roc_docs_plugin.hosts.host import Host
from roc_docs_plugin.hosts.inline import Inline, about_value, mermaid_text
from roc_docs_plugin.hosts.own_tables import offer_tables
from roc_docs_plugin.hosts.sections import section_lines
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.page import Quote
from roc_docs_plugin.pages.scanner import Span, scan
from roc_docs_plugin.problems import Place, Problem, ProblemError
from roc_docs_plugin.render.views.typesetting import as_tex, styled
from roc_docs_plugin.site import Site
from roc_docs_plugin.site.values import Quoted

T = TypeVar("T")

# No text can forge a token. Markdown's own marks will not do: formulas refuse to hold them.
_START, _END = f"\ufdd0{os.urandom(4).hex()}x", "\ufdd1"
TOKEN = re.compile(rf"{_START}(\d+){_END}")
_MEANT_AS_VALUE = re.compile(r"roc:([^#\s]+#)?[\w-]+\.\w", re.I)


class Conversion:
    def __init__(self, site: Site, path: str, host: Host, *, with_ids: bool) -> None:
        self._site, self._host, self._with_ids = site, host, with_ids
        self._page = site.library.page(path)
        self._tokens: list[Block | Inline | Place] = []
        self._shown: set[Problem] = set()
        self._known: dict[str, Quoted] = {}
        self._values: dict[Element, Quoted] = {}
        self._captions = OwnCaptions(site.numbering, self._page)

    def tokenized(self, lines: list[str]) -> list[str]:
        """Put a token in place of each block and inline value, and add generated sections."""
        found, page = self._page.scan(lines), self._page
        blocks = page.blocks_in(found)
        self._site.prepare(blocks, render=True)
        self._blocks = PageBlocks(
            self._site, page.path, blocks, self._host, with_ids=self._with_ids
        )
        self._literals, self._place_of = found.literals, page.place_of
        page.literals |= found.literals
        self._host.report(page.bare_references_in(found))
        quotes = page.quotes_in(found.spans, lines)
        marked = self._attempt(lambda: self._captions.marked(lines))
        edited = list(lines if isinstance(marked, ProblemError) else marked)
        for span, quote in zip(reversed(found.spans), reversed(quotes), strict=True):
            self._tokenize_value(edited, span, quote)
        changed = [[line] for line in edited]
        for number in found.idle_fences:
            # If this is no code after all, the token comes to light, and says so.
            idle = self._place_of(lines[number].strip())
            changed[number] = [changed[number][0] + self._token(idle)]
        for fence, block in zip(found.fences, blocks, strict=True):
            token = fence.prefix + self._token(block)
            changed[fence.start : fence.end + 1] = [[] for _ in range(fence.end + 1 - fence.start)]
            # In a container, blank lines would change how the lines around it are read.
            changed[fence.start] = [token] if fence.prefix else ["", token, ""]
        for number, name in found.sections.items():
            place = Place(page.sources[0].name, number + 1)
            made = self._attempt(partial(section_lines, name, self._site, page.path, place))
            changed[number] = [escape(str(made))] if isinstance(made, ProblemError) else made
            page.sections += changed[number]
        return [line for group in changed for line in group]

    def _tokenize_value(self, lines: list[str], span: Span, quote: Quote) -> None:
        """Replace an inline value, and the "=" before a bound, which may end the line above."""
        first, line = max(span.line - 1, 0), lines[span.line]
        before, equals = "\n".join([*lines[first : span.line], line[: span.start]]), None
        if "=" in before:
            with suppress(ProblemError):  # it is reported when the token is filled in
                equals = equals_before(before, self._printed(quote).text)

        def stand_in(inline: Inline) -> str:
            token = self._token(inline)
            if not span.language:
                return token
            # A fence's formatter may do anything to a token, so it gets the text itself.
            text = " ".join(self.as_text(token, in_math=span.language == "math").split("\n"))
            return text if span.language == "math" else mermaid_text(text)

        if equals:
            sign = stand_in(Inline(quote, "=", equals, is_sign=True))
            before = before[: equals.position] + sign + before[equals.position + 1 :]
        number = stand_in(Inline(quote, line[span.start : span.end], equals))
        lines[first : span.line + 1] = (before + number + line[span.end :]).split("\n")

    def _token(self, subject: Block | Inline | Place) -> str:
        self._tokens.append(subject)
        return f"{_START}{len(self._tokens) - 1}{_END}"

    def check_code(self, code: str) -> None:
        """Refuse inline code that was meant as a value, which would else be printed as it is."""
        if _MEANT_AS_VALUE.match(code) and code not in self._literals:
            message = (
                f"`{code}` would be printed as code. Write `roc:` in lower case, and check for a "
                "stray backtick, `<code>` or `<!--` before it. Double backticks show it as it is."
            )
            self._host.report([Problem(self._place_of(code), message)])

    def refuse_escaped_block(self) -> None:
        message = (
            "a block on this page would be printed as code. Check that each fence above it is "
            'closed, and that its first line is a language with options such as `title="…"`.'
        )
        self._host.report([Problem(self._place_of("roc-run"), message)])

    def _attempt(self, work: Callable[[], T]) -> T | ProblemError:
        try:
            return work()
        except ProblemError as error:
            self._host.report(error.problems)
            return error

    def _printed(self, quote: Quote) -> Quoted:
        if (reference := quote.reference) not in self._known:
            self._known[reference] = self._site.quote(self._page.path, reference, quote.place)
        return self._known[reference]

    def _quoted(self, inline: Inline) -> Quoted | ProblemError:
        return self._attempt(lambda: self._printed(inline.quote))

    def _replaced(
        self, text: str, replacement: Callable[[Inline], str], is_code: bool = False
    ) -> str:
        def replace(token: re.Match[str]) -> str:
            subject = self._tokens[int(token[1])]
            if isinstance(subject, Inline):
                return replacement(subject)
            if isinstance(subject, Place) and is_code:
                return ""
            place = subject if isinstance(subject, Place) else subject.place
            message = (
                "this block cannot run where it stands. Indent it as far as the text of its "
                "container and no further, and close any `<!--` above it."
            )
            self._host.report([Problem(place, message)])
            return f"[{place}: {message}]"

        return TOKEN.sub(replace, text)

    def restored(self, code: str) -> str:
        """Return code or a comment as it was typed."""
        return self._replaced(code, lambda inline: escape(inline.typed, quote=False), is_code=True)

    def as_names(self, text: str) -> str:
        def name(inline: Inline) -> str:
            words = re.sub(r"\W", " ", inline.quote.reference.split(":")[1])
            return inline.typed if inline.is_sign else words

        return self._replaced(text, name)

    def as_text(self, text: str, *, in_math: bool = False) -> str:
        def filled(inline: Inline) -> str:
            quoted = self._quoted(inline)
            if isinstance(quoted, ProblemError):
                return f"[{inline.error_text(quoted)}]"
            with styled(self._site.style):
                return inline.printed(as_tex(quoted.text) if in_math else quoted.text)

        return self._replaced(text, filled)

    def as_html(self, number: int) -> str:
        """Fill in a token in raw HTML, where it may well stand in an attribute."""
        subject = self._tokens[number]
        if not isinstance(subject, Block):
            return escape(self.as_text(f"{_START}{number}{_END}"))
        attributes = "".join(f' {k}="{escape(v)}"' for k, v in self._attributes(subject).items())
        # Markdown converts nothing in raw HTML, so there the author's words are plain text.
        content = self._block_content(subject)
        html = (each if isinstance(each, str) else escape(each.text or "") for each in content)
        return f"<div{attributes}>{''.join(html)}</div>"

    def words_for_markdown(self, text: str) -> list[Element]:
        """Return the titles and captions of the blocks in this text, for Markdown to convert."""
        subjects = [self._tokens[int(number)] for number in TOKEN.findall(text)]
        elements = []
        for block in (subject for subject in subjects if isinstance(subject, Block)):
            with suppress(ProblemError):  # it is reported when the block is filled in
                elements += self._blocks.words_for_markdown(block, self._tokenized_words)
        return elements

    def _tokenized_words(self, text: str) -> str:
        lines, page = [text], self._page
        spans = scan(lines).spans
        for span, quote in reversed(list(zip(spans, page.quotes_in(spans, lines), strict=True))):
            self._tokenize_value(lines, span, quote)
        return lines[0]

    def element(self, number: int, md: Markdown) -> Element:
        subject = self._tokens[number]
        if isinstance(subject, Block):
            return self._block_element(subject, md)
        if isinstance(subject, Place):
            element, text = Element("span", {"class": "roc-error"}), self.as_html(number)
        elif isinstance(quoted := self._quoted(subject), ProblemError):
            element = Element("span", {"class": "roc-error"})
            text = subject.error_text(quoted)
        elif subject.is_sign:
            element, text = Element("span"), subject.printed(quoted.text)
        else:
            element, text = self._value_element(quoted), subject.printed(quoted.text)
            self._values |= {element: quoted} if quoted.values else {}
        element.text = AtomicString(text)
        return element

    def _value_element(self, quoted: Quoted) -> Element:
        address = self._blocks.address(quoted)
        attributes = {"class": "roc-ref"}
        if quoted.values:
            attributes = {"class": "roc-value", **about_value(self._site, quoted)}
        return (
            Element("a", attributes | {"href": address}) if address else Element("span", attributes)
        )

    def _attributes(self, block: Block) -> dict[str, str]:
        anchor = {"id": block.anchor} if block.id and self._with_ids else {}
        return {"class": "roc-block", **anchor}

    def _block_element(self, block: Block, md: Markdown) -> Element:
        element = Element("div", self._attributes(block))
        for stretch in self._block_content(block):
            if not isinstance(stretch, str):
                element.append(stretch)
            elif len(element):
                element[-1].tail = AtomicString(md.htmlStash.store(stretch))
            else:
                element.text = AtomicString((element.text or "") + md.htmlStash.store(stretch))
        return element

    def _block_content(self, block: Block) -> list[str | Element]:
        errors = [self._attempt(lambda: self._site.check_block(block))]
        content = self._attempt(lambda: self._blocks.content(block))
        found = [error for error in (*errors, content) if isinstance(error, ProblemError)]
        shown: list[str | Element] = []
        if found:
            messages = ProblemError(problem for error in found for problem in error.problems)
            # A block that draws on a faulty one has that block's problems.
            new = [problem for problem in messages.problems if problem not in self._shown]
            self._shown.update(new)
            text = str(ProblemError(new)) or f"See {messages.problems[0].place}."
            shown.append(f'<div class="roc-error" role="alert"><p>{escape(text)}</p></div>')
        return shown if isinstance(content, ProblemError) else shown + content

    def finish_own_items(self, root: Element, md: Markdown) -> None:
        """Number the author's own figures and tables, and offer the tables as downloads."""
        self._host.report(list(self._captions.number(root)))
        offer_tables(root, md, self._values, partial(self._blocks.saved_as, kind="csv"))

    def foot(self, md: Markdown) -> list[Element]:
        """Make the page's foot. It is an element, since builders seek link targets in the tree."""
        quoted = []
        for quote in (each.quote for each in self._tokens if isinstance(each, Inline)):
            with suppress(ProblemError):  # it is reported where it stands
                found = self._printed(quote)
                quoted += [found.block] if found.block and found.values else []
        offer = self._blocks.foot(quoted)
        parts = [(Element("p", FOOT_ATTRIBUTES), offer)] if offer else []
        for anchor, html in self._blocks.settings().items():
            parts.append((Element("details", FOOT_ATTRIBUTES | {"id": anchor}), html))
        for element, html in parts:
            element.text = AtomicString(md.htmlStash.store(html))
        return [element for element, _ in parts]
