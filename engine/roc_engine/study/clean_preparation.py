"""Write the source columns of a prepared table, and the R that prepares them again.

For unpublished files these are all the rows of each source, and are only ever written beside the
originals. A published copy has just the analysed rows of the columns behind its defined ones.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from roc_engine.expressions.as_r import as_r, r_literal
from roc_engine.expressions.syntax import Node
from roc_engine.keys.preparing import ONE_ROW, CutKeys, Recode, as_list, behind
from roc_engine.keys.spelling import guarded, loose_name, tidy
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Mask
from roc_engine.study.clean_columns import CleanSource
from roc_engine.study.rows import SelectedRows
from roc_engine.tables.cells import Numbers, WordCells
from roc_engine.tables.column import Column
from roc_engine.tables.labelled import LabelledCells
from roc_engine.tables.preparing.marked import marked_dates, marked_numbers, marked_words
from roc_engine.tables.writing import Sheet

_EXCLUDED, _PASSES, _IN_SETS = "is excluded", "passes where", "is in the sets"


class Remaking:
    """The R lines that make one source's clean sheet again, and the sheets that they read."""

    def __init__(self, rows: SelectedRows, source: CleanSource, clean: Sheet, number: int) -> None:
        assert rows.preparation is not None
        self.rows, self.source, self.clean, self.number = rows, source, clean, number
        self.preparation, self.definitions = rows.preparation, rows.preparation.definitions
        self.keys, self.sheets = rows.preparation.keys, dict[str, Sheet]()
        self.is_published = self.keys.consent is True
        self.lines = list(self._of_published() if self.is_published else self._of_sources())

    def _name(self, name: str) -> str:
        """Spell a column as the sheets and the script do."""
        loose, definitions = loose_name(name), self.definitions
        return tidy(definitions.names.get(loose) or definitions.sources[loose].asked)

    def _quoted(self, name: str) -> str:
        return r_literal(guarded(self._name(name)))

    @cached_property
    def _compared(self) -> dict[str, str]:
        """Map the clean sheet's columns to the table's. Ids and `<0.5` are no longer as read."""
        rows = self.rows
        ids = [read.column for read in rows.columns.values() if read.role == "id"]
        recoded = {column.name for column in ids} | {limit.column for limit in rows.limits(None)}
        names = {
            own: column.asked
            for column in self.preparation.columns.values()
            for own in (column.name, tidy(column.asked))
            if column.name not in recoded
        }
        return {
            clean: names[origin]
            for clean, origin in self.clean.origins.items()
            # A test without any positive result is written as zeros.
            if origin in names and getattr(self.clean.columns[clean], "spellings", 0) != ["", "0"]
        }

    @cached_property
    def _is_analysed(self) -> Mask:
        """Mark the clean sheet's rows that have all they need, and so are not blanked."""
        written = {guarded(name): column for name, column in self.clean.columns.items()}
        has_score = np.full(len(self.rows), not self.source.scores)
        for cells in (written[score.column] for score in self.source.scores.values()):
            absent = cells.codes == 0 if isinstance(cells, WordCells) else cells.absent
            has_score |= True if absent is None else ~absent
        return has_score if (lost := self.rows.lost()) is None else has_score & ~lost

    def _of_sources(self) -> Iterator[str]:
        rows, table = self.rows, self.preparation.table
        blanked, passes = np.zeros(table.starts[-1], bool), np.ones(table.starts[-1], bool)
        passes &= rows.in_sets
        blanked[rows.positions()] = ~self._is_analysed
        for omitted in (rows.undecided, *(o for n, o in rows.filtered.items() if n != ONE_ROW)):
            passes[omitted.positions] = False
        read = []
        for part, start in zip(table.parts, table.starts, strict=False):
            sheet = self._whole({column.asked: column for column in part.columns.values()})
            sheet.add(_EXCLUDED, _truths(blanked[start : start + part.size]))
            sheet.add(_PASSES, _truths(passes[start : start + part.size]))
            if table.joins and not isinstance(rows.in_sets, bool):
                sheet.add(_IN_SETS, _truths(rows.in_sets[start : start + part.size]))
            read.append(self._reading(sheet))
        for name, tables in (self.keys.stack or {}).items():
            labelled = "".join(
                f",\n  {r_literal(n)} = {r}" for n, r in zip(tables, read, strict=True)
            )
            column = (
                self._quoted(name) if loose_name(name) in self.definitions.sources else '"stack"'
            )
            read = [f"stack_tables({column}, list({labelled[1:]}))"]
        yield f"made <- {read[0]}"
        sets = [self.keys.imputation] if self.keys.imputation else []
        counted = "" if isinstance(rows.in_sets, bool) else f", truth({r_literal(_IN_SETS)})"
        if numbers := rows.columns.get(("imputation",)):  # then a count is the sets' mean
            counted += f" / {len(np.unique(numbers.values))}"
        for join, prefix in zip(table.joins, self.keys.join_prefixes, strict=True):
            own = {theirs: ours for ours, theirs in join.pairs.items()}
            columns = {
                table.columns[own.get(k, k)].asked: c for k, c in join.source.columns.items()
            }
            by = ", ".join(self._quoted(table.columns[key].asked) for key in join.pairs)
            other, counts = self._reading(self._whole(columns)), self._of_each_curve(prefix)
            yield f"made <- join_table({other}, by = c({by}), {counts}{counted})"
        yield from self._defining(list(self.definitions.names))
        yield f"made <- made[truth({r_literal(_PASSES)}), ]"
        if picking := self.keys.one_row:
            per = ", ".join(map(self._quoted, [*as_list(picking.per), *sets]))
            order = ", ".join(
                f"{self.preparation.way_of(name)[:-1]}({self._quoted(name)})"
                for name in picking.order
            )
            yield f"made <- one_row(c({per}), list({order}), {r_literal(picking.end)})"
        if rows.weight:
            yield f"made <- made[!number({self._quoted(rows.weight.column.asked)}) %in% 0, ]"
        yield self._check(self._compared)

    def _of_published(self) -> Iterator[str]:
        define, sources = self.keys.define or {}, self.definitions.sources
        needs = {
            name: list(map(loose_name, behind(define, name))) for name in self._compared.values()
        }
        # Beside a typed date, a row's dates would be known however they were shifted.
        compared = {
            clean: name
            for clean, name in self._compared.items()
            if needs[name][1:] and not any(map(self._has_typed_date, needs[name]))
        }
        if not compared:
            return
        names = list(dict.fromkeys(own for name in compared.values() for own in needs[name]))
        hidden, sheet = ~self._is_analysed, Sheet()
        columns = {name: sources[name].take(self.rows.kept) for name in names if name in sources}
        dates = {
            name: self.definitions.read(name, "dates").values[self.rows.positions()]
            for name in columns
            if (name, "dates") in self.definitions.known
        }
        first = np.floor(np.fmin.reduce(list(dates.values()))) if dates else 0
        for name, column in columns.items():
            if name in dates:
                shifted = _as_dates(np.where(hidden, np.nan, np.floor(dates[name]) - first))
                sheet.add(self._name(name), shifted)
            elif self._is_only_present(name):
                given = ~np.isnan(marked_words(column).values) & ~hidden
                sheet.add(self._name(name), WordCells(given.astype(np.intp), ["", "given"]))
            else:
                _enter(sheet, self._name(name), column, hidden)
        sheet.add(_EXCLUDED, _truths(hidden))
        if dates:
            yield "# The dates are shifted, so that each row's earliest is 1970-01-01."
        yield f"made <- {self._reading(sheet)}"
        yield from self._defining([name for name in self.definitions.names if name in names])
        yield self._check(compared)

    def _nodes(self, names: list[str]) -> Iterator[Node]:
        for formula in map(self.definitions.formulas.get, names):
            if isinstance(formula, CutKeys | Recode):
                yield Node(
                    "name", text=formula.cut if isinstance(formula, CutKeys) else formula.recode
                )
            elif formula:
                yield from formula.walk()

    def _has_typed_date(self, name: str) -> bool:
        return any(node.is_date for node in self._nodes([name]))

    def _is_only_present(self, name: str) -> bool:
        """Tell whether the definitions ask of a column only whether it is missing."""
        nodes = list(self._nodes(list(self.definitions.names)))
        tested = [node.operands[0] for node in nodes if node.kind == "missing"]
        uses = [
            sum(n.kind == "name" and loose_name(n.text) == name for n in own)
            for own in (nodes, tested)
        ]
        return uses[0] == uses[1]

    def _whole(self, columns: Mapping[str, Column]) -> Sheet:
        sheet = Sheet()
        for name, column in {self._name(name): own for name, own in columns.items()}.items():
            _enter(sheet, name, column, np.zeros(len(column.cells), bool))
            if (loose_name(name), "dates") in self.definitions.known:
                sheet.add(f"{name}.date", _as_dates(marked_dates(column).values))
        return sheet

    def _reading(self, sheet: Sheet) -> str:
        self.sheets[file := f"source-{self.number}-{len(self.sheets) + 1}.csv"] = sheet
        return f"read_source({r_literal(file)})"

    def _defining(self, names: list[str]) -> Iterator[str]:
        definitions = self.definitions
        for name in names:
            ways = {way for own, way in definitions.known if own == name}
            formula, column = definitions.formulas[name], guarded(self._name(name))
            if not ways:
                continue
            if isinstance(formula, CutKeys):
                limits, labels = r_literal(formula.limits), r_literal(formula.levels)
                made = {"": f"bands(number({self._quoted(formula.cut)}), {limits}, {labels})"}
            elif isinstance(formula, Recode):
                made = {
                    "": f"recoded(cell({self._quoted(formula.recode)}), {r_literal(formula.to)})"
                }
            else:
                is_number = definitions.gives_numbers(formula)
                readings = {"": "number" if is_number else "cell"} if ways - {"dates"} else {}
                readings |= {".number": "number"} if "numbers" in ways and not is_number else {}
                readings |= {".date": "date"} if "dates" in ways else {}
                made = {
                    ending: as_r(formula, lambda n, way: f"{way}({self._quoted(n)})", reading)  # type: ignore[arg-type]
                    for ending, reading in readings.items()
                }
            for ending, code in made.items():
                yield f"made[[{r_literal(column + ending)}]] <- suppressWarnings({code})"

    def _of_each_curve(self, prefix: str) -> str:
        sample = f"{self.source.sample}." if self.source.sample else ""
        return r_literal(
            [sample + prefix, *(f"{sample}{n}.{prefix}" for n in self.source.scores if n)]
        )

    def _check(self, compared: Mapping[str, str]) -> str:
        columns = {guarded(clean): guarded(self._name(name)) for clean, name in compared.items()}
        sample = f", {r_literal(self.source.sample_label)}" if self.source.sample_label else ""
        return f"check_made({r_literal(self.source.file)}, {r_literal(columns)}{sample})"


