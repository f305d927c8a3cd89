"""Read a block's table, with others stacked below it and joined to it."""

from collections.abc import Callable, Collection, Hashable
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict, replace

from roc_engine.errors import Fault, InputError, KeyPath, listed, suggestion
from roc_engine.keys.data import TableKeys
from roc_engine.keys.limits import Limits
from roc_engine.keys.preparing import PREPARING_KEYS, Join, OtherTable, as_list
from roc_engine.keys.spelling import loose_name
from roc_engine.stats.sample import Indices, Mask
from roc_engine.stats.threads import each as on_threads
from roc_engine.stats.threads import thread_count
from roc_engine.tables.cells import WordCells
from roc_engine.tables.column import Column
from roc_engine.tables.preparing.assembled import assembled, located
from roc_engine.tables.preparing.matching import id_numbers
from roc_engine.tables.source import named_columns, opened
from roc_engine.tables.table import DataTable, Wanted

_OF_A_FILE = ("data", "sheet", "header", "encoding")


class SourceTable(NamedTuple):
    """One sheet or file as it was read, with the keys that read it."""

    keys: TableKeys
    table: DataTable
    columns: dict[KeyPath, Column]

    @property
    def size(self) -> int:
        return len(next(iter(self.columns.values())).cells)

    def place(self, row: int) -> str:
        return located(next(iter(self.columns.values())), row)


class Joined(NamedTuple):
    source: SourceTable
    partners: Indices  # for each of our rows, its row in the source or -1
    pairs: dict[KeyPath, KeyPath]  # the paths of our ids' columns, and of the source's

    def counts(self, among: Mask | bool) -> dict[str, int]:
        """Count those of these rows that found no partner, and the source's that none asked for."""
        uses = np.bincount(self.partners + 1, minlength=self.source.size + 1)
        unmatched = np.count_nonzero((self.partners < 0) & among)
        return {"unmatched": int(unmatched), "unused": int(np.count_nonzero(uses[1:] == 0))}


class Combined(NamedTuple):
    """A table, and the sources that it was made of."""

    columns: dict[KeyPath, Column]
    header: list[str]
    place: Callable[[int], str]  # a row's file and line
    identity: Hashable
    parts: list[SourceTable]  # the block's own table, or those that are stacked
    joins: list[Joined]

    @property
    def starts(self) -> list[int]:
        """List the first row of each part, and then the number of rows."""
        return list(accumulate((part.size for part in self.parts), initial=0))


def combined(keys: TableKeys, wanted: Wanted, ids: Collection[str], limits: Limits) -> Combined:
    """Return the wanted columns, each from the table that has it. `ids` name columns of ids."""
    keys = replace(keys, data=opened(keys.data, limits))
    return _joined(keys, len(keys.joins), wanted, ids, limits)


def _read(
    keys: TableKeys, wanted: Wanted, ids: Collection[str], limits: Limits, at: KeyPath = ()
) -> SourceTable:
    try:
        return SourceTable(keys, *named_columns(keys, wanted, limits, ids))
    except InputError as error:
        faults = (
            Fault(message, (*at, *key) if key and key[0] in _OF_A_FILE else key)
            for message, key in error.faults
        )
        raise InputError.of(faults) from None


def _keys_of(keys: TableKeys, other: OtherTable | None, limits: Limits, at: KeyPath) -> TableKeys:
    """Return the keys that read one source alone. Another file takes only `decimal` and `dates`."""
    own = dict.fromkeys(PREPARING_KEYS)
    if other is not None:
        if other.data is not None:
            own |= dict.fromkeys((*_OF_A_FILE, "dataset"))
        given = {key: asdict(other)[key] for key in (*_OF_A_FILE, "decimal", "dates")}
        own |= {key: value for key, value in given.items() if value is not None}
    try:
        return replace(keys, **own | {"data": opened(own.get("data", keys.data), limits)})
    except InputError as error:
        raise error.under(*at) from None


def _stacked(keys: TableKeys, wanted: Wanted, ids: Collection[str], limits: Limits) -> Combined:
    [(name, tables)] = (keys.stack or {"": {}}).items()
    own = {key: each for key, each in wanted.items() if loose_name(each) != loose_name(name)}
    if not own:
        raise InputError("this needs at least one column of the table.", "stack")
    if not tables:
        only = _read(_keys_of(keys, None, limits, ()), wanted, ids, limits)
        header = list(only.table.header)
        return Combined(dict(only.columns), header, only.place, only.table.identity, [only], [])
    parts: list[SourceTable] = []
    for label, other in tables.items():
        at, lacks = ("stack", name, label), set(map(loose_name, as_list(other.lacks)))
        present = {key: each for key, each in own.items() if loose_name(each) not in lacks}
        if not present:
            raise InputError(f"`{label}` lacks every column that the block uses.", *at, "lacks")
        try:
            part = _read(_keys_of(keys, other, limits, at), present, ids, limits, at)
        except InputError as error:
            raise _with_remedy_for_lacking(error, label) from None
        for known in part.table.header:
            if loose_name(known) in (loose_name(name), *lacks):
                remedy = (
                    "take it out of `lacks`" if loose_name(known) in lacks else "use another name"
                )
                raise InputError(f"{part.table.source} has a column `{known}`, so {remedy}.", *at)
        if any(part.table.identity == before.table.identity for before in parts):
            raise InputError(f"{part.table.source} is stacked twice, which would double it.", *at)
        parts.append(part)
    sizes = [part.size for part in parts]
    limits.require("rows", sum(sizes), "rows", "stack")
    labels = WordCells(np.repeat(np.arange(len(parts)), sizes), list(tables))
    starts = list(accumulate(sizes, initial=0))

    def place(row: int) -> str:
        at = int(labels.codes[row])
        return parts[at].place(row - starts[at])

    columns = {}
    for key, each in wanted.items():
        if key not in own:
            columns[key] = Column(name, labels, key, "", place, asked=each, levels=list(tables))
        elif having := [part.columns[key] for part in parts if key in part.columns]:
            has = np.repeat([key in part.columns for part in parts], sizes)
            columns[key] = assembled(having, np.where(has, np.cumsum(has) - 1, -1), place)
        else:
            raise InputError(f"every table of `stack` lacks `{each}`.", *key)
    header = [name, *(known for part in parts for known in part.table.header)]
    return Combined(columns, header, place, tuple(p.table.identity for p in parts), parts, [])


