"""The methods that installed packages register under `roc_docs.methods`."""

from functools import cache
from importlib import metadata, resources
from pkgutil import resolve_name
from typing import Any

from roc_engine.errors import InputError, suggestion
from roc_engine.keys.declaring import Keys
from roc_engine.method import Method

GROUP = "roc_docs.methods"
DEFAULT_METHOD = "roc"


@cache
def _entry_points() -> metadata.EntryPoints:
    return metadata.entry_points(group=GROUP)


def method_names() -> list[str]:
    """List the default method, and then the others by name."""
    return sorted(_entry_points().names, key=lambda name: (name != DEFAULT_METHOD, name))


def distribution_of(name: str) -> metadata.Distribution:
    """Find the installed package that registers a method."""
    found = [entry.dist for entry in _entry_points().select(name=name) if entry.dist]
    if not found:
        hint = suggestion(name, method_names())
        raise InputError(f"there is no method `{name}`. {hint}", "method")
    if len(found) > 1:
        both = f"{found[0].name} and {found[1].name}"
        raise InputError(f"{both} both register the method `{name}`. Uninstall one.", "method")
    return found[0]


@cache
def method_named(name: str) -> Method:
    distribution = distribution_of(name)
    try:
        method = _entry_points()[name].load()
    except Exception as error:
        message = f"the method `{name}` of {distribution.name} does not load: {error!r}."
        raise InputError(message, "method") from error
    if not isinstance(method, Method):
        message = f"what {distribution.name} registers as `{name}` is not a `roc_engine.Method`."
        raise InputError(message, "method")
    return method


def part_of(name: str, address: str) -> Any:
    """Load the keys or the view of a method."""
    try:
        return resolve_name(address)
    except Exception as error:
        message = f"`{address}` of the method `{name}` does not load: {error!r}."
        raise InputError(message, "method") from error


@cache
def keys_of(name: str) -> type[Keys]:
    keys: type[Keys] = part_of(name, method_named(name).keys)
    return keys


def loads(name: object) -> bool:
    """Tell whether a method loads. One that does not fails only the blocks that use it."""
    try:
        keys_of(str(name))
        part_of(str(name), method_named(str(name)).view)
    except InputError:
        return False
    return True


def working_methods() -> list[str]:
    return list(filter(loads, method_names()))


def method_file(address: str) -> str:
    """Read the text of a file that a `Method` names."""
    package, _, name = address.partition(":")
    return (resources.files(package) / name).read_text("utf-8")
