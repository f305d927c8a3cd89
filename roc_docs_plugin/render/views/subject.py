"""All that a view may know of a block: its keys and its record, and never its rows."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Generic, TypeVar

from msgspec import Struct, field

from roc_docs_plugin.config.presentation import FigureKeys, Labels, OutputKeys, TableLook
from roc_docs_plugin.config.style import Style
from roc_docs_plugin.render.figures.chart import Figure
from roc_docs_plugin.render.views.citing import Cited, Drawn
from roc_docs_plugin.render.views.formatting import constant, percent, tabled, with_limits
from roc_docs_plugin.render.views.parts import Cell, Table
from roc_docs_plugin.render.views.typesetting import (
    Printed,
    interval_text,
    numbers_in,
    typeset_note,
    without_zero,
    worded,
)
from roc_engine.keys.declaring import Keys
from roc_engine.keys.spelling import loose_name, meaning, tidy
from roc_engine.results.curves import group_label, group_name, is_crossed, score_name
from roc_engine.results.record import Curve, Record

K = TypeVar("K", bound=Keys)


def joined(words: list[str], conjunction: str = "and") -> str:
    """Join words as `a, b and c`."""
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capitalized(text: str) -> str:
    """Begin with a capital, unless the first word has its own idea of case: `pH`, `p53`."""
    first = text.split(" ")[0]
    is_word = first.islower() and not re.search(r"[\d_]", first)
    return text[:1].upper() + text[1:] if is_word else text


def counted(count: str, noun: str) -> str:
    """Write a printed count with its noun: `1 participant`, `12 studies`."""
    return worded(f"{count} {noun if count == '1' else plural(noun)}", count)


def plural(noun: str) -> str:
    return re.sub("(?<![aeiou])y$", "ie", noun) + "s"


def in_quotes(level: str) -> str:
    """Put a column's level in quotation marks, unless it is a number or a range."""
    return f"“{level}”" if level[:1].isalpha() else level


def with_unit(number: str, unit: str) -> str:
    """Write `18 years`, or `1 year`."""
    is_one = number == "1" and re.fullmatch("(year|month|week|day|hour|minute|point)s", unit)
    return f"{number} {unit[:-1] if is_one else unit}".strip()


def qualified(name: str, curve: Curve) -> str:
    """Add "(apparent)" to the name of a model in its own rows."""
    return f"{name} (apparent)" if curve.is_apparent else name


def of_column(words: Mapping[str, str], column: str) -> str:
    """Look up a column's words, matching its name as loosely as a block's other keys do."""
    alike = (own for name, own in words.items() if loose_name(name) == loose_name(column))
    return words.get(column) or next(alike, "")


def _short_name(curve: Curve) -> str:
    return curve.name if curve.label == curve.score else score_name(curve)