def _with_remedy_for_lacking(error: InputError, label: str) -> InputError:
    remedy = f" If only other tables have it, list it under `lacks` for `{label}`."
    return InputError.of(
        Fault(message + remedy * message.startswith("there is no column"), key)
        for message, key in error.faults
    )


def _joined(
    keys: TableKeys, count: int, wanted: Wanted, ids: Collection[str], limits: Limits
) -> Combined:
    """Return the table after its first `count` joins."""
    if not count:
        return _stacked(keys, wanted, ids, limits)
    join = keys.joins[count - 1]
    at: KeyPath = ("join", count - 1) if isinstance(keys.join, list) else ("join",)
    ours = {(*at, "by", place): name for place, name in enumerate(join.pairs)}
    theirs = {(*key, "other"): join.pairs[name] for key, name in ours.items()}
    other, ids = _keys_of(keys, join, limits, at), [*ids, *ours.values(), *theirs.values()]
    if count == 1 and not keys.stack:
        _parse_at_once([(_keys_of(keys, None, limits, ()), ours), (other, theirs)], ids, limits)
    offered = _offered(join, _read(other, theirs, ids, limits, at).table, at)
    taken = {key: name for key, name in wanted.items() if loose_name(name) in offered}
    rest = {key: name for key, name in wanted.items() if key not in taken}
    try:
        table = _joined(keys, count - 1, rest | ours, ids, limits)
    except InputError as error:
        raise _with_other_columns(error, rest, list(offered.values())) from None
    named = {key: offered[loose_name(name)] for key, name in taken.items()}
    source = _read(other, theirs | named, ids, limits, at)
    known = set(map(loose_name, table.header))
    for key, name in taken.items():
        if loose_name(name) in known:
            raise InputError(
                f"`{name}` is a column of both {source.table.source} and the table that it is "
                "joined to. Say under `columns` in `join` which columns to take from it.",
                *key,
            )
    partners = _partners([table.columns[key] for key in ours], [source.columns[k] for k in theirs])
    for key, name in taken.items():
        table.columns[key] = column = assembled([source.columns[key]], partners, table.place)
        column.asked = name
        column.name = name if isinstance(join.columns, dict) else column.name
    joins = [*table.joins, Joined(source, partners, dict(zip(ours, theirs, strict=True)))]
    return table._replace(header=[*table.header, *offered], joins=joins)


def _parse_at_once(
    tables: list[tuple[TableKeys, Wanted]], ids: Collection[str], limits: Limits
) -> None:
    """Parse large files side by side. Each keeps what is parsed, and reports its faults later."""

    def parse(table: tuple[TableKeys, Wanted]) -> None:
        with suppress(InputError):
            _read(*table, ids, limits)

    sizes = {id(keys.data): len(getattr(keys.data, "content", "")) for keys, _ in tables}
    if len(sizes) == len(tables) and thread_count(smallest := min(sizes.values()) // 10) > 1:
        on_threads(parse, tables, smallest)


def _offered(join: Join, table: DataTable, at: KeyPath) -> dict[str, str]:
    """Return the columns that a join brings, by the loose name that they have afterwards."""
    given = table.header if join.columns is None else join.columns
    named = given if isinstance(given, dict) else {name: name for name in given if name}
    for name in named.values():
        if loose_name(name) not in map(loose_name, table.header):
            hint = suggestion(name, table.header)
            raise InputError(
                f"there is no column `{name}` in {table.source}. {hint}", *at, "columns"
            )
    ours = set(map(loose_name, join.pairs))
    return {loose_name(new): name for new, name in named.items() if loose_name(new) not in ours}


def _with_other_columns(error: InputError, wanted: Wanted, offered: list[str]) -> InputError:
    hint = f" The joined table brings {listed(offered) or 'no columns'}."
    return InputError.of(
        Fault(message + hint * (key in wanted and message.startswith("there is no column")), key)
        for message, key in error.faults
    )


def _partners(ours: list[Column], theirs: list[Column]) -> Indices:
    """Return for each of our rows the other table's row with its id, or -1. A blank has none."""
    own, other = id_numbers([ours, theirs])
    rows = np.flatnonzero(other >= 0)
    by_id = np.full(max(own.max(), other.max()) + 2, -1)
    by_id[other[rows][::-1]] = rows[::-1]
    if np.count_nonzero(by_id >= 0) < len(rows):
        repeats = rows[by_id[other[rows]] != rows]
        raise theirs[0].error(
            int(repeats[0]),
            f"as does {theirs[0].place(int(by_id[other[repeats[0]]]))}. A join needs one row for "
            "each id, or it would count people twice. Add a column to `by`, or make this table "
            "the block's `data`, join the other to it, and add `one_row` or `cluster`.",
        )
    if (partners := by_id[own]).max() < 0:
        raise InputError(
            f"no row has a partner in {theirs[0].source}: `{ours[0].name}` and its "
            f"`{theirs[0].name}` have no value in common. Check that they are spelled alike.",
            *ours[0].key,
        )
    return partners
