"""Draw the flow of participants as STARD does. Each box holds those who go on and who leave."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from roc_docs_plugin.render.figures.chart import Flow, Stage
from roc_docs_plugin.render.views import grouping, indeterminate, weighting
from roc_docs_plugin.render.views.exclusions import (
    failure,
    filters_of,
    is_of_a_model,
    keys_of_rows,
    reason,
)
from roc_docs_plugin.render.views.formatting import constant
from roc_docs_plugin.render.views.measures import is_clustered
from roc_docs_plugin.render.views.parts import Output
from roc_docs_plugin.render.views.preparation import PICKED_OUT, one_row, table_name
from roc_docs_plugin.render.views.reporting import simulated
from roc_docs_plugin.render.views.subject import Subject, capitalized
from roc_engine.keys.data import TableKeys, Where
from roc_engine.keys.names import filter_names
from roc_engine.results.curves import group_name
from roc_engine.results.record import Curve

_REASONS = {
    "outcome": "No reference standard result",
    "score": "No index test result",
    "left_out": "In a group with too few cases or controls",
}
_UNMATCHED = {"unmatched": "Of these, not found in", "unused": "Not among these, and only in"}


class Split(NamedTuple):
    """One two-by-two table of a curve. A cut-off has words for itself and for its two sides."""

    prefix: str
    title: str = ""
    positive: str = ""
    negative: str = ""


Splits = Callable[[Curve], Sequence[Split]]


def diagrams(subject: Subject[Any], splits: Splits = lambda _: ()) -> list[Flow]:
    """Return one diagram, or one for each named sample, as those need not share a source."""
    builder = _Builder(subject, splits)
    remarks = [f"The diagram is for {scope}." if (scope := grouping.scope(subject)) else ""]
    remarks.append(simulated(subject))
    if is_clustered(subject):
        remarks.append("Counts are of observations, not of clusters.")
    if grouping.has_several_scores(subject):
        each = "model" if is_of_a_model(subject) else "test"
        remarks.append(f"The same participants appear in the branch of each {each}.")
    flows = []
    for label, prefix, where in filters_of(subject):
        curves = [c for c in subject.curves if not label or prefix.startswith(f"{group_name(c)}.")]
        start = builder.source(prefix, where, curves, label)
        title = f"Flow of participants in {label}" if label else "Flow of participants"
        description = f"{title}. {'. '.join(_in_words(start))}."
        flows.append(Flow("flow", description, start, list(filter(None, remarks))))
    return flows


FLOW = Output("The flow of participants, from their selection to their outcomes.", diagrams)


def _in_words(stage: Stage) -> Iterator[str]:
    yield from (text.replace("\n", "; ") for text in (stage.text, stage.leaving) if text)
    for later in stage.then:
        yield from _in_words(later)


def _counted(words: str, count: int) -> str:
    return f"{words} (n\xa0=\xa0{constant(count)})"


def _thinned(words: str, losses: Sequence[tuple[str, int]], rest: Stage, size: int) -> Stage:
    """Return the box with the `size` people of `rest`, and those lost on the way there."""
    lost = sum(count for _, count in losses)
    lines = [_counted("Excluded", lost), *(_counted(*loss) for loss in losses)]
    return Stage(_counted(words, size + lost), "\n".join(lines), [rest])


class _Builder(Struct, frozen=True):
    subject: Subject[Any]
    splits: Splits

    def count(self, name: str) -> int:
        return int(self.subject.number(name) or 0)

    def tested(self, curve: Curve) -> int:
        """Count those with a result, clear or not."""
        return self.count(f"{curve.prefix}n") + indeterminate.count(self.subject, curve)

    def excluded(self, prefix: str) -> dict[str, int]:
        """Count the excluded by reason, among the rows that pass `where`."""
        start = f"{prefix}excluded."
        names = (name for name in self.subject.record.values if name.startswith(start))
        counts = {name.removeprefix(start): self.count(name) for name in names}
        return {key: count for key, count in counts.items() if key != "where"}

    def why(self, key: str, prefix: str) -> str:
        if key == "group":
            return f"No value for {grouping.split_by(self.subject)}"
        # A prediction model has no index test, and its outcome need have no reference standard.
        is_plain = key in ("outcome", "score") and is_of_a_model(self.subject)
        return (not is_plain and _REASONS.get(key)) or capitalized(
            reason(self.subject, key, prefix)
        )

    def source(self, prefix: str, where: Where, curves: list[Curve], label: str) -> Stage:
        of_sample = f" in {label}" if label else ""
        keys = keys_of_rows(self.subject, prefix)
        words = ("Eligible" if where else "Participants") + of_sample
        size = self.count(f"{prefix}selected")
        if grouping.split_by(self.subject) and not label:
            selected = self.groups(words, size, curves)
        else:
            selected = self.cohort(words, size, curves)
        if keys.one_row:
            others = f"Not {one_row(self.subject, keys)}", self.count(prefix + PICKED_OUT)
            selected = _thinned(
                "Eligible records" if where else "Records", [others], selected, size
            )
            size += others[1]
        if not where:
            return self.with_joins(selected, keys, prefix)
        tests = zip(filter_names(where), where.items(), strict=True)
        losses = [
            (
                failure(self.subject, *test),
                self.count(f"{prefix}filtered.{name}"),
            )
            for name, test in tests
        ]
        if undecided := self.count(f"{prefix}excluded.where"):
            losses.append((self.why("where", prefix), undecided))
        assessed = "Records assessed" if keys.one_row else "Assessed"
        first = _thinned(f"{assessed} for eligibility", losses, selected, size)
        return self.with_joins(first, keys, prefix)

    def with_joins(self, first: Stage, keys: TableKeys, prefix: str) -> Stage:
        """Count in the first box the rows that a join left without a match, on either side."""
        lines = [
            _counted(f"{words} {table_name(join)}", self.count(prefix + own + name))
            for join, own in zip(keys.joins, keys.join_prefixes, strict=True)
            for name, words in _UNMATCHED.items()
            if self.count(prefix + own + name)
        ]
        return replace(first, text="\n".join([first.text, *lines]))

    def groups(self, words: str, size: int, curves: list[Curve]) -> Stage:
        """Fork into groups. A group's own losses stand in its branch, the others before it."""
        members: dict[str, list[Curve]] = {}
        for curve in curves:
            members.setdefault(group_name(curve), []).append(curve)
        in_no_group, branches = self.excluded("") | {"score": 0}, []
        for own in members.values():
            prefix = own[0].prefix
            for key, count in (self.excluded(prefix) | {"score": 0}).items():
                in_no_group[key] -= count
            label = capitalized(grouping.group_tag(self.subject, own[0]))
            rows = self.tested(own[0]) + self.count(f"{prefix}excluded")
            branches.append(self.cohort(label, rows, own))
        return self.less(words, size, in_no_group, "In a group", Stage("", then=branches))

    def cohort(self, words: str, size: int, curves: list[Curve]) -> Stage:
        """Return the boxes of people who may each have had every test."""
        excluded = self.excluded(curves[0].prefix)
        if len(curves) == 1:
            return self.less(words, size, excluded, "Analysed", self.results(curves[0]))
        is_pairwise = self.subject.keys.missing == "pairwise"
        branches = []
        for curve in curves:
            own = self.count(f"{curve.prefix}excluded.score") if is_pairwise else 0
            label = self.subject.at_start(grouping.score(self.subject, curve))
            label = label if grouping.split_by(self.subject) else self.subject.heading(curve)
            rows = self.tested(curve) + own
            branches.append(self.less(label, rows, {"score": own}, "Analysed", self.results(curve)))
        if is_pairwise:
            excluded["score"] = 0
        known = "an outcome" if is_of_a_model(self.subject) else "a reference standard result"
        after = f"With {known}" if is_pairwise else "Analysed"
        return self.less(words, size, excluded, after, Stage("", then=branches))

    def less(
        self, words: str, size: int, excluded: Mapping[str, int], after: str, rest: Stage
    ) -> Stage:
        """Put a box of exclusions before `rest`, which gets the words `after` if there are any."""
        losses = [(self.why(key, ""), count) for key, count in excluded.items() if count]
        left = size - sum(excluded.values())
        rest = replace(rest, text=_counted(after if losses else words, left))
        return _thinned(words, losses, rest, left) if losses else rest

    def results(self, curve: Curve) -> Stage:
        """Return what follows the box of those who were analysed."""
        splits, size = self.splits(curve), self.tested(curve)
        unclear = self.unclear(curve)
        if not splits:
            sides = [self.outcome(group, curve.prefix + group) for group in ("cases", "controls")]
            if (lost := f"{curve.prefix}censored") in self.subject:
                sides.append(_counted("Censored earlier", self.count(lost)))
            if weighting.is_partial(self.subject):
                sides.append(self.unverified(f"{curve.prefix}unverified"))
            return Stage("", then=[*map(Stage, sides), *unclear], abreast=True)
        tables = [
            Stage(_counted(split.title, size), then=[*self.sides(split), *unclear], abreast=True)
            for split in splits
        ]
        return tables[0] if len(tables) == 1 else Stage("", then=tables)

    def sides(self, split: Split) -> list[Stage]:
        def side(result: str, condition: str, cases: str, controls: str) -> Stage:
            cases, controls = split.prefix + cases, split.prefix + controls
            size, leaving = self.count(cases) + self.count(controls), ""
            if (lacking := f"{split.prefix}unverified.{result}") in self.subject:
                size, leaving = size + self.count(lacking), self.unverified(lacking)
            heading = f"{_counted(f'Test {result}', size)}\n{condition}".strip()
            return Stage(heading, leaving, [self.standard(cases, controls)])

        return [
            side("positive", split.positive, "tp", "fp"),
            side("negative", split.negative, "fn", "tn"),
        ]

    def unclear(self, curve: Curve) -> list[Stage]:
        """Return STARD's branch for inconclusive results, if the block says which those are."""
        if (at := f"{curve.prefix}indeterminate.") + "n" not in self.subject:
            return []
        is_split = self.count(f"{at}cases") + self.count(f"{at}controls") > 0  # and not withheld
        outcomes = [self.standard(f"{at}cases", f"{at}controls")] if is_split else []
        return [Stage(_counted("Test indeterminate", self.count(f"{at}n")), then=outcomes)]

    def unverified(self, name: str) -> str:
        return _counted("No reference standard", self.count(name))

    def standard(self, cases: str, controls: str) -> Stage:
        name = ": ".join(filter(None, ["Reference standard", self.subject.labels.reference]))
        outcomes = self.outcome("cases", cases), self.outcome("controls", controls)
        return Stage("\n".join([name, *outcomes]))

    def outcome(self, group: str, name: str) -> str:
        return _counted(capitalized(getattr(self.subject, group)), self.count(name))
