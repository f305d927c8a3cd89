"""Say in words how a column was defined."""

from collections.abc import Callable

from roc_engine.expressions.syntax import KEYWORDS, Node, parse_column

_SIGNS = {"-": "−", "*": "×", "**": "to the power"}
_COMPARISONS = {
    "==": "was",
    "!=": "was not",
    "<": "was below",
    "<=": "was at most",
    ">": "was above",
    ">=": "was at least",
}
_OF_DATES = {"<": "before", "<=": "on or before", ">": "after", ">=": "on or after"}
_FUNCTIONS = {
    "abs": "the absolute value of",
    "sqrt": "the square root of",
    "log": "the natural logarithm of",
    "log2": "the base-2 logarithm of",
    "log10": "the base-10 logarithm of",
    "exp": "the exponential of",
    "logit": "the logit of",
    "expit": "the inverse logit of",
    "pnorm": "the standard normal probability below",
    "qnorm": "the standard normal quantile of",
    "dnorm": "the standard normal density at",
    "min": "the least of",
    "max": "the greatest of",
}


def in_words(definition: str, label: Callable[[str], str]) -> str:
    """Complete "COLUMN was …", given what each column is called.

    >>> in_words("status == 'dead' and days(enrolled, seen) <= 1826", str)
    'true if status was “dead” and the number of days from enrolled to seen was at most 1826'
    >>> in_words("-6 + 2.2 * log(crp) - (a + b) / 2", str)
    'defined as −6 + 2.2 × (the natural logarithm of crp) − (a + b) / 2'
    """
    node = parse_column(definition)
    is_comparison = node.is_test and node.kind not in ("if", "constant")
    return ("true if " if is_comparison else "defined as ") + _words(node, label)


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _words(node: Node, label: Callable[[str], str]) -> str:
    def of(part: Node) -> str:
        return _words(part, label)

    def inner(part: Node) -> str:
        """Put brackets around all but a single name or number."""
        return f"({of(part)})" if part.operands else of(part)

    def side(part: Node) -> str:
        return inner(part) if part.is_test or part.kind == "if" else of(part)

    def term(part: Node) -> str:
        """Word one term of a sum, in which a product needs no brackets."""
        is_product = part.kind == "series" and part.operands[1].kind in ("*", "/")
        return of(part) if is_product else inner(part)

    def truth(part: Node) -> str:
        is_compound = part.kind in ("series", "if")
        return inner(part) if is_compound else of(part) if part.is_test else f"{of(part)} was true"

    kind, parts = node.kind, node.operands
    if kind == "name":
        return label(node.text)
    if not parts:
        return f"“{node.text}”" if kind == "text" else node.text.replace("NA", "missing")
    if kind == "series":
        each = (
            truth if parts[1].kind in KEYWORDS else term if parts[1].kind in ("+", "-") else inner
        )
        steps = (f" {_SIGNS.get(s.kind, s.kind)} {each(s.operands[0])}" for s in parts[1:])
        return (of if parts[0].kind == "negative" else each)(parts[0]) + "".join(steps)
    if kind == "chain":
        return " and ".join(map(of, parts))
    if kind in _OF_DATES and any(part.is_date for part in parts):
        first, second = (part.text if part.is_date else side(part) for part in parts)
        return f"{first} was {_OF_DATES[kind]} {second}"
    if kind in _COMPARISONS:
        return f"{side(parts[0])} {_COMPARISONS[kind]} {' ± '.join(map(side, parts[1:]))}"
    if kind == "not" and parts[0].kind in ("name", "missing"):
        [column] = parts[0].operands or parts
        return f"{inner(column)} was {'recorded' if parts[0].operands else 'false'}"
    if kind == "not":
        return f"it was false that {inner(parts[0])}"
    if kind == "missing":
        return f"{inner(parts[0])} was missing"
    if kind == "if":
        test = of(parts[0]) if parts[0].is_test else truth(parts[0])
        return f"{side(parts[1])} if {test}, and otherwise {of(parts[2])}"
    if kind == "days":
        return f"the number of days from {inner(parts[0])} to {inner(parts[1])}"
    if kind == "round":
        return f"{inner(parts[0])} rounded to {inner(parts[1])} decimals"
    if kind == "negative":
        return f"−{inner(parts[0])}"
    if kind == "**":
        base, power = map(inner, parts)
        return f"{base}²" if power == "2" else f"{base} {_SIGNS[kind]} {power}"
    return f"{_FUNCTIONS[kind]} {_listed(list(map(inner, parts)))}"
