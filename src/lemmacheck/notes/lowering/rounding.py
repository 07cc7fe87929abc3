"""Equations that hold only as far as their numbers are written out."""

from lemmacheck.notes.formulas.tree import Node, make, num
from lemmacheck.notes.lowering.reading import Reading

_CONSTANTS = {"e", "pi", "Phi"}


def without_percentages(reading: Reading, link: Node) -> Node:
    """Some authors multiply by 100 first, and then write the sign as a unit."""
    percentages = [part for part in link.walk() if (part.op, part.text) == ("either", "%")]
    if not percentages:
        return link
    is_unit = num(100) in link.walk() and reading.choices.pick(("notation", "%"), [False, True])
    return link.substitute({part: part.args[is_unit] for part in percentages})


def is_to_decimals(link: Node) -> bool:
    """Whether it is a calculation with numbers alone, whose result says how close it is meant to be."""
    return link.symbols() <= _CONSTANTS and any(map(_places, rounded(link)))


def rounded(link: Node) -> list[Node]:
    """The numbers that may be rounded: one that is a whole side, or else the new decimals of a calculation."""
    left, right = link.args
    is_inexact = any(part.op == "div" or part.is_call("sqrt", "log", "exp") for part in link.walk())
    for side in map(_unsigned, (right, left)):
        if side.op == "num" and ("." in side.text or (is_inexact and len(side.text) > 2)):
            return [side]
    decimals = (part for part in right.walk() if part.op == "num" and _places(part) > 1 and part not in left.walk())
    return list(dict.fromkeys(decimals)) if link.symbols() <= _CONSTANTS else []


def within(reading: Reading, link: Node) -> str:
    """That the sides differ by less than one unit in the last place of each rounded number explains."""
    (left, right), numbers = link.args, rounded(link)

    def distance(a: Node, b: Node) -> str:
        return f"abs({reading.lower(make('add', a, make('neg', b)), 0).text})"

    if numbers[0] in map(_unsigned, link.args):
        return f"{distance(left, right)} < 1e-{_places(numbers[0])}"
    moved = (right.substitute({n: make("add", n, num(f"1e-{_places(n)}"))}) for n in numbers)
    return f"{distance(left, right)} < {' + '.join(distance(other, right) for other in moved)}"


def _places(number: Node) -> int:
    return len(number.text.partition(".")[2])


def _unsigned(node: Node) -> Node:
    return _unsigned(node.args[0]) if node.op in ("neg", "either") else node
