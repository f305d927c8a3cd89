"""A sample size justification, as a protocol or a paper would give it."""

from collections.abc import Iterator

from roc_docs_plugin.api import chance, joined, percent, reporting
from roc_docs_plugin.methods.sample_size import wording
from roc_docs_plugin.methods.sample_size.wording import Plan


def _rates(plan: Plan) -> list[str]:
    return [name for name in ("sensitivity", "specificity") if f"{name}.width" in plan]


def _estimated(plan: Plan) -> str:
    if plan.keys.against:
        return "the difference between two areas under the ROC curve (AUCs)"
    return "the area under the ROC curve (AUC)" if plan.keys.auc else joined(_rates(plan))


def _methods(plan: Plan) -> Iterator[str]:
    keys = plan.keys
    interval = f"{percent(keys.level)} confidence interval (CI)"
    goals = [f"{percent(keys.power)} power"] if keys.power else []
    if keys.width:
        goals.append(f"a {interval} no wider than {plan.bounded('target.width')}")
    if goals:
        yield f"We chose the sample size to give {joined(goals)} for {_estimated(plan)}."
    else:
        yield f"We calculated how precisely the study would estimate {_estimated(plan)}."
    yield f"We assumed {wording.assumptions(plan)}."
    if keys.against:
        yield f"Power is for DeLong's {wording.significance_test(plan)}."
    elif keys.auc:
        yield (
            f"Power is for a {wording.significance_test(plan)} against an AUC of {chance()}, "
            "and the calculation used Obuchowski's variance."
        )
    else:
        yield "The calculation used Wilson score intervals."
    if keys.cluster_size:
        yield f"We allowed for clustering with a design effect of {plan.text('design_effect', 2)}."


def _results(plan: Plan) -> Iterator[str]:
    keys = plan.keys
    clusters = f", in {plan.text('clusters')} clusters" if "clusters" in plan else ""
    size = (
        f"{plan.text('cases')} {plan.cases} and {plan.text('controls')} {plan.controls} "
        f"({plan.text('n')} in all{clusters})"
    )
    interval = plan.ci if keys.width else f"{percent(keys.level)} confidence interval"
    if keys.auc:
        of = "the difference" if keys.against else "the AUC"
        achieved = (
            f"the power is {plan.text('power')}, and the expected width of the {interval} for "
            f"{of} is {plan.text('width')}"
        )
    else:
        widths = [f"{plan.text(f'{name}.width')} for {name}" for name in _rates(plan)]
        achieved = f"the expected width of the {interval} is {joined(widths)}"
    if keys.cases:
        yield f"With {size}, {achieved}."
    else:
        yield f"The study needs {size}. At that size, {achieved}."
    if any(note.code == "small-group" and note.severity == "warning" for note in plan.record.notes):
        yield "These large-sample formulas are only approximate for groups this small."


REPORT = reporting.report_output(_methods, _results)
