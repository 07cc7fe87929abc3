"""Sums over a range at every size. The index of a loop is one more free label of its body."""

from __future__ import annotations

import contextlib
import math
from dataclasses import replace
from typing import TYPE_CHECKING

from flint import fmpq_poly

from lemmacheck.language import Node, apply, sizes, substitute
from lemmacheck.language.tree import ONE, ZERO, node
from lemmacheck.prove.kernel.algebra import COLUMN, ROW, Poly, count, identity, join, labelled
from lemmacheck.prove.kernel.meaning import functions, scalars
from lemmacheck.prove.kernel.network import Scope, Unsupported, minus, plus

if TYPE_CHECKING:
    from lemmacheck.prove.kernel.meaning.general import General


def rounds(index: Node) -> Node:
    """How often a loop runs, unless that is negative."""
    if index.domain.op != "range" or index.domain.args[2] is not ONE:
        raise Unsupported
    return minus(index.domain.args[1], index.domain.args[0])


def over(name: str, start: Node, stop: Node) -> Node:
    """The index of a new loop."""
    return node("bound", (node("range", (start, stop, ONE)),), (), name)


def shifted(tree: Node) -> dict[int, int]:
    """The labels of a tree once it has a new first axis."""
    return {i: i - 1 for i in labelled(tree.shape)}


def position(ev: General, index: Node) -> Poly:
    """The index of a loop as a number."""
    start, size = count(ev.alphabet, index.domain.args[0]), rounds(index)
    if size is ONE:
        return start
    i = over("i", ZERO, size)
    offset = ev.theory.atom(("position", size), {ev.place.label(index): size}, apply("stack_over", i, i))
    ev.theory.assume(offset, ">=", "positions count from 0")
    return offset + start


def stack_over(ev: General, tree: Node) -> Poly:
    index, body = tree.args
    place = ev.entered(index)
    return ev.within(place, body).at({**shifted(body), place.label(index): ROW})


def sum_over(ev: General, tree: Node) -> Poly:
    index, body = tree.args
    if not index.domain.free.isdisjoint(ev.place.loops):
        return ev(_widened(ev, index, body))
    place, size = ev.entered(index), rounds(index)
    total = ev.within(place, body).sum({place.label(index): size})
    if (name := ev.theory.named(("position", size))) is None:
        return total
    # Faulhaber's formula, from the Bernoulli polynomials.
    n, result = count(ev.alphabet, size), ev.theory.number(0)
    for monomial, c in total.terms.items():
        powers = [part for part in monomial if set(part) == {(name, (0,))}]
        primitives = (fmpq_poly.bernoulli_poly(len(part)).integral().coeffs() for part in powers)
        rest = Poly(ev.alphabet, {tuple(part for part in monomial if part not in powers): c})
        result += math.prod((sum(n**k * a for k, a in enumerate(p)) for p in primitives), start=rest)
    return result


def _hull(ev: General, *ranges: tuple[Node, ...]) -> tuple[Node, Node]:
    ends = [end for ends in ranges for end in ends[:2]]
    lowest = [a for a in ends if all(ev.theory.at_most(a, b) for b in ends)]
    highest = [b for b in ends if all(ev.theory.at_most(a, b) for a in ends)]
    if not (lowest and highest):
        raise Unsupported
    return lowest[0], highest[0]


def _widened(ev: General, index: Node, body: Node) -> Node:
    """A sum that starts or stops at the index of an outer loop, as one over a fixed range with a condition."""
    start, stop, step = index.domain.args
    for outer in ev.place.loops if step is ONE else ():
        for end, other in ((start, stop), (stop, start)):
            if end in (outer, plus(outer, ONE)) and other.free.isdisjoint(ev.place.loops):
                low, high = _hull(ev, outer.domain.args, (other,))
                wide = over(index.data, *((low, stop) if end is start else (start, high)))
                strict = (end is outer) == (end is stop)
                inside = apply("<" if strict else "<=", *((outer, wide) if end is start else (wide, outer)))
                return apply("sum_over", wide, apply("where", inside, substitute(body, {index: wide}), ZERO))
    raise Unsupported


