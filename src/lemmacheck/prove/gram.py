"""Positive semidefinite Gram matrices that make some products add up to a target, in exact arithmetic.

The linear equations often leave no choice. Where they do, Clarabel proposes a solution, which is then rounded.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction

from flint import fmpq, fmpq_mat

from lemmacheck.prove.kernel.algebra import Terms, rational
from lemmacheck.prove.kernel.network import Monomial

# For each matrix, the product of its i-th and j-th roots, for j <= i.
Products = list[dict[tuple[int, int], Terms]]
Unknown = tuple[int, int, int]  # a matrix, a row and a column
Square = tuple[int, fmpq, dict[int, fmpq]]  # a matrix, a scale, and the coefficient of each root

_MOST_UNKNOWNS = 600


def positive_solution(products: Products, target: Terms, spend: Callable[[int], None]) -> list[Square] | None:
    unknowns = _pruned({(k, *at): terms for k, block in enumerate(products) for at, terms in block.items()}, target)
    rows = sorted({m for terms in unknowns.values() for m in terms})
    if not target.keys() <= set(rows) or len(unknowns) > _MOST_UNKNOWNS:
        return None
    spend(len(rows) * len(unknowns) // 2)
    order = sorted(unknowns)
    table = [[unknowns[u].get(m, 0) * (1 if u[1] == u[2] else 2) for u in order] + [target.get(m, 0)] for m in rows]
    echelon, rank = fmpq_mat(table).rref()
    equations = echelon.tolist()[:rank]
    pivots = [next(k for k, c in enumerate(row) if c) for row in equations]
    if len(order) in pivots:
        return None
    free = [k for k in range(len(order)) if k not in pivots]

    def solved(values: list[fmpq]) -> list[Square] | None:
        spend(50 + len(free) * len(pivots) // 2)
        for pivot, row in zip(pivots, equations, strict=True):
            values[pivot] = row[-1] - sum((row[k] * values[k] for k in free if row[k]), fmpq(0))
        return _squares(dict(zip(order, values, strict=True)))

    if (squares := solved([fmpq(0)] * len(order))) is not None or not free:
        return squares
    spend(20_000 + 50 * len(order))
    return next(filter(None, map(solved, _proposals(order, equations))), None)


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


def _proposals(order: list[Unknown], equations: list[list[fmpq]]) -> Iterator[list[fmpq]]:
    """A numerical solution from the middle of the feasible set, rounded ever more finely."""
    import clarabel
    import numpy as np
    from scipy import sparse

    system = np.array([[float(c) for c in row] for row in equations])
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
    if "Solved" in str(result.status):
        for denominator in (2, 12, 120, 10**4, 10**7):
            yield [rational(Fraction(round(x * denominator), denominator)) for x in result.x]
            yield [rational(Fraction(x).limit_denominator(denominator)) for x in result.x]
