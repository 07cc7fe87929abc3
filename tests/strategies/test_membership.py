"""Every draw belongs to its domain: exactly in fractions, and up to the documented rounding in floats."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq, fmpq_mat
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

import hypothesis_matrices as hm
from hypothesis_matrices import charts

quick = settings(max_examples=30, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])


def rounding(A):
    return 0 if A.dtype == object else 10 * len(A) * np.finfo(float).eps * np.linalg.norm(A)


def same(A, B):
    return np.all(abs(A - B) <= rounding(np.atleast_1d(A)))


def rational(A):
    return fmpq_mat([[fmpq(x.numerator, x.denominator) for x in row] for row in A])


def rank(A):
    return rational(A).rank() if A.dtype == object else np.linalg.matrix_rank(A)


def is_psd(A):
    if not np.array_equal(A, A.T):
        return False
    if A.dtype == object:  # the roots of det(t I + A) are at most 0 just when no coefficient is negative
        return min(rational(-A).charpoly().coeffs()) >= 0
    return np.linalg.eigvalsh(A)[0] >= -rounding(A)


def condition(A, r):
    values = np.linalg.svd(A.astype(float), compute_uv=False)
    return values[0] / values[r - 1] * (1 - 1e-9)


def is_frame(U):
    return same(U.T @ U, np.eye(U.shape[1], dtype=int))


MEMBERS = [
    (hm.vectors, {"min_value": 0.1, "max_value": 0.7}, lambda x: x.min() >= 0.1 and x.max() <= 0.7),
    (hm.vectors, {"size": 3, "max_value": -1000}, lambda x: x.shape == (3,) and x.max() <= -1000),
    (hm.matrices, {"rows": 2, "columns": 70, "min_value": -1}, lambda A: A.shape == (2, 70) and A.min() >= -1),
    (hm.unit_vectors, {}, lambda x: same(x @ x, 1) if x.dtype == float else x @ x == 1),
    (hm.probability_vectors, {}, lambda p: p.min() >= 0 and abs(p.sum() - 1) <= rounding(p)),
    (hm.low_rank_matrices, {"max_rank": 2}, lambda A: rank(A) <= 2),
    (hm.low_rank_matrices, {"rows": 2, "columns": 3}, lambda A: A.shape == (2, 3)),
    (hm.full_rank_matrices, {"max_condition": 50}, lambda A: condition(A, min(A.shape)) <= 50),
    (hm.design_matrices, {"rows": st.integers(2, 3), "columns": 4}, lambda X: X.shape in [(2, 4), (3, 4)]),
    (hm.orthogonal_matrices, {}, lambda U: is_frame(U) and is_frame(U.T)),
    (hm.orthonormal_frames, {}, is_frame),
    (hm.orthonormal_frames, {"columns": 7}, lambda U: is_frame(U) and U.shape[1] == 7),
    (hm.diagonal_matrices, {}, lambda A: np.array_equal(A, np.diag(np.diag(A)))),
    (hm.symmetric_matrices, {}, lambda A: np.array_equal(A, A.T)),
    (hm.matrices_with_eigenvalues, {"eigenvalues": [2, 2, -2]}, lambda A: same(A @ A, 4 * np.eye(3, dtype=int))),
    (hm.psd_matrices, {}, is_psd),
    (hm.psd_matrices, {"size": st.integers(2, 5), "rank": 2}, lambda A: is_psd(A) and rank(A) == 2),
    (hm.psd_matrices, {"rank": 3, "max_condition": 20}, lambda A: rank(A) == 3 and condition(A, 3) <= 20),
    (hm.pd_matrices, {}, lambda A: is_psd(A) and rank(A) == len(A)),
    (hm.pd_matrices, {"max_condition": 1}, lambda A: same(A, A[0, 0] * np.eye(len(A), dtype=int))),
    (hm.correlation_matrices, {}, lambda C: is_psd(C) and all(np.diag(C) == 1) and abs(C).max() == 1),
    (hm.projectors, {}, lambda P: is_psd(P) and same(P @ P, P)),
    (hm.projectors, {"rank": 2}, lambda P: same(P @ P, P) and rank(P) == 2),
]


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(("strategy", "arguments", "belongs"), MEMBERS, ids=[row[0].__name__ for row in MEMBERS])
@quick
@given(data=st.data())
def test_members(strategy, arguments, belongs, exact, data):
    member = data.draw(strategy(**arguments, exact=exact))
    assert {type(x) for x in member.ravel().tolist()} == {Fraction if exact else float}
    assert belongs(member)


@quick
@given(hm.reals(min_value=-2, max_value=0.5), hm.positive_reals(), hm.positive_reals(exact=True))
def test_scalars(x, y, z):
    assert (type(x), type(y), type(z)) == (float, float, Fraction)
    assert -2 <= x <= 0.5
    assert min(y, z) > 0


@quick
@given(hm.pd_matrices(size=100))
def test_large_matrices_fit_and_have_a_cholesky_factor(A):
    assert np.diag(np.linalg.cholesky(A)).min() > 0


@quick
@given(hm.parameters(charts.singular(3, 4, 2)))
def test_parameters_are_small_fractions(p):
    assert p.shape == (charts.singular(3, 4, 2).count,)
    assert all(isinstance(x, Fraction) and abs(x.numerator) <= 6 and x.denominator <= 4 for x in p)


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        (hm.psd_matrices(size=0), "size=0 must be at least 1"),
        (hm.psd_matrices(size=st.integers(0, 3)), "drew 0, but must be at least 1"),
        (hm.psd_matrices(size=(2, 2)), r"must be an integer, or a strategy such as st.integers\(2, 5\)"),
        (hm.psd_matrices(size=2, rank=3), "rank=3 exceeds size=2: lower rank, or start size at 3"),
        (hm.orthonormal_frames(rows=2, columns=3), "columns=3 exceeds rows=2"),
        (hm.pd_matrices(max_condition=0.5), "must be at least 1"),
        (hm.vectors(min_value=2, max_value=1), "swap them"),
        (hm.vectors(min_value=float("nan")), "min_value=nan must be a finite number"),
        (hm.matrices_with_eigenvalues(eigenvalues=[]), "at least one number"),
        (hm.matrices_with_eigenvalues(eigenvalues=[1, 2j]), r"eigenvalues\[1\]=2j must be a finite number"),
    ],
)
def test_bad_arguments_say_what_to_change(strategy, message):
    with pytest.raises(InvalidArgument, match=message):
        quick(given(strategy)(lambda _: None))()


def test_charts_do_not_import_hypothesis():
    code = "import sys, hypothesis_matrices.charts; sys.exit('hypothesis' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
