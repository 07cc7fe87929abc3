"""Entrywise operations and reductions, with their shape rules."""

from __future__ import annotations

from functools import partial

from lemmacheck.language import sizes
from lemmacheck.language.errors import IllFormed
from lemmacheck.language.registry import (
    abbreviation,
    axes,
    build,
    builds,
    derived,
    describe,
    operation,
    primitive,
    public,
)
from lemmacheck.language.terms import Operand, Term, term
from lemmacheck.language.tree import INF, Shape, node, unnamed

pi = Term(node("pi"))
inf = Term(INF)


def common_shape(op: str, a: Term, b: Term) -> Shape:
    """Only equal shapes, or a scalar and anything, combine entry by entry."""
    left, right = a.node.shape, b.node.shape
    if left and right and left != right:
        hint = "; the matrix product is `@`" if op == "*" else ""
        raise IllFormed(f"`{op}` needs equal shapes or a scalar, but {describe(a)} and {describe(b)}{hint}")
    return left or right


for _op in "+-*/":
    operation(_op, partial(common_shape, _op))
operation("neg", lambda x: x.node.shape)


@builds("**")
def _power(base: Operand, exponent: Operand) -> Term:
    a, b = term(base), term(exponent)
    result = build("**", common_shape("**", a, b), a, b)
    sizes.constant(result.node)  # refuses a tower of powers
    return result


@primitive
def abs(x: Term) -> Shape:
    """The absolute value of each entry."""
    return x.node.shape


@primitive
def sqrt(x: Term) -> Shape:
    """The square root of each entry."""
    return x.node.shape


@primitive
def exp(x: Term) -> Shape:
    """The exponential of each entry."""
    return x.node.shape


@primitive
def log(x: Term) -> Shape:
    """The natural logarithm of each entry."""
    return x.node.shape


@primitive
def sin(x: Term) -> Shape:
    """The sine of each entry."""
    return x.node.shape


@primitive
def cos(x: Term) -> Shape:
    """The cosine of each entry."""
    return x.node.shape


@primitive
def arctan(x: Term) -> Shape:
    """The inverse tangent of each entry."""
    return x.node.shape


@primitive
def sign(x: Term) -> Shape:
    """-1, 0 or 1 for each entry."""
    return x.node.shape


@primitive
def floor(x: Term) -> Shape:
    """Each entry, rounded down."""
    return x.node.shape


@primitive
def factorial(n: Term) -> Shape:
    """n!, for a whole number n >= 0."""
    return n.node.shape


@primitive
def natural(k: Term) -> Shape:
    """k, for a whole number k >= 0. As an index, it never counts from the end."""
    return axes(k, 0, "`natural` needs a scalar")


@primitive
def comb(n: Term, k: Term) -> Shape:
    """The binomial coefficient, for whole numbers with n >= 0. It is 0 unless 0 <= k <= n."""
    return common_shape("comb", n, k)


@primitive
def maximum(a: Term, b: Term) -> Shape:
    """The larger of each pair of entries."""
    return common_shape("maximum", a, b)


@primitive
def xlogy(x: Term, y: Term) -> Shape:
    """x * log(y), and 0 where x is 0."""
    return common_shape("xlogy", x, y)


@derived
def minimum(a: Term, b: Term) -> Term:
    """The smaller of each pair of entries."""
    common_shape("minimum", a, b)
    return -maximum(-a, -b)


@derived
def ceil(x: Term) -> Term:
    """Each entry, rounded up."""
    return -floor(-x)


@derived
def mod(a: Term, b: Term) -> Term:
    """The remainder, with the sign of b."""
    return a - b * floor(a / b)


@builds("//")
def _floor_divide(a: Operand, b: Operand) -> Term:
    return floor(term(a) / b)


@derived
def tan(x: Term) -> Term:
    """The tangent of each entry."""
    return sin(x) / cos(x)


@derived
def arcsin(x: Term) -> Term:
    """The inverse sine of each entry."""
    return 2 * arctan(x / (1 + sqrt(1 - x * x)))


@derived
def arccos(x: Term) -> Term:
    """The inverse cosine of each entry."""
    return pi / 2 - arcsin(x)


@derived
def sinh(x: Term) -> Term:
    """The hyperbolic sine of each entry."""
    return (exp(x) - exp(-x)) / 2


@derived
def cosh(x: Term) -> Term:
    """The hyperbolic cosine of each entry."""
    return (exp(x) + exp(-x)) / 2


@derived
def tanh(x: Term) -> Term:
    """The hyperbolic tangent of each entry."""
    return sinh(x) / cosh(x)


# The public `sum`, `max` and their kin, which also take generators, are in `binders`.
sum_entries = operation("sum", lambda x: ())
prod_entries = operation("prod", lambda x: ())
max_entry = operation("max", lambda x: ())
min_entry = abbreviation("min", lambda x: -max_entry(-x))


def _mean(x: Term) -> Term:
    total = sum_entries(x)
    for axis in x.shape:
        total = total / axis
    return total


mean_entry = abbreviation("mean", _mean)


@primitive
def cumsum(x: Term) -> Shape:
    """The partial sums of a vector."""
    return axes(x, 1, "`cumsum` needs a vector")


@primitive
def cumprod(x: Term) -> Shape:
    """The partial products of a vector."""
    return axes(x, 1, "`cumprod` needs a vector")


@primitive
def sort(x: Term) -> Shape:
    """The entries of a vector, largest first."""
    return axes(x, 1, "`sort` needs a vector")


@derived
def softmax(x: Term) -> Term:
    """The exponentials of the entries, scaled to sum to 1."""
    return exp(x) / sum_entries(exp(x))


def _norm(x: Term, p: Term | None = None) -> Term:
    x = term(x)
    if p is None:
        return sqrt(sum_entries(x * x))
    axes(p, 0, "the `p` of a norm is a scalar")
    if len(x.shape) > 1:
        raise IllFormed(f"`norm(x, p)` needs a vector, but {describe(x)}; use `opnorm`, `nucnorm` or `norm(A)`")
    if unnamed(p.node) is INF:
        return max_entry(abs(x))
    if unnamed(p.node) is (-inf).node:
        return term(min_entry(abs(x)))
    match sizes.constant(p.node):
        case 0:
            return sum_entries(abs(sign(x)))
        case 1:
            return sum_entries(abs(x))
        case 2:
            return _norm(x)
    return sum_entries(abs(x) ** p) ** (1 / p)


_build_norm = abbreviation("norm", _norm)


@public
def norm(x: Operand, p: Operand | None = None) -> Term:
    """The Euclidean or Frobenius norm; with `p`, the p-norm of a vector."""
    result: Term = _build_norm(x) if p is None else _build_norm(x, p)
    return result
