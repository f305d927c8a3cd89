"""Keep the ids that a block's `where` names out of all that is built or stored.

Each id is replaced by a pseudonym that is keyed with the content of the data file. Whoever has
the file can turn it back, as the scripts do. Nobody else can even test a guess.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING, Any

from roc_engine.keys.columns import asked_columns
from roc_engine.keys.data import HIDDEN_ID, StudyKeys, TableKeys, is_hidden_id, is_named_like_an_id
from roc_engine.keys.limits import Limits
from roc_engine.keys.names import filter_names
from roc_engine.keys.spelling import is_missing, loose_name
from roc_engine.results.record import Record

if TYPE_CHECKING:
    from roc_engine.study.pseudonyms import IdColumn

Arguments = dict[str, Any]

# A column holds ids if it has more different values than the first of these, or than half its
# rows. One with a name such as `patient_no` needs only more than the second.
_MANY_VALUES, _SEVERAL_VALUES = 50, 10


def with_pseudonyms(arguments: Arguments, keys: object, limits: Limits) -> Arguments:
    """Return a block's arguments without their ids. `keys` are the same, with the open files."""
    if not isinstance(keys, TableKeys) or not keys.rows_are_people:
        return arguments
    # These load NumPy, which a build from stored results does without.
    from roc_engine.study.named_samples import sample_keys
    from roc_engine.study.pseudonyms import tested_columns

    arguments = deepcopy(arguments)
    for sample, where in _wheres(arguments):
        sources = [keys]
        if isinstance(keys, StudyKeys) and keys.samples:
            sources = [sample_keys(keys, own) for own in keys.samples if sample in (None, own)]
        for name in (name for name in where if _labels(where[name])):
            columns = tested_columns(sources, name, limits)
            if any(_holds_ids(own, name, column) for own in sources for column in columns):
                _relabel(where, name, partial(_pseudonym, columns))
    return arguments


def _pseudonym(columns: "list[IdColumn]", label: str) -> str:
    # Samples that share a `where` may each have a file of their own.
    digests = dict.fromkeys(filter(None, (column.digest(label) for column in columns)))
    return " ".join([HIDDEN_ID, *digests]) if digests else label


def _holds_ids(keys: TableKeys, name: str, column: "IdColumn") -> bool:
    most = _SEVERAL_VALUES if is_named_like_an_id(name) else _MANY_VALUES
    return _is_declared_id(keys, name) or column.distinct > min(most, max(column.rows / 2, 2))


def _is_declared_id(keys: TableKeys, name: str) -> bool:
    """Tell whether a key such as `cluster` names this column."""
    ids = (column.given for column in asked_columns(keys).values() if column.role == "id")
    return any(isinstance(given, str) and loose_name(given) == loose_name(name) for given in ids)


def without_stored_ids(arguments: Arguments, keys: object, record: Record) -> Arguments:
    """Blank out the ids in a call that was stored with them, where there is no file for a key.

    Without the rows, any label that picked out only a few of them counts as an id.
    """
    if not isinstance(keys, TableKeys) or not keys.rows_are_people:
        return arguments
    arguments, fewest = deepcopy(arguments), keys.smallest_group or 1
    for _, where in _wheres(arguments):
        for name, short in zip(where, filter_names(where), strict=True):
            count = f"filtered.{short}" if isinstance(where[name], dict) else "selected"
            picked = [v.value for n, v in record.values.items() if f".{n}".endswith(f".{count}")]
            rows = max((rows for rows in picked if isinstance(rows, int)), default=0)
            is_few = rows < fewest * len(_labels(where[name]))
            if is_few or is_named_like_an_id(name) or _is_declared_id(keys, name):
                _relabel(where, name, lambda _: HIDDEN_ID)
    return arguments


def masked(arguments: Arguments, stored: Arguments) -> Arguments:
    """Return arguments that are safe to hash: of the ids that `stored` hides, only their number.

    A hash of a short id could be guessed. `stored` is the call of a result of this block.
    """
    arguments, wheres = deepcopy(arguments), dict(_wheres(stored))
    for sample, where in _wheres(arguments):
        for name in where:
            if any(map(is_hidden_id, _labels(wheres.get(sample, {}).get(name)))):
                _relabel(where, name, lambda _: HIDDEN_ID)
    return arguments


def _wheres(arguments: Arguments) -> Iterator[tuple[str | None, dict[str, Any]]]:
    """Yield the block's own `where`, under None, and that of each named sample."""
    for sample, keys in {None: arguments, **(arguments.get("samples") or {})}.items():
        if where := keys.get("where"):
            yield sample, where


def _labels(test: Any) -> list[str]:
    """List the labels that a test keeps or refuses, other than spellings of a blank."""
    given = test.get("not") if isinstance(test, dict) else test
    labels = given if isinstance(given, list) else [] if given is None else [given]
    return [str(label) for label in labels if not is_missing(str(label))]


def _relabel(where: dict[str, Any], name: str, new: Callable[[str], str]) -> None:
    def swapped(label: Any) -> Any:
        return label if is_missing(str(label)) else new(str(label))

    holder, key = (where[name], "not") if isinstance(where[name], dict) else (where, name)
    if (given := holder.get(key)) is not None:
        holder[key] = list(map(swapped, given)) if isinstance(given, list) else swapped(given)
