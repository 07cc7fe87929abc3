"""Small questions about trees that hold random quantities."""

from __future__ import annotations

from collections.abc import Mapping

from lemmacheck.language import Node, Term, apply, number, rebuild, sizes, walk
from lemmacheck.language.domains import Domain
from lemmacheck.language.tree import ONE, node

ENTRYWISE = frozenset(
    {*"+-*/", "**", "neg", "abs", "sqrt", "exp", "log", "sin", "cos", "arctan", "sign", "floor", "maximum"}
    | {"sinh", "tanh", "xlogy", "erf", "erfc", "gamma", "lgamma", "digamma"}
)


def randoms(tree: Node) -> list[Node]:
    """The random symbols that a value depends on, each after those that its law mentions."""
    return sorted((s for s in tree.free if s.op == "random"), key=lambda s: (len(s.free), s.data))


def leaves(tree: Node) -> list[Node]:
    """Those of its random symbols that no other one's law mentions."""
    symbols = randoms(tree)
    return [s for s in symbols if not any(s in other.domain.free for other in symbols)]


def independent(a: Node, b: Node) -> bool:
    return b.free.isdisjoint(randoms(a))


def averages(*trees: Node) -> list[Node]:
    return [part for part in walk(*trees) if part.op in ("prob", "expect")]


def replace(tree: Node, values: Mapping[Node, Node]) -> Node:
    """Replace symbols, or parts that are random. Inside an average they are other quantities, and stay."""
    done = dict(values)
    symbols = {s for key in values for s in (randoms(key) or [key])}

    def visit(old: Node) -> Node:
        if old not in done:
            done[old] = old if symbols.isdisjoint(old.free) else rebuild(old, [visit(arg) for arg in old.args])
        return done[old]

    return visit(tree)


def fresh(law: Domain, origin: Node) -> Term:
    """A new random symbol, which stands for a part of some tree."""
    return law.member(f"draw{abs(origin.digest)}")


def bound(domain: Node, origin: Node) -> Term:
    """A new symbol for a binder around some tree."""
    return Term(node("bound", (domain,), domain.shape, f"at{abs(origin.digest)}"))


def over(op: str, symbol: Term, body: Node) -> Node:
    return apply(f"{op}_over", symbol.node, body)


def entries(tree: Node) -> Term:
    """How many entries an array has."""
    total = ONE
    for axis in tree.shape:
        total = sizes.combine("*", total, axis)
    return Term(total)


def folded(x: Term) -> Term:
    """A rational constant in its shortest form."""
    value = sizes.constant(x.node)
    return x if value is None else Term(number(value))
