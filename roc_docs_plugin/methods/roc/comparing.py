"""The phrases for an ROC analysis' tests of two or more curves."""

from msgspec import Struct

from roc_docs_plugin.methods.roc.wording import Analysis, Cut, cuts
from roc_docs_plugin.render.views import differences, grouping
from roc_docs_plugin.render.views.measures import is_clustered
from roc_docs_plugin.render.views.subject import joined
from roc_engine.keys.names import identifier
from roc_engine.results.curves import equal_sets, group_name, is_crossed

CHOSEN_CUTOFFS = (
    "Tests at cut-offs chosen from these data ignore the choice, and find differences too often."
)


class CutPair(Struct, frozen=True):
    """One cut-off on two curves that are compared."""

    prefix: str
    first: Cut
    second: Cut

    @property
    def is_chosen(self) -> bool:
        return self.first.is_chosen or self.second.is_chosen

    @property
    def conditions(self) -> str:
        return joined(list(dict.fromkeys([self.first.condition, self.second.condition])))


def cut_pairs(analysis: Analysis, pair: differences.Pair) -> list[CutPair]:
    others = {cut.name: cut for cut in cuts(analysis, pair.second)}
    return [
        CutPair(f"{pair.prefix}at.{identifier(cut.name)}.", cut, others[cut.name])
        for cut in cuts(analysis, pair.first)
        if cut.name in others
    ]


def has_test(analysis: Analysis) -> bool:
    """False if no pair of curves can be compared, as nested models in their own rows cannot."""
    names = (f"{pair.prefix}difference" for pair in differences.pairs(analysis))
    return any(analysis.number(name) is not None for name in names)


def compares_at_cutoffs(analysis: Analysis) -> bool:
    """Not unasked at the default cut-offs, where the tests find differences far too often."""
    return analysis.gives_cutoffs


def comparison_method(analysis: Analysis) -> str:
    test = "Obuchowski's test for clustered data" if is_clustered(analysis) else "DeLong's test"
    if analysis.keys.folds:
        test = "a Wald test with LeDell's variance"
    return f"{test} ({joined(differences.designs(analysis))}; two-sided)"


def figure_test(analysis: Analysis) -> str:
    """Completes "the p-value is from …". Nothing if the figure shows none."""
    if not has_test(analysis):
        return ""
    if len(pairs := differences.pairs(analysis)) == 1:
        return comparison_method(analysis) + compared_rows(analysis, pairs[0].prefix)
    if "all_equal.p" not in analysis:
        return ""
    author = "Obuchowski's" if is_clustered(analysis) else "DeLong's"
    if analysis.keys.folds:
        author = "a Wald"
    return f"{author} χ² test that all the AUCs are equal{compared_rows(analysis, 'all_equal.')}"


def equality_tests(analysis: Analysis) -> dict[str, str]:
    """The prefix of each test of three or more curves, and which AUCs it is about."""
    tests = {}
    for name, members in equal_sets(analysis.curves).items():
        first, second = (analysis.curves[at] for at in members[:2])
        if not is_crossed(first):
            tests[f"{name}."] = "all the AUCs"
        elif group_name(first) == group_name(second):
            tests[f"{name}."] = f"all the AUCs in {grouping.group(analysis, first)}"
        else:
            tests[f"{name}."] = f"all the AUCs of {grouping.score(analysis, first)}"
    return tests


def chi_squared(analysis: Analysis, prefix: str) -> str:
    if analysis.number(f"{prefix}p") is None:
        return analysis.estimate(f"{prefix}p")
    df, statistic = analysis.text(f"{prefix}df"), analysis.text(f"{prefix}statistic", 2)
    return f"χ²({df}) = {statistic}, {analysis.p_value(f'{prefix}p')}"


def all_equal(analysis: Analysis, prefix: str = "all_equal.") -> str:
    return chi_squared(analysis, prefix) + compared_rows(analysis, prefix)


def compared_rows(analysis: Analysis, prefix: str) -> str:
    """A test's own number of rows, where scores may each have others."""
    if not differences.uses_shared_rows(analysis):
        return ""
    rows = analysis.text(f"{prefix}n")
    if grouping.split_by(analysis):
        return f", in {rows} rows"
    which = "every score" if prefix == "all_equal." else "both scores"
    return f", in the {rows} rows with {which}"
