"""Read and write `roc.results/`: private blocks' results, for where the data are not."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from roc_docs_plugin.compute.analysis_keys import analysis_of, changed_keys
from roc_docs_plugin.compute.computed import Computed, NotStoredError
from roc_docs_plugin.compute.job import Job, data_paths
from roc_docs_plugin.compute.portable import are_alike
from roc_docs_plugin.compute.stored_file import Stored, as_text, migrated, read_stored
from roc_docs_plugin.compute.stored_ids import wheres
from roc_docs_plugin.config.changes import changes_of
from roc_docs_plugin.config.files import write_atomically
from roc_docs_plugin.config.fingerprints import fingerprint
from roc_docs_plugin.config.project import RESULTS, Project
from roc_engine.errors import InputError, listed
from roc_engine.keys.data import HIDDEN_ID, is_named_like_an_id
from roc_engine.keys.names import identifier
from roc_engine.results.record import Value
from roc_engine.results.tolerance import agree

# Passes a result through the privacy gate. It raises if the job prints digits that are lacking.
Gate = Callable[[Computed, Job], Computed]


class Written(NamedTuple):
    """What `StoredResults.write` did."""

    stored: int
    unused: list[str]  # the files that were left, though no block uses them


def needs_data(job: Job, cause: str, name: str = "") -> InputError:
    """Make the error for what only an absent file could settle."""
    name = name or job.absent[0]
    message = (
        f"the data file `{name}` is not here, and {cause} Run `roc-docs lock` where the file is, "
        f"and commit roc.lock and {RESULTS}/."
    )
    return InputError(message, *next(path for path, n in data_paths(job.arguments) if n == name))


class StoredResults:
    """The folder of stored results, read when it is first needed."""

    def __init__(self, project: Project, gate: Gate) -> None:
        self._root, self._folder, self._gate = project.root, project.results_folder, gate
        self._refused: dict[str, str] = {}  # why, by the file's name

    @cached_property
    def _all(self) -> dict[Path, tuple[str, Stored]]:
        """Read each sound file's checksum and content."""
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
    def _by_block(self) -> dict[str, dict[str, Stored]]:
        index: dict[str, dict[str, Stored]] = defaultdict(dict)
        for checksum, stored in self._all.values():
            index[stored.block][checksum] = stored
        return index

    def data_files(self) -> set[str] | None:
        """Name the files that there are results of; None if a damaged result may be of any."""
        names = {name for stored in self._by_checksum.values() for name in stored.files}
        return None if self._refused else names

    def standing_in(self, job: Job) -> Job:
        """Put a stored result in place of a job's absent files, or say why there is none."""
        checksum, stored = self._find(job)
        files = {n: file if file.path else stored.files[n] for n, file in job.files.items()}
        return structs.replace(job, files=files, stored=checksum)

    def as_stored(self, job: Job) -> Computed:
        """Return the result that stands in for a job, as its file has it."""
        assert job.stored is not None
        return self._by_checksum[job.stored].result

    def result(self, job: Job) -> Computed:
        """Return the result that stands in for a job, under today's format and privacy rules."""
        return self._gate(migrated(self.as_stored(job)), job)

    def screened_again(self, job: Job) -> Stored | None:
        """Return what to write in place of a job's stored result, if that holds too much.

        An earlier release may have stored ids, or the results of a few people.
        """
        if job.stored is None or (old := self._by_checksum[job.stored]).result.record.is_screened:
            return None
        # Without `printing`, the gate applies only the rules that hold whatever a page prints.
        new = self._gate(old.result, structs.replace(job, printing=None))
        bases = (basis.keys for taken in job.taken for basis in taken.provenance.bases)
        tested = (name for keys in bases for _, where in wheres(keys) for name in where)
        is_same = structs.replace(new.record, is_screened=False) == old.result.record
        if (
            is_same
            and new.arguments == old.result.arguments
            and not any(map(is_named_like_an_id, tested))
        ):
            return None
        # Only the keys that may name ids get new fingerprints, as others may have had defaults.
        analysis = analysis_of(job, new)
        keys = {"where", "samples", *(taken.path[0] for taken in job.taken)}
        analysis = old.analysis | {key: mark for key, mark in analysis.items() if key in keys}
        assert job.printing is not None
        return structs.replace(old, block=job.printing.block, analysis=analysis, result=new)

    def lack(self, job: Job, computed: Computed) -> str | None:
        """Say why a machine without this job's files would not print what this one does."""
        assert job.printing is not None
        try:
            stored = self._gate(migrated(self._find(job)[1].result), job).record.named()
        except InputError as error:
            return str(error)
        for name, value in computed.record.named().items():
            if (old := stored.get(name)) is None:
                if name in job.printing.quoted:
                    return f"`{name}` is not in its stored result."
            elif name in job.printing.quoted and not _formats(value) <= _formats(old):
                return f"`{name}` was not stored with the digits that are now printed."
            elif not value.printable and not agree(old.value, value.value, value.kind):
                return f"its stored result has another `{name}`."
        return None

    def _find(self, job: Job) -> tuple[str, Stored]:
        assert job.printing is not None
        block, faults = job.printing.block, []
        for checksum, stored in self._by_block[block].items():
            if changed := changed_keys(job, stored):
                faults.append(f"{listed(changed)} changed since its result was stored.")
            elif fault := self._fault(job, stored):
                faults.append(fault)
            else:
                return checksum, stored
        for name, refusal in self._refused.items():
            if name.rpartition("-")[0] == _file_stem(block):
                raise _explained(job, refusal)
        # The block may have moved, or have another id. Hidden ids may be other people's, though.
        usable = []
        for checksum, stored in self._by_checksum.items():
            is_other = stored.block != block and HIDDEN_ID not in stored.result.call
            if is_other and not changed_keys(job, stored):
                if fault := self._fault(job, stored):
                    faults.append(fault)
                else:
                    usable.append((checksum, stored))
        if usable:
            # Blocks of one analysis differ in the scores that their pages quote.
            return max(usable, key=lambda each: self._quotes_met(job, each[1]))
        faults += [*self._refused.values(), f"{RESULTS}/ has no result of this analysis."]
        raise _explained(job, faults[0])

    def _fault(self, job: Job, stored: Stored) -> str | None:
        """Say why a result of the same keys cannot stand in, if it cannot."""
        assert job.printing is not None
        if stored.result.revision > len(changes_of(job.method)):
            return "its stored result is from a later release, which you can install."
        for name, file in job.files.items():
            if file.path and file.portable_sha256 != stored.files[name].portable_sha256:
                return f"`{name}` changed since the result was stored."
        # An output that it was stored for is shown as it was, whatever that has since gained.
        added = [name for name in job.printing.show if name not in stored.show]
        needs = {need for name in added for need in job.needs[name]}
        if needs <= {*stored.extras}:
            with suppress(NotStoredError):
                self._gate(migrated(stored.result), job)
                return None
        if added:
            return f"the block shows {listed(added)}, which it did not when its result was stored."
        return (
            "the block now prints a score, or digits of one, that were not stored. The `style` "
            "option, `figure.annotate`, and the keys `tables` and `outputs` decide those."
        )

    def _quotes_met(self, job: Job, stored: Stored) -> int:
        computed = self._gate(migrated(stored.result), job)
        values = computed.record.named()
        return sum(len(_formats(values[name])) for name in computed.quoted)

    def write(self, results: Iterable[tuple[Job, Computed]]) -> Written:
        """Store each private result that was computed here, or that holds more than may leave."""
        jobs, written, replaced = [], {}, set()
        for job, computed in results:
            jobs.append(job)
            if job.printing and not job.stored:
                files = {name: structs.replace(f, path=None) for name, f in job.files.items()}
                block, analysis = job.printing.block, analysis_of(job, computed)
                stored = Stored(block, analysis, files, job.printing.show, job.extras, computed)
                written[self._folder / _file_name(block, analysis)] = stored
            elif less := self.screened_again(job):
                written[self._folder / _file_name(less.block, less.analysis)] = less
                replaced.add(job.stored)
        in_use, unused = {job.stored for job in jobs}, []
        at_hand = {f.portable_sha256 for job in jobs for f in job.files.values() if f.path}
        for path, (checksum, old) in self._all.items():
            # What could not be made again here is never dropped.
            can_be_made = all(
                file.portable_sha256 in at_hand or (self._root / name).is_file()
                for name, file in old.files.items()
            )
            if checksum in in_use - replaced or path in written:
                continue
            if can_be_made or checksum in replaced:
                path.unlink()
            else:
                unused.append(path.name)
        unused += [name for name in self._refused if self._folder / name not in written]
        for path, stored in written.items():
            if path not in self._all or not are_alike(self._all[path][1], stored):
                self._folder.mkdir(exist_ok=True)
                write_atomically(path, as_text(stored).encode())
        return Written(len(written), unused)


def _explained(job: Job, cause: str) -> InputError:
    return needs_data(job, cause) if job.absent else InputError(cause)


def _formats(value: Value) -> set[str]:
    return set(value.printable.numbers) if value.printable else set()


def _file_name(block: str, analysis: dict[str, str]) -> str:
    return f"{_file_stem(block)}-{fingerprint(block, sorted(analysis.items()))[:8]}.json"


def _file_stem(block: str) -> str:
    return identifier(block.replace(".md#", "-"))[-60:]
