"""Compute a job. This is the only place where the plugin meets rows."""

import json
import sys
from functools import lru_cache
from pkgutil import resolve_name
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from roc_docs_plugin.compute.computed import Computed, Copy
from roc_docs_plugin.compute.job import Basis, File, Footprint, Job, data_paths, with_data
from roc_docs_plugin.compute.provenance import carrying_of, study_keys
from roc_docs_plugin.config.changes import changes_of
from roc_docs_plugin.config.fingerprints import library_versions, package_versions
from roc_docs_plugin.config.methods import distribution_of, method_named
from roc_engine import footprints
from roc_engine.errors import InputError
from roc_engine.keys.checking import check
from roc_engine.keys.data import SampleKeys, TableKeys
from roc_engine.keys.follow_up import FollowUpKeys
from roc_engine.keys.limits import Limits
from roc_engine.results.result import Result
from roc_engine.stats.sample import Sample
from roc_engine.study import load_study
from roc_engine.study.clean import clean_copy
from roc_engine.tables.file import DataFile
from roc_engine.tables.formats.decoding import decoded

# Past these, simulated rows are left for the script to export, and typed scores to the CSV.
MOST_GENERATED_ROWS = 100_000
LONGEST_CALL = 3000


def compute(job: Job) -> Computed:
    """Return a job's whole result, which has yet to pass the privacy gate."""
    carrying = carrying_of(job.method)
    receive = carrying.receive if carrying and job.taken else None
    arguments = receive(job) if receive else job.arguments
    analyse = resolve_name(str(method_named(job.method).compute))
    result: Result = analyse(**with_data(arguments, opened_files(job)), limits=job.limits)
    record, call = result.record(job.extras), json.dumps(arguments)
    if record.method != job.method:
        raise InputError(f'the method `{job.method}` must begin with `Findings("{job.method}")`.')
    if not job.is_for_site:
        return Computed(record, call)
    distribution_of(job.method)  # refuses a package that takes a built-in method's name
    samples = result.samples if carrying or isinstance(result.inputs, SampleKeys) else []
    known = {sample.curve.name: footprint_of(sample) for sample in samples}
    copy = _copy(job, result, is_long=len(call) > LONGEST_CALL)
    reads_files = bool(job.files or (copy and copy.arguments))
    software = {"python": ".".join(map(str, sys.version_info[:2]))}
    software |= library_versions(job.method, reads_files=reads_files)
    code, revision = package_versions(job.method), len(changes_of(job.method))
    return Computed(record, call, software, known, copy, code, revision)


def _copy(job: Job, result: Result, is_long: bool) -> Copy | None:
    """Make the clean copy that the scripts read. Rows that the gate would drop are not written."""
    is_private = job.printing is not None
    if not isinstance(result.inputs, TableKeys) or "table" in job.arguments:
        if is_private or not job.files:
            return None
        # A file that is no table of rows is published as it stands.
        [(name, file)] = opened_files(job).items()
        own = f"data.{name.rpartition('.')[2]}"
        text = decoded(file).text.decode("utf-8-sig")
        return Copy(files={own: text}, arguments={"data": own})
    clean = clean_copy(result.inputs, result.limits)
    sources = to_builtins(clean.sources)
    rows = sum(len(sample.scores) for sample in result.samples)
    is_read = bool(job.files) or is_long
    if is_private or not (is_read or "counts" in job.arguments or rows <= MOST_GENERATED_ROWS):
        return Copy(sources)
    files = {name: content.decode() for name, content in clean.files.items()}
    if not is_read:
        return Copy(sources, files)
    # The CSV has only rows: no population behind a simulation, and no variable labels.
    lacking = ("true_auc", "simulate.seed", "variable_label")
    unknown = [name for name in result if name.endswith(lacking)]
    return Copy(
        sources, files, clean.arguments, sorted(clean.replaces), sorted({*clean.omits, *unknown})
    )


def footprint_of(sample: Sample) -> Footprint:
    if sample.model is not None:
        # Another machine may compute the last digits of a risk differently.
        sample = replace(sample, scores=sample.scores.astype("float32"))
    return Footprint(
        footprints.table_name(sample), footprints.scores_digest(sample), sample.direction
    )


def samples_of(job: Job) -> list[Sample]:
    """Return the rows of each of a job's curves."""
    return _samples(with_data(study_keys(job.arguments), opened_files(job)), job)


def has_seen(sample: Sample, basis: Basis, job: Job) -> bool:
    """Tell whether one of a job's curves has people on whom a value was found."""
    own, other = footprint_of(sample), basis.footprint
    if own.scores and own.scores == other.scores:
        return True
    is_same_table = bool(own.table) and own.table == other.table
    keys, needed = basis.keys, {checksum for _, checksum in data_paths(basis.keys)}
    at_hand = {
        file.portable_sha256: _open(name, file, job.is_for_site)
        for name, file in (job.earlier_files | job.files).items()
        if file.portable_sha256 in needed
    }
    # Nothing of a row is kept, so rows are compared only while their files are here.
    if len(at_hand) < len(needed) or not (needed or is_same_table):
        return is_same_table
    if not is_same_table:
        keys = keys | ({"score": str(sample.model)} if sample.model else {})
    try:
        earlier = _samples(with_data(keys, at_hand), job)
    except InputError:
        if is_same_table:
            raise
        return False  # those rows cannot have this score
    return any(footprints.share_people(sample, s) for s in earlier if s.curve.name == basis.curve)


def _samples(keys: dict[str, Any], job: Job) -> list[Sample]:
    return load_study(check(FollowUpKeys, keys, arrays=True), check(Limits, job.limits)).samples


def opened_files(job: Job) -> dict[str, DataFile]:
    return {name: _open(name, file, job.is_for_site) for name, file in job.files.items()}


@lru_cache(maxsize=8)
def _open(name: str, file: File, is_kept: bool) -> DataFile:
    """Read a file, once however many blocks use it."""
    assert file.path is not None
    try:
        # A result that is kept must be of the bytes that its key was made from.
        content = DataFile.open(file.path, file.sha256 if is_kept else None).content
        return DataFile(name, content, file.sha256)
    except InputError:
        raise InputError(f"`{name}` changed during the build. Build again.", "data") from None
