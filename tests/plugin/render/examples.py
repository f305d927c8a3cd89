"""One figure of each kind, from made-up numbers."""

import math

from roc_docs_plugin.render.figures.chart import (
    CHANCE,
    Annotation,
    Area,
    Axis,
    Chart,
    Diamonds,
    FigureStyle,
    Line,
    Panels,
    Points,
    Region,
    Row,
    Rows,
    Rules,
)


def interval(estimate, low, high):
    return f"{estimate:.2f} ({low:.2f} to {high:.2f})"


def estimates(at, values, **more):
    middle, low, high = zip(*values, strict=True)
    return Points(middle, at, shape=1, x_low=low, x_high=high, **more)


def diamond(x, y, low, high, style=0):
    return Diamonds([x], [y], [low], [high], style)


def subgroups():
    values = [(0.86, 0.74, 0.93), (0.81, 0.72, 0.88), (0.7, 0.41, 0.9), (0.84, 0.77, 0.9)]
    names = ["Women", "Men", "<40", "40 and over, or of unknown age at the first visit"]
    rows = [Row(name, [str(40 * i + 31)], [interval(*values[i])]) for i, name in enumerate(names)]
    rows.insert(0, Row("Sex", right=["", "0.41"], kind="heading"))
    rows.insert(3, Row("Age", right=["", "0.03"], kind="heading"))
    rows.append(Row("Overall", ["262"], [interval(0.83, 0.78, 0.87)], "summary"))
    layers = [Rules(x=[0.83]), estimates([1, 2, 4, 5], values), diamond(0.83, 6, 0.78, 0.87)]
    axis = Rows(rows, "Subgroup", ["n"], ["AUC (95% CI)", "p"])
    return Chart("subgroups", "AUC by subgroup.", Axis("AUC", 0.5, 1), axis, layers)


def odds_ratios():
    values = [(1.8, 0.9, 3.6), (0.4, 0.05, 1.1), (12.0, 2.0, 72.0), (45.0, 25.0, 81.0)]
    names = ["Age, per 10 years", "ER+", "Smoker & drinker", "Mutation"]
    rows = [Row(name, right=[interval(*value)]) for name, value in zip(names, values, strict=True)]
    rows.append(Row("Pooled", right=[interval(9, 3, 27)], kind="summary"))
    layers = [Rules(x=[1]), estimates(range(4), values), diamond(9, 4, 3, 27, 1)]
    axis = Rows(rows, "Predictor", right=["Odds ratio (95% CI)"])
    return Chart("odds", "Odds ratios.", Axis("Odds ratio", 0.1, 20, log=True), axis, layers)


def paired_forests():
    def forest(name, shift):
        values = [(v, v - 0.16, v + 0.07) for v in (shift + 0.04 * (i * 3 % 7) for i in range(8))]
        rows = [
            Row(f"Lindqvist {2010 + i}", ["44", "13", "7", "145"], [interval(*value)])
            for i, value in enumerate(values)
        ]
        pooled = shift + 0.1, shift + 0.05, shift + 0.14
        rows.append(Row("Summary", right=[interval(*pooled)], kind="summary"))
        sizes = [0.4 + 0.25 * i for i in range(8)]
        layers = [estimates(range(8), values, sizes=sizes), diamond(pooled[0], 8, *pooled[1:])]
        axis = Rows(rows, "Study", ["TP", "FP", "FN", "TN"], [f"{name} (95% CI)"])
        return Chart(name, f"{name} by study.", Axis(name), axis, layers)

    return Panels("forests", "Accuracy.", [forest("Sensitivity", 0.65), forest("Specificity", 0.5)])


def summary_roc():
    def ellipse(size):
        turns = [i * math.tau / 60 for i in range(60)]
        x = [0.2 + size * math.cos(turn) for turn in turns]
        return x, [0.8 + 0.7 * size * math.cos(turn - 1) for turn in turns]

    layers = [
        CHANCE,
        Region(*ellipse(0.07), 1, "95% confidence region"),
        Region(*ellipse(0.24), 1, "95% prediction region", filled=False),
        Points([0.1, 0.3, 0.4], [0.62, 0.9, 0.7], 0, "Studies", sizes=[0.5, 4, 2]),
        Points([0.2], [0.8], 1, "Summary", 1, [0.7], [1.1], [0.12], [0.3]),
    ]
    notes = [
        Annotation(0.4, 0.7, "Lindqvist 2012"),
        Annotation(0.41, 0.7, "Okafor 2015, $5 & $6"),
        Annotation(1, 0, "I² = 40%"),
    ]
    x, y = Axis("1 − specificity", percent=True), Axis("Sensitivity", percent=True)
    return Chart("sroc", "Summary ROC plot.", x, y, layers, title="Summary ROC", annotations=notes)


def readers(look=FigureStyle()):  # noqa: B008
    x = [(i / 50) ** 2 for i in range(51)]
    layers = [Line(x, [v ** (0.1 + 0.08 * i) for v in x], i, f"Reader {i + 1}") for i in range(8)]
    layers.append(Area(x, [0] * 51, [v**0.1 for v in x], 0, "Area", hatched=True))
    layers.append(Area(x, [v**0.13 for v in x], [v**0.07 for v in x], 0, "Band"))
    x_axis, y_axis = Axis("1 − specificity"), Axis("Sensitivity")
    return Chart("readers", "ROC curves.", x_axis, y_axis, [CHANCE, *layers], look=look)


def all_figures():
    journal = readers(FigureStyle(85, 600, greyscale=True, decimal_mark="·"))
    charts = [readers(), summary_roc(), odds_ratios()]
    look = FigureStyle(colours=["#000000", "#cc0000"])
    panels = Panels("panels", "Three plots.", charts, title="All <three>", look=look)
    return [subgroups(), odds_ratios(), paired_forests(), summary_roc(), readers(), journal, panels]
