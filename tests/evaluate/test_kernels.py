"""Batched linear algebra against LAPACK, one case at a time."""

import numpy as np
import pytest
import scipy.linalg

from lemmacheck.evaluate.floats import kernels

CASES = 1200
GENERAL = {
    kernels.det: np.linalg.det,
    kernels.inv: np.linalg.inv,
    kernels.pinv: np.linalg.pinv,
    kernels.svdvals: np.linalg.svdvals,
    kernels.expm: scipy.linalg.expm,
    kernels.spectral_radius: lambda A: np.abs(np.linalg.eigvals(A)).max(-1),
}


def cases_first(A):
    return np.moveaxis(A, -1, 0)


@pytest.fixture(autouse=True)
def _quiet():
    with np.errstate(all="ignore"):
        yield


@pytest.mark.parametrize("n", range(1, 7))
@pytest.mark.parametrize("kernel", GENERAL, ids=lambda kernel: kernel.__name__)
def test_a_kernel_matches_lapack_and_a_nan_costs_only_its_case(kernel, n):
    A = np.random.default_rng(n).standard_normal((n, n, CASES))
    expected = GENERAL[kernel](cases_first(A))
    A[0, 0, 0] = np.nan
    found = cases_first(kernel(A))
    assert np.isnan(found[0]).any()
    np.testing.assert_allclose(found[1:], expected[1:], rtol=1e-7, atol=1e-10)


@pytest.mark.parametrize("n", range(1, 7))
@pytest.mark.parametrize("style", ["generic", "integers", "graded", "clustered"])
def test_eigenvalues_are_accurate_relative_to_the_largest(n, style):
    rng = np.random.default_rng(n)
    G = rng.integers(-1, 2, (n, n, CASES)) if style == "integers" else rng.standard_normal((n, n, CASES))
    G = G * 10 ** rng.uniform(-30, 30, G.shape) if style == "graded" else G
    A = G + G.swapaxes(0, 1) + (1e7 * (style == "clustered")) * np.eye(n)[..., None]
    expected = np.linalg.eigvalsh(cases_first(A))[:, ::-1]
    error = np.abs(cases_first(kernels.eigvals(A)) - expected).max(1)
    assert (error <= 1e-13 * np.abs(expected).max(1) + 1e-200).all()


@pytest.mark.parametrize("n", [2, 3, 5])
def test_a_singular_matrix_has_no_inverse_but_a_badly_scaled_one_has(n):
    singular, scaled = np.ones((n, n)), np.diag(10.0 ** np.linspace(-40, 40, n))
    inverse = kernels.inv(np.stack([singular, scaled], -1))
    assert np.isnan(inverse[..., 0]).all()
    np.testing.assert_allclose(inverse[..., 1] @ scaled, np.eye(n))


@pytest.mark.parametrize(("m", "n"), [(2, 2), (3, 2), (3, 3), (4, 3), (4, 4), (2, 4), (6, 3)])
def test_rank_and_projector_of_small_integer_matrices(m, n):
    X = np.random.default_rng(m * n).integers(-1, 2, (m, n, CASES)).astype(float)
    stack = cases_first(X)
    np.testing.assert_array_equal(kernels.rank(X), np.linalg.matrix_rank(stack))
    np.testing.assert_allclose(cases_first(kernels.proj(X)), stack @ np.linalg.pinv(stack, 1e-10), atol=1e-12)


@pytest.mark.parametrize("n", range(1, 6))
def test_eigenvectors_rebuild_the_matrix_in_order(n):
    G = np.random.default_rng(n).integers(-2, 3, (n, n, CASES))
    A = 1.0 * (G + G.swapaxes(0, 1))
    values, U = kernels.eigh(A)
    assert (np.diff(values, axis=0) <= 0).all()
    np.testing.assert_allclose(np.einsum("ikc,kc,jkc->ijc", U, values, U), A, atol=1e-12)
