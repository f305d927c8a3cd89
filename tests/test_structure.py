"""The rules of the source's layout that import-linter cannot state."""

import ast
import sys
from collections import Counter
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
MODULES = {
    ".".join(file.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        file.read_text(encoding="utf-8")
    )
    for folder, package in ((ROOT, "roc_docs_plugin"), (ROOT / "engine", "roc_engine"))
    for file in (folder / package).rglob("*.py")
    if "templates" not in file.parts
}
# Only Windows has the last. The others are as slow to load as a library.
LIKE_LIBRARIES = {"importlib.metadata", "zipfile", "matplotlib.pyplot", "winreg"}


def names_imported(nodes):
    """Name each module that these statements may load, with the packages above it."""
    paths = [
        [*(node.module.split(".") if hasattr(node, "module") else ()), *alias.name.split(".")]
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    ]
    return {".".join(path[:end]) for path in paths for end in range(1, len(path) + 1)}


@cache
def imported_at_top(module):
    return names_imported(MODULES[module].body)


def libraries_behind(names):
    seen, waiting = set(), set(names)
    while waiting:
        seen.add(name := waiting.pop())
        waiting |= imported_at_top(name) - seen if name in MODULES else set()
    packages = {name.partition(".")[0] for name in seen}
    return (packages - sys.stdlib_module_names - MODULES.keys()) | (seen & LIKE_LIBRARIES)


def test_a_function_imports_only_to_put_off_loading_a_library():
    needless = {
        f"{module}.{function.name}"
        for module, tree in MODULES.items()
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef)
        and (names := names_imported(ast.walk(function)))
        and libraries_behind(names) <= libraries_behind([module])
    }
    assert not needless


def test_no_two_classes_share_a_name():
    nodes = (node for tree in MODULES.values() for node in ast.walk(tree))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
