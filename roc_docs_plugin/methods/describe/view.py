"""Make Table 1 and its paragraph, for `method: describe`."""

from collections.abc import Iterator

from roc_docs_plugin.api import (
    Cell,
    Output,
    Prose,
    Table,
    View,
    capitalized,
    exclusions,
    grouping,
    interval_text,
    joined,
    weighting,
    worded,
)
from roc_docs_plugin.methods.describe.columns import (
    MEAN,
    Analysis,
    Described,
    described,
    groups_of,
    split_by,
    statistics_of,
)

_INDENT = "\N{EM SPACE}"


def _reason(analysis: Analysis, names: list[str]) -> str | None:
    return next(filter(None, (analysis.record.values[name].reason for name in names)), None)


def _measured(analysis: Analysis, prefix: str, column: Described) -> Cell:
    centre, *spread = statistics_of(analysis, prefix, column)
    names = [f"{prefix}{column.name}.{each}" for each in column.statistics]
    numbers = dict(zip(column.statistics, [centre, *spread], strict=True))
    if why := _reason(analysis, names[:1]):
        return Cell(worded(centre, **numbers), reason=why)
    if why := _reason(analysis, names[1:]):
        return Cell(worded(centre, **numbers), _lacking(analysis, names[1:], spread), why)
    return Cell(worded(f"{centre} ({_spread(spread)})", **numbers))


def _spread(texts: list[str]) -> str:
    """Return an SD or two quartiles, without a style's brackets, as they get parentheses."""
    return texts[0] if len(texts) == 1 else interval_text(*texts).strip("[]")


def _lacking(analysis: Analysis, names: list[str], texts: list[str]) -> str:
    """Return the word that prints in place of the first of these that has no value."""
    pairs = zip(names, texts, strict=True)
    return next(str(text) for name, text in pairs if _reason(analysis, [name]))


def _counted(analysis: Analysis, name: str) -> Cell:
    count = analysis.text(f"{name}.n")
    share, value = analysis.text(f"{name}.share"), analysis.record.values[f"{name}.share"]
    if (why := _reason(analysis, [f"{name}.n"])) or (value.reason and not value.withheld):
        return Cell(worded(count, n=count), reason=why)
    if value.withheld:
        return Cell(worded(count, n=count), f"% {share}", value.reason)
    return Cell(worded(f"{count} ({share})", n=count, share=share))


def _has_differences(analysis: Analysis) -> bool:
    """Tell whether standardized differences are asked for, and the gate left both groups."""
    return analysis.keys.standardized and len(analysis.curves) == 2


def _rows(analysis: Analysis, column: Described, prefixes: list[str]) -> Iterator[list[Cell]]:
    def difference(name: str = "") -> list[Cell]:
        if not _has_differences(analysis):
            return []
        # One decimal suits a mean, but would hide whether a difference is above the usual 0.1.
        # Decimals beyond three are added to the table's `digits`.
        decimals = 5 - digits if (digits := analysis.style.digits) in (0, 1) else 2
        return [analysis.cell(f"{name}.smd", decimals) if name else Cell("")]

    heading = column.label if column.keeps_case else capitalized(column.label)
    if column.statistics:
        heading += f" ({column.unit})" if column.unit else ""
        summary = "mean (SD)" if column.statistics == MEAN else "median (quartiles)"
        cells = (_measured(analysis, prefix, column) for prefix in prefixes)
        yield [Cell(f"{heading}, {summary}"), *cells, *difference(column.name)]
    else:
        yield [Cell(f"{heading}, n (%)"), *(Cell("") for _ in prefixes), *difference()]
    for level, label in column.levels.items():
        counts = (_counted(analysis, f"{prefix}{column.name}.{level}") for prefix in prefixes)
        yield [Cell(_INDENT + label), *counts, *difference(f"{column.name}.{level}")]
    if analysis.number(f"{column.name}.missing"):
        missing = (analysis.cell(f"{prefix}{column.name}.missing") for prefix in prefixes)
        cells = (Cell(worded(n.text, n=n.text), reason=n.reason) for n in missing)
        yield [Cell(f"{_INDENT}Missing"), *cells, *difference()]


def _notes(analysis: Analysis, columns: list[Described]) -> list[str]:
    notes = []
    if any(column.levels and analysis.number(f"{column.name}.missing") for column in columns):
        notes.append("Percentages are of those with a value.")
    if any("rare_levels" in column.levels for column in columns):
        notes.append(
            f"Levels that fewer than {analysis.keys.smallest_group} people have are counted "
            "together as rare, since the data are not published."
        )
    if "clusters" in analysis and not weighting.is_weighted(analysis):
        notes.append(
            f"Each observation counts once. They come from {analysis.text('clusters')} clusters."
        )
    return notes + exclusions(analysis)


