"""Declare the keys of `method: multiclass`."""

from typing import Annotated

from roc_engine.authoring import DEFAULT_SEED, ClassKeys, Direction, Level, Resamples, Seed, about


class MulticlassKeys(ClassKeys, frozen=True, kw_only=True):
    """AUCs for an outcome with several classes."""

    direction: Annotated[
        Direction,
        about("Which scores indicate their own class or, with one score, the later `classes`."),
    ] = "higher"
    bootstrap: Annotated[
        bool, about("Gives bootstrap percentile intervals, which alone use `resamples` and `seed`.")
    ] = False
    level: Level = 0.95
    resamples: Resamples = 2000
    seed: Seed = DEFAULT_SEED
