"""What it means to belong to each domain, in the language itself."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from lemmacheck.language import binders
from lemmacheck.language.arithmetic import floor
from lemmacheck.language.arrays import diag, eye
from lemmacheck.language.calculus.forms import fresh
from lemmacheck.language.domains import BOXES
from lemmacheck.language.matrices import det, rank, trace
from lemmacheck.language.registry import operation
from lemmacheck.language.rewrite import plain
from lemmacheck.language.terms import BUILDERS, Statement, Term
from lemmacheck.language.text import UNBOUNDED
from lemmacheck.language.tree import Node

# The same value, of which `facts` knows nothing: a domain must not vouch for its own members.
_unchecked = operation("unchecked", lambda x: x.node.shape)

# From a member and the arguments of its domain. For a law, these restrict its parameters alone.
CONDITIONS: dict[str, Callable[..., list[Statement]]] = {
    "integer": lambda k, lo, hi: [floor(k) == k],
    "positive": lambda x: [x > 0],
    "unit": lambda x, n: [x @ x == 1],
    "simplex": lambda x, n: [x >= 0, binders.sum(x) == 1],
    "lowrank": lambda A, m, n, r: [rank(A) <= r],
    "symmetric": lambda A, n: [A == A.T],
    "diagonal": lambda A, n: [A == diag(diag(A))],
    "psd": lambda A, n: [A >> 0],
    "pd": lambda A, n: [A >> 0, det(A) > 0],
    "correlation": lambda A, n: [A >> 0, diag(A) == 1],
    "orthogonal": lambda U, n: [U.T @ U == eye(n)],
    "stiefel": lambda U, d, r: [U.T @ U == eye(r)],
    "projector": lambda P, d, r: [P == P.T, P @ P == P, trace(P) == r],
    "bernoulli": lambda x, p, *shape: [p >= 0, p <= 1],
    "binomial": lambda x, n, p, *shape: [n >= 0, p >= 0, p <= 1],
    "poisson": lambda x, rate, *shape: [rate >= 0],
    "gaussian": lambda x, mean, variance, *shape: [variance >> 0 if variance.shape else variance >= 0],
    "laplace": lambda x, centre, scale, *shape: [scale > 0],
    **dict.fromkeys(("chisquare", "student"), lambda x, degrees, *shape: [degrees > 0]),
    **dict.fromkeys(("gamma_law", "beta_law"), lambda x, a, b, *shape: [a > 0, b > 0]),
}


@lru_cache(maxsize=1024)
def conditions(symbol: Node) -> tuple[Node, ...]:
    """Plain statements that together say that a symbol lies in its domain."""
    return tuple(plain(condition.node) for condition in _belongs(_unchecked(Term(symbol)), symbol.domain))


def _belongs(member: Term, domain: Node) -> list[Statement]:
    if domain.op == "family":
        i = fresh(binders.range(member.shape[0]).node, member)
        return [BUILDERS["all_over"](i, condition) for condition in _belongs(member[i], domain.args[1])]
    found = CONDITIONS[domain.op](member, *map(Term, domain.args)) if domain.op in CONDITIONS else []
    if domain.op in BOXES:
        lo, hi = domain.args[-2:]
        found += [member >= Term(lo)] * (lo is not UNBOUNDED[0]) + [member <= Term(hi)] * (hi is not UNBOUNDED[1])
    return found
