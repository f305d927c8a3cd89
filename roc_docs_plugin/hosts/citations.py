"""Citations such as `[@delong1988]` and the list of references, in a journal's CSL style."""

import logging
import re
import shutil
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from string import ascii_lowercase
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.util import AtomicString
from msgspec import msgpack

from roc_docs_plugin.config.pandoc import NoPandocError, PandocError, run_pandoc
from roc_docs_plugin.config.project import Project, stamp
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.problems import Place, Problem, ProblemError
from roc_docs_plugin.site import Site

log = logging.getLogger("mkdocs.plugins.roc-docs")

# Pandoc's syntax in brackets, as in `[see @a, p. 3; @b]`, unless it is the text of a link.
_BRACKETED = r"\[(?:[^\[\]@\x02]{0,200}[\s;])?-?@\w[^\[\]\x02]{0,2000}\](?![(])"
CITATION = rf"(?<!!){_BRACKETED}(?: ?{_BRACKETED})*"
CITED = "roc-cited"
USUAL_STYLE = Path(__file__).parents[1] / "templates/site/american-medical-association.csl"

_PANDOC = (
    *("--from=markdown-raw_html-raw_tex-raw_attribute-yaml_metadata_block", "--to=html"),
    *("--wrap=none", "--citeproc", "--metadata=link-citations"),
)
_NO_STYLE = "this is not a CSL style. Download it again."
_PARENT = re.compile(rb'<link(?=[^>]*"independent-parent")[^>]*href="([^"]*)"')


def cite(root: Element, md: Markdown, site: Site, page: Page) -> None:
    """Format the citations in a page's tree, and add its references."""
    marks = [(parent, mark) for parent in root.iter() for mark in parent if _is_cited(mark)]
    _letter_footnotes(root)
    if not marks:
        return
    order = {element: at for at, element in enumerate(root.iter())}
    marks.sort(key=lambda each: order[each[1]])
    typed = [" ".join("".join(mark.itertext()).split()) for _, mark in marks]
    # Side by side, citations 1 and 2 would read as 12.
    typed = [re.sub(r"\] ?\[", "; ", each) for each in typed]
    try:
        citations, references = _formatted(typed, site, page)
    except NoPandocError as error:
        # A preview is still of use, and `--strict` keeps it from being published.
        place = page.place_of(typed[0].partition(";")[0])
        log.warning(f"{place}: citations are left as typed: {error.message}")
        return
    for (parent, mark), html in zip(marks, citations, strict=True):
        mark[:], mark.text = [], AtomicString(md.htmlStash.store(html))
        if re.match("<span[^>]*>(<a [^>]*>)?<sup>", html):
            _close_up(parent, mark)
    listing = Element("div", {"class": "roc-references", "data-search-exclude": ""})
    listing.text = AtomicString(md.htmlStash.store(references))
    root.insert(_place_of_references(root), listing)


def _is_cited(element: Element) -> bool:
    return element.get("class") == CITED


