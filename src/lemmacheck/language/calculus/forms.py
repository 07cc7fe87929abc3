"""What the rules of calculus build their results with, and how they see a tree as a polynomial."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable

from lemmacheck.language import binders, sizes
from lemmacheck.language.arithmetic import sum_entries
from lemmacheck.language.arrays import ones
from lemmacheck.language.errors import IllFormed
from lemmacheck.language.registry import DEFINITIONS, abbreviation, definition
from lemmacheck.language.rewrite import substitute
from lemmacheck.language.terms import BUILDERS, Operand, Term, term
from lemmacheck.language.tree import ONE, SYMBOLS, Node, node, unused, walk

# A value that is undefined wherever its guard is.
provided: Callable[[Operand, Operand], Term] = abbreviation(
    "provided", lambda value, guard: value + 0 * sum_entries(guard)
)
# The same value. Ball arithmetic widens it a little, so that what it certifies holds in a neighbourhood.
around: Callable[[Term], Term] = abbreviation("around", lambda x: x)

LINEAR = frozenset({"neg", "T", "sum", "index", "diag", "vec", "flip", "cumsum"})  # in their first argument
ADDITIVE = frozenset({"+", "-", "stack", "row", "block"})  # linear in all their arguments together
_MOST_DEGREE = 8


def times(a: Term, b: Term) -> Term:
    return b if a.node is ONE else a if b.node is ONE else a * b


def product(*factors: Term) -> Term:
    """A matrix product, without its identities."""
    scales = [Term(x.node.args[0]) for x in factors if _is_scaled_identity(x.node)]
    kept = [x for x in factors if x.node.op != "eye" and not _is_scaled_identity(x.node)]
    if not kept:
        return functools.reduce(operator.matmul, factors)
    return functools.reduce(times, [*scales, functools.reduce(operator.matmul, kept)])


def _is_scaled_identity(tree: Node) -> bool:
    return tree.op == "*" and not tree.args[0].shape and tree.args[1].op == "eye"


def transposed(A: Term) -> Term:
    return A if A.node.op == "eye" else Term(A.node.args[0]) if A.node.op == "T" else A.T


def total(parts: Iterable[Term | None]) -> Term | None:
    """A sum in which None stands for 0."""
    present = [part for part in parts if part is not None]
    return functools.reduce(operator.add, present) if present else None


def filled(value: Operand, like: Term) -> Term:
    """A scalar spread over the shape of a term; an array as it is."""
    value = term(value)
    return times(value, ones(*like.shape)) if like.shape and not value.shape else value


def fresh(domain: Node, *context: Term, name: str = "j") -> Term:
    """A bound symbol that no term of the context mentions."""
    taken = {part.data for part in walk(*(x.node for x in context)) if part.op in SYMBOLS}
    return Term(node("bound", (domain,), domain.shape, unused(name, taken)))


def loop(op: str, length: Term, body: Callable[[Term], Term], *context: Term) -> Term:
    """A sum or a list over a range, whose body is made of the terms in the context."""
    index = fresh(binders.range(length).node, *context)
    return term(BUILDERS[op](index, body(index)))


def replaced(f: Term, x: Term, value: Term) -> Term:
    """f at another value of x. A symbol whose bounds mention x stays the symbol that it is."""
    if value.node.is_random and any(tree.is_average and x.node in tree.free for tree in walk(f.node)):
        raise IllFormed(f"a random value for `{x}` would fall under an average; hold it fixed with `given=`")
    return Term(substitute(f.node, {symbol: symbol for symbol in f.node.free} | {x.node: value.node}))


@functools.lru_cache(maxsize=4096)
def degrees(tree: Node, x: Node) -> frozenset[int] | None:
    """The degrees in x that the terms of a plain tree may have, or None if it is not plainly a polynomial."""
    if tree.op in SYMBOLS or x not in tree.free:
        return None if tree.op == "random" and x in tree.free else frozenset({int(tree is x)})
    if tree.op == "**":
        k = sizes.constant(tree.args[1])
        if k is None or k not in range(1, _MOST_DEGREE + 1):
            return None
        base = tree.args[0]
        squared_norm = base.op == "norm" and len(base.args) == 1
        return None if squared_norm and k % 2 else _multiplied([base.args[0] if squared_norm else base] * int(k), x)
    if tree.op in ("*", "@", "kron") or (tree.op == "/" and x not in tree.args[1].free):
        return _multiplied(tree.args, x)
    if tree.op in ("sum_over", "stack_over"):
        return degrees(tree.args[1], x)
    if tree.op in (*LINEAR, *ADDITIVE, "expect"):
        parts = [degrees(arg, x) for arg in (tree.args if tree.op in ADDITIVE else tree.args[:1])]
        return None if None in parts else frozenset(k for part in parts for k in part or ())
    return degrees(definition(tree), x) if tree.op in DEFINITIONS and tree.op != "provided" else None


def _multiplied(factors: Iterable[Node], x: Node) -> frozenset[int] | None:
    found = frozenset({0})
    for factor in factors:
        if (part := degrees(factor, x)) is None:
            return None
        found = frozenset(j + k for j in found for k in part)
    return found if max(found) <= _MOST_DEGREE else None
