"""The edges of each domain come up often, and failures shrink to small integers."""

from random import Random

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, find, given, settings
from hypothesis import strategies as st
from numpy.linalg import cond, det, eigvalsh, matrix_rank

import hypothesis_matrices as hm
from hypothesis_matrices import charts

seeded = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])


def gap(A):
    """The least relative distance between two eigenvalues that are not zero."""
    values = eigvalsh(A)
    values = values[abs(values) > 1e-6 * abs(values).max()]
    return min(np.diff(values) / abs(values[1:]), default=1)


def is_dense(A):
    return np.all(abs(A) > 1e-9)


def has_twins(X):
    return X.all() and len(np.unique(X, axis=1).T) < len(X.T)


SPECTRA = {
    "repeated": lambda A: gap(A) < 1e-13 and is_dense(A),
    "clustered": lambda A: 1e-11 < gap(A) < 1e-7,
    "separated": lambda A: gap(A) > 0.1 and cond(A) < 1e3 and is_dense(A),
    "ill conditioned": lambda A: 1e6 < cond(A) < 1e13,
}
EDGES = [
    (hm.psd_matrices(size=4), SPECTRA | {f"rank {r}": lambda A, r=r: matrix_rank(A) == r for r in range(5)}),
    (hm.pd_matrices(size=4), SPECTRA),
    (hm.pd_matrices(size=32), {"repeated": lambda A: gap(A) < 1e-13, "ill conditioned": lambda A: cond(A) > 1e6}),
    (hm.pd_matrices(size=4, max_condition=100), {"at the bound": lambda A: np.isclose(cond(A), 100)}),
    (hm.symmetric_matrices(size=4), SPECTRA | {"singular": lambda A: 0 < matrix_rank(A) < 4}),
    (
        hm.design_matrices(rows=6, columns=3),
        {
            "duplicated": has_twins,
            "collinear": lambda X: X.all() and not has_twins(X) and matrix_rank(X) == 2,
            "nearly collinear": lambda X: 1e7 < cond(X / (1e-99 + abs(X).max(0))) < 1e13,
            "one-hot": lambda X: np.isin(X[:, 1:], (0, 1)).all() and all(X[:, 1:].sum(1) == 1),
            "intercept": lambda X: (X == 1).all(0).any(),
            "badly scaled": lambda X: 0 < 1e5 * abs(X).max(0).min() < abs(X).max(),
            "well conditioned": lambda X: cond(X) < 100,
        },
    ),
    (hm.design_matrices(), {"wide": lambda X: len(X) < len(X.T), "tall": lambda X: len(X) > len(X.T)}),
    (
        hm.matrices(rows=32, columns=32),
        {"full rank": lambda A: matrix_rank(A) == 32, "singular": lambda A: det(A) == 0},
    ),
    (
        hm.vectors(size=2, min_value=100, max_value=101),
        {"low": lambda x: 100 in x, "high": lambda x: 101 in x, "inside": lambda x: any(x % 1 > 0)},
    ),
    (hm.unit_vectors(size=3), {"axis": lambda x: 1 in abs(x), "near": lambda x: 1 - 1e-3 < abs(x).max() < 1}),
    (
        hm.probability_vectors(size=3),
        {"vertex": lambda p: 1 in p, "face": lambda p: sum(p == 0) == 1, "inside": all},
    ),
    (hm.orthogonal_matrices(size=3), {"rotation": lambda U: det(U) > 0, "reflection": lambda U: det(U) < 0}),
    (hm.orthonormal_frames(rows=3), {"square": lambda U: len(U.T) == 3, "one column": lambda U: len(U.T) == 1}),
    (hm.projectors(size=3), {f"rank {r}": lambda P, r=r: round(np.trace(P)) == r for r in range(4)}),
    (
        hm.correlation_matrices(size=3),
        {"singular": lambda C: matrix_rank(C) < 3, "definite": lambda C: det(C) > 0.1},
    ),
]


@pytest.mark.parametrize(("strategy", "edges"), EDGES, ids=[repr(row[0]) for row in EDGES])
def test_each_edge_comes_up_in_a_few_hundred_draws(strategy, edges):
    drawn = []
    settings(seeded, max_examples=300)(given(strategy)(lambda member: drawn.append(member)))()
    assert [name for name, reached in edges.items() if sum(map(reached, drawn)) < 3] == []


MINIMAL = [
    (hm.vectors(), lambda x: True, [0]),
    (hm.vectors(), lambda x: x.max() > 50, [51]),
    (hm.vectors(size=2, min_value=-100, max_value=100), np.any, [1, 0]),
    (hm.unit_vectors(size=2), np.all, [-0.6, 0.8]),
    (hm.probability_vectors(), lambda p: p.max() < 1, [0.5, 0.5]),
    (hm.matrices(), lambda A: len(A) == len(A.T) and np.any(A != A.T), [[0, 1], [0, 0]]),
    (hm.low_rank_matrices(max_rank=1), np.any, [[1]]),
    (hm.full_rank_matrices(rows=3, columns=2), lambda A: True, [[1, 0], [0, 1], [0, 0]]),
    (hm.design_matrices(rows=2, columns=2), lambda X: matrix_rank(X) == 1, [[1, 0], [0, 0]]),
    (hm.orthogonal_matrices(size=2), lambda U: True, np.eye(2)),
    (hm.diagonal_matrices(), lambda A: A.min() < 0, [[-1]]),
    (hm.symmetric_matrices(size=2), lambda A: A[0, 1] != 0, [[0, 1], [1, 0]]),
    (hm.psd_matrices(), lambda A: True, [[0]]),
    (hm.psd_matrices(size=st.integers(2, 5), rank=2), lambda A: True, np.eye(2)),
    (hm.psd_matrices(size=2, rank=1), lambda A: A[0, 1] != 0, [[1, 1], [1, 1]]),
    (hm.pd_matrices(size=2), lambda A: A.min() < 0, [[2, -1], [-1, 2]]),
    (hm.correlation_matrices(size=2), lambda C: abs(C[0, 1]) < 1, np.eye(2)),
    (hm.projectors(size=2), lambda P: P.any(), [[1, 0], [0, 0]]),
    (hm.parameters(charts.spectral(2)), lambda p: True, [0] * 5),
]


def minimal(strategy, fails):
    shrinking = settings(seeded, max_examples=500, phases=[Phase.generate, Phase.shrink])
    return find(strategy, fails, settings=shrinking, random=Random(0))


@pytest.mark.parametrize(("strategy", "fails", "least"), MINIMAL, ids=[repr(row[0])[:40] for row in MINIMAL])
def test_minimal_example(strategy, fails, least):
    assert minimal(strategy, fails).tolist() == np.array(least).tolist()


def test_a_large_matrix_shrinks_to_the_one_entry_that_matters():
    A = minimal(hm.matrices(rows=32, columns=32), lambda A: A[20, 7] > 2)
    assert (A[20, 7], np.count_nonzero(A)) == (3, 1)
