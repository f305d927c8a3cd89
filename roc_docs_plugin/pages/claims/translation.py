"""A derivation as Python or R source, for the reproduce scripts."""

from collections.abc import Callable

from roc_docs_plugin.pages.claims.syntax import FUNCTIONS, Node


def as_source(node: Node, operand: Callable[[str], str], text: Callable[[str], str]) -> str:
    """Write a formula as Python or R, given how that language names values and quotes text."""

    def of(node: Node, is_inner: bool = True) -> str:
        if node.kind == "name":
            return operand(node.text)
        if node.kind == "text":
            return text(node.text[1:-1])
        if node.kind == "number":
            number = float(node.text.rstrip("%")) / (100 if node.text.endswith("%") else 1)
            return repr(min(number, 1e308)).removesuffix(".0")
        if node.kind in FUNCTIONS:
            operands = [of(each, False) for each in node.operands]
            # Python's `min` needs two numbers.
            operands *= 2 if FUNCTIONS[node.kind] is None and len(operands) == 1 else 1
            return f"{node.kind}({', '.join(operands)})"
        if node.kind == "series":
            steps = (f" {step.kind} {of(step.operands[0])}" for step in node.operands[1:])
            source = of(node.operands[0]) + "".join(steps)
        elif node.kind == "negative":
            source = f"-{of(node.operands[0])}"
        else:
            source = " ** ".join(map(of, node.operands))
        return f"({source})" if is_inner else source

    return of(node, False)
