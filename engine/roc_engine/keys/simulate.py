"""Keys of synthetic data."""

from typing import Annotated, Literal

from msgspec import Meta

from roc_engine.errors import InputError
from roc_engine.keys.declaring import Keys, Positive, Probability, Proportion, Size, about

Correlation = Annotated[float, Meta(ge=-1, le=1)]

# The keys that each distribution has a use for, besides `auc`.
_USES = {
    "normal": ("mean", "sd", "round"),
    "log-normal": ("mean", "sd", "round"),
    "ordinal": ("mean", "sd", "categories"),
    "risk": ("slope", "intercept", "round"),
}
_OPTIONS = ("mean", "sd", "round", "categories", "slope", "intercept")


class Means(Keys, frozen=True, kw_only=True):
    """The mean of each group."""

    controls: Annotated[float, about("The controls' mean.")] = 0.0
    cases: Annotated[float | None, about("The cases' mean, unless `auc` sets it.")] = None


class Spreads(Keys, frozen=True, kw_only=True):
    """The standard deviation of each group."""

    controls: Annotated[Positive, about("The controls' SD.")]
    cases: Annotated[Positive, about("The cases' SD.")]


class SimulatedScore(Keys, frozen=True, kw_only=True):
    """How one score is distributed in cases and in controls."""

    distribution: Annotated[
        Literal["normal", "log-normal", "ordinal", "risk"] | None,
        about("Default `normal`. `ordinal` is a rating from 1; `risk` a predicted probability."),
    ] = None
    auc: Annotated[
        Probability | None, about("The true AUC, before any rounding. It sets the cases' mean.")
    ] = None
    mean: Annotated[
        float | Means | None,
        about(
            "The controls' mean (default 0), or each group's. For `log-normal`, of the score's "
            "natural logarithm; for `ordinal`, of the normal value behind the rating."
        ),
    ] = None
    sd: Annotated[
        Positive | Spreads | None,
        about("The SD of both groups (default 1), or of each, on the same scale as `mean`."),
    ] = None
    categories: Annotated[
        Annotated[int, Meta(ge=2, le=1000)] | None,
        about("How many ratings an `ordinal` score has. Default 5."),
    ] = None
    round: Annotated[
        Annotated[int, Meta(ge=-15, le=15)] | None, about("Rounds to this many decimals.")
    ] = None
    slope: Annotated[
        Annotated[float, Meta(ge=0.01, le=100)] | None,
        about("The true calibration slope of a `risk`. Below 1, the risks are too extreme."),
    ] = None
    intercept: Annotated[
        Annotated[float, Meta(ge=-20, le=20)] | None,
        about("A `risk`'s true log odds are this plus `slope` times its predicted log odds."),
    ] = None

    @property
    def means(self) -> tuple[float, float | None]:
        """Return the mean of the controls and that of the cases."""
        if isinstance(self.mean, Means):
            return self.mean.controls, self.mean.cases
        return self.mean or 0.0, None

    @property
    def sds(self) -> tuple[float, float]:
        if isinstance(self.sd, Spreads):
            return self.sd.controls, self.sd.cases
        return self.sd or 1.0, self.sd or 1.0

    def with_defaults(self, shared: "SimulatedScore") -> "SimulatedScore":
        """Return this score, with those of the shared keys that it lacks and has a use for."""
        distribution = self.distribution or shared.distribution or "normal"
        usable = _USES[distribution] + (("auc",) if self.means[1] is None else ())
        keys = {key: getattr(shared, key) for key in usable}
        keys["distribution"] = distribution
        own = {key: getattr(self, key) for key in ("auc", *_OPTIONS)}
        return SimulatedScore(**keys | {k: value for k, value in own.items() if value is not None})

    def require_complete(self) -> None:
        distribution = self.distribution or "normal"
        for key in _OPTIONS:
            if getattr(self, key) is not None and key not in _USES[distribution]:
                raise InputError(f"`{key}` has no use with `distribution: {distribution}`.", key)
        if distribution == "risk" and (self.auc or 0) <= 0.5:
            raise InputError("`distribution: risk` needs an `auc` above 0.5.", "auc")
        if (self.auc is None) == (self.means[1] is None):
            raise InputError(
                "a simulated score needs one of `auc` and the cases' mean, "
                "as in `mean: {controls: 10, cases: 12}`.",
                "auc",
            )
        reach = max(abs(mean or 0) for mean in self.means) + 25 * max(self.sds)
        if distribution == "log-normal" and reach > 300:
            raise InputError(
                "for `log-normal`, `mean` and `sd` are those of the score's natural logarithm, "
                "and these are too large. A median of 20 is `mean: 3`.",
                "mean",
            )
        if reach > 1e100:
            raise InputError("`mean` or `sd` is too large to simulate.", "mean")


