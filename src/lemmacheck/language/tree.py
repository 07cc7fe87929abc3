"""The one node type. Equal trees are one object, so sharing and comparing them is free."""

from __future__ import annotations

import zlib
from collections.abc import Container, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

from lemmacheck.language import limits
from lemmacheck.language.errors import PastLimit

# A symbol's only argument is its domain or law, so a tree carries all that is known about it.
SYMBOLS = frozenset({"variable", "random", "bound"})
AVERAGES = frozenset({"prob", "expect", "var", "cov", "distributed"})
# Averages with `given=`, and how many of their arguments come before what is given.
CONDITIONAL = {"expect_given": 1, "expect_on": 1, "var_given": 1, "cov_given": 2, "prob_given": 1}


class Node:
    """An operation, its arguments and its shape, whose axes are nodes in the normal form of `sizes`."""

    __slots__ = ("__weakref__", "args", "data", "depth", "digest", "free", "op", "shape", "truth", "weight")

    op: str
    args: tuple[Node, ...]
    shape: Shape
    data: Any  # the name of a symbol or a definition; the value of a number
    truth: bool  # whether this is a statement, not a quantity
    free: frozenset[Node]  # the symbols that its value depends on
    depth: int
    weight: int  # operations in the tree, were nothing shared
    digest: int  # the same in every process, so that runs repeat

    def __hash__(self) -> int:
        return self.digest

    def __reduce__(self) -> tuple[Any, ...]:
        return node, (self.op, self.args, self.shape, self.data, self.truth)

    def __repr__(self) -> str:
        if self.op in SYMBOLS or self.op == "number":
            return str(self.data)
        return f"{self.op}({', '.join(map(repr, self.args))})"

    @property
    def is_random(self) -> bool:
        return any(symbol.op == "random" for symbol in self.free)

    @property
    def is_average(self) -> bool:
        return self.op in AVERAGES or self.op in CONDITIONAL

    @property
    def given(self) -> tuple[Node, ...]:
        """What an average is conditioned on: some quantities, one event, or nothing."""
        return self.args[CONDITIONAL.get(self.op, len(self.args)) :]

    @property
    def is_binder(self) -> bool:
        """Whether the first argument is a `bound` symbol that the others may mention."""
        return self.op.endswith("_over")

    @property
    def domain(self) -> Node:
        """The domain, law or range of a symbol."""
        return self.args[0]


Shape = tuple[Node, ...]

_interned: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()


def node(op: str, args: tuple[Node, ...] = (), shape: Shape = (), data: Any = None, truth: bool = False) -> Node:
    """The node with these parts. Nothing is checked: build through `terms.apply` instead."""
    key = (op, args, shape, data, truth)
    if (known := _interned.get(key)) is not None:
        return known
    new = Node()
    new.op, new.args, new.shape, new.data, new.truth = key
    new.digest = hash((zlib.crc32(f"{op} {data}".encode()), args))
    children = () if op in SYMBOLS else args
    new.depth = 1 + max((child.depth for child in children), default=0)
    new.weight = 1 + sum(child.weight for child in children)
    if new.depth > limits.DEPTH:
        raise PastLimit(f"operations are nested more than {limits.DEPTH} deep")
    if new.weight > limits.OPERATIONS:
        raise PastLimit(f"written out, this has more than {limits.OPERATIONS:,} operations")
    new.free = _free_symbols(new)
    _interned[key] = new
    return new


def _free_symbols(tree: Node) -> frozenset[Node]:
    if tree.op == "named":
        return tree.args[0].free
    free = frozenset[Node]().union(*(arg.free for arg in tree.args))
    if tree.op in SYMBOLS:
        return free | {tree}
    if tree.is_binder:
        return free - {tree.args[0]}
    if tree.is_average and all(known.truth for known in tree.given):  # given a quantity, it is still random
        return frozenset(symbol for symbol in free if symbol.op != "random")
    return free


@lru_cache(maxsize=1024)
def number(value: int | Fraction) -> Node:
    """A rational constant, spelled as claim text would: a decimal, negated or divided as needed."""
    value = Fraction(value)
    if value < 0:
        return node("neg", (number(-value),))
    if pow(10, value.denominator.bit_length(), value.denominator):
        return node("/", (number(value.numerator), number(value.denominator)))
    return node("number", data=value)


def walk(*roots: Node) -> Iterator[Node]:
    """Each distinct node once, arguments first. This includes the domains of symbols."""
    seen: set[Node] = set()

    def visit(tree: Node) -> Iterator[Node]:
        seen.add(tree)
        for arg in tree.args:
            if arg not in seen:
                yield from visit(arg)
        yield tree

    for root in roots:
        if root not in seen:
            yield from visit(root)


def unnamed(tree: Node) -> Node:
    """What a definition stands for."""
    while tree.op == "named":
        tree = tree.args[0]
    return tree


def unused(name: str, taken: Container[str]) -> str:
    """A name, with as many primes as set it apart."""
    while name in taken:
        name += "_"
    return name


ZERO, ONE = number(0), number(1)
INF = node("inf")
