"""Turn an analysis of checked keys into a function that takes those keys as keywords."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, Signature
from keyword import iskeyword
from typing import Any, Protocol, TypeVar

from roc_engine.docstrings import docstring
from roc_engine.keys.checking import check, fields
from roc_engine.keys.declaring import Keys
from roc_engine.keys.limits import Limits
from roc_engine.keys.outline import default_of
from roc_engine.results.result import Result

K = TypeVar("K", bound=Keys)
R = TypeVar("R", bound=Result)
F = TypeVar("F", bound=Callable[..., object])
R_co = TypeVar("R_co", covariant=True)


class Entry(Protocol[R_co]):
    def __call__(
        self, data: object = None, *, limits: Mapping[str, int] | None = None, **keys: Any
    ) -> R_co: ...


def takes(declared: type[K]) -> Callable[[Callable[[K, Limits], R]], Entry[R]]:
    """Decorate `analyse(keys, limits)`, so that `help` and errors speak of the declared keys."""

    def decorate(analyse: Callable[[K, Limits], R]) -> Entry[R]:
        @wraps(analyse)
        def entry(
            data: object = None, *, limits: Mapping[str, int] | None = None, **keys: Any
        ) -> R:
            given = keys if data is None else {"data": data, **keys}
            checked, most = check(declared, given, arrays=True), check(Limits, limits or {})
            result = analyse(checked, most)
            result.inputs, result.limits = checked, most
            return result

        return documented(declared)(entry)

    return decorate


def documented(declared: type[Keys]) -> Callable[[F], F]:
    """Give a function of `**keys` the signature and the docstring of the declared keys."""

    def decorate(function: Any) -> Any:
        returned = function.__annotations__.get("return")
        is_result = isinstance(returned, type) and issubclass(returned, Result)
        result = returned.__name__ if is_result else None
        function.__doc__ = docstring(function.__doc__ or "", declared, result)
        function.__signature__ = _signature(declared)
        function.declared_keys = declared
        return function

    return decorate


def _signature(declared: type[Keys]) -> Signature:
    keys = fields(declared)
    # A key such as `lambda` or `log-scale` can only be passed as `**{"lambda": …}`.
    names = [name for name in keys if name.isidentifier() and not iskeyword(name)]
    parameters = [
        Parameter(
            name,
            Parameter.POSITIONAL_OR_KEYWORD if name == "data" else Parameter.KEYWORD_ONLY,
            default=Parameter.empty if keys[name].required else default_of(keys[name]),
        )
        for name in sorted(names, key=lambda name: name != "data")
    ]
    parameters.append(Parameter("limits", Parameter.KEYWORD_ONLY, default=None))
    if len(names) < len(keys):
        parameters.append(Parameter("keys", Parameter.VAR_KEYWORD))
    return Signature(parameters)
