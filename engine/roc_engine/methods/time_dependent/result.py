"""The typed attributes of a time-dependent analysis."""

from roc_engine.results.result import Estimate, Estimated, Named, Result, Values


class AtCutoff(Values):
    threshold = Named[float]()
    origin = Named[str]()
    sensitivity = Estimated[Estimate | None]()
    specificity = Estimated[Estimate | None]()


class AtHorizon(Values):
    time = Named[float]()
    cases = Named[int]()
    controls = Named[int]()
    competing = Named[int]()
    censored = Named[int]()
    auc = Estimated[Estimate | None]()

    @property
    def at(self) -> dict[str, AtCutoff]:
        """The cut-offs, by name."""
        return {name: AtCutoff(self._findings, f"{self._prefix}at.{name}.") for name in _at(self)}


class TimeDependentResult(Result):
    """With several scores, a score's attributes are on `curves[NAME]`."""

    n = Named[int]()
    events = Named[int]()
    competing = Named[int]()
    censored = Named[int]()
    concordance = Estimated[Estimate | None]()

    @property
    def at(self) -> dict[str, AtHorizon]:
        """The horizons, by name."""
        return {name: AtHorizon(self._findings, f"{self._prefix}at.{name}.") for name in _at(self)}


def _at(values: Values) -> list[str]:
    return [name.split(".")[1] for name in values if name.startswith("at.")]
