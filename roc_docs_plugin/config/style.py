"""House style: how numbers print, once for prose, tables and figures."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from roc_engine.keys.declaring import Keys, about

Digits = Annotated[int, Meta(ge=0, le=8)]
Intervals = Literal["below", "beside"]
Preset = Literal["ama", "apa"]


class Style(Struct, frozen=True, omit_defaults=True):
    """A settled style.

    Where digits are None, prose has four decimals, and tables as many as suit each measure.
    """

    digits: int | None = None
    percent_digits: int | None = None
    leading_zero: bool = True
    decimal_mark: str = "."
    separator: str = " to "
    brackets: bool = False
    comma_after_ci: bool = False
    intervals: Intervals = "below"
    p_digits: int | None = None
    p_smallest: float = 0.0001
    p_leading_zero: bool = True
    p_letter: str = "p"


_JOURNAL = Style(digits=2, intervals="beside", p_digits=2, p_smallest=0.001, p_leading_zero=False)
_PRESETS = {
    "ama": structs.replace(_JOURNAL, separator="-", comma_after_ci=True, p_letter="P"),
    "apa": structs.replace(_JOURNAL, leading_zero=False, separator=", ", brackets=True),
}


class StyleKeys(Keys, frozen=True, kw_only=True):
    """How numbers print."""

    preset: Annotated[Preset | None, about("The style that the other keys change.")] = None
    digits: Annotated[Digits | None, about("Decimals. Prose then prints as tables do.")] = None
    percent_digits: Annotated[Digits | None, about("Decimals of percentages. Default 1.")] = None
    leading_zero: Annotated[
        bool | None, about("`false` drops the zero from what cannot exceed 1, such as an AUC.")
    ] = None
    decimal_mark: Annotated[Literal[".", ",", "·"] | None, about("Default `.`.")] = None
    separator: Annotated[
        Annotated[str, Meta(max_length=8)] | None,
        about("Between an interval's limits. Default `' to '`."),
    ] = None
    brackets: Annotated[bool | None, about("Puts an interval in square brackets.")] = None
    comma_after_ci: Annotated[bool | None, about("Writes “95% CI,” before an interval.")] = None
    intervals: Annotated[
        Intervals | None,
        about("Where a table puts an interval: `below` its estimate, or `beside` it."),
    ] = None
    p_digits: Annotated[
        Annotated[int, Meta(ge=2, le=8)] | None,
        about("Decimals of a p-value. A small one, or one just under 0.05, gets more."),
    ] = None
    p_smallest: Annotated[
        Annotated[float, Meta(ge=1e-8, le=0.01)] | None,
        about("A smaller p-value prints as less than this power of ten."),
    ] = None
    p_leading_zero: Annotated[bool | None, about("`false` drops a p-value's zero.")] = None
    p_letter: Annotated[Literal["p", "P"] | None, about("Default `p`.")] = None


def style_of(given: Preset | StyleKeys | None) -> Style:
    keys = given if isinstance(given, StyleKeys) else StyleKeys(preset=given)
    own = {name: value for name, value in structs.asdict(keys).items() if value is not None}
    style = _PRESETS.get(own.pop("preset", ""), Style())
    if own.get("leading_zero") is False:
        own.setdefault("p_leading_zero", False)
    if "p_smallest" in own and style.p_digits is None:
        own.setdefault("p_digits", 3)
    return structs.replace(style, **own)
