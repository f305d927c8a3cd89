"""Parse an expression.

any      = all ("or" all)*          all     = negation ("and" negation)*
negation = "not" negation | chain   chain   = sum (COMPARISON sum ["±" sum])*
sum      = product (("+" | "-") product)*
product  = signed (("*" | "/") signed)*
signed   = "-" signed | atom ["**" signed]
atom     = NUMBER ["%"] | "TEXT" | NAME | `NAME` | roc:ID.NAME | FUNCTION "(" any, … ")"
         | "(" any ")"
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from roc_engine.errors import InputError, suggestion

COMPARISONS = ("==", "!=", "<=", ">=", "<", ">")
KEYWORDS = ("and", "or", "not")
# How many operands each takes. None is any number.
FUNCTIONS = {
    **dict.fromkeys(("abs", "sqrt", "log", "log2", "log10", "exp", "logit", "expit"), 1),
    **dict.fromkeys(("pnorm", "qnorm", "dnorm", "missing"), 1),
    "min": None,
    "max": None,
    "round": 2,
    "if": 3,
}
MOST_CHARACTERS = 2000
BARE_EQUALITY = 1e-9  # how near two numbers must be for `==`

# What an expression of columns has besides.
_COLUMN_FUNCTIONS = FUNCTIONS | {"days": 2}
_CONSTANTS = ("NA", "true", "false", "TRUE", "FALSE")
_NA = ("constant", "NA")
_COLUMN_DEPTH = 40

_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "^": "**", "+-": "±", "+/-": "±"}
_HINTS = {"=": "==", "&": "and", "|": "or", "!": "not"}
# Another block's value, inside an expression.
OTHERS_VALUE = r"roc:(?:[^\s#:]+\#)?[\w-]+\.[\w.]+"
_TOKEN = rf"""(?x)\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.])%?)
    |(?P<name>{OTHERS_VALUE}|\w[\w.]*|`[^`]+`)
    |(?P<text>"[^"]*"|'[^']*')
    |(?P<sign>\+/?-|\*\*|[=!<>]=|\S))"""


class Node(NamedTuple):
    """A `number`, `text`, `name` or `constant`, or else an operator or function with its operands.

    A `series` is its first operand and then steps, such as `+` or `and`, with one operand each.
    A `chain` is comparisons that must all hold.
    """

    kind: str
    operands: tuple["Node", ...] = ()
    text: str = ""

    @property
    def number(self) -> int | float:
        if self.text.isdigit() and len(self.text) < 20:
            return int(self.text)
        return float(self.text.rstrip("%")) / (100 if self.text.endswith("%") else 1)

    @property
    def is_test(self) -> bool:
        """Tell whether its value is true or false."""
        if self.kind == "series":
            return self.operands[1].kind in KEYWORDS
        if self.kind == "if":
            branches = [own for own in self.operands[1:] if (own.kind, own.text) != _NA]
            return bool(branches) and all(branch.is_test for branch in branches)
        is_truth = self.kind == "constant" and self.text != "NA"
        return is_truth or self.kind in ("chain", "not", "missing")

    @property
    def is_date(self) -> bool:
        """Tell whether it is text such as '2020-03-04'."""
        return self.kind == "text" and re.fullmatch(r"\d{4}-\d\d-\d\d", self.text) is not None

    @property
    def depth(self) -> int:
        return 1 + max((operand.depth for operand in self.operands), default=0)

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all that are inside it."""
        yield self
        for operand in self.operands:
            yield from operand.walk()


def parse_claim(text: str, depth: int) -> Node:
    """Parse a claim about named values, which is true or false."""
    node = _Parser(text, depth).whole()
    if not node.is_test:
        raise InputError(f"cannot read `{text}`: expected a comparison such as `==`, `<` or `>=`.")
    return node


def parse_sum(text: str, depth: int) -> Node:
    """Parse a formula of named values, which gives a number or text."""
    node = _Parser(text, depth).whole()
    if node.is_test:
        raise InputError(
            f"`{text}` is true or false. Put it under `expect`, or in `if(TEST, 1, 0)`."
        )
    return node


def parse_column(text: str) -> Node:
    """Parse a formula of a table's columns."""
    return _Parser(text, _COLUMN_DEPTH, of_columns=True).whole()


def names_in(node: Node) -> list[str]:
    return list(dict.fromkeys(part.text for part in node.walk() if part.kind == "name"))


class _Parser:
    def __init__(self, text: str, depth: int, of_columns: bool = False) -> None:
        if len(text) > MOST_CHARACTERS:
            raise InputError(
                f"this expression is past the limit of {MOST_CHARACTERS:,} characters."
            )
        self.text, self.most_depth, self.depth, self.of_columns = text, depth, 0, of_columns
        self.tokens = [
            (token.lastgroup or "", _SPELLINGS.get(token[0].strip(), token[0].strip()))
            for token in re.finditer(_TOKEN, text.rstrip())
        ][::-1]
        # As partial functions, these add no frames to the stack at each level of brackets.
        self.any = partial(self.series, ("or",), partial(self.series, ("and",), self.negation))
        self.operand = partial(self.deeper, self.signed)
        self.sum = partial(self.series, ("+", "-"), partial(self.series, ("*", "/"), self.operand))

    def fail(self, wanted: str) -> InputError:
        found, hint = "it ended", ""
        if self.tokens:
            found = f"found `{(token := self.tokens[-1][1])}`"
            hint = f" Did you mean `{_HINTS[token]}`?" if token in _HINTS else ""
        return InputError(f"cannot read `{self.text}`: expected {wanted}, but {found}.{hint}")

    def take(self, *signs: str) -> str | None:
        return self.tokens.pop()[1] if self.tokens and self.tokens[-1][1] in signs else None

    def whole(self) -> Node:
        node = self.any()
        if self.tokens:
            raise self.fail("an operator or the end")
        return node

    def series(self, signs: tuple[str, ...], read: Callable[[], Node]) -> Node:
        """Parse operators of one rank. They are kept flat, so a long sum is not a deep one."""
        steps = [read()]
        while sign := self.take(*signs):
            steps.append(Node(sign, (read(),)))
        return Node("series", tuple(steps)) if steps[1:] else steps[0]

    def negation(self) -> Node:
        return Node("not", (self.deeper(self.negation),)) if self.take("not") else self.chain()

    def chain(self) -> Node:
        left, links = self.sum(), []
        while sign := self.take(*COMPARISONS):
            right = self.sum()
            tolerance = (self.sum(),) if sign in ("==", "!=") and self.take("±") else ()
            links.append(Node(sign, (left, right, *tolerance)))
            left = right
        if links[1:] and any(n.kind == "chain" for link in links[1:] for n in link.walk()):
            # An operand between two signs stands in the tree twice, so nesting would double it.
            raise InputError(f"cannot read `{self.text}`: join its comparisons with `and`.")
        return Node("chain", tuple(links)) if links else left

    def deeper(self, read: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > self.most_depth:
            remedy = "`derive`, or raise `depth` under the `limits` option"
            raise InputError(
                f"this expression is past the limit of {self.most_depth} levels. "
                f"Name a part of it under {'`define`' if self.of_columns else remedy}."
            )
        node = read()
        self.depth -= 1
        return node

    def signed(self) -> Node:
        if self.take("-"):
            return Node("negative", (self.operand(),))
        node = self.atom()
        return Node("**", (node, self.operand())) if self.take("**") else node

    def atom(self) -> Node:
        if self.take("("):
            return self.closed(self.any())
        if not self.tokens or self.tokens[-1][0] == "sign":
            raise self.fail(f"a number or a {'column' if self.of_columns else 'value'}'s name")
        kind, text = self.tokens.pop()
        if kind == "name" and self.take("("):
            return self.call(text)
        if self.of_columns and text in _CONSTANTS:
            return Node("constant", text=text if text == "NA" else text.lower())
        return Node(kind, text=text[1:-1] if text[0] in "\"'`" else text)

    def call(self, name: str) -> Node:
        functions = _COLUMN_FUNCTIONS if self.of_columns else FUNCTIONS
        if name == "logistic":  # `logit`, which is spelled most like it, is its opposite
            raise InputError(
                "`logistic(…)` is a model's equation, which goes under `score` or `predictors`. "
                "In a formula, the function is `expit`."
            )
        if name not in functions:
            raise InputError(f"there is no function `{name}`. {suggestion(name, functions)}")
        operands = [self.any()]
        while len(operands) != functions[name] and self.take(","):
            operands.append(self.any())
        if len(operands) < (functions[name] or 0):
            raise self.fail(f"`,` and more, as `{name}` takes {functions[name]} values")
        return self.closed(Node(name, tuple(operands)))

    def closed(self, node: Node) -> Node:
        if not self.take(")"):
            raise self.fail("`)`")
        return node
