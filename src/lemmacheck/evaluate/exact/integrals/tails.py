"""How a formula behaves all the way to an end of its range, where no finite set of balls can follow it.

The end is reached as s runs from 1 to infinity. Each formula is enclosed, for all those s at once, as
`factor * s**power * exp(exponent)`. What this form cannot express raises `Undecided`.
"""

from __future__ import annotations

import functools
import itertools
from dataclasses import dataclass, replace

from flint import arb, fmpq

from lemmacheck.evaluate.exact import scalars
from lemmacheck.evaluate.exact.integrals.formulas import Formula, Scalar
from lemmacheck.evaluate.exact.scalars import Real, Undecided, tidy

_MOST_DEGREE = 16
_LOG_POWER = fmpq(1, 64)  # log(s) is at most s**e / e, for any e > 0
_ZERO = fmpq(0)


def _between(a: Real, b: Real) -> arb:
    return arb(a).union(arb(b))


def _ends(x: Real) -> tuple[fmpq, fmpq]:
    if isinstance(x, fmpq):
        return x, x
    if not (x.is_finite() and abs(x) < 2.0**1000):
        raise Undecided
    wider = x + arb(0, 2.0**-1000)  # so that no end is too long to be a rational
    return wider.lower().fmpq(), wider.upper().fmpq()


@dataclass(frozen=True)
class Growth:
    """For each s, the value has some factor in this ball and some power between these two."""

    factor: arb
    least: fmpq = _ZERO
    most: fmpq = _ZERO
    exponent: Growth | None = None  # has no exponent of its own

    def __mul__(self, other: Growth) -> Growth:
        a, b = self.exponent, other.exponent
        exponent = a + b if a and b else a or b
        return Growth(self.factor * other.factor, self.least + other.least, self.most + other.most, exponent)

    def __neg__(self) -> Growth:
        return replace(self, factor=-self.factor)

    def __add__(self, other: Growth) -> Growth:
        if self.factor == 0 or other.factor == 0:
            return other if self.factor == 0 else self
        for large, small in ((self, other), (other, self)):
            if large.exponent and (large.exponent.factor > 0 or small.exponent):
                try:
                    rest = (small * Growth(arb(1), exponent=-large.exponent)).plain()
                except Undecided:
                    continue
                return replace(replace(large, exponent=None) + rest, exponent=large.exponent)
        a, b = self.plain(), other.plain()
        if a.least == a.most == b.least == b.most:
            return replace(a, factor=a.factor + b.factor)
        for large, small in ((a, b), (b, a)):
            if large.least >= small.most:
                return replace(large, factor=large.factor + _between(_ZERO, small.factor))
        top = max(a.most, b.most)
        return Growth(_between(_ZERO, a.factor) + _between(_ZERO, b.factor), top, top)

    def __pow__(self, p: Real) -> Growth:
        p = tidy(p)
        powers = [end * own for end in _ends(p) for own in (self.least, self.most)]
        if not (self.factor > 0 or (isinstance(p, fmpq) and p.q == 1)):
            raise Undecided
        if not p >= 0 and self.factor.contains(0):
            raise Undecided
        exponent = self.exponent and self.exponent * Growth(arb(p))
        return Growth(arb(scalars.power(self.factor, p)), min(powers), max(powers), exponent)

    def plain(self) -> Growth:
        """The same with no exponent, which has to stay bounded or fall."""
        if (g := self.exponent) is None:
            return self
        if g.most <= 0 or g.factor == 0:
            return replace(self, factor=self.factor * g.bounded().exp(), exponent=None)
        if not (g.factor < 0 and g.least >= 0):
            raise Undecided
        rate = fmpq(-(2**60)) if g.factor < -(2**60) else _ends(g.factor.upper())[1]
        power = self.most + rate * g.least  # as s**p is at least 1 + p log(s)
        return Growth(_between(_ZERO, self.factor * g.factor.upper().exp()), power, power)

    def bounded(self) -> arb:
        """A ball that holds every value."""
        if (g := self.plain()).factor == 0:
            return g.factor
        if g.most > 0:
            raise Undecided
        return g.factor if g.least == 0 else _between(_ZERO, g.factor)

    def log(self) -> Growth:
        if not self.factor > 0:
            raise Undecided
        base, slope = self.factor.log(), _between(self.least, self.most)
        if self.least == self.most == 0:
            own = Growth(base)
        elif (base > 0 and self.least >= 0) or (base < 0 and self.most <= 0):
            own = Growth(base, _ZERO, max(_ZERO, _ends(slope / base)[1]))  # as 1 + y lies between 1 and exp(y)
        else:
            own = Growth(base) + Growth(_between(_ZERO, slope / _LOG_POWER), _LOG_POWER, _LOG_POWER)
        return own + self.exponent if self.exponent else own


def _exp(g: Growth) -> Growth:
    return Growth(arb(1), exponent=g.plain())


def _gamma(g: Growth) -> Growth:
    """Stirling's formula, which for g >= 1 has a factor between sqrt(2 pi) and e."""
    if (g := g.plain()).most <= 0:
        return Growth(g.bounded().gamma())
    if not (g.factor > 1 and g.least >= 0):
        raise Undecided
    return Growth(_between(fmpq(5, 2), fmpq(11, 4))) * g ** fmpq(-1, 2) * _exp(g * (g.log() + Growth(arb(-1))))


def _lgamma(g: Growth) -> Growth:
    if not g.factor > 0:
        raise Undecided
    return _gamma(g).log()


