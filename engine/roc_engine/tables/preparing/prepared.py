"""Apply a block's `stack`, `join` and `define`, and return the columns that it asks for."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from roc_engine.errors import Fault, InputError, KeyPath, did_you_mean
from roc_engine.expressions.syntax import Node
from roc_engine.keys.columns import id_columns
from roc_engine.keys.data import TableKeys, is_named_like_an_id
from roc_engine.keys.limits import Limits
from roc_engine.keys.preparing import as_list, behind, made_from
from roc_engine.keys.spelling import loose_name
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices, Mask
from roc_engine.tables.cells import Numbers, WordCells, if_any
from roc_engine.tables.column import Column
from roc_engine.tables.preparing.combining import Combined, combined
from roc_engine.tables.preparing.defining import Definitions, Way
from roc_engine.tables.preparing.marked import Marked
from roc_engine.tables.preparing.picking import one_row_each
from roc_engine.tables.table import DataTable, Wanted


class DefinedCells(Struct, frozen=True):
    """Some rows of a defined column. Reading them refuses any that cannot be worked out."""

    definitions: Definitions
    name: str
    rows: Indices | None = None  # None is all
    is_strict: bool = True  # False reads such rows as blank

    def __len__(self) -> int:
        return self.definitions.size if self.rows is None else len(self.rows)

    def take(self, rows: Indices) -> "DefinedCells":
        return replace(self, rows=rows if self.rows is None else self.rows[rows])

    @property
    def has_labels(self) -> bool:
        """Tell whether it has labels of its own, as from `cut` or `if(…, 'a', 'b')`."""
        formula = self.definitions.formulas[loose_name(self.name)]
        return not isinstance(formula, Node) or any(
            n.kind == "text" for n in formula.operands[1:] if formula.kind == "if"
        )

    def leniently(self) -> "DefinedCells":
        return replace(self, is_strict=False)

    def numbers(self, decimal: str | None = None) -> Numbers:
        if self.has_labels:
            return self.words().numbers()
        values = self._read("numbers").values + 0.0
        absent = if_any(np.isnan(values))
        filled = values if absent is None else np.where(absent, 0, values)
        # Whole numbers are integers, as they are in a file.
        is_whole = (filled == np.floor(filled)).all() and (abs(filled) < 2**53).all()
        return Numbers(filled.astype(np.int64) if is_whole else values, absent)

    def words(self) -> WordCells:
        return self._read("words").as_cells()

    def _read(self, way: Way) -> Marked:
        marked = self.definitions.read(self.name, way)
        if marked.flaws and self.is_strict:
            size = self.definitions.size
            marked.refuse(None if self.rows is None else np.bincount(self.rows, None, size) > 0)
        return marked if self.rows is None else marked._replace(values=marked.values[self.rows])


class Preparation(Struct, frozen=True):
    """How a table was made."""

    keys: TableKeys
    table: Combined
    definitions: Definitions
    columns: dict[KeyPath, Column]  # those of `table`, and the defined ones that were asked for

    def counts(self, among: Mask | bool) -> dict[str, int]:
        """Return `join.unmatched` and `join.unused`, numbered if there are several joins."""
        return {
            f"{prefix}{name}": rows
            for prefix, join in zip(self.keys.join_prefixes, self.table.joins, strict=True)
            for name, rows in join.counts(among).items()
        }

    def sources_behind(self, columns: Iterable[Column]) -> list[Column]:
        """List the columns of files that these are, or are made from."""
        define, found = self.keys.define or {}, {}
        for column in columns:
            for name in map(loose_name, behind(define, column.asked or column.name)):
                if name in self.definitions.sources:
                    found[name] = self.definitions.sources[name]
        return list(found.values())

    def measurements(self) -> list[tuple[Column, Floats]]:
        """List the source columns that the definitions in use take for numbers, with those."""
        definitions = self.definitions
        for key, column in self.columns.items():
            if isinstance(column.cells, DefinedCells) and key[0] != "define":
                is_numeric = definitions.gives_numbers(Node("name", text=column.name))
                definitions.read(column.name, "numbers" if is_numeric else "words")
        return [
            (column, definitions.known[name, "numbers"].values)
            for name, column in definitions.sources.items()
            if (name, "numbers") in definitions.known
        ]

    def one_row_each(self, rows: Indices) -> Indices:
        """Apply `one_row` to the rows that pass `where`, in each imputed set."""
        keys = self.keys.one_row
        assert keys is not None
        ids = [column for key, column in self.columns.items() if key[:2] == ("one_row", "per")]
        ids += [self.columns["imputation",]] if self.keys.imputation else []
        order = [
            (self.columns["one_row", keys.end, at], self.definitions.read(name, self.way_of(name)))
            for at, name in enumerate(keys.order)
        ]
        return one_row_each(keys, ids, order, rows)

    def refuse_repeated_people(self, rows: Indices | None) -> None:
        """Refuse rows that share a joined person, unless the keys say that they belong together."""
        if id_columns(self.keys) or not self.keys.rows_are_people:
            return
        for join in self.table.joins:
            partners = join.partners if rows is None else join.partners[rows]
            uses = np.bincount(partners + 1)[1:]
            ids = self.columns[next(iter(join.pairs))].take(rows)
            # A table of centres, say, is meant to have many rows to each of its own.
            is_of_people = len(join.pairs) == 1 and is_named_like_an_id(ids.name)
            is_of_people |= 2 * np.count_nonzero(uses) > uses.sum()
            if is_of_people and uses.max(initial=0) > 1:
                first, second = np.flatnonzero(partners == np.argmax(uses > 1))[:2].tolist()
                raise ids.error(
                    second,
                    f"as does {ids.place(first)}, so one row of {join.source.table.source} would "
                    "count twice. Keep one with `one_row`, or name the ids as `cluster`.",
                )

    def way_of(self, name: str) -> Way:
        """Tell whether a column that orders rows holds numbers or dates."""
        if self.definitions.gives_numbers(Node("name", text=name)):
            return "numbers"
        has_numbers = not np.isnan(self.definitions.read(name, "numbers").values).all()
        return "numbers" if has_numbers else "dates"


def prepared_columns(
    keys: TableKeys, names: Wanted, limits: Limits
) -> tuple[DataTable, dict[KeyPath, Column]]:
    """Return the named columns of the prepared table."""
    define, wanted = keys.define or {}, dict(names)
    if picking := keys.one_row:
        for part, listed in (("per", as_list(picking.per)), (picking.end, picking.order)):
            wanted |= {("one_row", part, at): name for at, name in enumerate(listed)}
    for name, definition in define.items():
        wanted |= {("define", name, each): each for each in made_from(definition)}
    defined = {loose_name(name): name for name in define}
    plain = {key: name for key, name in wanted.items() if loose_name(name) not in defined}
    try:
        table = combined(keys, plain, id_columns(keys), limits)
    except InputError as error:
        raise InputError.of(
            _with_hint(fault, plain, list(define)) for fault in error.faults
        ) from None
    for name in table.header:
        if own := defined.get(loose_name(name)):
            message = f"the table already has a column `{own}`. Give the new one another name."
            raise InputError(message, "define", own)
    size = table.starts[-1]
    limits.require("cells", size * len(define), "cells in defined columns", "define")
    sources = {loose_name(column.asked): column for column in table.columns.values()}
    definitions = Definitions(define, sources, size, table.place)
    definitions.read_operands()
    columns = dict(table.columns)
    for key, asked in wanted.items():
        if name := defined.get(loose_name(asked), ""):
            cells, levels = DefinedCells(definitions, name), getattr(define[name], "levels", [])
            # A file's codes for missing values are not those of what is made from it.
            columns[key] = Column(
                name, cells, key, "", table.place, asked=asked, has_no_codes=True, levels=levels
            )
    preparation = Preparation(keys, table, definitions, columns)
    return _as_table(preparation), {key: columns[key] for key in names}


def _with_hint(fault: Fault, wanted: Wanted, defined: list[str]) -> Fault:
    if fault.key not in wanted or not fault.message.startswith("there is no column"):
        return fault
    hint = did_you_mean(wanted[fault.key], defined).replace("mean", "mean the defined")
    if fault.key[0] == "define" and "Did you mean" not in fault.message + hint:
        hint = " In a formula, put a label in quotes, and a name such as CA-125 in backticks."
    return fault._replace(message=fault.message + hint)


def _as_table(preparation: Preparation) -> DataTable:
    table = preparation.table
    hidden = [
        start + row
        for part, start in zip(table.parts, table.starts, strict=False)
        for row in part.table.hidden
    ]
    for join in (join for join in table.joins if len(join.source.table.hidden)):
        hidden += np.flatnonzero(np.isin(join.partners, join.source.table.hidden)).tolist()
    sources = [*table.parts, *(join.source for join in table.joins)]
    return DataTable(
        {},
        table.header,
        identity=table.identity,
        is_file=any(source.table.is_file for source in sources),
        indexes=table.parts[0].table.indexes if len(table.parts) == 1 else (),
        hidden=hidden,
        preparation=preparation,
    )