def _formatted(typed: list[str], site: Site, page: Page) -> tuple[list[str], str]:
    """Return each citation as HTML, and the list of references."""
    project, options = site.project, site.project.options
    config = Place(getattr(project.config_file, "name", "mkdocs.yml"), 1)
    name = Path(options.bibliography or "").name
    try:
        style = _read(project, options.csl) if options.csl else USUAL_STYLE.read_bytes()
        if parent := _PARENT.search(style):  # pandoc would fetch it at each build
            address = parent[1].decode()
            message = f"this style only points to another. Download that one, from {address}."
            raise ProblemError.at(Place(options.csl or "", 1), message)
        files = {name: _read(project, options.bibliography or ""), "style.csl": _explicit(style)}
        arguments = *_PANDOC, f"--bibliography={name}", "--csl=style.csl"
        output, warnings = _remembered(site, arguments, "\n\n".join(typed), files)
    except OSError as error:
        message = f"`{project.shown(Path(error.filename))}` cannot be read: {error.strerror}."
        raise ProblemError.at(config, f"{message} Paths start from this file's folder.") from None
    except ElementTree.ParseError as error:
        place = Place(options.csl or "", error.position[0])
        raise ProblemError.at(place, _NO_STYLE) from None
    except NoPandocError:
        raise
    except PandocError as error:
        cause, line = " ".join(error.message.split()), re.search(r"line (\d+)", error.message)
        if "Citeproc" in cause and options.csl:
            raise ProblemError.at(Place(options.csl, 1), f"{_NO_STYLE} ({cause})") from None
        place = Place(options.bibliography or "", int(line[1]) if line else 1)
        message = "this cannot be read. Export it as BibTeX (.bib) or CSL JSON (.json), in UTF-8."
        raise ProblemError.at(place, f"{message} ({cause})") from None
    if unknown := re.findall(r"citation (\S+) not found", "\n".join(warnings)):
        lacks = f"`{options.bibliography}` has no entry"
        raise ProblemError(
            Problem(page.place_of(f"@{key}"), f"{lacks} `{key}`. Add it, or correct the key.")
            for key in unknown
        )
    # An entry from elsewhere may have any address, such as a script.
    html = re.sub(r'<a href="(?!#|https?:|ftp:)[^"]*"', "<a", output.decode())
    cited, start, listed = html.partition('<div id="refs"')
    if not start or "doc-noteref" in cited:
        message = "this style cites in footnotes, or lists no references. Choose another."
        raise ProblemError.at(Place(options.csl or config.file, 1), message)
    return re.findall("<p>(.*?)</p>", cited, re.S), start + listed


def _remembered(
    site: Site, arguments: Sequence[str], text: str, files: dict[str, bytes]
) -> tuple[bytes, list[str]]:
    """Run pandoc, unless an earlier build ran this very one on the same input."""
    program = stamp(Path(shutil.which("pandoc") or ""))
    key = sha256(msgpack.encode([program, arguments, text, files])).hexdigest()
    kept = site.runner.kept(
        key, lambda: msgpack.encode(run_pandoc(*arguments, text=text, files=files))
    )
    return msgpack.decode(kept, type=tuple[bytes, list[str]])


def _read(project: Project, name: str) -> bytes:
    project.depends_on(project.root / name)
    return (project.root / name).read_bytes()


def _explicit(csl: bytes) -> bytes:
    """Add the `<name>` that a style leaves implied, or older pandocs ignore its rules for names."""
    style = ElementTree.fromstring(csl)
    for element in style.iter():
        element.tag = element.tag.rpartition("}")[2]
    substitutes = set(style.iterfind(".//substitute//names"))  # those take their parent's
    for names in style.iter("names"):
        if names.find("name") is None and names not in substitutes:
            names.insert(0, Element("name"))
    style.set("xmlns", "http://purl.org/net/xbiblio/csl")
    return ElementTree.tostring(style, "unicode").encode()


def _letter_footnotes(root: Element) -> None:
    """Mark footnotes a, b, c, so that none reads as a citation."""
    for mark in root.iterfind(".//a[@class='footnote-ref']"):
        if (mark.text or "").isdigit():
            rounds, letter = divmod(int(mark.text or "") - 1, 26)
            mark.text = ascii_lowercase[rounds - 1 : rounds] + ascii_lowercase[letter]
    for notes in root.iterfind("div[@class='footnote']/ol"):
        notes.set("type", "a")


def _close_up(parent: Element, mark: Element) -> None:
    """Set a superscript against its word, and after a full stop or comma."""
    stop = mark.tail[0] if mark.tail and mark.tail[0] in ".," else ""
    mark.tail = (mark.tail or "").removeprefix(stop)
    if at := list(parent).index(mark):
        parent[at - 1].tail = (parent[at - 1].tail or "").rstrip() + stop
    else:
        parent.text = (parent.text or "").rstrip() + stop


def _place_of_references(root: Element) -> int:
    """Find the place under the heading “References”, or else the end of the page's text."""
    for at, element in enumerate(root):
        names = element.get("id"), "".join(element.itertext()).strip().lower()
        if re.fullmatch("h[1-6]", element.tag) and "references" in names:
            return at + 1
    return sum(element.get("class") not in ("footnote", "roc-foot") for element in root)
