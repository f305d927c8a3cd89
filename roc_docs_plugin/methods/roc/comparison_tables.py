"""The tables that compare curves."""

from msgspec.structs import replace

from roc_docs_plugin.api import (
    Cell,
    Table,
    constant,
    differences,
    grouping,
    noninferiority,
    plural,
    worded,
)
from roc_docs_plugin.methods.roc import comparing, wording
from roc_docs_plugin.methods.roc.wording import Analysis


def comparison(analysis: Analysis) -> list[Table]:
    more = at_cutoffs(analysis) if comparing.compares_at_cutoffs(analysis) else []
    return of_curves(analysis) + more


def at_cutoffs(analysis: Analysis) -> list[Table]:
    rows, notes, repeated = [], [], []
    for pair in differences.pairs(analysis):
        for cuts in comparing.cut_pairs(analysis, pair):
            detail = cuts.first.title
            if cuts.first.exists and cuts.second.exists:
                chosen = ", chosen from these data" if cuts.is_chosen else ""
                detail = worded(f"at {cuts.conditions}{chosen}", cuts.conditions)
                if cuts.ignores_choice:
                    notes = [comparing.CHOSEN_CUTOFFS]
            repeated.append(cuts.repeats_choice)
            rows.append((cuts.prefix, Cell(differences.heading(analysis, pair), detail)))
    method = comparing.choice_test(analysis) if any(repeated) else ""
    if method and not all(repeated):
        notes, method = [f"At chosen cut-offs, the differences were tested by {method}."], ""
    tables = differences.tables(analysis, rows, method)
    tables += noninferiority.tables(analysis, rows, comparing.margin_test(any(repeated)))
    return [replace(table, notes=[*notes, *table.notes]) for table in tables]


def of_curves(analysis: Analysis) -> list[Table]:
    if not analysis.several:
        return []
    keys, p = analysis.keys, analysis.style.p_letter
    notes = (
        [f"The AUCs were compared by {comparing.comparison_method(analysis)}."]
        if comparing.has_test(analysis)
        else []
    )
    if differences.uses_shared_rows(analysis):
        notes.append(
            f"Each pair uses the {plural(analysis.noun)} with both scores, so a difference need "
            "not equal that of the two AUCs."
        )
    for prefix, which in comparing.equality_tests(analysis).items():
        test = comparing.all_equal(analysis, prefix)
        notes.append(f"The test that {which} are equal gave {test}.")
    tables = [_table(analysis, "", f"Differences in AUC, with {analysis.ci}s", notes)]
    if "margin" in analysis:
        caption = f"Non-inferiority, with a margin of {analysis.bounded('margin')}"
        note = (
            f"The test is one-sided: a small {p} says that the first AUC is within the margin, or "
            "better."
        )
        tables.append(_table(analysis, "noninferiority", caption, [note]))
    if keys.partial:
        caption = f"Differences in partial AUC, {wording.partial_range(analysis)}"
        note = f"The SE is from {wording.bootstrap(analysis, analysis.curves[0])}."
        tables.append(_table(analysis, "partial", caption, [note]))
    if keys.permutation:
        note = f"The test is Venkatraman's, with {constant(keys.resamples)} permutations."
        tables.append(_table(analysis, "permutation", "Test that two curves are the same", [note]))
    return tables


def _table(analysis: Analysis, test: str, caption: str, notes: list[str]) -> Table:
    """Tabulate one kind of test for every pair, with first what a phone has room for."""
    pairs, under = differences.pairs(analysis), f"{test}." if test else ""
    columns = {
        "Difference": "difference" if test == "noninferiority" else f"{under}difference",
        "p": f"{under}p",
        **({"Holm's p": f"{under}p_holm"} if pairs[1:] else {}),
        "SE": f"{under}difference.se",
        "Statistic": f"{under}statistic",
    }
    columns = {
        heading: key for heading, key in columns.items() if pairs[0].prefix + key in analysis
    }
    rows: list[list[Cell | str]] = [
        [
            differences.heading(analysis, pair),
            *(analysis.cell(pair.prefix + key) for key in columns.values()),
            Cell(analysis.text(f"{pair.prefix}design"), analysis.people(f"{pair.prefix}n")),
        ]
        for pair in pairs
    ]
    name = f"{test}-comparison" if test else "comparison"
    return Table(
        name, grouping.caption(analysis, caption), ["Pair", *columns, "Design"], rows, notes
    )
