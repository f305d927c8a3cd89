"""Parse claims and derivations.

claim   = all ("or" all)*           all     = chain ("and" chain)*
chain   = sum (COMPARISON sum ["±" sum])+
sum     = product (("+" | "-") product)*
product = signed (("*" | "/") signed)*
signed  = "-" signed | atom ["**" signed]
atom    = NUMBER ["%"] | "TEXT" | NAME | roc:ID.NAME | FUNCTION "(" sum, … ")" | "(" sum ")"
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from roc_engine.errors import InputError, suggestion

COMPARISONS = ("==", "!=", "<=", ">=", "<", ">")
FUNCTIONS = {"abs": 1, "sqrt": 1, "min": None, "max": None}
MOST_CHARACTERS = 2000

_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "^": "**", "+-": "±", "+/-": "±"}
_TOKEN = re.compile(
    r"""\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.])%?)
    |(?P<name>roc:(?:[^\s#]+\#)?[\w-]+\.[\w.]+|\w[\w.]*)
    |(?P<text>"[^"]*"|'[^']*')
    |(?P<sign>\+/?-|\*\*|[=!<>]=|\S))""",
    re.X,
)


class Node(NamedTuple):
    """A piece of an expression: a `number`, `text` or `name`, or an operator and its operands."""

    kind: str
    operands: tuple["Node", ...] = ()
    text: str = ""


def parse_claim(text: str, depth: int) -> Node:
    parser = _Parser(text, depth)
    return parser.whole(
        lambda: parser.series(("or",), lambda: parser.series(("and",), parser.chain))
    )


def parse_sum(text: str, depth: int) -> Node:
    parser = _Parser(text, depth)
    return parser.whole(parser.sum)


def names_in(node: Node) -> list[str]:
    found = [node.text] if node.kind == "name" else []
    return list(dict.fromkeys(found + [name for part in node.operands for name in names_in(part)]))


class _Parser:
    def __init__(self, text: str, depth: int) -> None:
        if len(text) > MOST_CHARACTERS:
            raise InputError(
                f"this expression is past the limit of {MOST_CHARACTERS:,} characters."
            )
        self.text, self.most_depth, self.depth = text, depth, 0
        self.tokens = [
            (token.lastgroup or "", _SPELLINGS.get(token[0].strip(), token[0].strip()))
            for token in _TOKEN.finditer(text.rstrip())
        ][::-1]

    def fail(self, wanted: str) -> InputError:
        found = f"found `{self.tokens[-1][1]}`" if self.tokens else "it ended"
        return InputError(f"cannot read `{self.text}`: expected {wanted}, but {found}.")

    def take(self, *signs: str) -> str | None:
        return self.tokens.pop()[1] if self.tokens and self.tokens[-1][1] in signs else None

    def whole(self, read: Callable[[], Node]) -> Node:
        node = read()
        if self.tokens:
            raise self.fail("an operator or the end")
        return node

    def series(self, signs: tuple[str, ...], read: Callable[[], Node]) -> Node:
        """Parse operators of one rank. They are kept flat, so a long sum is not a deep one."""
        steps = [read()]
        while sign := self.take(*signs):
            steps.append(Node(sign, (read(),)))
        return Node("series", tuple(steps)) if steps[1:] else steps[0]

    def chain(self) -> Node:
        left, links = self.sum(), []
        while sign := self.take(*COMPARISONS):
            right = self.sum()
            tolerance = (self.sum(),) if sign in ("==", "!=") and self.take("±") else ()
            links.append(Node(sign, (left, right, *tolerance)))
            left = right
        if not links:
            raise self.fail("a comparison such as `==`, `<` or `>=`")
        return Node("chain", tuple(links))

    def sum(self) -> Node:
        return self.series(("+", "-"), lambda: self.series(("*", "/"), self.signed))

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > self.most_depth:
            raise InputError(
                f"this expression is past the limit of {self.most_depth} levels. "
                "Name a part of it under `derive`, or raise `depth` under the `limits` option."
            )
        if self.take("-"):
            node = Node("negative", (self.signed(),))
        else:
            node = self.atom()
            if self.take("**"):
                node = Node("**", (node, self.signed()))
        self.depth -= 1
        return node

    def atom(self) -> Node:
        if self.take("("):
            return self.closed(self.sum())
        if not self.tokens or self.tokens[-1][0] == "sign":
            raise self.fail("a number or a value's name")
        kind, text = self.tokens.pop()
        if kind != "name" or not self.take("("):
            return Node(kind, text=text)
        if text not in FUNCTIONS:
            raise InputError(f"there is no function `{text}`. {suggestion(text, FUNCTIONS)}")
        operands = [self.sum()]
        while len(operands) != FUNCTIONS[text] and self.take(","):
            operands.append(self.sum())
        return self.closed(Node(text, tuple(operands)))

    def closed(self, node: Node) -> Node:
        if not self.take(")"):
            raise self.fail("`)`")
        return node
