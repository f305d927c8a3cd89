"""Work each thing out once, and notice when it depends on itself."""

from collections.abc import Callable
from typing import Any, TypeVar

from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.problems import ProblemError

T = TypeVar("T")


class Memo:
    def __init__(self, depth: int) -> None:
        self._depth = depth
        self._known: dict[tuple[Block, str], Any] = {}
        self._open: list[tuple[Block, str]] = []

    def once(self, block: Block, what: str, make: Callable[[], T]) -> T:
        key = block, what
        if key not in self._known:
            self._refuse_cycle(key)
            self._open.append(key)
            try:
                self._known[key] = make()
            except ProblemError as error:
                self._known[key] = error
            finally:
                self._open.pop()
        known: T = self._known[key]
        if isinstance(known, ProblemError):
            raise known.with_traceback(None)
        return known

    def _refuse_cycle(self, key: tuple[Block, str]) -> None:
        block, what = key
        if key in self._open:
            steps = [*self._open[self._open.index(key) :]]
            names = list(dict.fromkeys(_name(*step) for step in steps))
            cycle = " → ".join([*names, names[0]])
            place = block.line_of(*what.split(".", 1))
            raise ProblemError.at(place, f"this is a cycle: {cycle}. Remove one of the references.")
        if (
            len(self._open) > self._depth
            and len({_name(*step) for step in self._open}) > self._depth
        ):
            raise ProblemError.at(
                block.place,
                f"more than {self._depth} blocks or derived values form a chain. "
                "If you mean it, raise `depth` under the `limits` option.",
            )


def _name(block: Block, what: str) -> str:
    derived = what.removeprefix("derive") if what.startswith("derive.") else ""
    return f"{block.identity}{derived}"
