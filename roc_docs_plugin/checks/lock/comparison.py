"""Compare one block with its entry in the lock: which values moved, and why."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from msgspec.structs import replace

from roc_docs_plugin.checks.lock.entries import FIGURE, inputs_of, involved, locked_values
from roc_docs_plugin.checks.lock.file import FORMAT, Lock, places_kept
from roc_docs_plugin.checks.lock.migration import locked_as_stored, locked_before_the_gate
from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.stored_file import migrated
from roc_docs_plugin.config.changes import MethodChange, changes_of
from roc_docs_plugin.config.fingerprints import code_versions, library_versions
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.privacy.gate import with_values
from roc_docs_plugin.site import Site
from roc_engine.results.record import Value

EDITED, NEW_DATA = "the block, or one that it draws on, changed", "the data changed"
OTHER_DIGITS = "a private value that it uses is now printed with other digits"
GATED = "less of its private data is now published"
UNKNOWN = "nothing known changed, so the lock was edited or this machine differs"


def recorded_names(name: str) -> set[str]:
    """List what a changes.yml may call a value: its own name, or its table's or series'."""
    if name.startswith(FIGURE):
        return {name.removeprefix(FIGURE).rpartition(".")[0]}
    return {name, re.split(r"\.\d+\.", name)[0]}


class LockComparison:
    """A block beside its entry. `others` finds the comparison of a block that it draws on."""

    def __init__(
        self,
        site: Site,
        block: Block,
        lock: Lock,
        locked_as: str,
        others: Callable[[Block], "LockComparison | None"],
    ) -> None:
        self._site, self._block, self._lock, self.others = site, block, lock, others
        self.entry = entry = lock.blocks[locked_as]
        self.values, self._computed = locked_values(site, block), site.computed(block)
        # The locked value of each name that differs.
        self.moved = {
            name: entry.value(name, value)
            for name, value in self.values.items()
            if name in entry.values and not entry.agrees(name, value)
        }
        changes = changes_of(self._computed.record.method)
        self._released = changes[entry.revision : self._computed.revision]

    def _others_involved(self) -> list["LockComparison"]:
        return list(filter(None, map(self.others, involved(self._site, self._block)[1:])))

    def _operands(self, name: str) -> Iterator[tuple["LockComparison", str]]:
        """Yield the moved values from which a derived one is made."""
        if name in self._block.page_keys.derive:
            for block, operand in self._site.operands(self._block, name):
                if (other := self.others(block)) and operand in other.moved:
                    yield other, operand

    @cached_property
    def edits(self) -> list[str]:
        """List what the author changed."""
        typed, data = inputs_of(self._site, self._block, self.entry)
        edits = [EDITED] * (typed != self.entry.block) + [NEW_DATA] * (data != self.entry.data)
        return edits or [OTHER_DIGITS] * self._follows_other_digits()

    def _follows_other_digits(self) -> bool:
        """Tell whether the values moved with the printed digits of a private score."""
        derive, is_taken = self._block.page_keys.derive, self._site.plan(self._block).job.taken
        if not self.moved or not (is_taken or self.moved.keys() <= derive.keys()):
            return False
        return any(
            name in each.values and places != places_kept(each.values[name])
            for each in (self, *self._others_involved())
            for name, places in each.entry.places.items()
        )

    @cached_property
    def software(self) -> list[str]:
        """List the changes to the code that computes the block and those that it draws on."""
        then, found = self._lock.versions, []
        for each in involved(self._site, self._block):
            code = code_versions(method := self._site.plan(each).job.method)
            for name in (name for name in code if not name.endswith(" source")):
                what = "the engine" if name == "engine" else f"the package {name}"
                if code[name] != then.get(name, code[name]):
                    found.append(f"{what} changed ({then[name]} → {code[name]})")
                elif code[f"{name} source"] != then.get(f"{name} source"):
                    found.append(f"{what} changed (its source, still at {code[name]})")
            for name, now in library_versions(method).items():
                if then.get(name, now) != now:
                    found.append(f"a library changed ({name} {then[name]} → {now})")
        if not found and any(each._released for each in (self, *self._others_involved())):
            return ["the locked values came from a result that an earlier release stored"]
        return list(dict.fromkeys(found))

    @cached_property
    def _let_out(self) -> set[str]:
        names = locked_as_stored(self._site, self._block, self.entry)
        if self._lock.format < FORMAT:
            names |= locked_before_the_gate(self._site, self._block, self.entry)
        if not self.edits:
            names |= {name for name, value in self.values.items() if value.withheld}
        return names

    def is_gated(self, name: str) -> bool:
        """Tell whether a value differs only because of today's privacy rules."""
        operands = [other.is_gated(operand) for other, operand in self._operands(name)]
        return name in self._let_out or (bool(operands) and all(operands))

    @cached_property
    def counted(self) -> set[str]:
        """Name the moved values that count, whether or not a sentence quotes them."""
        names = {name for name in self.moved if not self.is_gated(name)}
        # A release may give a method another name, and move none of this block's numbers.
        is_renamed = all(self.values[n].kind == "text" and self.recorded(n) for n in names)
        return set() if is_renamed and not self.edits else names

    def recorded(self, name: str) -> list[MethodChange]:
        """List the method's changes since the lock that cover a name."""
        return [each for each in self._released if any(map(each.covers, recorded_names(name)))]

    def reasons(self, name: str) -> list[str]:
        """Give the releases' and the site's own reasons why a value moved."""
        reasons = [change.reason for change in self.recorded(name)]
        method, names = self._computed.record.method, recorded_names(name)
        for change in self._site.project.options.intended_changes if self.software else ():
            reasons += [change.reason] * any(change.covers(method, each) for each in names)
        sources = list(self._operands(name))
        if not sources and not reasons:
            for found in self._site.plan(self._block).references.values():
                if other := self.others(found.block):
                    sources += [(other, n) for n in other.moved if other.values[n] == found.value]
        reasons += [reason for other, operand in sources for reason in other.reasons(operand)]
        return list(dict.fromkeys(reasons))

    def added(self) -> list[str]:
        """Name the new values. Prose decides which private scores there are, so those are not."""
        if not self.edits and (self.software or self._lock.format < FORMAT):
            return []  # a release may add any value
        return [n for n, v in self.values.items() if n not in self.entry.values and not v.printable]

    def removed(self) -> list[str]:
        """Name the values that are gone, unless a privacy rule or a recorded change took them."""
        gone = self.entry.values.keys() - self.values.keys() - self._site.values(self._block).keys()
        return [name for name in gone if not self.is_gated(name) and not self.recorded(name)]

    def as_locked(self, names: Collection[str]) -> Computed:
        """Return today's result with these values as they were locked."""
        record = self._computed.record

        def shifted(name: str, numbers: list[float]) -> list[float]:
            # The lock has only a series' mean, which is enough to tell which figures draw it.
            ends = [self.moved[name].value, self.values[name].value] if name in names else []
            old, new = [end for end in ends if isinstance(end, float)] or (0, 0)
            return [number + (old - new) for number in numbers]

        series = {
            name: {key: shifted(f"{FIGURE}{name}.{key}", own) for key, own in columns.items()}
            for name, columns in record.series.items()
        }
        record = with_values(record, {n: self.moved[n] for n in names if n in self.moved})
        undone = [each for name in names for each in self.recorded(name)]

        def is_later(name: str, value: Value) -> bool:
            is_new = name not in self.entry.values and not value.printable
            return is_new and any(each in undone for each in self.recorded(name))

        # A view then describes it as it does a result that was stored before those changes.
        values = {name: value for name, value in record.values.items() if not is_later(name, value)}
        record = replace(record, values=values, series=series)
        revision = self.entry.revision if undone else self._computed.revision
        return migrated(replace(self._computed, record=record, revision=revision))
