"""Sums and products that need a second look: those with an ellipsis or a slash."""

from lemmacheck.notes.formulas.tree import DOTS, Node, joined, make, sym

_INDEX = sym("idx")


def series(terms: list[Node]) -> Node:
    return joined("add", _without_dots("sum", terms))


def product(factors: list[Node]) -> Node:
    return joined("mul", _without_dots("prod", factors))


def slash(above: Node, below: Node) -> Node:
    """a/bc is a/(bc) to most authors, and (a/b)c to some, above all in 1/2 x."""
    wide = make("div", above, below)
    if below.op != "mul":
        return wide
    narrow = make("mul", make("div", above, below.args[0]), *below.args[1:])
    short = len(below.args) == 2 and below.args[1].size() <= 3
    return make("either", wide, narrow) if short else make("either", narrow, wide)


def _without_dots(op: str, parts: list[Node]) -> list[Node]:
    """Write x_1 + x_2 + ... + x_n as a sum over an index."""
    if parts.count(DOTS) != 1 or DOTS in (parts[0], parts[-1]):
        return parts
    at = parts.index(DOTS)
    ends = _differences(parts[at - 1], parts[at + 1])
    if len(ends) != 1:
        return parts
    start, stop = ends.pop()
    pattern = _generalised(parts[at - 1], parts[at + 1])
    first = at - 1
    while first > 0 and start.op == "num" and start.text.isdigit():
        earlier = Node("num", (), str(int(start.text) - 1))
        if parts[first - 1] != pattern.substitute({_INDEX: earlier}):
            break
        first, start = first - 1, earlier
    is_step_known = first < at - 1 or start.text in ("0", "1", "2")  # In 1 + 3 + ... + n it is not 1.
    if start.op != "num" or not is_step_known or (pattern == _INDEX and first > 0):
        return parts
    return [*parts[:first], make(op, _INDEX, make("range", start, stop), pattern), *parts[at + 2 :]]


def _alike(a: Node, b: Node) -> bool:
    return bool(a.args) and (a.op, a.text, len(a.args)) == (b.op, b.text, len(b.args))


def _differences(a: Node, b: Node) -> set[tuple[Node, Node]]:
    if _alike(a, b):
        return set().union(*map(_differences, a.args, b.args))
    return set() if a == b else {(a, b)}


def _generalised(a: Node, b: Node) -> Node:
    if _alike(a, b):
        return Node(a.op, tuple(map(_generalised, a.args, b.args)), a.text)
    return a if a == b else _INDEX
