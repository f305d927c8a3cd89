"""Write the paragraphs that a paper needs. They say only what the block stated."""

from collections.abc import Iterator

from roc_docs_plugin.api import (
    Pair,
    Prose,
    constant,
    differences,
    exclusions,
    grouping,
    indeterminate,
    measures,
    noninferiority,
    percent,
    weighting,
)
from roc_docs_plugin.methods.roc import adjusted, bands, comparing, legend, subgroups, wording
from roc_docs_plugin.methods.roc.wording import Analysis, Cut
from roc_engine.authoring import Curve


def report(analysis: Analysis) -> list[Prose]:
    results = [list(_results(analysis, curve)) for curve in analysis.curves]
    if any(note.code == "chosen-cutoff" for note in analysis.record.notes):
        which = "Uncorrected estimates" if _is_corrected(analysis) else "Estimates"
        results[-1].append(
            f"{which} at a cut-off chosen from these data are likely to be optimistic."
        )
    compared = [list(_comparison(analysis, pair)) for pair in differences.pairs(analysis)]
    at_cuts = (cuts for pair in differences.pairs(analysis) for cuts in _cut_pairs(analysis, pair))
    if any(cuts.ignores_choice for cuts in at_cuts):
        compared[-1].append(comparing.CHOSEN_CUTOFFS)
    for prefix, which in comparing.equality_tests(analysis).items():
        test = comparing.all_equal(analysis, prefix)
        compared[-1].append(f"The test that {which} are equal gave {test}.")
    parts = [list(_methods(analysis)), *_in_paragraphs(results), *_in_paragraphs(compared)]
    paragraphs = [" ".join(filter(None, sentences)) for sentences in parts]
    return [Prose("Methods and results", list(filter(None, paragraphs)))]


def _is_corrected(analysis: Analysis) -> bool:
    return any(cut.is_corrected for cut in wording.cuts(analysis))


def _in_paragraphs(topics: list[list[str]]) -> list[list[str]]:
    """Make a paragraph of each curve or pair, unless each has only one sentence."""
    if all(len(sentences) == 1 for sentences in topics[:-1]):
        return [[sentence for sentences in topics for sentence in sentences]]
    return topics


def _methods(analysis: Analysis) -> Iterator[str]:
    keys, first = analysis.keys, analysis.curves[0]
    yield f"We assessed {grouping.subjects(analysis)}."
    yield measures.study_words(analysis)
    yield from exclusions(analysis)
    yield from (note.text for note in analysis.record.notes if note.code == "group-left-out")
    yield from weighting.methods(analysis)
    yield wording.directions(analysis)
    mean = f" as its mean over {wording.folds(analysis)}" if keys.folds else ""
    yield (
        f"We estimated the area under the empirical ROC curve (AUC){mean}, with a "
        f"{percent(keys.level)} confidence interval (CI) by {wording.auc_methods(analysis)}."
    )
    yield from adjusted.methods(analysis)
    if keys.band == "simultaneous":
        yield f"We drew {legend.simultaneous_band(analysis)}."
    if keys.partial:
        yield f"Intervals for the partial AUC are by {wording.partial_methods(analysis)}."
    if keys.smooth:
        yield f"We also fitted a binormal curve by {wording.binormal_method(analysis)}."
    if any(cut.exists for cut in wording.cuts(analysis)):
        yield from wording.pooled_cutoffs(analysis)
        yield from measures.method_sentences(analysis)
        yield from indeterminate.methods(analysis)
    if _is_corrected(analysis):
        repeats = wording.optimism_method(analysis, first)
        yield f"To correct a chosen cut-off for optimism, we repeated the choice in {repeats}."
    if keys.subgroups:
        yield subgroups.method_sentence(analysis)
    if analysis.several:
        if comparing.has_test(analysis):
            yield f"We compared AUCs by {comparing.comparison_method(analysis)}."
        at_cuts = [
            cuts for pair in differences.pairs(analysis) for cuts in _cut_pairs(analysis, pair)
        ]
        if not all(cuts.repeats_choice for cuts in at_cuts):
            yield from differences.methods(analysis)
        if any(cuts.repeats_choice for cuts in at_cuts):
            yield f"At chosen cut-offs, we compared accuracy by {comparing.choice_test(analysis)}."
        if at_cuts:
            test = comparing.margin_test(any(cuts.repeats_choice for cuts in at_cuts))
            yield from noninferiority.methods(analysis, at_cuts[0].prefix, test)
        yield from differences.adjustments(analysis)
    yield f"The analysis used roc-docs {analysis.record.engine}."


