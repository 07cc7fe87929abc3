"""A formula on complex balls, as `acb.integral` wants it.

Asked for an analytic function, it gives NaN unless the formula is one on the whole ball. Otherwise the ball stands
for a real stretch, and it gives NaN unless the formula is defined on all of it.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from flint import acb, arb, fmpq

from lemmacheck.evaluate.exact.integrals.formulas import Formula, Scalar
from lemmacheck.evaluate.exact.scalars import Real, Undecided, tidy

Point = tuple[acb, ...]  # the variables of the integrals that are running, the outermost first
Function = Callable[[Point, bool], acb]

GOAL = 2.0**-56  # the relative accuracy aimed at
_EVALUATIONS = (8_000, 200)  # for one stretch, and for one inner integral

_NAN = acb(arb.nan(), arb.nan())


def _log(z: acb) -> acb:
    return z.log() if z.real > 0 else _NAN


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "*": operator.mul,
    "/": operator.truediv,
    "**": lambda z, p: (_log(z) * p).exp(),
    "exp": acb.exp,
    "log": _log,
    "sin": acb.sin,
    "cos": acb.cos,
    "arctan": lambda z: z.atan() if abs(z.real) > 0 or abs(z.imag) < 1 else _NAN,
    "gamma": acb.gamma,
    "lgamma": lambda z: z.lgamma() if z.real > 0 else _NAN,
    "erf": acb.erf,
    "erfc": acb.erfc,
}


def function(f: Scalar) -> Function:
    if not isinstance(f, Formula):
        constant = acb(f)
        return lambda z, analytic: constant
    if f.op == "x":
        return lambda z, analytic: z[f.args[0]]
    first, *rest = map(function, f.args)
    if f.op == "integral":
        return lambda z, analytic: _integrate(first, z, analytic, 0, 1, arb(0))
    if f.op == "if":
        return _choice(first, *rest)
    if f.op == "**" and not isinstance(f.args[1], Formula) and isinstance(k := tidy(f.args[1]), fmpq) and k.q == 1:
        times = int(k.p)
        return lambda z, analytic: _finite(operator.pow, first(z, analytic), times)
    if (operation := _OPERATIONS.get(f.op)) is None:
        raise Undecided
    if not rest:
        return lambda z, analytic: _finite(operation, first(z, analytic))
    second = rest[0]
    return lambda z, analytic: _finite(operation, first(z, analytic), second(z, analytic))


def _finite(operation: Callable[..., acb], z: acb, *others: Any) -> acb:
    """No bounded function, and no factor of 0, may hide that its argument has a pole."""
    value = operation(z, *others) if z.is_finite() else _NAN
    return value if value.is_finite() else _NAN


def _choice(gap: Function, negative: Function, positive: Function) -> Function:
    def chosen(z: Point, analytic: bool) -> acb:
        side = gap(z, analytic).real
        if side < 0 or side > 0:
            return (negative if side < 0 else positive)(z, analytic)
        if analytic or not side.is_finite():
            return _NAN
        return _finite(acb.union, negative(z, analytic), positive(z, analytic))

    return chosen


def _integrate(f: Function, outer: Point, analytic: bool, a: Real | int, b: Real | int, size: arb) -> acb:
    """An integral is analytic in the outer variables if its integrand is, all along the path."""
    result: acb = acb.integral(
        lambda z, asked: f((*outer, z), asked or analytic),
        a,
        b,
        rel_tol=GOAL,
        abs_tol=(size.abs_lower() * GOAL).lower(),
        eval_limit=_EVALUATIONS[bool(outer)],
        use_heap=True,
    )
    return result


def quadrature(f: Function, a: Real, b: Real, size: arb) -> arb:
    """The integral over a finite stretch, as a part of one that has at least this size."""
    if not (value := _integrate(f, (), False, a, b, size)).is_finite():
        raise Undecided
    result: arb = value.real
    return result
