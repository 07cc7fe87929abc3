"""Testing your own PCA and least-squares code. Run it with `pytest examples/test_engineer.py`."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hypothesis_matrices import design_matrices, psd_matrices, vectors
from lemmacheck import claim, define, size
from lemmacheck.math import eigvals, eigvecs, eye, psd, sum, trace
from lemmacheck_theorems.least_squares import normal_equations
from lemmacheck_theorems.ridge import ridge_is_optimal

# The code under test.


def principal_axes(covariance, count):
    return np.linalg.eigh(covariance).eigenvectors[:, ::-1][:, :count]


def least_squares(X, y):
    Q, R = np.linalg.qr(X)
    return np.linalg.lstsq(R, Q.T @ y)[0]


def ridge(X, y, penalty):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (s / (s**2 + penalty) * (U.T @ y))


# 1. The strategies alone: awkward inputs, and your own assertions.


@given(psd_matrices(size=st.integers(2, 6), rank=2))
def test_two_axes_reproduce_a_covariance_of_rank_two(covariance):
    V = principal_axes(covariance, 2)
    np.testing.assert_allclose(V @ V.T @ covariance, covariance, atol=1e-12 * np.trace(covariance))


# 2. A theorem as the assertion. It defines `beta_hat`, and your result takes that place.

rows = st.shared(st.integers(1, 8))


@given(design_matrices(rows=rows), vectors(size=rows))
def test_residual_is_orthogonal_on_collinear_and_badly_scaled_designs(X, y):
    normal_equations.assert_holds(X=X, y=y, beta_hat=least_squares(X, y))


# 3. A theorem as the source of inputs too. An example is a dict of its sizes and variables.


@given(normal_equations.examples(max_condition=1e4))
def test_least_squares_is_accurate_on_well_conditioned_designs(example):
    normal_equations.assert_holds(**example, beta_hat=least_squares(example["X"], example["y"]), tolerance=1e-12)


@given(ridge_is_optimal.examples())
def test_no_competitor_beats_the_ridge_estimate(example):
    ridge_is_optimal.assert_holds(**example, beta_hat=ridge(example["X"], example["y"], example["lam"]))


# 4. A theorem of your own. pytest checks the theorem itself too, so a slip in it is not blamed on your code.

d = size("d")
r = size("r", 1, d)


@claim(Sigma=psd(d))
def axes_capture_most_variance(Sigma):
    """It holds whichever signs the axes have, and whichever are chosen where eigenvalues tie."""
    V = define("V", eigvecs(Sigma)[:, :r])
    return (V.T @ V == eye(r)) & (trace(V.T @ Sigma @ V) == sum(eigvals(Sigma)[:r]))


@given(axes_capture_most_variance.examples())
def test_principal_axes(example):
    axes_capture_most_variance.assert_holds(**example, V=principal_axes(example["Sigma"], example["r"]))


# 5. What a bug looks like: `eigh` puts the smallest eigenvalue first.


def test_forgetting_to_reverse_is_caught():
    @settings(derandomize=True)
    @given(axes_capture_most_variance.examples())
    def test(example):
        V = np.linalg.eigh(example["Sigma"]).eigenvectors[:, : example["r"]]
        axes_capture_most_variance.assert_holds(**example, V=V)

    with pytest.raises(AssertionError, match=r"trace\(V.T @ Sigma @ V\) = 0"):
        test()