def _results(analysis: Analysis, curve: Curve) -> Iterator[str]:
    yield from _areas(analysis, curve)
    for cut in wording.cuts(analysis, curve):
        yield from _cutoff(analysis, cut)
    yield from bands.sentences(analysis, curve)
    yield from subgroups.sentences(analysis, curve)


def _areas(analysis: Analysis, curve: Curve) -> Iterator[str]:
    prefix = curve.prefix
    opening = f"For {grouping.mention(analysis, curve)}, the" if analysis.several else "The"
    sentence = f"{opening} AUC was {analysis.estimate(prefix + 'auc')}"
    clipped = wording.clipping(analysis, curve)
    yield f"{sentence}, with the {clipped}." if clipped else f"{sentence}."
    yield from weighting.uncorrected(analysis, prefix, ["auc"])
    yield from adjusted.findings(analysis, curve)
    if analysis.keys.partial:
        yield (
            f"The partial AUC for {wording.partial_range(analysis)} was "
            f"{analysis.estimate(prefix + 'partial_auc')}; standardized, it was "
            f"{analysis.estimate(prefix + 'partial_auc.standardized')}."
        )
    if analysis.keys.smooth:
        yield f"The AUC of the binormal curve was {analysis.estimate(prefix + 'smooth.auc')}."


def _how_set(cut: Cut) -> str:
    if not cut.criterion:
        return "" if cut.origin == "given" else f", {cut.origin}"
    there = ", where it had" if cut.origin.startswith("carried") else " for"
    return f", {cut.origin}{there} the {cut.criterion}"


def _cutoff(analysis: Analysis, cut: Cut) -> Iterator[str]:
    def estimate(name: str) -> str:
        return analysis.estimate(cut.prefix + name)

    if not cut.exists:
        yield f"The cut-off for the {cut.criterion} was {estimate('threshold')}."
        return
    rates = measures.rates_words(analysis, cut.prefix)
    yield f"At a cut-off of {cut.condition}{_how_set(cut)}, {rates}."
    yield measures.predictive_sentence(analysis, cut.prefix)
    yield from cut.uncorrected()
    if cut.is_corrected:
        corrected = measures.rates_words(analysis, f"{cut.prefix}corrected.")
        if f"{cut.prefix}corrected.ppv" in analysis:
            ppv, npv = estimate("corrected.ppv"), estimate("corrected.npv")
            corrected += f"; the PPV was {ppv} and the NPV {npv}"
        yield f"Corrected for optimism, {corrected}."
    yield from indeterminate.findings(analysis, cut.curve, cut.prefix)


def _cut_pairs(analysis: Analysis, pair: Pair) -> list[comparing.CutPair]:
    return comparing.cut_pairs(analysis, pair) if comparing.compares_at_cutoffs(analysis) else []


def _comparison(analysis: Analysis, pair: Pair) -> Iterator[str]:
    def p(test: str) -> str:
        return differences.p_values(analysis, pair.prefix + test)

    keys, between = analysis.keys, differences.in_words(analysis, pair)
    difference = analysis.estimate(f"{pair.prefix}difference")
    if analysis.number(f"{pair.prefix}difference") is None:
        yield f"The difference in AUC, {between}, was {difference}."
        return
    yield f"The difference in AUC, {between}, was {difference}, {p('')}."
    if "margin" in analysis:
        test = (
            f"A one-sided test of non-inferiority, with a margin of {analysis.bounded('margin')},"
        )
        yield f"{test} gave {p('noninferiority.')}."
    if keys.partial:
        difference = analysis.estimate(f"{pair.prefix}partial.difference")
        yield f"The difference in partial AUC was {difference}, {p('partial.')} (bootstrap)."
    if keys.permutation:
        test = (
            f"Venkatraman's test of the whole curves, with {constant(keys.resamples)} permutations,"
        )
        yield f"{test} gave {p('permutation.')}."
    for cuts in _cut_pairs(analysis, pair):
        if cuts.first.exists and cuts.second.exists:
            chosen = ", chosen from these data" if cuts.is_chosen else ""
            found = differences.findings(analysis, cuts.prefix)
            yield f"At {cuts.conditions}{chosen}, the absolute difference was {found}."
            yield from noninferiority.findings(analysis, pair, cuts.prefix)