def _enter(sheet: Sheet, name: str, column: Column, hidden: Mask) -> None:
    """Enter a column as numbers or, unless it has nothing else, as words with `NAME.number`."""
    values, flaws, _ = marked_numbers(replace(column, has_no_codes=True))
    absent = np.isnan(values) | hidden
    if flaws or isinstance(column.cells, LabelledCells):
        words = marked_words(column).as_cells()
        sheet.add(name, WordCells(np.where(hidden, 0, words.codes), words.spellings))
        if not absent.all():
            sheet.add(f"{name}.number", Numbers(values, absent))
    else:
        exact = column.numbers().values  # an id may have more digits than a float
        sheet.add(name, Numbers(exact if exact.dtype.kind in "iu" else values, absent))


def _truths(mask: Mask) -> WordCells:
    return WordCells(mask.astype(np.intp), ["FALSE", "TRUE"])


def _as_dates(days: Floats) -> WordCells:
    distinct, codes = np.unique(days, return_inverse=True)
    moments = (np.nan_to_num(distinct) * 86_400_000).round().astype("datetime64[ms]").astype(str)
    texts = (moment.removesuffix("T00:00:00.000") for moment in moments.tolist())
    return WordCells(
        codes, ["" if np.isnan(d) else t for d, t in zip(distinct, texts, strict=True)]
    )
