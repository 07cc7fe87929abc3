"""Relations with a supremum that has no closed form.

A point found by search bounds the supremum from below and says nothing more, so it settles a relation only if the
sides are monotone in it, and then only one way.
"""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from flint import arb, fmpq

from lemmacheck.evaluate.exact import scalars, truths
from lemmacheck.evaluate.exact.scalars import Real, Undecided
from lemmacheck.evaluate.exact.values import entrywise
from lemmacheck.evaluate.floats import Floats, search
from lemmacheck.evaluate.interpreter import Rule
from lemmacheck.language import DEFINITIONS, Node, Undefined, apply, definition, walk
from lemmacheck.language.membership import conditions

if TYPE_CHECKING:
    from lemmacheck.evaluate.exact import Exact

_DENOMINATORS = (12, 10**4, 10**15)  # a plain point may hit the optimum, where a close one misses it


@lru_cache(maxsize=4096)
def _is_searched(tree: Node) -> bool:
    return any(part.op == "search_over" for part in walk(tree))


def _attained(ev: Exact, tree: Node) -> Real:
    """A lower bound on the body at a point of the domain."""
    x, body = tree.args
    if tree.is_random or body.is_random or not search.is_searchable(ev, x):
        raise Undecided
    known = {symbol: entrywise(float)(ev(symbol)).astype(float) for symbol in tree.free}
    try:
        with np.errstate(all="ignore"):
            parameters = search.climb(Floats(ev.counts, known, ev.choice), tree)[1]
    except KeyError:  # the body has a mean, which plain floats cannot take
        raise Undecided from None
    found: list[Real] = []
    for limit in _DENOMINATORS if np.isfinite(parameters).all() else ():
        rounded = entrywise(lambda p, limit=limit: scalars.rational(Fraction(p).limit_denominator(limit)))(
            parameters
        )
        try:
            point = entrywise(lambda p: p * fmpq(1))(search.member(ev, x, rounded))
            inside = ev.inside({x: point})
            if all(map(inside, conditions(x))) and arb(value := bound(inside, body, -1)).is_finite():
                found.append(value)
        except (Undefined, Undecided):
            continue
    if not found:
        raise Undecided
    return max(found, key=lambda value: float(arb(value).lower()))


def bound(ev: Exact, tree: Node, side: int) -> Any:
    """A number that a scalar is at least, if `side` is -1, or at most, if it is 1."""
    if tree.shape:
        raise Undecided
    if not _is_searched(tree):
        return ev(tree)[0]
    first, last = tree.args[0], tree.args[-1]
    match tree.op:
        case "search_over" if side < 0:
            return _attained(ev, tree)
        case "neg":
            return -bound(ev, first, -side)
        case "+" | "-":
            return bound(ev, first, side) + bound(ev, last if tree.op == "+" else apply("neg", last), side)
        case "*" | "/" if not _is_searched(last) or (tree.op == "*" and not _is_searched(first)):
            fixed, moving = (first, last) if _is_searched(last) else (last, first)
            factor = ev(fixed)[0] if tree.op == "*" else scalars.divide(fmpq(1), ev(fixed)[0])
            return factor * bound(ev, moving, side * (scalars.sign(factor) or 1))
        case "maximum":
            return scalars.maximum(bound(ev, first, side), bound(ev, last, side))
        case "exp":
            return scalars.analytic(arb.exp)(bound(ev, first, side))
        case "log" | "sqrt" if side < 0 and (least := bound(ev, first, side)) > 0:
            return scalars.log(least) if tree.op == "log" else scalars.power(least, fmpq(1, 2))
        case "**" if side < 0 and ev(last)[0] > 0 and (least := bound(ev, first, side)) > 0:
            return scalars.power(least, ev(last)[0])
        case "where" if not _is_searched(first):
            return bound(ev, tree.args[1 if ev(first) else 2], side)
        case "sum_over":
            return sum((bound(ev.at(first, k), last, side) for k in ev.rounds(first)), fmpq(0))
        case op if op in DEFINITIONS and op != "provided":
            return bound(ev, definition(tree), side)
    raise Undecided


def _one_sided(exactly: Rule) -> Rule:
    """The rule for `<`, `<=` or `==`, extended to sides with a search in them."""

    def rule(ev: Exact, relation: Node) -> Any:
        if not _is_searched(relation):
            return exactly(ev, relation)
        gap = apply("-", *relation.args)
        for side in (-1, 1):
            try:
                order = scalars.sign(bound(ev, gap, side))
            except Undecided:
                continue
            if order == -side:
                return side > 0 and relation.op != "=="
            if order == 0 and relation.op == ("<" if side < 0 else "<="):
                return side > 0
        raise Undecided

    return rule


def _unknowable(ev: Exact, tree: Node) -> NoReturn:
    raise Undecided


RULES: dict[str, Rule] = {"search_over": _unknowable} | {
    op: _one_sided(truths.RULES[op]) for op in ("<", "<=", "==")
}
RULES["!="] = lambda ev, tree: not RULES["=="](ev, tree)
