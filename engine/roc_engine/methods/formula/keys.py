"""Keys of `method: formula`."""

import re
from typing import Annotated

from msgspec import Meta, field

from roc_engine.authoring import (
    InputError,
    Keys,
    Node,
    about,
    as_r,
    identifiers,
    names_in,
    parse_sum,
    r_literal,
    suggestion,
)

_DEPTH = 40
_NAME = re.compile(r"(?!(?:at|and|or|not)$)[^\W\d]\w*")
_ROUND_STEPS = 10


class FormulaKeys(Keys, frozen=True, kw_only=True):
    """Curves and tables of formulas in one variable. It reads no data."""

    variable: Annotated[str, about("The name of what varies, along the horizontal axis.")]
    range: Annotated[tuple[float, float], about("Its lowest and highest values.")]
    define: Annotated[
        dict[str, int | float | str],
        Meta(extra={"formulas": True}),
        about("Numbers and formulas by name. Each may use the variable and the names above it."),
    ]
    at: Annotated[
        dict[str, float] | list[float],
        about("The variable's values to tabulate and mark. By default, eleven are tabulated."),
    ] = field(default_factory=list)
    plot: Annotated[list[str], about("The names to draw. By default, all that vary.")] = field(
        default_factory=list
    )
    percent: Annotated[
        bool | list[str], about("The names that print as percentages, or `true` for all.")
    ] = False
    log: Annotated[bool, about("Puts the variable on a logarithmic scale.")] = False

    def __post_init__(self) -> None:
        low, high = self.range
        if not 1e-9 * max(abs(low), abs(high), 1e-90) < high - low < 1e100:
            raise InputError("`range` needs a lower number and then a higher one.", "range")
        if self.log and low <= 0:
            raise InputError("with `log: true`, `range` must start above 0.", "range")
        for name in self.names:
            if not _NAME.fullmatch(name):
                message = f"`{name}` cannot be a name here. Use a word such as `ppv` or `risk_2`."
                raise InputError(
                    message, *(("define", name) if name in self.define else ("variable",))
                )
        if self.variable in self.define:
            message = f"`{self.variable}` is the variable, so it cannot also be defined."
            raise InputError(message, "define", self.variable)
        if not self.varying:
            message = f"no formula uses `{self.variable}`. For a single number, use `derive`."
            raise InputError(message, "define")
        for key, known in (("plot", self.names[1:]), ("percent", self.names)):
            listed = getattr(self, key)
            for place, name in enumerate(listed if isinstance(listed, list) else ()):
                if name not in known:
                    message = f"`{name}` is not defined. {suggestion(name, known)}"
                    raise InputError(message, key, place)
        for point in self.points.values():
            if not low <= point <= high:
                raise InputError(f"{point:g} is outside `range`, {low:g} to {high:g}.", "at")

    @property
    def names(self) -> list[str]:
        """List the variable and what the author defined. A page adds other blocks' values."""
        return [self.variable, *(name for name in self.define if not name.startswith("roc:"))]

    @property
    def formulas(self) -> dict[str, Node]:
        parsed: dict[str, Node] = {}
        for name, given in self.define.items():
            try:
                parsed[name] = node = parse_sum(str(given), _DEPTH)
            except InputError as error:
                raise error.under("define", name) from None
            known = [self.variable, *parsed][:-1]
            if any(part.kind == "text" for part in node.walk()):
                raise InputError("a formula here takes numbers, and not text.", "define", name)
            for used in (used for used in names_in(node) if used not in known):
                is_later = used in self.define
                hint = "Define it above this line." if is_later else suggestion(used, known)
                raise InputError(f"`{used}` is not defined here. {hint}", "define", name)
        return parsed

    @property
    def varying(self) -> list[str]:
        """List the names that depend on the variable."""
        names = [self.variable]
        for name, node in self.formulas.items():
            if set(names_in(node)) & set(names):
                names.append(name)
        return names[1:]

    @property
    def points(self) -> dict[str, float]:
        """Name the variable's values to tabulate. Those of a list are numbered from 1."""
        if isinstance(self.at, dict) and self.at:
            names = identifiers(self.at, "at", "Give each point a name of its own.")
            return dict(zip(names, self.at.values(), strict=True))
        steps = [step / _ROUND_STEPS for step in range(_ROUND_STEPS + 1)]
        listed = self.at if self.at and isinstance(self.at, list) else list(map(self.along, steps))
        return {str(place): x for place, x in enumerate(listed, 1)}

    def along(self, share: float) -> float:
        """Return the variable's value at a share of the way along its axis."""
        low, high = self.range
        exact = low * (high / low) ** share if self.log else low * (1 - share) + high * share
        # Three tenths of the way from 0 to 1 is 0.3, and not 0.30000000000000004.
        return min(max(float(f"{exact:.12g}"), low), high)

    def is_percent(self, name: str) -> bool:
        return self.percent if isinstance(self.percent, bool) else name in self.percent

    def in_r(self) -> dict[str, str]:
        """Write each formula in R, which keeps the named values in the list `v`."""
        return {
            name: as_r(node, lambda used, _: f"v[[{r_literal(used)}]]", "number")
            for name, node in self.formulas.items()
        }
