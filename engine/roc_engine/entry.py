"""Turn an analysis of checked keys into a function that takes those keys as keywords."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, Signature
from keyword import iskeyword
from typing import Any, Protocol, TypeVar

from roc_engine.docstrings import docstring
from roc_engine.keys.checking import check, fields
from roc_engine.keys.columns import paired_with_outcome
from roc_engine.keys.data import TableKeys
from roc_engine.keys.declaring import Keys
from roc_engine.keys.imputation import SharedBySets, check_imputation, in_set
from roc_engine.keys.limits import Limits
from roc_engine.keys.outline import default_of
from roc_engine.pooling import pooled
from roc_engine.results.detection import refuse_cutoffs_beyond_limits
from roc_engine.results.result import Result

K = TypeVar("K", bound=Keys)
R = TypeVar("R", bound=Result)
F = TypeVar("F", bound=Callable[..., object])
R_co = TypeVar("R_co", covariant=True)


class MethodFunction(Protocol[R_co]):
    """A method's public function."""

    def __call__(
        self, *positional: object, limits: Mapping[str, int] | None = None, **keys: Any
    ) -> R_co: ...


def takes(declared: type[K]) -> Callable[[Callable[[K, Limits], R]], MethodFunction[R]]:
    """Decorate `analyse(keys, limits)`, so that `help` and errors speak of the declared keys."""

    def decorate(analyse: Callable[[K, Limits], R]) -> MethodFunction[R]:
        @wraps(analyse)
        def entry(*positional: object, limits: Mapping[str, int] | None = None, **keys: Any) -> R:
            given = _by_name(positional, keys, declared, analyse.__name__)
            checked, most = check(declared, given, arrays=True), check(Limits, limits or {})
            if isinstance(checked, TableKeys):
                result, checked = _of_table(analyse, checked, most)
            else:
                result = analyse(checked, most)
            refuse_cutoffs_beyond_limits(result._findings)
            result.inputs, result.limits = checked, most
            return result

        return documented(declared)(entry)

    return decorate


def _of_table(
    analyse: Callable[[Any, Limits], R], keys: TableKeys, limits: Limits
) -> tuple[R, Any]:
    """Analyse a table, which may hold imputed sets. Return the keys that read its rows too."""
    check_imputation(keys)
    if keys.imputation is None:
        return analyse(keys, limits), keys
    if keys.imputed_sets == "pooled":
        return pooled(analyse, keys, limits), keys
    result = analyse(in_set(keys, 0, SharedBySets()), limits)
    result._findings.note("imputed", "These are the values as measured, before any imputation.")
    return result, in_set(keys, 0, SharedBySets())  # without the table that was read


def _by_name(
    positional: tuple[object, ...], keys: dict[str, Any], declared: type[Keys], function: str
) -> dict[str, Any]:
    """Name the positional arguments: one is `data`, and two are the outcome and the score."""
    score = paired_with_outcome(declared)
    names = ["outcome", score] if score and len(positional) == 2 else ["data"]
    if len(positional) > len(names) or (names != ["data"] and _is_table(positional[0], keys)):
        arrays = f", or {function}(outcome, {score}) with two arrays" if score else ""
        raise TypeError(f"name the arguments: call {function}(data, KEY=VALUE, ...){arrays}.")
    named = dict(zip(names, positional, strict=False))
    if twice := named.keys() & keys.keys():
        raise TypeError(f"{function}() got `{min(twice)}` both by position and by name.")
    return {k: v for k, v in (named | keys).items() if k != "data" or v is not None}


def _is_table(first: object, keys: dict[str, Any]) -> bool:
    """Tell the mistaken call `roc(frame, "status")` from `roc("status", "age", data=frame)`."""
    if isinstance(first, str):
        return not keys.keys() & {"data", "dataset"}
    return isinstance(first, Mapping) or hasattr(first, "columns")


def documented(declared: type[Keys]) -> Callable[[F], F]:
    """Give a function of `**keys` the signature and the docstring of the declared keys."""

    def decorate(function: Any) -> Any:
        returned = function.__annotations__.get("return")
        is_result = isinstance(returned, type) and issubclass(returned, Result)
        result = returned.__name__ if is_result else None
        function.__doc__ = docstring(function.__name__, function.__doc__ or "", declared, result)
        function.__signature__ = _signature(declared)
        function.declared_keys = declared
        return function

    return decorate


def _signature(declared: type[Keys]) -> Signature:
    keys = fields(declared)
    # A key such as `lambda` or `log-scale` can only be passed as `**{"lambda": …}`.
    names = [name for name in keys if name.isidentifier() and not iskeyword(name)]
    leading = [name for name in ("data", paired_with_outcome(declared)) if name in names]
    parameters = [
        Parameter(
            name,
            Parameter.POSITIONAL_OR_KEYWORD if name in leading else Parameter.KEYWORD_ONLY,
            default=Parameter.empty if keys[name].required else default_of(keys[name]),
        )
        for name in dict.fromkeys([*leading, *names])
    ]
    parameters.append(Parameter("limits", Parameter.KEYWORD_ONLY, default=None))
    if len(names) < len(keys):
        parameters.append(Parameter("keys", Parameter.VAR_KEYWORD))
    return Signature(parameters)