class Subject(Struct, Generic[K], frozen=True):
    keys: K
    record: Record
    labels: Labels
    figure: FigureKeys
    table: TableLook = field(default_factory=TableLook)  # for the output that is being made
    outputs: Mapping[str, OutputKeys] = field(default_factory=dict)
    style: Style = field(default_factory=Style)
    borrowed: Sequence[Figure | Table] = ()  # other blocks' parts, for a view that joins them
    gives_cutoffs: bool = False  # itself or by `from`, rather than leaving them to the default

    def __contains__(self, name: str) -> bool:
        return name in self.record.values

    @property
    def curves(self) -> list[Curve]:
        return self.record.curves

    @property
    def several(self) -> bool:
        return len(self.curves) > 1

    @property
    def ci(self) -> str:
        """Write `95% CI`."""
        return f"{percent(getattr(self.keys, 'level', 0.95))} CI"

    @property
    def cases(self) -> str:
        return self.labels.cases or "cases"

    @property
    def controls(self) -> str:
        return self.labels.controls or "controls"

    def number(self, name: str) -> float | None:
        """Return a value to draw or to decide by. A private score must be drawn as it is given."""
        value = self.record.values[name]
        # A score that no part prints still exists.
        number = math.nan if value.is_unprinted else value.plain
        if number is None or isinstance(number, str):
            return None
        if not isinstance(value, Cited) or not value.is_on_scale:
            return number
        drawn = Drawn(number)
        drawn.text = tabled(value)
        return drawn

    def text(self, name: str, decimals: int = 3) -> str:
        values = self.record.values
        return tabled(values[name], decimals, with_limits(values, name))

    @property
    def noun(self) -> str:
        """Say what one row of the data is."""
        nouns = {"reader": "reading", "cluster": "observation"}
        if self.record.method == "meta-analysis":
            return "study"
        return next((nouns[key] for key in nouns if getattr(self.keys, key, None)), "participant")

    def people(self, count: str | float) -> str:
        """Write a count, or the value of that name, with its noun: `1,261 participants`."""
        text = self.text(count) if isinstance(count, str) else constant(int(count))
        return counted(text, self.noun)

    def bounded(self, name: str) -> str:
        """Print a setting that cannot exceed 1, such as an assumed AUC."""
        return without_zero(self.text(name))

    def cell(self, name: str, decimals: int = 3) -> Cell:
        """Make a cell of a value, with its interval below if it has one."""
        value, text = self.record.values[name], self.text(name, decimals)
        low = self.record.values.get(f"{name}.low")
        # An infinite ratio is not defined, and yet has a lower limit.
        if low is None or (value.value is None and low.value is None):
            return Cell(text, reason=value.reason)
        interval = self.interval(name, decimals)
        reason = value.reason if value.value is None else interval.reason
        return Cell(text, interval.text, reason)

    def interval(self, name: str, decimals: int = 3) -> Cell:
        lower, upper = self.record.values[f"{name}.low"], self.record.values[f"{name}.high"]
        ci = self.ci
        values = {f"{ci} lower": lower, f"{ci} upper": upper}
        if lower.value is None or upper.value is None:
            lacking = lower if lower.value is None else upper
            return Cell(Printed(tabled(lacking), values), reason=lacking.reason)
        low, high = self.text(f"{name}.low", decimals), self.text(f"{name}.high", decimals)
        return Cell(Printed(interval_text(low, high), values, numbers_in(low, high)))

    def estimate(self, name: str, decimals: int = 3) -> str:
        """Write `0.893 (95% CI 0.833 to 0.953)`."""
        cell = self.cell(name, decimals)
        if not cell.detail:
            return f"{cell.text} ({cell.reason})" if cell.reason else cell.text
        if self.record.values[name].value is None:
            return f"{cell.text} ({cell.reason}; {self.named_interval(name, decimals)})"
        if cell.reason:
            return f"{cell.text} ({self.ci} {cell.detail}: {cell.reason})"
        return f"{cell.text} ({self.named_interval(name, decimals)})"

    def named_interval(self, name: str, decimals: int = 3) -> str:
        """Write `95% CI 0.833 to 0.953`."""
        interval = self.interval(name, decimals)
        comma = "," if self.style.comma_after_ci and not interval.reason else ""
        return f"{self.ci}{comma} {interval.text}"

    def p_value(self, name: str) -> str:
        """Write `p = 0.027`, `p < 0.0001` or `p not defined`."""
        text, letter = self.text(name), self.style.p_letter
        return f"{letter} {text}" if text[0] in "<>" or text[0].isalpha() else f"{letter} = {text}"

    def column_label(self, column: str) -> str:
        """Name a column. Without a label, one that only groups another has that one's name."""
        if own := of_column(self.labels.columns, column):
            return own
        definition = self._definition(column)
        source = getattr(definition, "cut", None) or getattr(definition, "recode", None)
        return of_column(self.labels.columns, source) or source if source else column

    def column_unit(self, column: str) -> str:
        source = getattr(self._definition(column), "cut", "")
        return of_column(self.labels.units, column) or of_column(self.labels.units, source)

    def _definition(self, column: str) -> object:
        return (getattr(self.keys, "define", None) or {}).get(column)

    def level_label(self, column: str, level: str) -> str:
        """Name a column's level: by the author's label, or as it is, with a number's unit."""
        for name, labels in self.labels.levels.items():
            for own, label in labels.items() if loose_name(name) == loose_name(column) else ():
                if meaning(tidy(own)) == meaning(level):
                    return label
        return with_unit(level, self.column_unit(column)) if level[-1:].isdigit() else level

    def group_level(self, curve: Curve) -> str:
        """Name the level of the `group` column, or the sample, that a curve is of."""
        return self.level_label(self.group_column, group_label(curve))

    @property
    def group_column(self) -> str:
        column = getattr(self.keys, "group", None)
        return column if isinstance(column, str) else ""

    def score_label(self, curve: Curve) -> str:
        """Find a score's label by its short name, or else by its column."""
        return of_column(self.labels.columns, _short_name(curve)) or self.column_label(curve.score)

    def score_unit(self, curve: Curve) -> str:
        return self.column_unit(_short_name(curve)) or self.column_unit(curve.score)

    def at_start(self, text: str) -> str:
        """Capitalize text that begins with the author's words. A column's name keeps its case."""
        words = filter(None, ["the ", self.labels.marker, *self.labels.columns.values()])
        return capitalized(text) if text.startswith(tuple(words)) else text

    def label(self, curve: Curve) -> str:
        """Name a curve as the reader knows it."""
        given = self.figure.curves
        marker = None if self.several else self.labels.marker
        own = "Score" if curve.label == "score" else curve.label
        column = self.score_label(curve)
        if curve.label == curve.score and column != curve.score:
            own = column
        elif curve.label != curve.score and curve.name:
            own = self.group_level(curve)
        if is_crossed(curve):
            group = given.get(group_name(curve)) or given.get(group_label(curve))
            own = f"{given.get(score_name(curve), column)}, {group or self.group_level(curve)}"
        return qualified(given.get(curve.name) or given.get(curve.label) or marker or own, curve)

    def heading(self, curve: Curve) -> str:
        """Name a curve at the start of a line. A column's name keeps its case."""
        is_group = curve.name and curve.label != curve.score and not is_crossed(curve)
        return (capitalized if is_group else self.at_start)(self.label(curve))

    def sizes(self, curve: Curve) -> str:
        """Write `51 cases and 58 controls`."""
        cases, controls = (self.text(curve.prefix + group) for group in ("cases", "controls"))
        of_cases = self.labels.cases or ("case" if cases == "1" else "cases")
        of_controls = self.labels.controls or ("control" if controls == "1" else "controls")
        groups: list[str] = [
            worded(f"{cases} {of_cases}", cases),
            worded(f"{controls} {of_controls}", controls),
        ]
        if (lost := f"{curve.prefix}censored") in self and self.number(lost):
            censored = self.people(lost)
            groups.append(worded(f"{censored} censored earlier", censored))
        if (unverified := f"{curve.prefix}unverified") in self and self.number(unverified):
            groups.append(counted(self.text(unverified), f"unverified {self.noun}"))
        sizes = worded(joined(groups), *groups)
        if curve.prefix + "clusters" not in self:
            return sizes
        clusters = self.clusters(curve)
        return worded(f"{sizes} in {clusters}", sizes, clusters)

    def clusters(self, curve: Curve) -> str:
        return counted(self.text(curve.prefix + "clusters"), "cluster")

    def remarks(self, severity: str, codes: Collection[str] | None = None) -> list[str]:
        """List the facts in the record's notes of a severity, for readers."""
        return self._by_curve(
            # The digits in that one are the groups' own names.
            (note.text if note.code == "group-left-out" else typeset_note(note.text), note.curve)
            for note in self.record.notes
            if note.text and note.severity == severity and (codes is None or note.code in codes)
        )

    def advice(self) -> list[str]:
        """List what the author should look into, each point after the fact that prompts it."""
        return self._by_curve((n.for_author, n.curve) for n in self.record.notes if n.advice)

    def _by_curve(self, notes: Iterable[tuple[str, str | None]]) -> list[str]:
        """Say which curves each text is about. One that holds for every curve prints once."""
        labels = {curve.name: self.heading(curve) for curve in self.curves}
        about: dict[str, list[str]] = {}
        for text, curve in notes:
            about.setdefault(text, []).extend([curve] if curve else [])
        remarks, said = [], set[str]()
        for text, names in about.items():
            # Each curve has its own counts, but the sentences after them are the same.
            first, *rest = re.split(r"(?<=\.) (?=[A-Z])", text)
            text = " ".join([first, *(sentence for sentence in rest if sentence not in said)])
            said.update(rest)
            which = joined([labels.get(name, name) for name in names])
            remarks.append(f"{which}: {text}" if 0 < len(set(names)) < len(labels) else text)
        return remarks
