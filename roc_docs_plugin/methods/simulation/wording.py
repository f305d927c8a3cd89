"""The phrases that a simulation's tables, figures and paragraph share."""

from roc_docs_plugin.api import Subject, constant, percent
from roc_engine.authoring import Rule
from roc_engine.methods.simulation.keys import SimulationKeys

Repeats = Subject[SimulationKeys]


def study_size(repeats: Repeats) -> str:
    if "cases" not in repeats:
        return f"{repeats.people('n')} at a prevalence of {repeats.text('prevalence')}"
    cases = "case" if repeats.number("cases") == 1 else "cases"
    controls = "control" if repeats.number("controls") == 1 else "controls"
    return (
        f"{repeats.text('cases')} {repeats.labels.cases or cases} and "
        f"{repeats.text('controls')} {repeats.labels.controls or controls}"
    )


def studies(repeats: Repeats) -> str:
    return f"{constant(repeats.keys.repeats)} simulated studies of {study_size(repeats)}"


def cutoffs(repeats: Repeats) -> dict[str, str]:
    """Put each cut-off in words, by the prefix of its values."""
    return {f"at.{name}.": _cutoff(repeats, rule) for name, rule in repeats.keys.rules.items()}


def _cutoff(repeats: Repeats, rule: Rule) -> str:
    if isinstance(rule.value, int | float):
        value = constant(rule.value)
        return f"the fixed cut-off of {value} {repeats.labels.unit or ''}".strip()
    if rule.rule == "youden":
        return "the cut-off with the highest Youden's J"
    if rule.rule == "closest":
        return "the cut-off nearest the top left corner"
    if rule.sensitivity is not None:
        return f"the cut-off for a sensitivity of at least {percent(rule.sensitivity)}"
    if rule.specificity is not None:
        return f"the cut-off for a specificity of at least {percent(rule.specificity)}"
    cost = constant(rule.miss_cost or 0)
    at = f" at a prevalence of {percent(rule.prevalence)}" if rule.prevalence else ""
    alarms = "false alarm" if rule.miss_cost == 1 else "false alarms"
    return f"the cut-off with the lowest cost when a miss is worth {cost} {alarms}{at}"
