"""Name each term's values."""

from collections.abc import Iterable

from roc_engine.authoring import Term, curve_names


def term_names(terms: Iterable[Term]) -> dict[Term, str]:
    """Return each term's NAME in `coefficient.NAME`.

    >>> terms = [Term("CA-125", is_log=True), Term("age", level="<50"), Term("age", level="≥50")]
    >>> list(term_names(terms).values())
    ['log_CA_125', 'age.lt_50', 'age.ge_50']
    """
    by_predictor: dict[str, list[Term]] = {}
    for term in terms:
        by_predictor.setdefault(term.predictor, []).append(term)
    names: dict[Term, str] = {}
    stems = curve_names(by_predictor, "predictors", "Rename the column.")
    for stem, own in zip(stems, by_predictor.values(), strict=True):
        if levels := [term.level for term in own if term.level is not None]:
            ends = curve_names(levels, "predictors", f"Rename that level of `{own[0].column}`.")
            names |= {term: f"{stem}.{end}" for term, end in zip(own, ends, strict=True)}
        else:
            names[own[0]] = stem
    return names
