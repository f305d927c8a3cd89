"""`roc.results/`: private blocks' results from behind the gate, for where the data are not."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import structs

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.job import Job, data_paths
from roc_docs_plugin.compute.stored_file import Stored, as_text, read_stored
from roc_docs_plugin.config.files import write_atomically
from roc_docs_plugin.config.fingerprints import code_versions, fingerprint
from roc_docs_plugin.config.project import RESULTS, Project
from roc_docs_plugin.privacy.gate import gated
from roc_docs_plugin.render.views.formatting import NotStoredError
from roc_engine.errors import InputError, listed
from roc_engine.keys.names import identifier
from roc_engine.results.record import Value


class Written(NamedTuple):
    stored: int
    unused: list[str]  # the files that were left, though no block uses them


def needs_data(job: Job, cause: str) -> InputError:
    """The error for what only an absent file could settle."""
    name = job.absent[0]
    message = (
        f"the data file `{name}` is not here, and {cause} Run `roc-docs lock` where the file is, "
        f"and commit roc.lock and {RESULTS}/."
    )
    return InputError(message, *next(path for path, n in data_paths(job.arguments) if n == name))


class StoredResults:
    def __init__(self, project: Project) -> None:
        self._root, self._folder = project.root, project.results_folder
        self._refused: dict[str, str] = {}  # why, by the file's name

    @cached_property
    def _all(self) -> dict[Path, tuple[str, Stored]]:
        """Each sound file's checksum and content."""
        found = {}
        for path in sorted(self._folder.glob("*.json")):
            try:
                found[path] = read_stored(path)
            except (OSError, ValueError) as error:
                self._refused[path.name] = f"{RESULTS}/{path.name} {error}."
        return found

    @cached_property
    def _by_checksum(self) -> dict[str, Stored]:
        return dict(self._all.values())

    @cached_property
    def _by_mark(self) -> dict[str, list[tuple[str, Stored]]]:
        """Each result under its block, and under its analysis for after a move or a new id."""
        index = defaultdict(list)
        for checksum, stored in self._all.values():
            for mark in (stored.block, _mark(stored.analysis)):
                index[mark].append((checksum, stored))
        return index

    def standing_in(self, job: Job) -> Job:
        """The job with a stored result in place of its absent files, or why there is none."""
        checksum, stored = self._find(job)
        files = {n: file if file.path else stored.files[n] for n, file in job.files.items()}
        return structs.replace(job, files=files, stored=checksum)

    def result(self, job: Job) -> Computed:
        assert job.stored is not None
        return gated(self._by_checksum[job.stored].result, job)

    def lack(self, job: Job, computed: Computed) -> str | None:
        """Why a machine without this job's files would not get all that it now prints."""
        try:
            stored = gated(self._find(job)[1].result, job).record.named()
        except InputError as error:
            return str(error)
        for name, value in computed.record.named().items():
            if value.printable and not value.printable.numbers.keys() <= _formats(stored[name]):
                return f"`{name}` was not stored with the digits that are now printed."
        return None

    def _find(self, job: Job) -> tuple[str, Stored]:
        assert job.printing is not None
        own, analysis = job.printing.block, _analysis(job)
        found = dict([*self._by_mark.get(own, ()), *self._by_mark.get(_mark(analysis), ())])
        faults, usable = [], []
        for checksum, stored in found.items():
            if changed := _changed_keys(analysis, stored):
                faults.append(f"{listed(changed)} changed since its result was stored.")
            elif fault := _fault(job, stored):
                faults.append(fault)
            elif stored.block == own:
                return checksum, stored
            else:
                usable.append((checksum, stored))
        if refusal := self._refused.get(_file_name(own, analysis)):
            raise _explained(job, refusal)
        if usable:
            # Blocks of one analysis differ in the scores that their pages quote.
            return max(usable, key=lambda each: _quotes_met(job, each[1]))
        faults += [*self._refused.values(), f"{RESULTS}/ has no result of this analysis."]
        raise _explained(job, faults[0])

    def write(self, results: Iterable[tuple[Job, Computed]]) -> Written:
        """Store each private result that was computed here."""
        jobs, written = [], {}
        for job, computed in results:
            jobs.append(job)
            if job.printing and not job.stored:
                files = {name: structs.replace(f, path=None) for name, f in job.files.items()}
                code, analysis = code_versions(job.method), _analysis(job)
                block, show = job.printing.block, job.printing.show
                stored = Stored(block, analysis, code, files, show, job.extras, computed)
                written[self._folder / _file_name(block, analysis)] = stored
        in_use, unused = {job.stored for job in jobs}, []
        at_hand = {f.portable_sha256 for job in jobs for f in job.files.values() if f.path}
        for path, (checksum, old) in self._all.items():
            # What could not be made again here is never dropped.
            can_be_made = all(
                file.portable_sha256 in at_hand or (self._root / name).is_file()
                for name, file in old.files.items()
            )
            if checksum in in_use or path in written:
                continue
            if can_be_made:
                path.unlink()
            else:
                unused.append(path.name)
        unused += [name for name in self._refused if self._folder / name not in written]
        for path, stored in written.items():
            self._folder.mkdir(exist_ok=True)
            write_atomically(path, as_text(stored).encode())
        return Written(len(written), unused)


