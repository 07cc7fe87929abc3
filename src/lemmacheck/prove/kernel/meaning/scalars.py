"""Functions of each entry: an atom for each, with the facts that define it.

These are called only on what the claim evaluates. At a counterexample all of that is defined, so a divisor may be
taken not to be zero, and what stands under a root not to be negative.
"""

from __future__ import annotations

import math
from collections.abc import Iterable

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from lemmacheck.prove.kernel.algebra import Poly, Terms, network
from lemmacheck.prove.kernel.network import Monomial
from lemmacheck.prove.kernel.theory import Applied, Theory

_MOST_FACTORISED = 200  # terms


def applied(theory: Theory, name: str, *ops: str) -> tuple[Poly, ...]:
    """The arguments of a letter, if it is one of these functions."""
    data = theory.alphabet.letters[name].data
    return data.args if isinstance(data, Applied) and data.op in ops else ()


def inside(theory: Theory, p: Poly, op: str) -> Poly | None:
    """The argument of p, if p is nothing but this function of it."""
    match p.key:
        case [([[(name, labels)]], c)] if c == 1 and all(i < 0 for i in labels) and applied(theory, name, op):
            return applied(theory, name, op)[0].at({-1 - k: i for k, i in enumerate(labels)})
    return None


def quotients(theory: Theory, p: Poly) -> dict[str, int]:
    """The highest power of each scalar reciprocal in p, outermost first."""
    names = {name for name, labels in p.factors if not labels and applied(theory, name, "reciprocal")}
    return {name: max(m.count(((name, ()),)) for m in p.terms) for name in sorted(names, reverse=True)}


def cleared(theory: Theory, p: Poly, name: str, power: int) -> Poly:
    """p times a power of the divisor of a scalar reciprocal, which is at least its own in p."""
    (divisor,), quotient = applied(theory, name, "reciprocal"), ((name, ()),)
    parts: list[Terms] = [{} for _ in range(power + 1)]
    for monomial, c in p.terms.items():
        parts[monomial.count(quotient)][tuple(part for part in monomial if part != quotient)] = c
    total = theory.number(0)
    for terms in parts:
        total = total * divisor + Poly(p.alphabet, terms)
    return total


def factorised(theory: Theory, p: Poly) -> tuple[fmpq, list[tuple[Poly, int]]]:
    """A constant and irreducible factors, none evidently negative, with their powers. Quotients are factors too."""
    p, below = theory.simplified(p), []
    while len(p.terms) > 1 and (found := quotients(theory, p)):
        name, power = next(iter(found.items()))
        p = cleared(theory, p, name, power)
        below.append((network(p.alphabet, [(name, ())]), power))
    p = theory.simplified(p) if below else p
    unknowns = sorted({component for monomial in p.terms for component in monomial})
    if not unknowns or len(p.terms) > _MOST_FACTORISED:
        return (fmpq(1), [(p, 1), *below]) if unknowns else (p.terms.get((), fmpq(0)), below)
    p.alphabet.spend(100 + 20 * len(p.terms))
    ring = fmpq_mpoly_ctx.get(("x", len(unknowns)))
    scale, factors = ring.from_dict({tuple(map(m.count, unknowns)): c for m, c in p.terms.items()}).factor()

    def monomial(powers: Iterable[int]) -> Monomial:
        return tuple(unknown for unknown, k in zip(unknowns, powers, strict=True) for _ in range(k))

    polys = [(Poly(p.alphabet, {monomial(powers): c for powers, c in f.to_dict().items()}), k) for f, k in factors]
    signs = [sign_of(theory, factor) or 1 for factor, _ in polys]
    scale *= math.prod(sign**k for sign, (_, k) in zip(signs, polys, strict=True))
    polys = [(factor * sign, k) for sign, (factor, k) in zip(signs, polys, strict=True)]
    return scale, sorted(polys, key=lambda factor: factor[0].key) + below


def primes(theory: Theory, n: fmpz) -> list[tuple[Poly, int]]:
    """The prime factors of a positive whole number, unless it is large."""
    return [(theory.number(int(prime)), k) for prime, k in (n.factor() if n < 2**40 else [(n, 1)])]


def sign_of(theory: Theory, p: Poly) -> int:
    """1 if p is evidently never negative, -1 if never positive, else 0."""
    return 1 if theory.evident(p) else -1 if theory.evident(-p) else 0


def is_positive(theory: Theory, p: Poly) -> bool:
    """Whether p, or each of its factors, is evidently above 0."""
    if theory.evident(p, strictly=True):
        return True
    scale, factors = factorised(theory, p)
    return scale > 0 and all(theory.evident(factor, strictly=True) for factor, _ in factors)


def reciprocal(theory: Theory, p: Poly) -> Poly:
    scale, factors = factorised(theory, p)
    if not scale:
        return theory.entrywise("reciprocal", p)
    result = theory.number(1 / scale)
    for factor, power in factors:
        if divisor := inside(theory, factor, "reciprocal"):
            result *= divisor**power
            continue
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
    scale, factors = factorised(theory, p)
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
    scale, factors = factorised(theory, p)
    if not scale:
        return theory.number(0)
    # Squares leave the root. So do factors that are positive, since then the rest cannot be negative.
    result, rest = theory.number(fmpq(1, scale.q)), theory.number(1 if scale > 0 else -1)
    for factor, power in primes(theory, abs(scale.p * scale.q)) + factors:
        if theory.evident(factor, strictly=True):
            result *= factor ** (power // 2) * (_root(theory, factor) if power % 2 else 1)
        elif power % 2 == 0 and all(k % 2 == 0 or theory.evident(f) for f, k in factors) and scale > 0:
            result *= _absolute(theory, factor) ** (power // 2)
        else:
            rest *= factor**power
    return result if rest.constant == 1 else result * _root(theory, rest)


def _root(theory: Theory, p: Poly) -> Poly:
    if divisor := inside(theory, p, "reciprocal"):
        return reciprocal(theory, sqrt(theory, divisor))
    root = theory.entrywise("sqrt", p)
    theory.assume(root * root - p, "==", "the square of a root")
    theory.assume(root, ">" if theory.evident(p, strictly=True) else ">=", "a root is not negative")
    theory.assume(p, ">=", "what stands under a root")
    return root


def compared(theory: Theory, op: str, gap: Poly) -> Poly:
    """1 where 0 stands in this relation to the gap, else 0."""
    above, below = _positive(theory, gap), _positive(theory, -gap)
    return {"<": above, "<=": 1 - below, "!=": above + below, "==": 1 - above - below}[op]


def _positive(theory: Theory, p: Poly) -> Poly:
    p = theory.simplified(p)
    if theory.evident(p, strictly=True) or theory.evident(-p):
        return theory.number(int(theory.evident(p, strictly=True)))
    p *= 1 / abs(p.key[-1][1])
    above, below = (theory.entrywise("positive", side) for side in (p, -p))
    reason = "an indicator"
    for zero in (above * above - above, above * below):
        theory.assume(zero, "==", reason)
    for bound in (above, below, 1 - above - below, above * p, (above - 1) * p):
        theory.assume(bound, ">=", reason)
    return above
