"""Find typed numbers that their sentence calls the AUC, and that match no computed AUC.

Such a number may be a slip, as 0.983 for 0.893, or another study's result. So it fails no check.
"""

import re
from contextlib import suppress

from roc_docs_plugin.checks.typed_numbers.evidence import measure_of
from roc_docs_plugin.checks.typed_numbers.finding import Finding, blocks_of, prose_files
from roc_docs_plugin.checks.typed_numbers.mentions import MARK, Mention, mentions
from roc_docs_plugin.config.templates import render
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.problems import Place, Problem, ProblemError
from roc_docs_plugin.site import Site
from roc_engine.results.record import Value

_AUC = (
    r"\b(?:AUC|AUROC|c[- ]statistic"
    r"|area under (?:the |its )?(?:ROC |receiver[- ]operating[- ]characteristic )?curve)\b"
)
_IS = r"(?:is|was|of|at|came to|reached|equals|(?:rose|fell|rises|falls) to|[=:,])"
_NAMED_BEFORE = re.compile(
    rf"{_AUC}\)?(?:(?: (?:of|for|in|on|with|among)(?: [\w'’+-]+){{1,5}})? ?{_IS})?"
    r"(?: (?:only|just|about|then|still))? ?\(?$",
    re.I,
)
_NAMED_AFTER = re.compile(rf" {_AUC}", re.I)
_NOT_A_RESULT = re.compile(
    r"\b(?:if|suppos\w+|assum\w+|imagin\w+|say|could|might|should|hop\w+|hypothe\w+|example|e\.g"
    r"|true|null|power\w*|simulat\w+|chance|perfect|typical\w*|usual\w*|often"
    r"|differen\w+|gain|change|increase|error|margin|width)\b",
    re.I,
)
# As in "an AUC of 0.80 means that" and "an AUC of 0.80 or more".
_GENERAL = re.compile(r" (?:is|means|indicates|implies|corresponds|counts|or|and above)\b")


def unmatched_aucs(site: Site, pages: list[Page], findings: list[Finding]) -> list[Problem]:
    """Find typed AUCs that match no value. `findings` are the numbers that do match one."""
    matched = {(f.source.name, f.mention.line, f.mention.start) for f in findings}
    doubts = {}
    for page in pages:
        aucs = _aucs(site, page)
        for source in prose_files(page) if aucs else []:
            for mention in filter(_is_called_the_auc, mentions(source)):
                position = source.name, mention.line, mention.start
                if any(map(mention.rounds, aucs)):
                    matched.add(position)
                message = (
                    f"the typed number {mention.text} is called the AUC, but matches none that "
                    "this page computes or quotes. Use an inline value, or if you mean it, write "
                    f"{mention.text}{MARK}."
                )
                doubts[position] = Problem(Place(source.name, mention.line + 1), message)
    return [doubt for position, doubt in doubts.items() if position not in matched]


def list_doubts(doubts: list[Problem], *, markdown: bool) -> str:
    """Write the list of doubtful numbers that ends the report of `roc-docs check`."""
    if markdown:
        return render("markdown/doubts.md.jinja", doubts=doubts)
    return "\n".join(["Worth a look, though it does not fail the check:", *map(str, doubts)])


def _aucs(site: Site, page: Page) -> list[Value]:
    aucs = []
    for block in blocks_of(site, page):
        with suppress(ProblemError):
            aucs += [
                value
                for name, value in site.values(block).items()
                if measure_of(name) == "auc" or "auc" in re.split("[._]", name)
            ]
    return aucs


def _is_called_the_auc(mention: Mention) -> bool:
    if mention.is_whole or mention.digits < 2 or not 0 < mention.number <= 1:
        return False
    before, after = (re.sub(r"[*_$]", "", text) for text in (mention.before, mention.after))
    opens_an_auc_cell = not before.strip() and any(
        re.fullmatch(rf"[\s*_]*{_AUC}[\s*_]*(?:\(.*\))?\s*", heading, re.I)
        for heading in mention.headings.split("|")
    )
    is_named = _NAMED_BEFORE.search(before) or _NAMED_AFTER.match(after) or opens_an_auc_cell
    is_general = re.search(r"\ban \S+ of $", before, re.I) and _GENERAL.match(after)
    is_hypothetical = mention.is_planned or is_general or _NOT_A_RESULT.search(mention.context)
    return bool(is_named) and not (is_hypothetical or mention.is_cited or mention.has_unit)
