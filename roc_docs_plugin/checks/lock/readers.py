"""Tell a site's readers what changed between two of its versions, as a page."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from markdown import markdown
from markupsafe import Markup
from mkdocs.utils.meta import get_data

from roc_docs_plugin.checks.lock.changes import GONE, JOINED, NEW, Change
from roc_docs_plugin.checks.lock.comparison import EDITED, GATED, NEW_DATA, OTHER_DIGITS, UNKNOWN
from roc_docs_plugin.checks.lock.parts import PartChange, Reworded
from roc_docs_plugin.checks.lock.report import struck_out
from roc_docs_plugin.checks.lock.sentences import by_sentence
from roc_docs_plugin.config.references import fill_in
from roc_docs_plugin.config.templates import markdown_text, render
from roc_docs_plugin.problems import Place
from roc_docs_plugin.render.views.subject import joined
from roc_docs_plugin.site import Site
from roc_engine import __version__

_MARKS = re.compile(r"\[\^[^]]*\]|\{[ :#.][^{}]*\}")  # of a footnote, or a list of attributes
_CAUSES = {
    EDITED: "The authors changed the analysis.",
    NEW_DATA: "The data changed.",
    OTHER_DIGITS: "A number that the analysis uses is printed with other digits.",
    GATED: "Less is published about small groups of people, to protect their privacy.",
    UNKNOWN: "The cause is not known.",
}
_JOINED = "One of the figure's panels changed."
_SOFTWARE = "The software that computes the results changed."


def for_readers(site: Site, changes: Sequence[Change], since: str) -> str:
    """Write a page of the sentences, tables and figures that changed, each with its reasons."""

    def worded(change: Change, reasons: Iterable[str]) -> tuple[str, ...]:
        causes = [_CAUSES[cause] for cause in change.causes if cause in _CAUSES]
        usual = _JOINED if JOINED in change.causes else _SOFTWARE
        return (*causes, *(each or usual for each in reasons if each or not causes))

    def plain(text: str, page: str, place: Place, old: dict[str, str]) -> str:
        def printed(reference: str) -> str:
            return old.get(reference) or site.quote(page, reference, place).text

        text = _MARKS.sub("", fill_in(text, printed, markdown_text))
        return Markup(markdown(text.strip("| ").replace(" | ", "; "))).striptags()

    pages: dict[str, list[PartChange]] = defaultdict(list)
    readings = (r._replace(reasons=worded(c, r.reasons)) for c in changes for r in c.readings)
    for (place, page, text), own in by_sentence(readings).items():
        old = {each.reference: each.old for each in own}
        both = Reworded("", plain(text, page, place, old), plain(text, page, place, {}))
        pages[page].append(PartChange("", "", [both], [r for each in own for r in each.reasons]))
    for change in changes:
        page = change.identity.rpartition("#")[0]
        for part in change.parts:
            title = plain(part.title, page, change.place, {}) if "`" in part.title else part.title
            pages[page].append(part._replace(title=title, reasons=worded(change, part.reasons)))

    def title_of(page: str) -> str:
        source = site.library.page(page).sources[0]
        text, front_matter = get_data("\n".join(source.lines))
        found = re.match(r"\s*# +(.*)", text)
        title = front_matter.get("title") or (found[1] if found else page.rpartition(".")[0])
        return plain(str(title), page, Place(source.name, 1), {})

    used = (reason for page in sorted(pages) for part in pages[page] for reason in part.reasons)
    reasons = list(dict.fromkeys(used))

    def cited(part: PartChange) -> str:
        numbers = [str(at) for at, reason in enumerate(reasons, 1) if reason in part.reasons]
        return f" (Reason{'s' * (len(numbers) > 1)} {joined(numbers)}.)" * (len(reasons) > 1)

    return render(
        "markdown/changes.md.jinja",
        since=since,
        now=__version__,
        pages=[(title_of(page), pages[page]) for page in sorted(pages)],
        reasons=reasons,
        cited=cited,
        counts={
            "Analyses added": sum(NEW in change.causes for change in changes),
            "Analyses removed": sum(GONE in change.causes for change in changes),
            "Analyses that gained or lost results": sum(
                bool(c.added or c.removed) for c in changes
            ),
        },
        struck_out=struck_out,
    )
