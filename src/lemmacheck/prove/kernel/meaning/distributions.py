"""What is known of each law: the range of its draws and their moments."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from flint import fmpq, fmpz

from lemmacheck.language import Node
from lemmacheck.language.facts import NONNEGATIVE_LAWS
from lemmacheck.language.laws import is_arbitrary, parameters
from lemmacheck.prove.kernel.algebra import Poly
from lemmacheck.prove.kernel.meaning.scalars import reciprocal
from lemmacheck.prove.kernel.network import Scope
from lemmacheck.prove.kernel.theory import Theory


def _rising(a: Poly, k: int, step: int = 1) -> Poly:
    return math.prod((a + j * step for j in range(1, k)), start=a) if k else a**0


def _shifted(k: int, centre: Poly, even: Callable[[int], Poly]) -> Poly:
    """A moment of a symmetric law, from its 2j-th moments about its centre."""
    return sum((centre ** (k - 2 * j) * even(j) * math.comb(k, 2 * j) for j in range(k // 2 + 1)), centre * 0)


def _counting(k: int, falling: Callable[[int], Poly]) -> Poly:
    """A moment from the factorial moments."""
    return sum((falling(j) * int(fmpz.stirling_s2(k, j)) for j in range(2, k + 1)), falling(1))


def _odd_product(j: int) -> int:
    return math.prod(range(1, 2 * j, 2))


# The k-th moment of one entry, for k >= 1, from the parameters of the law.
MOMENTS: dict[str, Callable[..., Poly | fmpq | int]] = {
    "normal": lambda t, k: 0 if k % 2 else _odd_product(k // 2),
    "rademacher": lambda t, k: 1 - k % 2,
    "uniform": lambda t, k: fmpq(1, k + 1),
    "exponential": lambda t, k: math.factorial(k),
    "bernoulli": lambda t, k, p: p,
    "binomial": lambda t, k, n, p: _counting(k, lambda j: _rising(n, j, -1) * p**j),
    "poisson": lambda t, k, rate: _counting(k, lambda j: rate**j),
    "gaussian": lambda t, k, mean, variance: _shifted(k, mean, lambda j: variance**j * _odd_product(j)),
    "laplace": lambda t, k, centre, scale: _shifted(k, centre, lambda j: scale ** (2 * j) * math.factorial(2 * j)),
    "chisquare": lambda t, k, degrees: _rising(degrees, k, 2),
    "gamma_law": lambda t, k, a, rate: _rising(a, k) * reciprocal(t, rate) ** k,
    "beta_law": lambda t, k, a, b: _rising(a, k) * reciprocal(t, _rising(a + b, k)),
}
_AT_MOST_ONE = ("uniform", "bernoulli", "beta_law")


@dataclass(frozen=True)
class Draw:
    """An atom inside an expectation, whose law has known moments or independent rows."""

    tree: Node
    law: Node
    parameters: tuple[Poly, ...]


def is_correlated(law: Node) -> bool:
    """Whether a law is that of a normal vector with a mean vector or a covariance matrix."""
    return law.op == "gaussian" and any(parameter.shape for parameter in law.args)


def origin(source: Node) -> Node:
    """What two draws have in common unless they are independent."""
    return source.domain.args[-1] if source.op == "random" and is_arbitrary(source) else source


def random_atom(
    theory: Theory, tree: Node, law: Node, scope: Scope, sources: frozenset[Node], meaning: Callable[[Node], Poly]
) -> Poly:
    """The atom for a random symbol or one of its entries. It has no sources outside an expectation."""
    data: Node | Draw = tree
    if sources and law.op in MOMENTS and not law.is_random:
        data = Draw(tree, law, tuple(map(meaning, law.args if is_correlated(law) else parameters(law))))
    elif sources and law.op == "iid" and -1 in scope:
        data = Draw(tree, law, ())
    z = theory.atom((tree, bool(sources)), scope, data, sources=sources)
    if law.op in ("rademacher", "bernoulli"):
        theory.assume(z * z - (z if law.op == "bernoulli" else 1), "==", "the two values of a coin")
    for bound in [z] * (law.op in NONNEGATIVE_LAWS) + [1 - z] * (law.op in _AT_MOST_ONE):
        theory.assume(bound, ">=", "the range of a law")
    return z
