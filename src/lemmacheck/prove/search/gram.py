"""Positive semidefinite Gram matrices that make some products add up to a target, in exact arithmetic.

The linear equations often leave no choice. Where they do, Clarabel proposes a solution, which is then rounded.
"""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq, fmpq_mat

from lemmacheck.evaluate.exact.scalars import rational
from lemmacheck.prove.kernel.algebra import Terms
from lemmacheck.prove.kernel.network import Monomial

# For each matrix, the product of its i-th and j-th roots, for j <= i.
Products = list[dict[tuple[int, int], Terms]]
Unknown = tuple[int, int, int]  # a matrix, a row and a column
Square = tuple[int, fmpq, dict[int, fmpq]]  # a matrix, a scale, and the coefficient of each root

_MOST_UNKNOWNS = 600
_MOST_PAIRED = 10


def positive_solution(products: Products, target: Terms, spend: Callable[[int], None]) -> list[Square] | None:
    """One or two kinds of square are tried before all, since a proof with few reads better."""
    unknowns = _pruned({(k, *at): terms for k, block in enumerate(products) for at, terms in block.items()}, target)
    if (system := _System.of(unknowns, target, spend)) is None:
        return None
    kinds = sorted({k for k, _, _ in unknowns})
    for few in itertools.chain(*(itertools.combinations(kinds[:_MOST_PAIRED], n) for n in (1, 2))):
        spend(len(unknowns))
        part = _System.of(
            _pruned({u: terms for u, terms in unknowns.items() if u[0] in few}, target), target, spend
        )
        if part and (squares := part.squares({})):
            return squares
    if (squares := system.squares({})) or len(system.order) == len(system.equations):
        return squares
    spend(20_000 + 50 * len(system.order) + 3 * len(system.order) * len(system.equations))
    return next(filter(None, map(system.squares, _proposals(system))), None)


@dataclass(frozen=True)
class _System:
    """Linear equations in reduced echelon form, each with its right side last."""

    order: list[Unknown]
    equations: list[list[fmpq]]

    @classmethod
    def of(cls, unknowns: dict[Unknown, Terms], target: Terms, spend: Callable[[int], None]) -> _System | None:
        """That the products add up to the target, unless they cannot."""
        rows, order = sorted({m for terms in unknowns.values() for m in terms}), sorted(unknowns)
        if not target or not target.keys() <= set(rows) or len(order) > _MOST_UNKNOWNS:
            return None
        spend(50 + len(rows) * len(order))
        table = [[unknowns[u].get(m, 0) * (1 + (u[1] != u[2])) for u in order] + [target.get(m, 0)] for m in rows]
        echelon, rank = fmpq_mat(table).rref()
        equations = echelon.tolist()[:rank]
        return cls(order, equations) if any(equations[-1][:-1]) else None

    def squares(self, guess: dict[Unknown, fmpq]) -> list[Square] | None:
        """From the solution whose free unknowns are as guessed, or else 0."""
        gram = {u: guess.get(u, fmpq(0)) for u in self.order}
        for row in self.equations:
            (pivot, _), *free = ((u, c) for u, c in zip(self.order, row, strict=False) if c)
            gram[pivot] = row[-1] - sum((c * gram[u] for u, c in free), fmpq(0))
        return _squares(gram)


def _pruned(unknowns: dict[Unknown, Terms], target: Terms) -> dict[Unknown, Terms]:
    """Without the roots whose squares hold a term that nothing could cancel."""
    while True:
        signs: dict[Monomial, set[bool]] = defaultdict(set)
        for (_, i, j), terms in unknowns.items():
            for m, c in terms.items():
                signs[m] |= {c > 0} if i == j else {True, False}
        if any(signs[m] == {c < 0} for m, c in target.items()):
            return {}
        lone = {m for m in signs if len(signs[m]) == 1 and m not in target}
        dead = {(k, i) for (k, i, j), terms in unknowns.items() if i == j and not lone.isdisjoint(terms)}
        if not dead:
            return unknowns
        unknowns = {(k, i, j): t for (k, i, j), t in unknowns.items() if (k, i) not in dead and (k, j) not in dead}


def _squares(gram: dict[Unknown, fmpq]) -> list[Square] | None:
    """Complete each square in turn, which succeeds just where the matrices are positive semidefinite."""
    squares = []
    for k, p, _ in sorted((u for u in gram if u[1] == u[2]), reverse=True):
        pivot = gram[k, p, p]
        row = {j: gram[k, p, j] for j in range(p + 1) if gram.get((k, p, j))}
        if pivot < 0 or (row and not pivot):
            return None
        for i in row:
            for j in (j for j in row if j <= i):
                gram[k, i, j] -= row[i] * row[j] / pivot
        squares += [(k, pivot, {j: c / pivot for j, c in row.items()})] if row else []
    return squares


def _proposals(linear: _System) -> Iterator[dict[Unknown, fmpq]]:
    """A numerical solution from the middle of the feasible set, rounded ever more finely."""
    import clarabel
    import numpy as np
    from scipy import sparse

    order, system = linear.order, np.array([[float(c) for c in row] for row in linear.equations])
    # Clarabel wants each triangle by columns, which is this order, with the entries off the diagonal scaled.
    scales = [-1.0 if i == j else -math.sqrt(2) for _, i, j in order]
    sides = [sum(u[0] == k and u[1] == u[2] for u in order) for k in sorted({u[0] for u in order})]
    cones = [clarabel.ZeroConeT(len(system))]
    cones += [clarabel.PSDTriangleConeT(n) if n > 1 else clarabel.NonnegativeConeT(1) for n in sides]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 40, 1
    matrix = sparse.csc_matrix(np.vstack([system[:, :-1], np.diag(scales)]))
    right, n = np.concatenate([system[:, -1], np.zeros(len(order))]), len(order)
    result = clarabel.DefaultSolver(sparse.csc_matrix((n, n)), np.zeros(n), matrix, right, cones, settings).solve()
    if "Solved" in str(result.status) and np.isfinite(result.x).all():
        for denominator in (2, 12, 120, 10**4, 10**7):
            guess = {u: Fraction(x) for u, x in zip(order, result.x, strict=True)}
            yield {u: fmpq(round(x * denominator), denominator) for u, x in guess.items()}
            yield {u: rational(x.limit_denominator(denominator)) for u, x in guess.items()}
