"""Functions of each entry: an atom for each, with the facts that define it.

These are called only on what the claim evaluates. At a counterexample all of that is defined, so a divisor may be
taken not to be zero, and what stands under a root not to be negative.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from lemmacheck.prove.kernel.algebra import Poly
from lemmacheck.prove.kernel.theory import Applied, Theory


def applied(theory: Theory, name: str, *ops: str) -> tuple[Poly, ...]:
    """The arguments of a letter, if it is one of these functions."""
    data = theory.alphabet.letters[name].data
    return data.args if isinstance(data, Applied) and data.op in ops else ()


def factorised(p: Poly) -> tuple[fmpq, list[tuple[Poly, int]]]:
    """A constant and irreducible factors with their powers, taking each component as one unknown."""
    unknowns = sorted({component for monomial in p.terms for component in monomial})
    if not unknowns or len(p.terms) > 200:
        return (fmpq(1), [(p, 1)]) if unknowns else (p.terms.get((), fmpq(0)), [])
    p.alphabet.spend(100 + 20 * len(p.terms))
    ring = fmpq_mpoly_ctx.get(("x", len(unknowns)))
    scale, factors = ring.from_dict({tuple(map(m.count, unknowns)): c for m, c in p.terms.items()}).factor()

    def back(powers: tuple[int, ...]) -> tuple[tuple[tuple[str, tuple[int, ...]], ...], ...]:
        return tuple(Counter(dict(zip(unknowns, map(int, powers), strict=True))).elements())

    polys = [(Poly(p.alphabet, {back(powers): c for powers, c in f.to_dict().items()}), k) for f, k in factors]
    return scale, sorted(polys, key=lambda factor: factor[0].key)


def sign_of(theory: Theory, p: Poly) -> int:
    """1 if p is evidently never negative, -1 if never positive, else 0."""
    return 1 if theory.evident(p) else -1 if theory.evident(-p) else 0


def reciprocal(theory: Theory, p: Poly) -> Poly:
    scale, factors = factorised(theory.simplified(p))
    if not scale:
        return theory.entrywise("reciprocal", p)
    result = theory.number(1 / scale)
    for factor, power in factors:
        inverse = theory.entrywise("reciprocal", factor, weight=1)
        theory.assume(inverse * factor - 1, "==", "a quotient times its divisor")
        if sign := sign_of(theory, factor):
            theory.assume(inverse * sign, ">", "the sign of a divisor")
            theory.assume(factor * sign, ">", "a divisor is not zero")
        result *= inverse**power
    return result


def absolute(theory: Theory, p: Poly) -> Poly:
    if sign := sign_of(theory, p):
        return p * sign
    scale, factors = factorised(theory.simplified(p))
    return math.prod(
        (_absolute(theory, f) ** k if k % 2 else f**k for f, k in factors), start=theory.number(abs(scale))
    )


def _absolute(theory: Theory, p: Poly) -> Poly:
    if sign := sign_of(theory, p):
        return p * sign
    size = theory.entrywise("abs", p)
    theory.assume(size * size - p * p, "==", "the square of an absolute value")
    for bound in (size, size - p, size + p):
        theory.assume(bound, ">=", "an absolute value bounds its argument")
    return size


def maximum(theory: Theory, a: Poly, b: Poly) -> Poly:
    return (a + b + absolute(theory, a - b)) * fmpq(1, 2)


def sqrt(theory: Theory, p: Poly) -> Poly:
    theory.assume(p, ">=", "what stands under a root")
    scale, factors = factorised(theory.simplified(p))
    if not scale:
        return theory.number(0)
    # Squares leave the root. So do factors that are positive, since then the rest cannot be negative.
    whole = abs(scale.p * scale.q)
    primes = fmpz(whole).factor() if whole < 2**40 else [(whole, 1)]
    result, rest = theory.number(fmpq(1, scale.q)), theory.number(1 if scale > 0 else -1)
    for factor, power in [*((theory.number(int(prime)), k) for prime, k in primes), *factors]:
        if theory.evident(factor, strictly=True):
            result *= factor ** (power // 2) * (_root(theory, factor) if power % 2 else 1)
        elif power % 2 == 0 and all(k % 2 == 0 or theory.evident(f) for f, k in factors) and scale > 0:
            result *= _absolute(theory, factor) ** (power // 2)
        else:
            rest *= factor**power
    return result if rest.constant == 1 else result * _root(theory, rest)


def _root(theory: Theory, p: Poly) -> Poly:
    root = theory.entrywise("sqrt", p)
    theory.assume(root * root - p, "==", "the square of a root")
    theory.assume(root, ">" if theory.evident(p, strictly=True) else ">=", "a root is not negative")
    theory.assume(p, ">=", "what stands under a root")
    return root


def power(theory: Theory, base: Poly, exponent: Poly) -> Poly:
    t = exponent.constant
    if t is not None and t.q <= 2:
        root = base if t.q == 1 else sqrt(theory, base)
        return (root if t >= 0 else reciprocal(theory, root)) ** abs(int(t.p))
    if theory.evident(base, strictly=True):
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
        match monomial:
            case [[(name, labels)]] if c.q == 1 and all(i < 0 for i in labels) and applied(theory, name, "log"):
                factor = applied(theory, name, "log")[0].at({-1 - k: i for k, i in enumerate(labels)})
            case _:
                factor = theory.entrywise("exp", term)
                theory.assume(factor, ">", "an exponential is positive")
        result *= (factor if c > 0 else reciprocal(theory, factor)) ** abs(int(c.p))
    theory.assume(result - 1 - p, ">=", "the exponential lies above its tangent")
    return result


def log(theory: Theory, p: Poly) -> Poly:
    """A sum with one term for each positive factor of p."""
    theory.assume(p, ">", "the argument of a logarithm")
    scale, factors = factorised(theory.simplified(p))
    if not scale:
        return theory.entrywise("log", p)
    result, rest = theory.number(0), theory.number(1 if scale > 0 else -1)
    if (height := max(abs(scale.p), scale.q)) < 2**40 and height > 1:
        for whole, sign in ((abs(scale.p), 1), (scale.q, -1)):
            factors += [(theory.number(int(prime)), sign * k) for prime, k in fmpz(whole).factor()]
    else:
        rest = theory.number(scale)
    for factor, times in factors:
        if theory.evident(factor, strictly=True):
            result += _log(theory, factor) * times
        else:
            rest *= factor**times
    result += _log(theory, rest)
    theory.assume(p - 1 - result, ">=", "the logarithm lies below its tangent")
    return result


def _log(theory: Theory, p: Poly) -> Poly:
    match p.key:
        case [((), c)] if c == 1:
            return theory.number(0)
        case [([[(name, labels)]], c)] if c == 1 and all(i < 0 for i in labels):
            for op, undo in _LOGARITHMS.items():
                if args := applied(theory, name, op):
                    return undo(theory, args[0].at({-1 - k: i for k, i in enumerate(labels)}))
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


def _xlogy(theory: Theory, x: Poly, y: Poly) -> Poly:
    positive = theory.evident(y, strictly=True)
    return x * log(theory, y) if positive else _unknown("xlogy")(theory, x, y)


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
    "arctan": _unknown("arctan"),
    "floor": _unknown("floor"),
}
PARTIAL: dict[str, Callable[..., Poly]] = {
    "/": lambda theory, a, b: a * reciprocal(theory, b),
    "**": power,
    "sqrt": sqrt,
    "log": log,
    "xlogy": _xlogy,
    "natural": lambda theory, a: a,
    "factorial": _unknown("factorial"),
    "comb": _unknown("comb"),
}
