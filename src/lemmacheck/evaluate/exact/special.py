"""Special functions in balls."""

from __future__ import annotations

import math
from collections.abc import Callable

from flint import arb, ctx, fmpq

from lemmacheck.evaluate.exact.scalars import Real, Undecided, analytic, sign, tidy
from lemmacheck.evaluate.exact.values import entrywise
from lemmacheck.evaluate.interpreter import Rule, eager
from lemmacheck.language import Undefined
from lemmacheck.language.special import LARGEST_SHAPE

_EXACT_FACTORIALS = 1000
_MOST_BITS = 512


def _require(*, positive: tuple[Real, ...] = (), nonnegative: tuple[Real, ...] = ()) -> None:
    if any(sign(x) <= 0 for x in positive) or any(sign(x) < 0 for x in nonnegative):
        raise Undefined("an argument is outside the domain of the function")


def _on_positives(function: Callable[[arb], arb]) -> Callable[[Real], Real]:
    def rule(x: Real) -> Real:
        _require(positive=(x,))
        return analytic(function)(x)

    return rule


def _gamma(x: Real) -> Real:
    if isinstance(x := tidy(x), fmpq) and x.q == 1:
        _require(positive=(x,))
        if x < _EXACT_FACTORIALS:
            return fmpq(math.factorial(int(x.p) - 1))
    return analytic(arb.gamma)(x)


def _digamma(x: Real) -> Real:
    _gamma(x)  # they have the same poles
    return analytic(arb.digamma)(x)


def _normal_quantile(p: Real) -> Real:
    _require(positive=(p, 1 - p))
    return -analytic(arb.erfcinv)(2 * p) * arb(2).sqrt()


def _at_ends(function: Callable[[arb], arb], x: Real, *shapes: Real) -> Real:
    """A monotone function. On a ball, and with large shapes, flint's own enclosure is far too wide or too slow."""
    if not sum(shapes) < LARGEST_SHAPE:
        raise Undecided
    with ctx.workprec(min(ctx.prec, _MOST_BITS)):
        x = arb(x)
        return analytic(lambda y: function(y.lower()).union(function(y.upper())))(x)


def _falling_series(a: Real, y: arb) -> arb:
    """The sum over k of y**k / ((a + 1) ... (a + k)), for y < a. What is left out is below a geometric series."""
    total, term, k, goal = arb(0), arb(1), 0, arb(2) ** -ctx.prec
    while term > goal:
        total, term = total + term, term * y / (a + (k := k + 1))
    return total + arb(0).union(term / (1 - y / (a + k)))


def gammainc(a: Real, x: Real, upper: bool = False) -> Real:
    def tail(y: arb) -> arb:
        if y <= 0:
            return arb(int(upper))
        if y < a:  # the series has no cancellation
            lower = (a * y.log() - y - arb(a + 1).lgamma()).exp() * _falling_series(a, y)
            return 1 - lower if upper else lower
        above = y.gamma_upper(a, regularized=1)
        return above if upper else 1 - above

    _require(positive=(a,), nonnegative=(x,))
    return _at_ends(tail, x, a)


def _betainc(a: Real, b: Real, x: Real) -> Real:
    def share(y: arb) -> arb:
        return arb(0) if y <= 0 else arb(1) if y >= 1 else y.beta_lower(a, b, regularized=1)

    _require(positive=(a, b), nonnegative=(x, 1 - x))
    return _at_ends(share, x, a, b)


_FUNCTIONS: dict[str, Callable[..., Real]] = {
    "gamma": _gamma,
    "lgamma": _on_positives(arb.lgamma),
    "digamma": _digamma,
    "trigamma": _on_positives(lambda x: arb(2).zeta(x)),
    "erf": analytic(arb.erf),
    "erfc": analytic(arb.erfc),
    "normal_quantile": _normal_quantile,
    "gammainc": gammainc,
    "gammaincc": lambda a, x: gammainc(a, x, upper=True),
    "betainc": _betainc,
}
RULES: dict[str, Rule] = {op: eager(entrywise(function)) for op, function in _FUNCTIONS.items()}
