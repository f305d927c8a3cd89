"""The phrases for an ROC analysis' tests of two or more curves."""

from msgspec import Struct

from roc_docs_plugin.api import (
    by_label,
    differences,
    grouping,
    is_clustered,
    joined,
    subgroups,
    weighting,
    worded,
)
from roc_docs_plugin.methods.roc.wording import Analysis, Cut, cuts, repeats, used
from roc_engine.authoring import Margins, equal_sets, group_name, identifier, is_crossed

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
    def repeats_choice(self) -> bool:
        """Tell whether its tests allow for the choice of the cut-offs."""
        analysis, name = self.first.analysis, f"{self.prefix}method"
        return name in analysis and analysis.text(name) == "bootstrap"

    @property
    def ignores_choice(self) -> bool:
        analysis, name = self.first.analysis, f"{self.prefix}method"
        is_tested = name not in analysis or analysis.text(name) != "none"
        return self.is_chosen and is_tested and not self.repeats_choice

    @property
    def conditions(self) -> str:
        distinct = list(dict.fromkeys([self.first.condition, self.second.condition]))
        return worded(joined(distinct), *distinct)


def cut_pairs(analysis: Analysis, pair: differences.Pair) -> list[CutPair]:
    others = {cut.name: cut for cut in cuts(analysis, pair.second)}
    return [
        CutPair(f"{pair.prefix}at.{identifier(cut.name)}.", cut, others[cut.name])
        for cut in cuts(analysis, pair.first)
        if cut.name in others
    ]


def has_test(analysis: Analysis) -> bool:
    """Tell whether any pair of curves can be compared. A model in its own rows cannot."""
    names = (f"{pair.prefix}difference" for pair in differences.pairs(analysis))
    return any(analysis.number(name) is not None for name in names)


def compares_at_cutoffs(analysis: Analysis) -> bool:
    """Tell whether differences at cut-offs print unasked: only if the block speaks of them."""
    margin = analysis.keys.margin
    names_a_rate = isinstance(margin, Margins) and bool(margin.sensitivity or margin.specificity)
    return analysis.gives_cutoffs or names_a_rate


def choice_test(analysis: Analysis) -> str:
    """Name the test at chosen cut-offs, after "by"."""
    resamples = repeats(analysis, analysis.curves[0])
    return f"a t test and interval from {resamples}, in each of which the choice was repeated"


def margin_test(repeats_choice: bool) -> str:
    """Name the test of non-inferiority at cut-offs, if it is not that of fixed ones."""
    return "a score test, and at a chosen cut-off by the bootstrap too" if repeats_choice else ""


def comparison_method(analysis: Analysis) -> str:
    """Name each pair's test of the AUCs, after "by"."""
    test = "Obuchowski's test for clustered data" if is_clustered(analysis) else "DeLong's test"
    if analysis.keys.folds:
        test = "a Wald test with LeDell's variance"
        if analysis.keys.interval == "auto":
            test += " and Nadeau and Bengio's correction"
    combined = "Newcombe's combination of the two AUCs' limits"
    words = {
        "delong-newcombe": f"{test} on Student's t, its interval widened to {combined}",
        "newcombe": f"a test and interval from {combined}",
    }
    if is_clustered(analysis) and analysis.keys.interval == "auto":
        test += " on Student's t"
    if weighting.is_weighted(analysis):
        test = f"a t test with {weighting.variance(analysis)}"
    methods = {
        differences.in_words(analysis, pair): words.get(
            used(analysis, f"{pair.prefix}difference.method"), test
        )
        for pair in differences.pairs(analysis)
        if analysis.number(f"{pair.prefix}difference") is not None
    }
    others = {pair: method for pair, method in methods.items() if method != test}
    named = by_label(methods)
    if 0 < len(others) < len(methods):
        which = f" for {joined(list(others))}" if len(set(others.values())) == 1 else ""
        named = f"{test}, but by {by_label(others)}{which}"
    return f"{named} ({joined(differences.designs(analysis))}; two-sided)"


def figure_test(analysis: Analysis) -> str:
    """Complete "the p-value is from …", or say nothing if the figure shows none."""
    if not has_test(analysis):
        return ""
    if len(pairs := differences.pairs(analysis)) == 1:
        return comparison_method(analysis) + compared_rows(analysis, pairs[0].prefix)
    if "all_equal.p" not in analysis:
        return ""
    author = "Obuchowski's" if is_clustered(analysis) else "DeLong's"
    if analysis.keys.folds or weighting.is_weighted(analysis):
        author = "a Wald"
    return f"{author} χ² test that all the AUCs are equal{compared_rows(analysis, 'all_equal.')}"


def equality_tests(analysis: Analysis) -> dict[str, str]:
    """Map the prefix of each test of three or more curves to the AUCs that it is about."""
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


def all_equal(analysis: Analysis, prefix: str = "all_equal.") -> str:
    form = {"logit": ", on the logit scale", "f": ", by the F distribution"}
    how = form.get(used(analysis, f"{prefix}method"), "") if analysis.number(f"{prefix}p") else ""
    return subgroups.chi_squared(analysis, prefix) + how + compared_rows(analysis, prefix)


def compared_rows(analysis: Analysis, prefix: str) -> str:
    """Give a test's own number of participants, where scores may each have others."""
    if not differences.uses_shared_rows(analysis):
        return ""
    people = analysis.people(f"{prefix}n")
    if grouping.split_by(analysis):
        return f", in {people}"
    which = "every score" if prefix == "all_equal." else "both scores"
    return f", in the {people} with {which}"
