"""Draw the flow of participants through each cut-off."""

from msgspec.structs import replace

from roc_docs_plugin.api import Flow, Split, diagrams, grouping
from roc_docs_plugin.methods.roc import wording
from roc_docs_plugin.methods.roc.wording import Analysis, Cut

_OPPOSITE = {"≥": "<", "≤": ">"}


def flow(analysis: Analysis) -> list[Flow]:
    flows = diagrams(
        analysis, lambda curve: [_split(cut) for cut in wording.cuts(analysis, curve) if cut.exists]
    )
    cuts = wording.cuts(analysis)
    remarks = dict.fromkeys([*filter(None, map(_remark, cuts)), *wording.corrections(cuts)])
    return [replace(each, remarks=[*remarks, *each.remarks]) for each in flows]


def _split(cut: Cut) -> Split:
    score, positive = grouping.measured(cut.analysis, cut.curve), cut.condition
    negative = _OPPOSITE[positive[0]] + positive[1:]
    title = f"Cut-off: {cut.title}" if cut.title else f"Cut-off {positive}"
    return Split(cut.prefix, title, f"{score} {positive}", f"{score} {negative}")


def _remark(cut: Cut) -> str:
    whose = f" for {grouping.mention(cut.analysis, cut.curve)}" if cut.analysis.several else ""
    if not cut.exists:
        name = f" “{cut.title}”" if cut.title else ""
        return f"The cut-off{name}{whose} is {cut.analysis.estimate(cut.prefix + 'threshold')}."
    return "" if cut.origin == "given" else f"The cut-off {cut.condition}{whose} was {cut.origin}."
