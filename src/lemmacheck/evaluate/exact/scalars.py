"""Real numbers known for certain: a rational, or a ball that is sure to contain the number.

A question that a ball cannot settle raises `Undecided`. Nothing here ever guesses.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from flint import arb, fmpq, fmpz

from lemmacheck.language import Undefined, sizes

Real = fmpq | arb

_MOST_BITS = 60_000  # a rational that would be longer becomes a ball


class Undecided(ArithmeticError):
    """The working precision cannot tell."""


class Tied(Undecided):
    """The two sides of a relation agree to the working precision."""


def rational(value: Fraction | int | fmpq) -> fmpq:
    return value if isinstance(value, fmpq) else fmpq(value.numerator, value.denominator)


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def tidy(x: Real) -> Real:
    """A ball of radius 0 as the rational that it is, and an overlong rational as a ball."""
    if isinstance(x, arb):
        return x.fmpq() if x.is_exact() and x.is_finite() and abs(x.man_exp()[1]) < _MOST_BITS else x
    return x if x.height_bits() < _MOST_BITS else arb(x)


def sign(x: Real) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:  # of a ball, only if its radius is 0
        return 0
    raise Undecided


def compare(a: Real, b: Real) -> int:
    # One ball stands for one number, so it equals itself however wide it is.
    return 0 if a is b else sign(a - b)


def differ(a: Real, b: Real) -> bool:
    """Whether two numbers are surely not equal."""
    difference = a - b
    return difference > 0 or difference < 0


def maximum(a: Real, b: Real) -> Real:
    if a is b or a >= b:
        return a
    return b if b >= a else arb(a).max(arb(b))


def divide(a: Real, b: Real) -> Real:
    if sign(b) == 0:
        raise Undefined("division by zero")
    return a / b


def analytic(function: Callable[[arb], arb]) -> Callable[[Real], Real]:
    """A function that is defined everywhere."""

    def rule(x: Real) -> Real:
        if not (y := function(arb(x))).is_finite():
            raise Undecided
        return tidy(y)

    return rule


def log(x: Real) -> Real:
    if sign(x) <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    return analytic(arb.log)(x)


def xlogy(x: Real, y: Real) -> Real:
    if x == 0:
        return fmpq(0)
    try:
        return x * log(y)
    except Undefined:
        sign(x)  # it is undefined only if x is surely not 0
        raise


def power(x: Real, p: Real, nonnegative: bool = False) -> Real:
    """x**p, where the caller may know that x >= 0 although its ball cannot show it."""
    x, p = tidy(x), tidy(p)
    if isinstance(p, fmpq) and p.q == 1:
        return _whole_power(x, int(p.p))
    if nonnegative and isinstance(x, arb) and not x > 0 and p > 0:
        return arb(0).union(arb(power(arb(x.abs_upper()), p)))
    if sign(x) < 0:
        if isinstance(p, arb) and p.contains_integer():
            raise Undecided
        raise Undefined("a root of a negative number")
    if sign(x) == 0:
        return _whole_power(x, sign(p))
    if isinstance(x, fmpq) and isinstance(p, fmpq) and p.q < 1000:
        root = fmpq(x.p.root(int(p.q)), x.q.root(int(p.q)))
        if root ** int(p.q) == x:
            return _whole_power(root, int(p.p))
    return analytic(lambda base: base ** arb(p))(x)


def _whole_power(x: Real, k: int) -> Real:
    if k < 0:
        return divide(fmpq(1), _whole_power(x, -k))
    if k == 0:
        return fmpq(1)
    if isinstance(x, fmpq) and x.height_bits() * k < _MOST_BITS:
        return x**k
    if k <= 64:  # flint's own power gives NaN for a ball around 0
        half = _whole_power(x, k // 2)
        return half * half * x if k % 2 else half * half
    return analytic(lambda base: base ** fmpz(k))(x)


def floor(x: Real) -> Real:
    return fmpq(x.floor()) if isinstance(x, fmpq) else analytic(arb.floor)(x)


def counting(op: str) -> Callable[..., Real]:
    """An operation on whole numbers, as sizes have it."""

    def rule(*args: Real) -> Real:
        exact = [x for x in map(tidy, args) if isinstance(x, fmpq)]
        if len(exact) < len(args):
            raise Undecided
        return rational(sizes.RATIONAL_RULES[op](*map(fraction, exact)))

    return rule