def _explained(job: Job, cause: str) -> InputError:
    return needs_data(job, cause) if job.absent else InputError(cause)


def _analysis(job: Job) -> dict[str, str]:
    """No template, place or library version plays a part, so that it holds on another machine."""
    keys = deepcopy(job.arguments) | {"method": job.method}
    for taken in job.taken:
        holder: Any = keys
        for step in taken.path[:-1]:
            holder = holder[step]
        value = holder[taken.path[-1]] if _holds(holder, taken.path[-1]) else None
        # Another machine may compute a public value's last digits differently.
        digits = f"{value:.10g}" if isinstance(value, float) else value
        holder[taken.path[-1]] = [digits, msgspec.to_builtins(taken.provenance)]
    return {key: fingerprint(value)[:16] for key, value in keys.items()}


def _holds(holder: Any, step: str | int) -> bool:
    """A value that equals its key's default is left out of the arguments."""
    return isinstance(step, int) or step in holder


def _mark(analysis: Mapping[str, str]) -> str:
    return fingerprint(sorted(item for item in analysis.items() if item[0] != "seed"))


def _changed_keys(analysis: Mapping[str, str], stored: Stored) -> list[str]:
    names = {*analysis, *stored.analysis} - (set() if stored.result.record.is_random else {"seed"})
    return sorted(name for name in names if analysis.get(name) != stored.analysis.get(name))


def _fault(job: Job, stored: Stored) -> str | None:
    """Why a result of the same keys cannot stand in, if it cannot."""
    for name, now in code_versions(job.method).items():
        if (then := stored.code.get(name)) != now:
            return f"its stored result is from another version ({name} {then}, now {now})."
    for name, file in job.files.items():
        if file.path and file.portable_sha256 != stored.files[name].portable_sha256:
            return f"`{name}` changed since the result was stored."
    if {*job.extras} <= {*stored.extras}:
        with suppress(NotStoredError):
            gated(stored.result, job)
            return None
    assert job.printing is not None
    if added := [name for name in job.printing.show if name not in stored.show]:
        return f"the block shows {listed(added)}, which it did not when its result was stored."
    return (
        "the block now prints a score, or digits of one, that were not stored. The `style` option "
        "and the keys `tables` and `outputs` decide those."
    )


def _formats(value: Value) -> set[str]:
    return set(value.printable.numbers) if value.printable else set()


def _quotes_met(job: Job, stored: Stored) -> int:
    computed = gated(stored.result, job)
    values = computed.record.named()
    return sum(len(_formats(values[name])) for name in computed.quoted)


def _file_name(block: str, analysis: Mapping[str, str]) -> str:
    name = identifier(block.replace(".md#", "-"))[-60:]
    return f"{name}-{fingerprint(block, sorted(analysis.items()))[:8]}.json"
