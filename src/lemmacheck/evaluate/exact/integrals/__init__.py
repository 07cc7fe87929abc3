"""Enclosures of integrals and series: flint's quadrature or a partial sum, plus a bound on what is left."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from flint import acb, arb, ctx, fmpq

from lemmacheck.evaluate.exact.integrals import analytic
from lemmacheck.evaluate.exact.integrals.formulas import Scalar, formulas
from lemmacheck.evaluate.exact.integrals.tails import Growth, Tail, area
from lemmacheck.evaluate.exact.scalars import Real, Undecided, compare, sign
from lemmacheck.evaluate.exact.values import entrywise
from lemmacheck.evaluate.interpreter import Array, Rule, eager
from lemmacheck.language import Node
from lemmacheck.language.text import UNBOUNDED

if TYPE_CHECKING:
    from lemmacheck.evaluate.exact import Exact

_BITS = 128
_VAGUE = 1e-6  # a relative width at which an enclosure is no evidence of a tie
# How far out, or how near a finite end, a tail may start.
_OCTAVES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 144, 216, 324)
_TERMS = (16, 32, 64, 128, 256, 512, 1024, 2048)


def _bounded(bound: Callable[[int], Any], starts: Iterable[int]) -> Iterator[tuple[int, Any]]:
    """The starts from which a tail can be bounded, with the bounds."""
    for start in starts:
        try:
            yield start, bound(start)
        except Undecided:
            continue


def _towards(f: Scalar, middle: Real, end: Real | None, side: int) -> arb:
    """The integral between a point and an end on this side of it. None is infinitely far."""
    origin, unit, power = (middle, fmpq(side), fmpq(1)) if end is None else (end, middle - end, fmpq(-1))

    def offset(octaves: int) -> Real:
        return unit * fmpq(2) ** (octaves * int(power))

    def rest(octaves: int) -> arb:
        """The end is approached as a power of s or, for a function of log(x), as an exponential."""
        scale, rate = arb(offset(octaves)), arb(octaves * power * 2 / 3)
        try:
            return area(Tail(origin, Growth(scale, power, power))(f) * Growth(abs(scale), power - 1, power - 1))
        except Undecided:
            path = Growth(scale / rate.exp(), exponent=Growth(rate, fmpq(1), fmpq(1)))
            return area(Tail(origin, path)(f) * path * Growth(abs(rate) * sign(unit)))

    function, reached, total = analytic.function(f), middle, arb(0)
    best: arb | None = None
    if end is not None and function((acb(end),), False).is_finite():
        with suppress(Undecided):
            return side * analytic.quadrature(function, middle, end, total)
    for octaves, left in _bounded(rest, _OCTAVES):
        start = origin + offset(octaves)
        try:
            total += side * analytic.quadrature(function, reached, start, total)
        except Undecided:
            break
        reached, best = start, total + left if best is None or (total + left).rad() < best.rad() else best
        if left.rad() <= analytic.GOAL * total.abs_upper() or total.rad() >= left.rad():
            break
    if best is None:
        raise Undecided
    return best


def _enclosed(compute: Callable[..., Any], *args: Any) -> Any:
    """More precision would not narrow an enclosure. A caller that asks again takes an overlap for a tie."""
    again = ctx.prec > _BITS
    with ctx.workprec(_BITS):
        result = compute(*args)
    if again and not _is_within(_VAGUE, np.ravel(result)):
        raise Undecided
    return result


def _is_within(accuracy: float, balls: Array) -> bool:
    size = max((x.abs_lower() for x in balls.flat), default=arb(0))
    return all(x.rad() <= accuracy * size for x in balls.flat)


def _integral(ev: Exact, tree: Node) -> Array:
    ends = tree.args[0].domain.args
    a, b = (ev(end)[0] for end in ends)
    if any(not arb(x).is_finite() and end not in UNBOUNDED for x, end in zip((a, b), ends, strict=True)):
        raise Undecided
    if (order := 0 if ends[0] is ends[1] else compare(b, a)) == 0:
        return ev.spread(ev.number(0), tree)
    lo, hi = (x if arb(x).is_finite() else None for x in (a, b)[::order])
    if lo is not None and hi is not None:
        middle = (lo + hi) / 2
    else:
        middle = lo + 1 if lo is not None else hi - 1 if hi is not None else fmpq(0)

    def whole(f: Scalar) -> Any:
        return order * (_enclosed(_towards, f, middle, lo, -1) + _enclosed(_towards, f, middle, hi, 1))

    result: Array = entrywise(whole)(formulas(ev, tree))
    return result


def _series(ev: Exact, tree: Node) -> Array:
    k, body = tree.args
    start, step = ev.whole(k.domain.args[0]), ev.whole(k.domain.args[2])
    entries = formulas(ev, tree)

    def rest(f: Scalar, terms: int) -> arb:
        """Falling terms sum to their integral, plus at most the first one."""
        if (first := start + step * terms) < 1:
            raise Undecided
        g = Tail(fmpq(0), Growth(arb(first), fmpq(1), fmpq(1)), whole=True)(f).plain()
        return area(g) * first / step + g.factor.union(arb(0))

    total, done = ev.spread(ev.number(0), tree), 0
    best: Array | None = None
    for terms, left in _bounded(lambda terms: entrywise(functools.partial(rest, terms=terms))(entries), _TERMS):
        total = sum((ev.at(k, start + step * j)(body) for j in range(done, terms)), total)
        done, best = terms, total + left
        if _is_within(analytic.GOAL, best):
            break
    if best is None:
        raise Undecided
    return best


def _around(x: Real) -> arb:
    return x + arb(0, 2.0**-60) * (1 if x == 0 else x)


RULES: dict[str, Rule] = {
    "integral_over": _integral,
    "series_over": functools.partial(_enclosed, _series),
    "around": eager(entrywise(_around)),
}