# Bounded functions, with a bound on their size, and on their slope if they vanish at 0.
_BOUNDED = {"sin": (arb.sin, 1, 1), "cos": (arb.cos, 1, 0), "arctan": (arb.atan, 2, 1), "erf": (arb.erf, 1, 2)}


def _bounded(op: str, g: Growth) -> Growth:
    function, size, slope = _BOUNDED[op]
    try:
        g, values = g.plain(), g.bounded()
    except Undecided:
        return Growth(arb(0, size))
    return g * Growth(arb(0, slope)) if slope and g.most < 0 else Growth(function(values))


def _erfc(g: Growth) -> Growth:
    if g.factor > 0 and g.least > 0:
        return Growth(_between(_ZERO, fmpq(1))) * _exp(-(g * g))
    return Growth(arb(1)) + -_bounded("erf", g)


class Tail:
    """The stretch x = origin + offset(s), for s >= 1. In a series, x is moreover a whole number."""

    def __init__(self, origin: Real, offset: Growth, *, whole: bool = False) -> None:
        self.origin, self.offset, self.whole = origin, offset, whole
        self.growth = functools.cache(self._growth)
        self._polynomial = functools.cache(self._coefficients)

    def __call__(self, f: Scalar) -> Growth:
        return self.growth(f) if isinstance(f, Formula) else Growth(arb(f))

    def polynomial(self, f: Scalar) -> list[Real] | None:
        """Coefficients in x - origin. These cancel exactly, as `1 - x` must at 1."""
        return self._polynomial(f) if isinstance(f, Formula) else [f]

    def _coefficients(self, f: Formula) -> list[Real] | None:
        if f.op == "x":
            return [self.origin, fmpq(1)]
        if f.op not in ("+", "*", "/", "**"):
            return None
        a, b = map(self.polynomial, f.args)
        if a is None or b is None or len(a) + len(b) > _MOST_DEGREE:
            return None
        if f.op == "+":
            return [p + q for p, q in itertools.zip_longest(a, b, fillvalue=_ZERO)]
        if f.op == "*":
            return _convolve(a, b)
        if f.op == "/":
            return [p / b[0] for p in a] if len(b) == 1 and not arb(b[0]).contains(0) else None
        times = next((k for k in range(1, 5) if len(b) == 1 and b[0] == k), None)
        return None if times is None else functools.reduce(_convolve, [a] * times)

    def _is_whole(self, f: Scalar) -> bool:
        coefficients = self.polynomial(f) if self.whole else None
        return coefficients is not None and all(arb(c).is_integer() for c in coefficients)

    def _growth(self, f: Formula) -> Growth:
        if (coefficients := self.polynomial(f)) is not None:
            powers = itertools.accumulate(itertools.repeat(self.offset), Growth.__mul__, initial=Growth(arb(1)))
            return functools.reduce(
                Growth.__add__, (Growth(arb(c)) * p for c, p in zip(coefficients, powers, strict=False))
            )
        if f.op == "integral":
            raise Undecided
        if f.op == "if":
            gap = self(f.args[0]).factor
            if gap < 0 or gap > 0:
                return self(f.args[1 if gap < 0 else 2])
            share = Growth(_between(_ZERO, fmpq(1)))
            return share * self(f.args[1]) + share * self(f.args[2])
        a, *rest = map(self, f.args)
        match f.op:
            case "+":
                return a + rest[0]
            case "*":
                return a * rest[0]
            case "/":
                return a * rest[0] ** fmpq(-1)
            case "**":
                return self._power(a, f.args[1])
            case "comb" if all(map(self._is_whole, f.args)):
                return self._comb(*f.args)
            case "factorial" if self._is_whole(f.args[0]):
                return _gamma(a + Growth(arb(1)))
            case op if op in _BOUNDED:
                return _bounded(op, a)
            case op if op in _OTHERS:
                return _OTHERS[op](a)
        raise Undecided

    def _comb(self, n: Scalar, k: Scalar) -> Growth:
        """At most n**j, where j is k or n - k, if that is a constant."""
        gap = Formula("+", (n, Formula("*", (fmpq(-1), k))))
        for j, *higher in filter(None, map(self.polynomial, (k, gap))):
            if all(c == 0 for c in higher) and self(n).factor > 0:
                return Growth(_between(_ZERO, fmpq(1))) * self(n) ** j
        raise Undecided

    def _power(self, base: Growth, exponent: Scalar) -> Growth:
        if not isinstance(exponent, Formula):
            return base**exponent
        p = self(exponent)
        if base.factor == 0 and p.factor > 0:
            return base
        if base.factor < 0 and self._is_whole(exponent):
            return Growth(arb(0, 1)) * _exp(p * (-base).log())
        return _exp(p * base.log())


_OTHERS = {"exp": _exp, "log": Growth.log, "gamma": _gamma, "lgamma": _lgamma, "erfc": _erfc}


def _convolve(a: list[Real], b: list[Real]) -> list[Real]:
    result: list[Real] = [_ZERO] * (len(a) + len(b) - 1)
    for (i, p), (j, q) in itertools.product(enumerate(a), enumerate(b)):
        result[i + j] += p * q
    return result


def area(g: Growth) -> arb:
    """The integral over s from 1 to infinity."""
    if (g := g.plain()).factor == 0:
        return g.factor
    if g.most >= -1 or not g.factor.is_finite():
        raise Undecided
    return g.factor * _between(1 / (-1 - g.least), 1 / (-1 - g.most))
