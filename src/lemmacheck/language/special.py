"""Special functions, entry by entry."""

from __future__ import annotations

from lemmacheck.language.arithmetic import common_shape, exp, pi, sqrt
from lemmacheck.language.registry import derived, operation, primitive, public
from lemmacheck.language.terms import Operand, Term
from lemmacheck.language.tree import Shape

LARGEST_SHAPE = 10**6  # of an incomplete gamma or beta function; beyond it, evaluation is too slow to search


@primitive
def gamma(x: Term) -> Shape:
    """The gamma function, away from its poles."""
    return x.node.shape


@primitive
def lgamma(x: Term) -> Shape:
    """The logarithm of the gamma function, for x > 0."""
    return x.node.shape


@primitive
def digamma(x: Term) -> Shape:
    """The logarithmic derivative of `gamma`."""
    return x.node.shape


@primitive
def trigamma(x: Term) -> Shape:
    """The derivative of `digamma`, for x > 0."""
    return x.node.shape


@derived
def beta(a: Term, b: Term) -> Term:
    """The beta function, for positive a and b."""
    return exp(lgamma(a) + lgamma(b) - lgamma(a + b))


@primitive
def erf(x: Term) -> Shape:
    """The error function."""
    return x.node.shape


@primitive
def erfc(x: Term) -> Shape:
    """1 - erf(x)."""
    return x.node.shape


@derived
def normal_pdf(x: Term) -> Term:
    """The standard normal density."""
    return exp(-(x**2) / 2) / sqrt(2 * pi)


@derived
def normal_cdf(x: Term) -> Term:
    """The standard normal distribution function."""
    return erfc(-x / sqrt(2)) / 2


@primitive
def normal_quantile(p: Term) -> Shape:
    """The inverse of `normal_cdf`, for 0 < p < 1."""
    return p.node.shape


@primitive
def gammainc(a: Term, x: Term) -> Shape:
    """The probability that `gamma_law(a, 1)` is at most x, for x >= 0."""
    return common_shape("gammainc", a, x)


@primitive
def gammaincc(a: Term, x: Term) -> Shape:
    """1 - gammainc(a, x)."""
    return common_shape("gammaincc", a, x)


_betainc = operation("betainc", lambda a, b, x: common_shape("betainc", a + b, x))


@public
def betainc(a: Operand, b: Operand, x: Operand) -> Term:
    """The probability that `beta_law(a, b)` is at most x, for 0 <= x <= 1."""
    return _betainc(a, b, x)
