"""The built-in methods, and those that installed packages register under `roc_docs.methods`."""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import get_data, resolve_name
from typing import TYPE_CHECKING, Any

import yaml

from roc_engine.errors import InputError, suggestion
from roc_engine.keys.declaring import Keys
from roc_engine.machine import unix_line_ends
from roc_engine.method import Method

if TYPE_CHECKING:
    from importlib.metadata import Distribution, EntryPoint

DEFAULT_METHOD = "roc"
YAML_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

_BUILT_IN = {
    folder.name.replace("_", "-"): f"roc_docs_plugin.methods.{folder.name}"
    for folder in (Path(__file__).parents[1] / "methods").iterdir()
    if (folder / "view.py").is_file()
}


@cache
def _entry_points() -> "list[EntryPoint]":
    from importlib import metadata  # it loads `email`, and reads every installed package

    found = metadata.entry_points(group="roc_docs.methods")
    return [entry for entry in found if entry.module not in _BUILT_IN.values()]


def method_names() -> list[str]:
    """List the default method, and then the others by name."""
    names = {*_BUILT_IN, *(entry.name for entry in _entry_points())}
    return sorted(names, key=lambda name: (name != DEFAULT_METHOD, name))


def distribution_of(name: str) -> "Distribution | None":
    """Find the installed package that registers a method, or None for a built-in one."""
    found = [entry.dist for entry in _entry_points() if entry.name == name and entry.dist]
    owners = ["roc-docs"] * (name in _BUILT_IN) + [each.name for each in found]
    if not owners:
        hint = suggestion(name, method_names())
        raise InputError(f"there is no method `{name}`. {hint}", "method")
    if len(owners) > 1:
        both = f"{owners[0]} and {owners[1]}"
        raise InputError(f"{both} both register the method `{name}`. Uninstall one.", "method")
    return found[0] if found else None


@cache
def method_named(name: str) -> Method:
    """Load a method's `Method`, which says where its parts are."""
    if name in _BUILT_IN:
        built_in: Method = import_module(_BUILT_IN[name]).METHOD
        return built_in
    package = getattr(distribution_of(name), "name", "")
    try:
        method = next(entry for entry in _entry_points() if entry.name == name).load()
    except Exception as error:
        message = f"the method `{name}` of {package} does not load: {error!r}."
        raise InputError(message, "method") from error
    if not isinstance(method, Method):
        message = f"what {package} registers as `{name}` is not a `roc_engine.Method`."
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
    return unix_line_ends(get_data(package, name) or b"").decode()


def method_yaml(address: str) -> Any:
    """Read a YAML file that a `Method` names."""
    return yaml.load(method_file(address), YAML_LOADER)
