"""Sums and products that need a second look: those with an ellipsis or a slash."""

from lemmacheck.notes.formulas.tree import DOTS, INFINITY, ONE, Node, joined, make, num, sym

_INDEX = sym("idx")


def series(terms: list[Node]) -> Node:
    return joined("add", _without_dots("sum", terms))


def product(factors: list[Node]) -> Node:
    whole = joined("mul", _without_dots("prod", factors))
    may_be_mixed = [factor.op for factor in factors] == ["num", "div"]  # a mixed number, such as 3 1/2
    if may_be_mixed and all(part.op == "num" for part in factors[1].args):
        return make("either", whole, make("add", *factors))
    return whole


def dotted(node: Node) -> Node:
    """A product with a sign between its factors, some of which may be left out."""
    factors, rest = list[Node](), node
    while rest.op == "dot":
        rest, last = rest.args
        factors.insert(0, last)
    whole = product([rest, *factors]) if DOTS in factors else node
    return node if DOTS in whole.args else whole


def array(cells: list[Node], *, is_column: bool) -> Node | None:
    """A row or a column with dots. A column of rows is the transpose of a row of columns."""
    of_rows = is_column and cells[-1].op in ("T", "prime")
    columns = [cell.args[0] if of_rows and cell.op in ("T", "prime") else cell for cell in cells]
    row, *others = _without_dots("array", columns) or [DOTS]
    if others or row.op != "array":
        return None
    return make("T", row if of_rows else row._replace(text="numbers")) if is_column else row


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
    if parts.count(DOTS) != 1 or parts[0] == DOTS:
        return parts
    at = parts.index(DOTS)
    if at == len(parts) - 1:
        return (op == "sum" and _endless(parts[:-1])) or parts
    if op != "array" and at > 1 and _is_next(parts[at - 1], parts[at - 2]):  # n (n - 1) ... m
        falling = make(op, _INDEX, make("range", parts[at + 1], parts[at - 2]), _INDEX)
        return [*parts[: at - 2], falling, *parts[at + 2 :]]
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


def _is_next(node: Node, following: Node) -> bool:
    """Whether `following` is plainly one more than `node`."""
    if node.op == following.op == "num":
        return node.text.isdigit() and len(node.text) < 9 and following == num(int(node.text) + 1)
    if node.op == following.op == "add" and node.args[:-1] == following.args[:-1]:
        a, b = node.args[-1], following.args[-1]
        return a.op == b.op == "neg" and _is_next(b.args[0], a.args[0])
    return node == make("add", following, make("neg", ONE))


def _endless(terms: list[Node]) -> list[Node] | None:
    """A series, if its last two terms differ only in a number that goes up by one."""
    last = terms[-1]
    for count in range(2, 6) if len(terms) > 2 else ():
        pattern = last.substitute({num(count): _INDEX})
        before = pattern.substitute({_INDEX: num(count - 1)})
        before = before.substitute({p: p.args[0] for p in before.walk() if p.op == "pow" and p.args[1] == ONE})
        if pattern != last and before == terms[-2]:
            return [*terms[:-2], make("sum", _INDEX, make("range", num(count - 1), INFINITY), pattern)]
    return None


def _differences(a: Node, b: Node) -> set[tuple[Node, Node]]:
    if a.is_like(b):
        return set().union(*map(_differences, a.args, b.args))
    return set() if a == b else {(a, b)}


def _generalised(a: Node, b: Node) -> Node:
    if a.is_like(b):
        return Node(a.op, tuple(map(_generalised, a.args, b.args)), a.text)
    return a if a == b else _INDEX