def product(ev: General, factors: Poly, scope: Scope) -> Poly:
    """The product of positive entries, through their logarithms."""
    if not (scalars.is_positive(ev.theory, factors) and all(map(ev.theory.nonempty, scope.values()))):
        raise Unsupported
    return functions.exp(ev.theory, functions.log(ev.theory, factors).sum(scope))


def prod_over(ev: General, tree: Node) -> Poly:
    index, body = tree.args
    place = ev.entered(index)
    return product(ev, ev.within(place, body), {place.label(index): rounds(index)})


def where(ev: General, tree: Node) -> Poly:
    holds, lazy = indicator(ev, tree.args[0]), replace(ev.place, certain=False)
    if holds.constant in (0, 1):
        return ev(tree.args[1 if holds else 2])
    then, otherwise = (ev.within(lazy, branch) for branch in tree.args[1:])
    return holds * (then - otherwise) + otherwise


def indicator(ev: General, condition: Node) -> Poly:
    """1 where a statement is true, and 0 where it is false."""
    op, args = condition.op, condition.args
    if op == "not":
        return 1 - indicator(ev, args[0])
    if op in ("and", "or", "implies"):
        first = indicator(ev, args[0])
        with ev.at(replace(ev.place, certain=False)):
            second = indicator(ev, args[1])
        both = first * second
        return {"and": both, "or": first + second - both, "implies": 1 - first + both}[op]
    if op not in ("==", "!=", "<", "<=") or any(side.shape for side in args):
        raise Unsupported
    if any(side in ev.place.loops for side in args) and all(map(sizes.is_integer_symbol, args)):
        with contextlib.suppress(Unsupported):
            return _comparison(ev, op, *args)
    return scalars.compared(ev.theory, op, ev(args[1]) - ev(args[0]))


def _comparison(ev: General, op: str, a: Node, b: Node) -> Poly:
    """1 where two integer symbols, each perhaps the index of a loop, compare so, else 0."""
    spans = [
        (x.domain.args[0], rounds(x), ev.place.label(x)) if x in ev.place.loops else (x, ONE, 0) for x in (a, b)
    ]
    low, high = _hull(ev, *((start, plus(start, width)) for start, width, _ in spans))
    size, alphabet = minus(high, low), ev.alphabet
    if size is ONE or a is b:
        raise Unsupported
    equal = identity(alphabet, size)
    less = _less(ev, size) if op in ("<", "<=") else equal
    matrix = {"==": equal, "!=": 1 - equal, "<": less, "<=": less + equal}[op]
    windows = [(minus(start, low), width, k, label) for k, (start, width, label) in enumerate(spans)]
    return join([(matrix, {ROW: 0, COLUMN: 1})], [f for window in windows for f in alphabet.window(size, *window)])


def _less(ev: General, size: Node) -> Poly:
    """The matrix with 1 above its diagonal, and 0 elsewhere."""
    i, j, reason = over("i", ZERO, size), over("j", ZERO, size), "two indices are equal or in one of two orders"
    tree = apply("stack_over", i, apply("stack_over", j, apply("indicator", apply("<", i, j))))
    less = ev.theory.matrix(tree, tree, [])
    zeros = [less + less.T + identity(ev.alphabet, size) - 1, less.at({COLUMN: ROW}), less * less - less]
    for label, end in ((ROW, minus(size, ONE)), (COLUMN, ZERO)) if ev.theory.nonempty(size) else ():
        zeros.append(join([(less, {label: 0})], ev.alphabet.window(size, end, ONE, 0, 0)))
    for zero in zeros:
        ev.theory.assume(zero, "==", reason)
    ev.theory.assume(less, ">=", reason)
    return less
