"""Check a block's claims, and work out its derived values."""

import re
from collections.abc import Callable, Mapping

from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.memo import Memo
from roc_docs_plugin.problems import Collected, Place, Problem, ProblemError
from roc_docs_plugin.render.views.formatting import in_full
from roc_engine.errors import InputError
from roc_engine.expressions.scalars import NotDefinedError, derived, evaluate
from roc_engine.expressions.syntax import KEYWORDS, Node, names_in, parse_claim, parse_sum
from roc_engine.results.record import Value


def claims_of(block: Block) -> list[str]:
    expect = block.page_keys.expect
    return [expect] if isinstance(expect, str) else expect


class Claims:
    def __init__(self, value: Callable[[Block, str, Place], Value], memo: Memo, depth: int) -> None:
        self._value, self._memo, self._depth = value, memo, depth

    def _operands(
        self, block: Block, node: Node, place: Place, known: Mapping[str, Value] = {}
    ) -> dict[str, Value]:
        values, problems = {}, Collected()
        for name in names_in(node):
            with problems:
                values[name] = known[name] if name in known else self._value(block, name, place)
        problems.raise_any()
        return values

    def formula(self, block: Block, name: str) -> Node:
        try:
            return parse_sum(block.page_keys.derive[name], self._depth)
        except InputError as error:
            raise ProblemError.at(block.line_of("derive", name), str(error)) from None

    def derived(self, block: Block, name: str) -> Value:
        def make() -> Value:
            place = block.line_of("derive", name)
            try:
                node = self.formula(block, name)
                return derived(node, self._operands(block, node, place))
            except InputError as error:
                raise ProblemError.at(place, str(error)) from None

        return self._memo.once(block, f"derive.{name}", make)

    def all_derived(self, block: Block, computed: dict[str, Value]) -> dict[str, Value]:
        values, problems = dict(computed), Collected()
        for name in block.page_keys.derive:
            place = block.line_of("derive", name)
            if name in computed or name.endswith(".ci"):
                problems.append(Problem(place, f"the name `{name}` is taken. Choose another."))
            elif not re.fullmatch(r"[^\W\d]\w*(\.\w+)*", name) or name in KEYWORDS:
                message = f"`{name}` cannot name a value. Use letters, digits and underscores."
                problems.append(Problem(place, message))
            else:
                with problems:
                    values[name] = self.derived(block, name)
        problems.raise_any()
        return values

    def check(self, block: Block, keys: Mapping[str, Value]) -> None:
        """Check a block's claims, which may also name its `keys`."""
        problems = Collected()
        for number, claim in enumerate(claims_of(block)):
            with problems:
                self._check(block, claim, block.line_of("expect", number), keys)
        problems.raise_any()

    def _check(self, block: Block, claim: str, place: Place, keys: Mapping[str, Value]) -> None:
        values: dict[str, Value] = {}
        try:
            node = parse_claim(claim, self._depth)
            values = self._operands(block, node, place, keys)
            if evaluate(node, values):
                return
            verdict = "is false"
        except InputError as error:
            raise ProblemError.at(place, str(error)) from None
        except NotDefinedError as error:
            verdict = f"cannot be judged ({error})"
        actual = ", ".join(f"{name} = {in_full(value)}" for name, value in values.items())
        message = f"the claim `{claim}` {verdict}: {actual or 'it names no value'}."
        remedy = "Mend the claim, and the words that it guards."
        raise ProblemError([Problem(place, f"{message} {remedy}", is_failed_check=True)])
