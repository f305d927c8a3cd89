"""Check a follow-up study for what its reader should be told."""

from roc_engine.authoring import SMALL_GROUP, Findings, verdict
from roc_engine.methods.time_dependent import accuracy
from roc_engine.methods.time_dependent.cohort import Cohort
from roc_engine.methods.time_dependent.drawing import known_rows
from roc_engine.methods.time_dependent.keys import TimeDependentKeys
from roc_engine.stats.coarsening import note_withheld, withheld
from roc_engine.stats.horizon import Horizon
from roc_engine.stats.independence import independent_units


def check(findings: Findings, cohort: Cohort, keys: TimeDependentKeys) -> None:
    """Warn of a score that seems to run the other way."""
    for score in cohort.scores:
        curve = score.sample.curve
        names = [f"at.{name}.auc" for name in keys.named_horizons]
        areas = [findings.values[curve.prefix + name].value for name in names]
        if all(area is None for area in areas):
            continue
        highs = [findings.values[f"{curve.prefix}{name}.high"].value for name in names]
        is_reversed = 0 in areas or any(isinstance(high, float) and high < 0.5 for high in highs)
        other = "lower" if score.sample.direction == "higher" else "higher"
        fact = f"An AUC is clearly below 0.5: in these data, cases have {other} scores."
        advice = "Check the direction and which outcome is the event; neither is flipped for you."
        passed = "No AUC is clearly below 0.5."
        findings.notes.append(verdict("direction", curve, is_reversed, fact, passed, advice=advice))


def check_horizon(findings: Findings, cohort: Cohort, horizon: Horizon, when: str) -> None:
    """Warn of a horizon without estimates, or with rough ones."""
    why = accuracy.why_undefined(horizon)
    if why is accuracy.PAST_FOLLOW_UP:
        text = f"Nobody is followed beyond {when}, so nothing is estimated at that horizon."
        findings.note("past-follow-up", text)
        return
    if why:
        text = f"Nobody has had the event by {when}, so nothing is estimated at that horizon."
        findings.note("no-event", text)
        return
    if horizon.dependent_sets and not horizon.cox:
        findings.note(
            "censoring",
            f"The scores all but fix who is censored before {when}, and when. No weights can make "
            "up for that, so the estimates describe only the kind of participants who stayed.",
        )
    # Those still followed carry the weight of all who were censored, however many controls count.
    groups = {"with the event": horizon.is_case, "followed to it": horizon.is_followed}
    small = []
    for state, rows in groups.items():
        if (size := independent_units(rows, cohort.clusters)) <= SMALL_GROUP:
            one, many = (
                ("participant", "participants")
                if cohort.clusters is None
                else ("cluster", "clusters")
            )
            small.append(f"{size} {one if size == 1 else many} {state}")
    if small:
        text = f"The estimates at {when} are rough: that horizon has only {' and '.join(small)}."
        findings.note("small-group", text)
    else:
        text = f"Over {SMALL_GROUP} have the event by {when}, and over {SMALL_GROUP} reach it."
        findings.note("small-group", text, "passed")
    if reason := withheld(known_rows(horizon, cohort.scores[0])):
        note_withheld(findings, "", f"the ROC curve at {when}", reason)
