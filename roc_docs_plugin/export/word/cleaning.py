"""Take out what works only in a browser, and lay flat what a reader would have to open."""

import re
from collections.abc import Iterator
from html import unescape

from bs4 import Comment, Tag

from roc_docs_plugin.export.word.markup import element, remove, styled, words

_CONTROLS = ", ".join(
    [
        *(".roc-downloads", ".roc-reproduce", ".roc-foot", ".roc-whose"),
        *(".headerlink", ".footnote-backref", ".linenos", ".MathJax_Preview", "span.twemoji"),
        *("script", "style", "link", "template", "noscript", "form", "button", "input", "select"),
        *("head", "textarea", "[hidden]", "[style*='display:none']", "[style*='display: none']"),
        *("base", "meta", "img[src$='#only-dark']", "img[src$='#gh-dark-mode-only']"),
    ]
)
# pandoc would fetch what some of these show.
_MEDIA = "iframe, object, embed, video, audio, canvas, svg"
# LibreOffice prints an error in place of a sign that has nothing on its left, as in `a &= b`.
_SIGN_AFTER_TAB = re.compile(r"(?<!\\)&\s*(?=[=<>]|\\([lgn]eq?|approx|sim|equiv)\b)")
# It also prints Word's mark of alignment as “∧”, so aligned lines become an array.
_ALIGNED = re.compile(r"\\(begin|end)\{(?:aligned|align\*?|split)\}")
_DELIMITED = re.compile(r"\s*\\([(\[])(.*)\\[)\]]\s*", re.S)


def mark_formulas(page: Tag) -> None:
    """Mark the formulas for pandoc. Arithmatex writes TeX between delimiters, or in a script."""
    for formula in page.select(".roc-formula, .arithmatex, script[type^='math/tex']"):
        if formula.has_attr("data-tex"):
            tex, is_display = str(formula["data-tex"]), formula.name == "div"
        elif formula.name == "script":
            tex, is_display = unescape(formula.get_text()), "display" in formula["type"]
        elif not formula.script and (found := _DELIMITED.fullmatch(formula.get_text())):
            tex, is_display = found[2], found[1] == "["
        else:
            continue
        # The text only tells a table how wide the formula is.
        letters = re.sub(r"\\[a-zA-Z]+|[\s{}^_\\]", "", tex) or "x"
        tex = _ALIGNED.sub(lambda at: rf"\{at[1]}{{array}}" + "{rl}" * (at[1] == "begin"), tex)
        tex = _SIGN_AFTER_TAB.sub(r"&\\text{}", tex)
        marked = element("span", [letters], data_roc_tex=tex.strip())
        if is_display:
            marked["class"] = "display"
        formula.replace_with(element("p", [marked]) if is_display else marked)


def remove_controls(page: Tag) -> None:
    for comment in page.find_all(string=lambda text: isinstance(text, Comment)):
        comment.extract()
    for box in page.select(".task-list-item input"):
        box.replace_with("☒ " if box.has_attr("checked") else "☐ ")
    # A calculator's example is its block's own outputs, which the text may refer to.
    for calculator in page.select("roc-calculator"):
        calculator.replace_with(*calculator.select("[data-part=result]"))
    for explorer in page.select("roc-explorer"):
        explorer.replace_with(figure := explorer.select("figure")[0])
        remove(figure, ".roc-note")
        # It has no legend, since the slider's words said what it shows.
        if not words(caption := figure.select("figcaption")[0]):
            caption.append(str(figure.select("svg")[0]["aria-label"]))
    remove(page, _CONTROLS)
    for numbered in page.select("table.highlighttable"):
        numbered.replace_with(*numbered.select(".filename, pre"))
    for code in page.select("pre"):
        plain = element("code", [code.get_text().strip("\n")])
        code.replace_with(
            element("pre", [plain], class_=" ".join(code.get_attribute_list("class")))
        )
    for note in page.select(".roc-note"):
        if not words(note):
            note.extract()


def remove_media(page: Tag) -> Iterator[str]:
    """Remove what Word cannot show, and yield a warning for each."""
    while media := page.select_one(_MEDIA):
        media.extract()
        yield f"An `<{media.name}>` element is left out. Show an image file in its place."
    for _ in page.select(".mermaid"):
        yield "A Mermaid diagram is printed as its source. Show an image file in its place."


def open_containers(page: Tag) -> None:
    for tabs in page.select(".tabbed-set"):
        labels = tabs.select(":scope > label, :scope > .tabbed-labels > label")
        # In the alternate style, all the labels come before all the contents.
        blocks = tabs.select(":scope > .tabbed-content > .tabbed-block")
        for label, block in zip(labels, blocks, strict=False):
            block.insert_before(label)
        for label in labels:
            label.replace_with(styled("Label", label.contents))
    for box in page.select(".admonition, details, .roc-warnings"):
        if title := box.select_one(":scope > .admonition-title, :scope > summary"):
            title.replace_with(styled("Box Title", title.contents))
        box.name = "div"
        for item in box.select("li"):  # or else pandoc gives it a style of its own
            item.append(styled("Box Item", item.contents))
        box.append(styled("Box", box.contents))
    for label in page.select(".roc-prose > p:first-child, .highlight > .filename"):
        label.replace_with(styled("Label", label.contents))
    for prose in page.select(".roc-prose > .roc-note"):
        prose.replace_with(styled("Table Note", prose.contents))


def set_references(page: Tag) -> None:
    """Make a paragraph of each reference, with a tab after its number."""
    for entry in page.select(".csl-entry"):
        for number in entry.select(".csl-left-margin"):
            number.replace_with(words(number), element("span", data_roc_tab=""))
        for part in entry.select("div"):
            part.unwrap()
        if isinstance(first := entry.contents[0], str):
            first.replace_with(first.lstrip())
        mark = element("span", id=str(entry.get("id", "")))
        entry.replace_with(styled("Reference", [mark, *entry.contents]))
    for citation in page.select(".citation"):
        citation.attrs = {}


def set_title(page: Tag) -> None:
    """Make a page's one top heading the document's title, and move its sections up a level."""
    if len(titles := page.select("h1")) != 1:
        return
    title = styled("Title", titles[0].contents)
    title.attrs |= {"id": titles[0]["id"]} if titles[0].has_attr("id") else {}
    titles[0].replace_with(title)
    for heading in page.select("h2, h3, h4, h5, h6"):
        heading.name = f"h{int(heading.name[1]) - 1}"


def prompts_left(page: Tag) -> Iterator[str]:
    """Warn of the prompts of `roc-docs init` that the author has yet to answer."""
    prompts = [text for text in map(words, page.select("em")) if re.fullmatch(r"\[.{9,}\]", text)]
    if prompts:
        yield f"Prompts in brackets are still in the text ({len(prompts)}), such as {prompts[0]}"