class Population(SimulatedScore, frozen=True, kw_only=True):
    """A study's size, and the population that it is drawn from."""

    n: Annotated[Size | None, about("Rows in all, with `prevalence`.")] = None
    prevalence: Annotated[Probability | None, about("The share of cases.")] = None
    cases: Annotated[Size | None, about("How many cases, instead of `n` and `prevalence`.")] = None
    controls: Annotated[Size | None, about("How many controls.")] = None
    sizes: Annotated[
        Literal["fixed", "random"],
        about("`fixed` has `n` times `prevalence` cases, rounded; `random` draws each outcome."),
    ] = "fixed"
    scores: Annotated[
        dict[str, SimulatedScore] | None,
        about("Several scores by name. Keys given beside `scores` are their defaults."),
    ] = None
    correlation: Annotated[
        Correlation | list[list[Correlation]] | None,
        about("Of the scores' normal values within each group: one for all pairs, or a matrix."),
    ] = None

    def __post_init__(self) -> None:
        self._check_sizes()
        if self.scores is None:
            self.require_complete()
        elif not self.scores or {"outcome", "cluster"} & self.scores.keys():
            raise InputError("`scores` needs names other than `outcome` and `cluster`.", "scores")
        else:
            for name, marker in self.markers.items():
                try:
                    marker.require_complete()
                except InputError as error:
                    raise error.under("scores", name) from None
        self._check_correlation()

    @property
    def size(self) -> int:
        return self.n or (self.cases or 0) + (self.controls or 0)

    @property
    def share(self) -> float:
        """Return the population's share of cases."""
        return self.prevalence or (self.cases or 0) / self.size

    @property
    def case_count(self) -> int:
        """Return the cases in a study with fixed sizes."""
        return self.cases or round(self.size * self.share)

    @property
    def markers(self) -> dict[str, SimulatedScore]:
        """Return each score's complete keys, by its name."""
        if self.scores is None:
            return {"score": self}
        return {name: score.with_defaults(self) for name, score in self.scores.items()}

    @property
    def correlations(self) -> list[list[float]]:
        if isinstance(self.correlation, list):
            return self.correlation
        places = range(len(self.markers))
        return [[1.0 if i == j else self.correlation or 0.0 for j in places] for i in places]

    def _check_sizes(self) -> None:
        given = [size is not None for size in (self.n, self.prevalence, self.cases, self.controls)]
        if given not in ([True, True, False, False], [False, False, True, True]):
            raise InputError("give either `n` and `prevalence`, or `cases` and `controls`.")
        if self.sizes == "random" and self.n is None:
            raise InputError("`sizes: random` needs `n` and `prevalence`.", "sizes")
        if not 0 < self.case_count < self.size:
            lacking = "controls" if self.case_count else "cases"
            raise InputError(f"{self.size} rows at this prevalence have no {lacking}.", "n")

    def _check_correlation(self) -> None:
        count, matrix = len(self.markers), self.correlation
        if matrix is not None and count < 2:
            raise InputError("`correlation` needs two or more `scores`.", "correlation")
        if isinstance(matrix, list) and not (
            [len(row) for row in matrix] == [count] * count
            and all(row[at] == 1 for at, row in enumerate(matrix))
            and matrix == [list(column) for column in zip(*matrix, strict=True)]
        ):
            raise InputError(
                f"`correlation` takes one number, or a symmetric matrix of {count} rows "
                "with 1 on its diagonal.",
                "correlation",
            )


class Simulate(Population, frozen=True, kw_only=True):
    """Synthetic data."""

    seed: Annotated[int, Meta(ge=0, lt=2**53), about("The seed of the data.")]
    cluster_size: Annotated[
        Size | None, about("Makes clusters of this many rows with one outcome, such as patients.")
    ] = None
    icc: Annotated[
        Proportion | None, about("The correlation of the normal values within a cluster.")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.cluster_size is None) != (self.icc is None):
            raise InputError("`cluster_size` and `icc` go together.", "cluster_size")
        if (size := self.cluster_size) and (
            self.sizes == "random" or self.size % size or self.case_count % size
        ):
            raise InputError(
                f"clusters need fixed numbers of cases and of controls that {size} divides.",
                "cluster_size",
            )
