"""The view of `method: sample-size`."""

from roc_docs_plugin.api import (
    Axis,
    Cell,
    Chart,
    Layer,
    Line,
    Output,
    Points,
    Table,
    View,
    capitalized,
    chance,
    joined,
    measures,
    percent,
    worded,
)
from roc_docs_plugin.methods.sample_size import wording
from roc_docs_plugin.methods.sample_size.report import REPORT
from roc_docs_plugin.methods.sample_size.wording import Plan


def _assumptions(plan: Plan) -> str:
    return f"The calculation assumes {wording.assumptions(plan)}."


def _method(plan: Plan) -> str:
    keys = plan.keys
    if keys.auc is None:
        return "Widths are those of Wilson score intervals."
    test = wording.significance_test(plan)
    if keys.against:
        return f"Power is for DeLong's {test}, and the width is that of the difference."
    return (
        f"Power is for a {test} against an AUC of {chance()}. Obuchowski's variance is used, "
        "which errs towards a larger study if the score is continuous."
    )


def summary(plan: Plan) -> list[Table]:
    keys = plan.keys

    def size(group: str) -> Cell:
        exact = f"{group}.unrounded"
        if exact not in plan:
            return Cell(plan.text(group))
        text = plan.text(exact, 2)
        return Cell(plan.text(group), worded(f"{text} unrounded", unrounded=text))

    rows: list[list[Cell | str]] = [
        [capitalized(plan.cases), size("cases")],
        [capitalized(plan.controls), size("controls")],
    ]
    widths = [f"{name}.width" for name in ("sensitivity", "specificity")]
    headings = {"n": "In all", "clusters": "Clusters", "design_effect": "Design effect"}
    headings |= {"power": "Power"} | ({"width": f"Width of the {plan.ci}"} if keys.auc else {})
    headings |= {name: f"Width of the {plan.ci} for {name.partition('.')[0]}" for name in widths}
    rows += [[heading, plan.text(name)] for name, heading in headings.items() if name in plan]
    goals = [f"{percent(keys.power)} power"] if keys.power else []
    goals += [f"a {plan.ci} at most {plan.bounded('target.width')} wide"] if keys.width else []
    caption = f"Sample size for {joined(goals)}" if goals else "What this sample size achieves"
    return [
        Table("sample-size", caption, ["Plan", "Value"], rows, [_assumptions(plan), _method(plan)])
    ]


def curve(plan: Plan) -> list[Chart]:
    keys = plan.keys
    asked = [name for name in ("power", "width") if getattr(keys, name)]
    return [_chart(plan, name) for name in asked or ["power" if keys.auc else "width"]]


def _chart(plan: Plan, name: str) -> Chart:
    series, cases = plan.record.series["curve"], plan.number("cases") or 0
    end, achieved = series["cases"][-1], plan.number(name) or 0
    label = (
        f"{plan.text('cases')} {plan.cases} and {plan.text('controls')} {plan.controls}: "
        f"{name}\xa0{plan.text(name)}"
    )
    layers: list[Layer] = [
        Line(series["cases"], series[name]),
        Points([cases], [achieved], 0, label),
    ]
    if goal := getattr(plan.keys, name):
        words = percent(goal) if name == "power" else plan.bounded("target.width")
        layers.append(Line((0, end), (goal, goal), None, f"Target: {words}"))
    widest = "widest " if plan.keys.sensitivity and plan.keys.specificity else ""
    y = (
        Axis("Power")
        if name == "power"
        else Axis(f"Width of the {widest}{plan.ci}", 0, 3 * achieved, bounded=True)
    )
    description = f"{y.label} against the number of {plan.cases}. {label}."
    x = Axis(capitalized(plan.cases), 0, max(end, 8))
    return Chart(name, description, x, y, layers, [_assumptions(plan)], aspect=0.72)


VIEW = View(
    {
        "summary": Output("The size, with the power and width that it gives.", summary),
        "curve": Output("Power or width against the number of cases.", curve, ("curve",)),
        "report": REPORT,
        "checks": measures.CHECKS,
    },
    default=["summary", "curve"],
)
