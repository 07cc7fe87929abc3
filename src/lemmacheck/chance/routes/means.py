"""Means in closed form: of polynomials, of exponentials and of powers."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from lemmacheck import math as m
from lemmacheck.chance.laws import law
from lemmacheck.chance.routes import moments, polynomials
from lemmacheck.chance.routes.contraction import NoRoute
from lemmacheck.chance.routes.normals import quadratic
from lemmacheck.chance.routes.summaries import are_normal
from lemmacheck.chance.trees import bound, entries, fresh, leaves, randoms, replace
from lemmacheck.language import Node, Term, facts, walk
from lemmacheck.language.terms import term
from lemmacheck.language.tree import ONE


def polynomial(x: Node) -> Term:
    """The mean over those symbols in which a tree is a polynomial. The others stay random."""
    symbols = frozenset(s for s in leaves(x) if polynomials.degree(x, frozenset([s])) < math.inf)
    if not symbols:
        raise NoRoute
    return moments.mean(x, symbols)


def radial(x: Node) -> Iterator[Term]:
    """For a polynomial in a normal array whose coefficients depend on its length, terms with the same total mean.

    A monomial of degree d weighs the squared length as d more entries would.
    """
    z = randoms(x)[0]
    square = m.sum(Term(z) * Term(z)).node
    if randoms(x) != [z] or not z.shape or not are_normal(z) or square not in walk(x):
        raise NoRoute
    length = bound(m.positive().node, x).node
    rest, symbols = replace(x, {square: length}), frozenset([z])
    if (highest := polynomials.degree(rest, symbols)) == math.inf:
        raise NoRoute
    for d in range(int(highest) + 1):
        biased = 2 * fresh(m.gamma_law((entries(z) + d) / 2, 1), x)
        yield Term(replace(moments.mean(rest, symbols, d).node, {length: biased.node}))


def exponential(x: Node) -> tuple[Term, Term]:
    """For exp(y) * g, a factor and what is left to average. A linear y shifts the normal entries of g."""
    factors = list(x.args) if x.op == "*" else [x, ONE]
    exponent = next((f.args[0] for f in factors if f.op == "exp" and f.is_random and not f.shape), None)
    if exponent is None or any(s.domain.is_random for s in randoms(exponent)):
        raise NoRoute
    rest = factors[factors[0].args[:1] == (exponent,) and factors[0].op == "exp"]
    symbols = frozenset(randoms(exponent))
    if rest.is_random and not are_normal(exponent):
        raise NoRoute
    if polynomials.degree(exponent, symbols) <= 1:
        slopes = {s: polynomials.coefficient(exponent, symbols, s) for s in randoms(exponent)}
        total = polynomials.coefficient(exponent, symbols) + m.sum(_generating(s, t) for s, t in slopes.items())
        return m.exp(total), Term(replace(rest, {s: (Term(s) + t).node for s, t in slopes.items()}))
    if rest.is_random:
        raise NoRoute
    form = quadratic(exponent)
    precision = m.eye(form.b.shape[0]) - 2 * form.A  # the mean is finite just where its logarithm is defined
    return m.exp(form.c + (form.b @ m.inv(precision) @ form.b - m.sum(m.log(m.eigvals(precision)))) / 2), Term(rest)


def _generating(symbol: Node, t: Term) -> Term:
    if (generating := law(symbol).generating) is None:
        raise NoRoute

    def total(part: Term) -> Term:
        return m.sum(total(part[i]) for i in m.range(part.shape[0])) if part.shape else generating(part)

    return total(t)


def power(x: Node) -> Term:
    """A fixed power of the size of one symbol."""
    base, p = x, term(1)
    while base.op in ("sqrt", "**", "/") and not base.shape:
        if base.op == "/" and base.args[0] is ONE:
            base, p = base.args[1], -p
        elif base.op == "sqrt" or (base.op == "**" and not base.args[1].is_random):
            base, p = base.args[0], p * (Term(base.args[1]) if base.op == "**" else Fraction(1, 2))
        else:
            raise NoRoute
    symbol = base.args[0] if base.op == "abs" else base
    if symbol.op != "random" or symbol.shape or symbol.domain.is_random or not facts.is_nonnegative(base):
        raise NoRoute
    if (moment := law(symbol).power) is None:
        raise NoRoute
    return moment(p)
