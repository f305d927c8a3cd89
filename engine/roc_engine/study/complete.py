"""Load the complete rows of any table, for a method that declares its own columns."""

import numpy as np
from msgspec import field

from roc_engine.errors import InputError, KeyPath
from roc_engine.keys.columns import asked_columns
from roc_engine.keys.data import OutcomeKeys, TableKeys
from roc_engine.keys.equation import Equation
from roc_engine.keys.limits import Limits
from roc_engine.results.exclusions import Exclusions, add_counts, add_exclusions
from roc_engine.results.findings import Findings
from roc_engine.stats.sample import Mask
from roc_engine.stats.variables import Picks, Variable, Variables
from roc_engine.study.rows import SelectedRows
from roc_engine.study.scored import split_outcome
from roc_engine.study.table_rows import read_rows
from roc_engine.tables.predicted import RiskCells


class CompleteRows(Variables, frozen=True, kw_only=True):
    """`rows[KEY]` is a key's column, and `rows.each(KEY)` its list or mapping of columns.

    A row of weight w stands here w times.
    """

    excluded: Exclusions
    smallest_group: int  # the fewest people that anything drawn or listed may span
    read: SelectedRows  # with the incomplete ones
    picks: Picks  # these rows among those
    by_sample: dict[str, Exclusions] = field(
        default_factory=dict
    )  # if these are named samples, pooled

    def __len__(self) -> int:
        return self.excluded.used

    def is_case(self, keys: OutcomeKeys) -> Mask:
        """Return each row's outcome in two, as `positive` and `negative` say."""
        return split_outcome(self.read, keys).is_positive[self.picks]

    def model_of(self, path: KeyPath) -> Equation | None:
        """Return the model whose risks a column is, if it is one's."""
        cells = self.read.columns[path].column.cells
        return cells.model if isinstance(cells, RiskCells) else None

    def error(self, variable: Variable, row: int, problem: str) -> InputError:
        """Make an error that reads "in FILE, line 7, `COLUMN` has `VALUE`, " and `problem`."""
        path = next(path for path, own in self.by_path.items() if own is variable)
        position = np.arange(len(self.read))[self.picks][row]
        return self.read.columns[path].column.error(int(position), problem)

    def describe(self, findings: Findings) -> None:
        """Enter `n`, and what became of the source's other rows."""
        findings.add("n", len(self), "count")
        add_exclusions(findings, self.excluded)
        for name, excluded in self.by_sample.items():
            add_counts(findings.under(name), excluded.named())


def complete_rows(keys: TableKeys, limits: Limits) -> CompleteRows:
    """Load the complete rows of one table."""
    rows = read_rows(keys, asked_columns(keys), limits)
    picks, excluded = rows.picks(rows.lost()), rows.excluded()
    if not excluded.used:
        lost = ", ".join(f"{count:,} for `{why}`" for why, count in excluded.items())
        raise InputError(
            f"no row is complete: values are missing ({lost})." if lost else "there are no rows."
        )
    return CompleteRows(
        rows.variables(picks).by_path,
        excluded=excluded,
        smallest_group=rows.smallest_group,
        read=rows,
        picks=picks,
    )
