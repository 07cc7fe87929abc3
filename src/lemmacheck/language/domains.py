"""The sets that variables range over."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from lemmacheck.language import sizes
from lemmacheck.language.arithmetic import inf
from lemmacheck.language.binders import bind
from lemmacheck.language.errors import IllFormed
from lemmacheck.language.registry import FUNCTIONS, F, axes, build, builds, count, public
from lemmacheck.language.rewrite import plain
from lemmacheck.language.terms import Operand, Size, Term, term
from lemmacheck.language.text import UNBOUNDED
from lemmacheck.language.tree import Node, node


@dataclass(frozen=True)
class Domain:
    """A set of values, or a law if `symbol` is "random"."""

    node: Node
    symbol: str = "variable"
    described = "a domain or a law; declare a name with it first"

    def __iter__(self) -> Iterator[Term]:
        if self.symbol == "random":
            raise IllFormed("a loop runs over a range or a domain, not a law")
        yield bind("x", self.node)

    def member(self, name: str) -> Term:
        return Term(node(self.symbol, (self.node,), self.node.shape, name))


def domain(function: F) -> F:
    """Declare a domain or a law. Its parameters of type `Size` may introduce new sizes."""
    return public(builds(function.__name__)(function))


def family(op: str, shape: tuple[Size, ...], *parameters: Term, symbol: str = "variable") -> Domain:
    """The last step of a domain's builder, once its parameters are checked."""
    lengths = tuple(count(axis).node for axis in shape)
    for length in lengths:
        if (value := sizes.constant(length)) is not None and value < 1:
            raise IllFormed(f"the sizes of `{op}` start at 1")
    if symbol == "variable" and any(parameter.node.is_random for parameter in parameters):
        raise IllFormed("a domain cannot depend on a random quantity")
    return Domain(build(op, lengths, *(Term(plain(p.node)) for p in parameters)).node, symbol)


def _bounds(lo: Operand, hi: Operand) -> tuple[Term, Term]:
    for bound in (lo, hi):
        axes(term(bound), 0, "a bound is a scalar")
    return term(lo), term(hi)


def _sized(op: str, shape: tuple[Size, ...], *parameters: Size) -> Domain:
    return family(op, shape, *map(count, parameters))


@domain
def real(lo: Operand = -inf, hi: Operand = inf) -> Domain:
    """Real numbers, bounds included."""
    return family("real", (), *_bounds(lo, hi))


@domain
def positive() -> Domain:
    """Real numbers above 0."""
    return family("positive", ())


@domain
def integer(lo: Size = -inf, hi: Size = inf) -> Domain:
    """Integers, bounds included."""
    return family("integer", (), *_bounds(lo, hi))


@domain
def vector(n: Size, lo: Operand = -inf, hi: Operand = inf) -> Domain:
    """Vectors, with entries within the bounds."""
    return family("vector", (n,), count(n), *_bounds(lo, hi))


@domain
def matrix(m: Size, n: Size, lo: Operand = -inf, hi: Operand = inf) -> Domain:
    """Matrices, with entries within the bounds."""
    return family("matrix", (m, n), count(m), count(n), *_bounds(lo, hi))


@domain
def unit(n: Size) -> Domain:
    """Vectors of norm 1."""
    return _sized("unit", (n,), n)


@domain
def simplex(n: Size) -> Domain:
    """Probability vectors."""
    return _sized("simplex", (n,), n)


@domain
def lowrank(m: Size, n: Size, r: Size) -> Domain:
    """Matrices of rank at most r."""
    return _sized("lowrank", (m, n), m, n, r)


@domain
def design(n: Size, m: Size) -> Domain:
    """Any n-by-m matrix, drawn as regression designs come: collinear, one-hot, badly scaled, wide."""
    return _sized("design", (n, m), n, m)


@domain
def symmetric(n: Size) -> Domain:
    """Symmetric matrices."""
    return _sized("symmetric", (n, n), n)


@domain
def diagonal(n: Size) -> Domain:
    """Diagonal matrices."""
    return _sized("diagonal", (n, n), n)


@domain
def psd(n: Size) -> Domain:
    """Symmetric positive semidefinite matrices."""
    return _sized("psd", (n, n), n)


@domain
def pd(n: Size) -> Domain:
    """Symmetric positive definite matrices."""
    return _sized("pd", (n, n), n)


@domain
def correlation(n: Size) -> Domain:
    """Positive semidefinite matrices with a unit diagonal."""
    return _sized("correlation", (n, n), n)


@domain
def orthogonal(n: Size) -> Domain:
    """Square matrices with orthonormal columns."""
    return _sized("orthogonal", (n, n), n)


@domain
def stiefel(d: Size, r: Size) -> Domain:
    """d-by-r matrices with orthonormal columns; r <= d is implied."""
    return _sized("stiefel", (d, r), d, r)


@domain
def projector(d: Size, r: Size) -> Domain:
    """Orthogonal projectors of rank r; r <= d is implied."""
    return _sized("projector", (d, d), d, r)


@builds("family")
def _family(k: Size, member: Term) -> Domain:
    return family("family", (k, *member.shape), count(k), member)


def indexed(k: Size, member: Domain) -> Domain:
    """k members of a domain along a leading axis, so that `x[i]` is one. Claim text calls it `family`."""
    if not isinstance(member, Domain) or member.symbol != "variable":
        raise IllFormed("`family` takes a size and a domain, as in `family(k, psd(n))`")
    op, args = member.node.op, [Term(arg) for arg in member.node.args]
    if op in ("real", "vector"):
        return vector(k, *args) if op == "real" else matrix(k, *args)
    if op in ("integer", "stiefel", "projector", "lowrank") or (
        op == "matrix" and member.node.args[-2:] != UNBOUNDED
    ):
        raise IllFormed(
            f"there is no family of `{op}`{' with bounds' * (op == 'matrix')}; use `assume` on a wider one"
        )
    return _family(k, Term(member.node))


FUNCTIONS["family"] = indexed


def size(name: str, lo: Size = 1, hi: Size = inf) -> Term:
    """An integer variable for use in shapes and indices: by default 1, 2, 3, ..."""
    return integer(lo, hi).member(name)


# Domains whose last two arguments bound every entry.
BOXES = frozenset({"real", "integer", "vector", "matrix"})
# Domains whose members have each entry tied to its mirror image.
MIRRORED = frozenset({"symmetric", "psd", "pd", "correlation", "projector"})
