"""Give the result of a time-dependent analysis its typed attributes."""

from roc_engine.authoring import Estimate, Estimated, Named, Result, Values


class AtCutoff(Values):
    """The accuracy of one cut-off at one horizon."""

    threshold = Named[float]()
    origin = Named[str]()
    sensitivity = Estimated[Estimate | None]()
    specificity = Estimated[Estimate | None]()
    ppv = Estimated[Estimate | None]()
    npv = Estimated[Estimate | None]()


class AtHorizon(Values):
    """The counts and the AUC at one horizon."""

    time = Named[float]()
    cases = Named[int]()
    controls = Named[int]()
    competing = Named[int]()
    censored = Named[int]()
    auc = Estimated[Estimate | None]()

    @property
    def at(self) -> dict[str, AtCutoff]:
        """Return the cut-offs, by name."""
        return {name: AtCutoff(self._findings, f"{self._prefix}at.{name}.") for name in _at(self)}


class TimeDependentResult(Result):
    """The values of a follow-up study. With several scores, each one's are on `curves[NAME]`."""

    n = Named[int]()
    events = Named[int]()
    competing = Named[int]()
    censored = Named[int]()
    concordance = Estimated[Estimate | None]()

    @property
    def at(self) -> dict[str, AtHorizon]:
        """Return the horizons, by name."""
        return {name: AtHorizon(self._findings, f"{self._prefix}at.{name}.") for name in _at(self)}


def _at(values: Values) -> list[str]:
    return [name.split(".")[1] for name in values if name.startswith("at.")]
