"""Read how and when follow-up ended: with the event, with a competing event, or censored."""

from typing import NamedTuple

import numpy as np

from roc_engine.errors import InputError, listed
from roc_engine.stats.sample import Mask
from roc_engine.study.dichotomy import Dichotomy, Given, is_binary
from roc_engine.study.rows import SelectedRows
from roc_engine.tables.column import ColumnLabels


class Endings(NamedTuple):
    """The outcomes of each kind, as the data spell them, and the rows of two of the kinds."""

    events: list[str]
    competing: list[str]
    censored: list[str]
    is_event: Mask
    is_censored: Mask

    def by(self, horizon: float | None, rows: SelectedRows) -> Dichotomy:
        """Call those cases who had the event by the horizon, or without one at any time."""
        times = rows.columns["time",].values
        # In a column of single precision, 0.1 is a little more than the horizon 0.1.
        limit = np.float32(horizon or np.inf) if times.dtype == np.float32 else horizon or np.inf
        is_case, is_lost = self.is_event & (times <= limit), self.is_censored & (times < limit)
        return Dichotomy(is_case, self.events, self.censored, self.competing, is_lost)


def read_endings(rows: SelectedRows, positive: Given, negative: Given, competing: Given) -> Endings:
    time, outcome = rows.columns["time",], rows.outcome
    is_valid = np.isfinite(time.values) & (time.values >= 0)
    if (lost := rows.lost()) is not None:
        is_valid |= lost
    if not is_valid.all():
        raise time.column.error(
            int(is_valid.argmin()),
            "but a time of follow-up is finite, and 0 or more. Mend it or the dates behind it. "
            "List it under `missing_codes` only if it is a code for no time.",
        )
    events, others, censored = _sorted_outcomes(outcome, positive, negative, competing)
    is_event, is_censored = (outcome.among(outcome.named(own)) for own in (events, censored))
    return Endings(events, others, censored, is_event, is_censored)


def _sorted_outcomes(
    outcome: ColumnLabels, positive: Given, negative: Given, rivals: Given
) -> tuple[list[str], list[str], list[str]]:
    """List the outcomes that mean the event, a competing event and censoring."""
    if not positive and not is_binary(outcome):
        raise InputError(
            f"{outcome.column.title} has {outcome.summary()}. Say with `positive` which means the "
            "event, and with `competing` which, if any, rule it out.",
            "outcome",
        )
    events = outcome.named(positive or "1")
    competing, censored = outcome.named(rivals), outcome.named(negative)
    outcome.require(outcome.named(positive), "positive")
    outcome.require(competing, "competing")
    for key, own, others in (
        ("competing", competing, events | censored),
        ("negative", censored, events),
    ):
        if both := [label for meant, label in own.items() if meant in others]:
            raise InputError(
                f"{listed(both)} can only be one of `positive`, `competing` and `negative`.", key
            )
    rest = [code for code, meant in enumerate(outcome.meanings) if meant not in events | competing]
    strays = [code for code in rest if outcome.meanings[code] not in censored]
    if strays and (censored or len(rest) > 1):
        raise outcome.column.error(
            outcome.row_of_rarest(strays),
            f"which may be a competing event or censoring. The column has {outcome.summary()}. "
            "List the events that rule the event out under `competing`, and every outcome that "
            "means censored under `negative`.",
        )
    spelled = dict(zip(outcome.meanings, outcome.words, strict=True))
    return (
        [spelled.get(meant, label) for meant, label in events.items()],
        [spelled[meant] for meant in competing],
        [outcome.words[code] for code in rest],
    )
