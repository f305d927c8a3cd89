"""Keys of `method: simulation`."""

from typing import Annotated

from msgspec import Meta, field

from roc_engine.authoring import (
    DEFAULT_SEED,
    InputError,
    Keys,
    Level,
    OneRule,
    Population,
    Proportions,
    Rule,
    Seed,
    about,
    as_rule,
    identifiers,
    listed,
    suggestion,
)


class Repeated(Population, frozen=True, kw_only=True):
    """The study to repeat."""

    seed: Annotated[
        Annotated[int, Meta(ge=0, lt=2**53)] | None,
        about("Not needed. One that is given joins the block's `seed` in fixing the studies."),
    ] = None


class SimulationKeys(Keys, frozen=True, kw_only=True):
    """Repeats a simulated study, to see how its estimates and intervals behave."""

    simulate: Annotated[Repeated, about("The study's size and population.")]
    score: Annotated[str | None, about("Which of several simulated `scores` to study.")] = None
    repeats: Annotated[int, Meta(ge=20), about("How many studies to draw.")] = 2000
    cutoffs: Annotated[
        dict[str, OneRule], about("Name to rule, as for `roc`. Each study applies the rule anew.")
    ] = field(default_factory=lambda: {"youden": "youden"})
    level: Level = 0.95
    proportions: Proportions = "auto"
    seed: Seed = DEFAULT_SEED

    def __post_init__(self) -> None:
        scores = self.simulate.markers
        if self.score is None and len(scores) > 1:
            raise InputError(f"say which `score` to study: one of {listed(scores)}.", "simulate")
        if self.score is not None and self.score not in scores:
            hint = suggestion(self.score, scores)
            raise InputError(f"`{self.score}` is no simulated score. {hint}", "score")
        for name, rule in zip(self.cutoffs, self.rules.values(), strict=True):
            if rule.chosen_in is not None or isinstance(rule.value, str):
                raise InputError(
                    "a simulated study takes a number, or a rule that it applies to its own rows.",
                    *("cutoffs", name),
                )

    @property
    def rules(self) -> dict[str, Rule]:
        """Return the cut-offs, by the names that their values have."""
        names = identifiers(self.cutoffs, "cutoffs", "Rename the cut-off.")
        return dict(zip(names, map(as_rule, self.cutoffs.values()), strict=True))
