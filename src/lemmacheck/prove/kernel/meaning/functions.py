"""Powers, exponentials and the special functions of each entry, and the table of all entrywise functions."""

from __future__ import annotations

from collections.abc import Callable

from flint import fmpq

from lemmacheck.prove.kernel.algebra import Poly
from lemmacheck.prove.kernel.meaning.scalars import (
    absolute,
    factorised,
    inside,
    is_positive,
    maximum,
    primes,
    reciprocal,
    sqrt,
)
from lemmacheck.prove.kernel.theory import Theory

_LONGEST_SHIFT = 30  # of the gamma function, by its recurrence


def power(theory: Theory, base: Poly, exponent: Poly) -> Poly:
    t = exponent.constant
    if t is not None and t.q <= 2:
        root = base if t.q == 1 else sqrt(theory, base)
        return (root if t >= 0 else reciprocal(theory, root)) ** abs(int(t.p))
    if is_positive(theory, base):
        return exp(theory, exponent * log(theory, base))
    shift = exponent.terms.get((), fmpq(0))
    if shift.q == 1 and shift > 0 and theory.evident(exponent - shift):
        return base ** int(shift.p) * power(theory, base, exponent - shift)
    result = theory.entrywise("**", theory.simplified(base), theory.simplified(exponent))
    if theory.evident(base):
        theory.assume(result, ">=", "a power of what is not negative")
    return result


def exp(theory: Theory, p: Poly) -> Poly:
    """A product with one factor for each term of p, so that the law of exponents needs no search."""
    result = theory.number(1)
    for monomial, c in theory.simplified(p).key:
        term = Poly(p.alphabet, {monomial: fmpq(1, c.q)})
        if not (factor := inside(theory, term, "log")):
            factor = theory.entrywise("exp", term)
            theory.assume(factor, ">", "an exponential is positive")
        result *= (factor if c > 0 else reciprocal(theory, factor)) ** abs(int(c.p))
    theory.assume(result - 1 - p, ">=", "the exponential lies above its tangent")
    return result


def log(theory: Theory, p: Poly) -> Poly:
    """A sum with one term for each positive factor of p."""
    theory.assume(p, ">", "the argument of a logarithm")
    scale, factors = factorised(theory, p)
    if not scale:
        return theory.entrywise("log", p)
    result, rest = theory.number(0), theory.number(1 if scale > 0 else -1)
    factors += primes(theory, abs(scale.p)) + [(prime, -k) for prime, k in primes(theory, scale.q)]
    for factor, times in factors:
        if theory.evident(factor, strictly=True):
            result += _log(theory, factor) * times
        else:
            rest *= factor**times
    result += _log(theory, rest)
    theory.assume(p - 1 - result, ">=", "the logarithm lies below its tangent")
    return result


def _log(theory: Theory, p: Poly) -> Poly:
    if p.constant == 1:
        return theory.number(0)
    for op, undo in _LOGARITHMS.items():
        if argument := inside(theory, p, op):
            return undo(theory, argument)
    return theory.entrywise("log", p)


_LOGARITHMS: dict[str, Callable[[Theory, Poly], Poly]] = {
    "exp": lambda theory, p: p,
    "sqrt": lambda theory, p: log(theory, p) * fmpq(1, 2),
    "reciprocal": lambda theory, p: -log(theory, p),
}


def pi(theory: Theory) -> Poly:
    value = theory.entrywise("pi")
    for bound in (value - fmpq(314159, 100000), -value + fmpq(31416, 10000)):
        theory.assume(bound, ">", "the value of pi")
    return value


def _wave(op: str) -> Callable[[Theory, Poly], Poly]:
    def rule(theory: Theory, p: Poly) -> Poly:
        waves = {name: theory.entrywise(name, theory.simplified(p)) for name in ("sin", "cos")}
        theory.assume(waves["sin"] ** 2 + waves["cos"] ** 2 - 1, "==", "sine and cosine lie on the circle")
        return waves[op]

    return rule


def _unknown(op: str) -> Callable[..., Poly]:
    return lambda theory, *args: theory.entrywise(op, *map(theory.simplified, args))


def _gamma(theory: Theory, p: Poly) -> Poly:
    shift = p.terms.get((), fmpq(0))
    if p.constant == 1:
        return p
    if shift <= _LONGEST_SHIFT and shift >= 1 and theory.evident(p - 1, strictly=True):
        return (p - 1) * _gamma(theory, p - 1)
    result = _unknown("gamma")(theory, p)
    if theory.evident(p, strictly=True):
        theory.assume(result, ">", "the gamma function is positive")
        if shift < 1:
            theory.assume(
                _unknown("gamma")(theory, p + 1) - p * result, "==", "the recurrence of the gamma function"
            )
    return result


def _comb(theory: Theory, n: Poly, k: Poly) -> Poly:
    if not (theory.evident(k) and theory.evident(n - k)):
        return _unknown("comb")(theory, n, k)
    return _gamma(theory, n + 1) * reciprocal(theory, _gamma(theory, k + 1) * _gamma(theory, n - k + 1))


def _odd(op: str) -> Callable[[Theory, Poly], Poly]:
    def rule(theory: Theory, p: Poly) -> Poly:
        sign = 1 if (p := theory.simplified(p)).key > (-p).key else -1
        return p and theory.entrywise(op, p * sign) * sign

    return rule


def _xlogy(theory: Theory, x: Poly, y: Poly) -> Poly:
    return x * log(theory, y) if is_positive(theory, y) else _unknown("xlogy")(theory, x, y)


def _sign(theory: Theory, p: Poly) -> Poly:
    for sign in (1, -1):
        if theory.evident(p * sign, strictly=True):
            return theory.number(sign)
    result = _unknown("sign")(theory, p) if p else p
    theory.assume(result * p - absolute(theory, p), "==", "a number times its sign")
    return result


# The functions that are defined everywhere, and the rest.
TOTAL: dict[str, Callable[..., Poly]] = {
    "+": lambda theory, a, b: a + b,
    "-": lambda theory, a, b: a - b,
    "*": lambda theory, a, b: a * b,
    "neg": lambda theory, a: -a,
    "abs": absolute,
    "maximum": maximum,
    "exp": exp,
    "sign": _sign,
    "sin": _wave("sin"),
    "cos": _wave("cos"),
    "arctan": _odd("arctan"),
    "erf": _odd("erf"),
    "erfc": lambda theory, p: 1 - _odd("erf")(theory, p),
    "floor": _unknown("floor"),
}
PARTIAL: dict[str, Callable[..., Poly]] = {
    "/": lambda theory, a, b: a * reciprocal(theory, b),
    "**": power,
    "sqrt": sqrt,
    "log": log,
    "xlogy": _xlogy,
    "natural": lambda theory, a: a,
    "gamma": _gamma,
    "factorial": lambda theory, n: _gamma(theory, n + 1),
    "comb": _comb,
}
