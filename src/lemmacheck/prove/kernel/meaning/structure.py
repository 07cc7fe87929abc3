"""The operations that move, multiply and sum entries, at every size."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from flint import fmpq

from lemmacheck.language import Node, Term, apply, number, plain
from lemmacheck.language.facts import is_nonnegative
from lemmacheck.language.terms import term
from lemmacheck.language.tree import ONE, ZERO
from lemmacheck.prove.kernel.algebra import COLUMN, ROW, Poly, count, identity, join, labelled, matmul
from lemmacheck.prove.kernel.meaning import functions, loops
from lemmacheck.prove.kernel.meaning.identities import IDENTITIES
from lemmacheck.prove.kernel.meaning.moments import expectation, is_normal
from lemmacheck.prove.kernel.network import Factor, Unsupported, minus, plus

if TYPE_CHECKING:
    from lemmacheck.prove.kernel.meaning.general import General


def _product(ev: General, tree: Node) -> Poly:
    left, right = tree.args
    a, b = ev(left), ev(right)
    if len(left.shape) == 2:
        return matmul(a, b, right.shape[0])
    return join([(a, {ROW: 0}), (b, {ROW: 0, COLUMN: ROW})], ev.alphabet.ones(right.shape[0], 0))


def _diag(ev: General, tree: Node) -> Poly:
    x = ev(tree.args[0])
    return x * identity(ev.alphabet, tree.shape[0]) if len(tree.shape) == 2 else x.at({COLUMN: ROW})


def _vec(ev: General, tree: Node) -> Poly:
    (A,) = tree.args
    if len(A.shape) == 1:
        return ev(A)
    return join([(ev(A), {ROW: 0, COLUMN: 1})], ev.alphabet.pair(A.shape[1], A.shape[0], 1, 0, ROW))


def _kron(ev: General, tree: Node) -> Poly:
    a, b = tree.args
    pairs = [
        ev.alphabet.pair(m, n, k, k + 2, -1 - k) for k, (m, n) in enumerate(zip(a.shape, b.shape, strict=True))
    ]
    return join([(ev(a), {ROW: 0, COLUMN: 1}), (ev(b), {ROW: 2, COLUMN: 3})], itertools.chain(*pairs))


def _placed(ev: General, size: Node, label: int, parts: Iterable[tuple[Poly, Node]]) -> Poly:
    """Some arrays side by side along a label, given the width of each."""
    total, start = ev.theory.number(0), ZERO
    for part, width in parts:
        total += join([(part, {label: 0})], ev.alphabet.window(size, start, width, label, 0))
        start = plus(start, width)
    return total


def _joined(axis: int) -> Callable[[General, Node], Poly]:
    return lambda ev, t: _placed(ev, t.shape[axis], -1 - axis, [(ev(arg), arg.shape[axis]) for arg in t.args])


def _in_order(ev: General, *counts: Node) -> None:
    """Counts that must not fall for an index to be in range."""
    for low, high in itertools.pairwise(counts):
        if not ev.theory.at_most(low, high):
            if not ev.place.certain:
                raise Unsupported
            ev.theory.assume(count(ev.alphabet, minus(high, low)), ">=", "an index is in range")


def _window(ev: General, key: Node, length: Node, i: int, kept: int) -> list[Factor]:
    """The entries that one subscript takes from an axis."""
    if key.op == "slice":
        start, width = key.args[0], minus(key.args[1], key.args[0])
    else:
        start, width = key.args[0] if key.op == "natural" else key, ONE
        if index := next((loop for loop in reversed(ev.place.loops) if loop in key.free), None):
            start, width, kept = (
                plus(minus(start, index), index.domain.args[0]),
                loops.rounds(index),
                ev.place.label(index),
            )
        if key.op != "natural" and not ev.theory.at_most(ZERO, start):
            if not ev.theory.at_most(plus(start, width), ZERO):
                raise Unsupported  # it may or may not count from the end
            start = plus(start, length)
    _in_order(ev, ZERO, start, plus(start, width), length)
    return ev.alphabet.window(length, start, width, i, kept)


def _index(ev: General, tree: Node) -> Poly:
    x, *keys = tree.args
    links: list[Factor] = []
    labels, axes = {}, 0
    for k, length in enumerate(x.shape):
        labels[-1 - k] = k if k < len(keys) else -1 - axes
        links += _window(ev, keys[k], length, k, -1 - axes) if k < len(keys) else []
        axes += k >= len(keys) or keys[k].op == "slice"
    if x.op == "svdvals" and (equal := IDENTITIES[x.op](ev.theory, x)) is not None:
        x = plain(term(equal).node)
    if x.op in functions.TOTAL or x.op in functions.PARTIAL:
        return ev(apply(x.op, *(Term(arg)[tuple(map(Term, keys))].node if arg.shape else arg for arg in x.args)))
    return join([(ev(x), labels)], links)


def _expect(ev: General, tree: Node) -> Poly:
    x, *known = tree.args
    if known and not (ev.place.averaged and all(y.op == "random" and not y.domain.is_random for y in known)):
        raise Unsupported
    inside, theory = replace(ev.place, averaged=True), ev.theory
    if x.op == "exp" and not known and is_normal(theory, power := ev.within(inside, x.args[0])):
        mean = expectation(theory, power)
        return functions.exp(theory, mean + expectation(theory, (power - mean) ** 2) * fmpq(1, 2))
    mean = expectation(theory, theory.simplified(ev.within(inside, x)), frozenset(known))
    if ev.is_certain(tree) and is_nonnegative(x):
        theory.assume(mean, ">=", "the mean of what is not negative")
    return mean


def _prob(ev: General, tree: Node) -> Poly:
    chance = ev(apply("expect", apply("indicator", *tree.args)))
    for bound in (chance, 1 - chance) if ev.is_certain(tree) else ():
        ev.theory.assume(bound, ">=", "a probability lies between 0 and 1")
    return chance


RULES: dict[str, Callable[[General, Node], Poly]] = {
    "number": lambda ev, t: ev.theory.number(t.data),
    "variable": lambda ev, t: ev.symbol(t),
    "random": lambda ev, t: ev.symbol(t),
    "bound": loops.position,
    "pi": lambda ev, t: functions.pi(ev.theory),
    "ones": lambda ev, t: ev.theory.number(1),
    "zeros": lambda ev, t: ev.theory.number(0),
    "eye": lambda ev, t: identity(ev.alphabet, t.shape[0]),
    "T": lambda ev, t: ev(t.args[0]).T if len(t.shape) == 2 else ev(t.args[0]),
    "@": _product,
    "diag": _diag,
    "vec": _vec,
    "kron": _kron,
    "sum": lambda ev, t: ev(t.args[0]).sum(labelled(t.args[0].shape)),
    "stack": lambda ev, t: _placed(
        ev, number(len(t.args)), ROW, [(ev(x).at(loops.shifted(x)), ONE) for x in t.args]
    ),
    "row": _joined(1),
    "block": _joined(0),
    "index": _index,
    "sum_over": loops.sum_over,
    "stack_over": loops.stack_over,
    "prod_over": loops.prod_over,
    "where": loops.where,
    "prob": _prob,
    "expect": _expect,
    "expect_given": _expect,
}
