"""Delete normal scores at random, and impute them properly, as a study's own software would."""

from typing import Any

import numpy as np
from numpy.random import Generator


def imputed(
    rng: Generator, rows: dict[str, Any], column: str, share: float, sets: int
) -> dict[str, Any]:
    """Stack imputed copies of the rows, numbered by `set`.

    Cases lack `column` more often than controls. It is drawn from the posterior of its linear
    regression on the other columns, which is the true model in these designs.
    """
    size, is_case = len(rows[column]), rows["outcome"]
    is_missing = rng.random(size) < share * np.where(is_case, 4 / 3, 2 / 3)
    terms = np.column_stack([np.ones(size), *(own for n, own in rows.items() if n != column)])
    seen, values = terms[~is_missing], rows[column][~is_missing]
    inverse = np.linalg.inv(seen.T @ seen)
    fitted = inverse @ seen.T @ values
    squares = np.square(values - seen @ fitted).sum()
    copies = np.tile(rows[column], (sets, 1))
    for copy in copies:
        sd = np.sqrt(squares / rng.chisquare(len(seen) - len(fitted)))
        drawn = fitted + sd * np.linalg.cholesky(inverse) @ rng.normal(size=len(fitted))
        copy[is_missing] = rng.normal(terms[is_missing] @ drawn, sd)
    stacked = {name: np.tile(own, sets) for name, own in rows.items()}
    return stacked | {column: copies.ravel(), "set": np.arange(1, sets + 1).repeat(size)}