def _named_groups(analysis: Analysis) -> list[str]:
    if analysis.keys.group is None and not analysis.keys.samples:
        return list(groups_of(analysis).values())
    return [grouping.group(analysis, curve) for curve in analysis.curves]


def _about_differences(analysis: Analysis) -> str:
    first, second = _named_groups(analysis)
    return (
        f"A standardized difference is the mean or proportion in {first} minus that in {second}, "
        "divided by the square root of the mean of their two variances."
    )


def _size(analysis: Analysis, prefix: str) -> str:
    size = analysis.text(f"{prefix}n")
    return f"n\xa0{size}" if analysis.number(f"{prefix}n") is None else f"n\xa0=\xa0{size}"


def summary(analysis: Analysis) -> list[Table]:
    columns, groups, by = described(analysis), groups_of(analysis), split_by(analysis)
    headings = {"": "All"} | {at: capitalized(label) for at, label in groups.items()}
    header = [f"{label} ({_size(analysis, at)})" for at, label in headings.items()]
    rows = [row for column in columns for row in _rows(analysis, column, list(headings))]
    caption = f"Characteristics of {analysis.labels.population or 'the participants'}"
    caption += f", by {by}" if by else ""
    notes = _notes(analysis, columns)
    if _has_differences(analysis):
        header.append("Standardized difference")
        notes.insert(0, _about_differences(analysis))
    return [Table("characteristics", caption, ["Characteristic", *header], rows, notes)]


def _in_words(analysis: Analysis, count: str, *, with_share: bool = False) -> str:
    """Return a count as a sentence has it, even if it is withheld."""
    if (value := analysis.record.values[count]).withheld:
        return value.text.replace("<", "fewer than ") if value.text else "a withheld number"
    return _counted(analysis, count.removesuffix(".n")).text if with_share else analysis.text(count)


def _sentence(analysis: Analysis, column: Described) -> str:
    if column.statistics:
        centre, *spread = statistics_of(analysis, "", column)
        names = [f"{column.name}.{each}" for each in column.statistics]
        text = f"The {column.statistics[0]} {column.label} was {centre}"
        if column.unit and not _reason(analysis, names[:1]):
            text += f" {column.unit}"
        if not _reason(analysis, names):
            text += f" ({'SD' if column.statistics == MEAN else 'quartiles'} {_spread(spread)})"
    else:
        counts = [
            f"{'a rare level' if level == 'rare_levels' else f'“{label}”'} in "
            + _in_words(analysis, f"{column.name}.{level}.n", with_share=True)
            for level, label in column.levels.items()
        ]
        text = f"{capitalized(column.label)} was {joined(counts) or 'never recorded'}"
    if analysis.number(missing := f"{column.name}.missing"):
        text += f", with {analysis.text(missing)} missing"
    return f"{text}."


def _differences(analysis: Analysis, columns: list[Described]) -> str:
    """Give the standardized differences in a sentence."""
    names = {}
    for column in columns:
        levels = {f".{at}": f" “{own}”" for at, own in column.levels.items() if at != "rare_levels"}
        for level, words in (levels if column.levels else {"": ""}).items():
            names[f"{column.name}{level}.smd"] = column.label + words
    each = [f"{analysis.text(name, 2)} for {words}" for name, words in names.items()]
    between = " minus ".join(_named_groups(analysis))
    return f"The standardized difference, {between}, was {joined(each) or 'withheld'}."


def report(analysis: Analysis) -> list[Prose]:
    columns, by = described(analysis), split_by(analysis)
    place = "in " if by or analysis.keys.samples else ""
    groups = zip(groups_of(analysis), _named_groups(analysis), strict=True)
    sizes = [f"{_in_words(analysis, f'{at}n')} {place}{name}" for at, name in groups]
    opening = f"There were {analysis.people('n')}"
    opening += f": {f'by {by}, ' if by else ''}{joined(sizes)}." if sizes else "."
    sentences = [opening, *(_sentence(analysis, column) for column in columns)]
    if _has_differences(analysis):
        sentences.append(_differences(analysis, columns))
    if any("withheld" in sentence for sentence in sentences):
        sentences.append("What is withheld would tell of a few people, whose data are private.")
    return [Prose("Methods and results", [" ".join(sentences + _notes(analysis, columns))])]


VIEW = View(
    {
        "summary": Output("Each column's summary, overall and in each group.", summary),
        "report": Output("The overall summaries in a paragraph.", report),
    },
    default=["summary"],
)
