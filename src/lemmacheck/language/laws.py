"""Random laws, and the averages taken over them."""

from __future__ import annotations

from lemmacheck.language.arrays import outer
from lemmacheck.language.domains import Domain, domain, family
from lemmacheck.language.registry import abbreviation, axes, build, builds, count, derived, primitive, public
from lemmacheck.language.terms import Operand, Size, Statement, Term, statement, term
from lemmacheck.language.tree import Shape


def _law(op: str, shape: tuple[Size, ...], *parameters: Term) -> Domain:
    return family(op, shape, *parameters, *map(count, shape), symbol="random")


@domain
def normal(*shape: Size) -> Domain:
    """Independent standard normal entries."""
    return _law("normal", shape)


@domain
def rademacher(*shape: Size) -> Domain:
    """Independent fair signs."""
    return _law("rademacher", shape)


@domain
def uniform(*shape: Size) -> Domain:
    """Independent entries, uniform on [0, 1]."""
    return _law("uniform", shape)


@domain
def exponential(*shape: Size) -> Domain:
    """Independent exponential entries of rate 1."""
    return _law("exponential", shape)


@domain
def bernoulli(p: Operand, *shape: Size) -> Domain:
    """Independent entries that are 1 with probability p, else 0."""
    axes(term(p), 0, "a probability is a scalar")
    return _law("bernoulli", shape, term(p))


@public
@builds("prob")
def prob(event: Statement) -> Term:
    """The probability of an event, with the for-all variables held fixed."""
    return build("prob", (), statement(event))


@primitive
def expect(x: Term) -> Shape:
    """The mean of each entry, with the for-all variables held fixed."""
    return x.node.shape


@derived
def var(x: Term) -> Term:
    """The variance of each entry."""
    return expect((x - expect(x)) ** 2)


def _covariance(x: Term, y: Term | None = None) -> Term:
    a, b = (z - expect(z) for z in (x, x if y is None else y))
    return expect(outer(a, b) if a.shape and b.shape else a * b)


_build_cov = abbreviation("cov", _covariance)


@public
def cov(x: Operand, y: Operand | None = None) -> Term:
    """The covariance of two scalars or vectors, or the covariance matrix of one vector."""
    return term(_build_cov(x) if y is None else _build_cov(x, y))
