"""Keep the ids that a block's `where` names out of all that is built or stored.

Each id is replaced by a pseudonym that is keyed with the content of the data file. Whoever has
the file can turn it back, as the scripts do. Nobody else can even test a guess. Ids under `define`
are refused.
"""

import json
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.job import Job, with_data
from roc_docs_plugin.compute.stored_ids import Arguments, labels, relabel, wheres
from roc_engine.keys.checking import check
from roc_engine.keys.columns import id_columns
from roc_engine.keys.data import HIDDEN_ID, TableKeys, has_many_values, is_named_like_an_id
from roc_engine.keys.limits import Limits
from roc_engine.keys.names import filter_names
from roc_engine.keys.spelling import loose_name

if TYPE_CHECKING:
    from roc_engine.study.pseudonyms import IdColumn


def without_ids(computed: Computed, job: Job) -> Computed:
    """Return a result whose call names nobody. Pages and scripts know only that call."""
    arguments = json.loads(computed.call)
    has_labels = any(labels(test) for _, own in wheres(arguments) for test in own.values())
    if not job.files or not (has_labels or any("define" in keys for keys in job.sources)):
        return computed
    if not isinstance(computed.keys, TableKeys) or not computed.keys.rows_are_people:
        return computed
    if job.absent:
        _blank_out(arguments, computed)
    else:
        _give_pseudonyms(arguments, computed, job)
    return replace(computed, call=json.dumps(arguments))


def _give_pseudonyms(arguments: Arguments, computed: Computed, job: Job) -> None:
    # These load NumPy, which a build from stored results does without.
    from roc_docs_plugin.compute.computing import opened_files
    from roc_engine.study.defined_ids import refuse_defined_ids
    from roc_engine.study.named_samples import sample_keys
    from roc_engine.study.pseudonyms import tested_columns

    keys = check(type(computed.keys), with_data(arguments, opened_files(job)), arrays=True)
    each = {own: sample_keys(keys, own) for own in keys.named_samples} or {None: keys}
    limits = check(Limits, job.limits)
    for source in (source for source in each.values() if source.define):
        refuse_defined_ids(source, limits)
    for sample, where in wheres(arguments):
        sources = [source for own, source in each.items() if sample in (None, own)]
        for name in (name for name in where if labels(where[name])):
            columns = tested_columns(sources, name, limits)
            has_many = any(has_many_values(name, own.distinct, own.rows) for own in columns)
            if has_many or any(_is_declared_id(source, name) for source in sources):
                relabel(where, name, partial(_pseudonym, columns))


def _pseudonym(columns: "list[IdColumn]", label: str) -> str:
    # Samples that share a `where` may each have a file of their own.
    digests = dict.fromkeys(filter(None, (column.digest(label) for column in columns)))
    return " ".join([HIDDEN_ID, *digests]) if digests else label


def _blank_out(arguments: Arguments, computed: Computed) -> None:
    """Drop the ids of a call that was stored with them, as there is no file to key a pseudonym.

    Without the rows, labels that picked out only a few of them each count as ids too.
    """
    keys, values = computed.keys, computed.record.values
    for _, where in wheres(arguments):
        for name, short in zip(where, filter_names(where), strict=True):
            count = f".filtered.{short}" if isinstance(where[name], dict) else ".selected"
            picked = (v.value for n, v in values.items() if f".{n}".endswith(count))
            rows = max((rows for rows in picked if isinstance(rows, int)), default=0)
            is_few = rows < (keys.smallest_group or 1) * len(labels(where[name]))
            if is_few or is_named_like_an_id(name) or _is_declared_id(keys, name):
                relabel(where, name, lambda _: HIDDEN_ID)


def _is_declared_id(keys: TableKeys, name: str) -> bool:
    """Tell whether a key such as `cluster` names this column."""
    return loose_name(name) in map(loose_name, id_columns(keys))
