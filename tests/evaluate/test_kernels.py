"""Batched linear algebra against LAPACK, one case at a time."""

import numpy as np
import pytest
import scipy.linalg
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmacheck.evaluate.floats import kernels

CASES = 1200
STYLES = ["generic", "integers", "clustered", "graded", "scaled", "shifted"]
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


def awkward(style, seed, m, n, symmetric=False):
    rng = np.random.default_rng(seed)
    G = 1.0 * rng.integers(-1, 2, (m, n, CASES)) if style == "integers" else rng.standard_normal((m, n, CASES))
    if style == "clustered":
        U, s, Vt = np.linalg.svd(cases_first(G), full_matrices=False)
        s = rng.integers(-1, 2, s.shape) + rng.standard_normal(s.shape) * 10 ** rng.uniform(-18, 0, s.shape)
        G = np.moveaxis(U * s[:, None] @ (U.mT if symmetric else Vt), 0, -1)
    G = G * 10 ** rng.uniform(-140, 140, G.shape) if style == "graded" else G
    G = G * 10 ** rng.uniform(-290, 290, CASES) if style == "scaled" else G
    G = G + 1e7 * np.eye(m, n)[..., None] if style == "shifted" else G
    return G + G.swapaxes(0, 1) if symmetric else G


def assert_close_and_falling(found, expected):
    assert (np.diff(found, axis=0) <= 0).all()
    assert (np.abs(cases_first(found) - expected).max(1) <= 5e-14 * np.abs(expected).max(1)).all()


@pytest.mark.parametrize("style", STYLES)
@settings(max_examples=12, derandomize=True, deadline=None)
@given(seed=st.integers(0, 999), n=st.sampled_from([4, 3, 2, 1]))
def test_eigenvalues_are_accurate_relative_to_the_largest(style, seed, n):
    A = awkward(style, seed, n, n, symmetric=True)
    for found in (kernels.eigvals(A), kernels.eigh(A)[0]):
        assert_close_and_falling(found, np.linalg.eigh(cases_first(A))[0][:, ::-1])


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("m", "n"), [(1, 3), (2, 2), (5, 2), (3, 3), (3, 4), (4, 4), (9, 4)])
def test_singular_values_are_accurate_relative_to_the_largest(style, m, n):
    A = awkward(style, 0, m, n)
    assert_close_and_falling(kernels.svdvals(A), expected := np.linalg.svdvals(cases_first(A)))
    np.testing.assert_allclose(kernels.opnorm(A), expected[:, 0], rtol=1e-10)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("n", [2, 3, 4])
def test_the_spectral_radius_of_a_symmetric_matrix_keeps_its_digits_at_repeated_roots(style, n):
    A = awkward(style, 0, n, n, symmetric=True)
    expected = np.abs(np.linalg.eigvalsh(cases_first(A))).max(1)
    np.testing.assert_allclose(kernels.spectral_radius(A), expected, rtol=1e-13)


@pytest.mark.parametrize("n", [3, 4])
def test_the_spectrum_of_a_diagonal_matrix_has_exact_zeros_and_ties(n):
    entries = np.random.default_rng(n).integers(0, 3, (n, CASES))
    A, expected = entries * np.eye(n)[..., None], np.sort(entries, 0)[::-1]
    for found in (kernels.eigvals(A), kernels.svdvals(A)):
        np.testing.assert_array_equal(found == 0, expected == 0)
        np.testing.assert_array_equal(np.diff(found, axis=0) == 0, np.diff(expected, axis=0) == 0)


@pytest.mark.parametrize("n", range(1, 6))
@pytest.mark.parametrize(
    "kernel", [*GENERAL, kernels.eigvals, kernels.rank, kernels.proj], ids=lambda k: k.__name__
)
def test_cases_may_run_along_several_axes_and_the_input_is_left_alone(kernel, n):
    A = awkward("integers", 0, n, n, symmetric=True)
    A.flags.writeable = False
    found = kernel(A.reshape(n, n, 3, -1))
    np.testing.assert_allclose(found.reshape(*found.shape[:-2], -1), kernel(A), atol=1e-12)


@pytest.mark.parametrize("n", [2, 3, 5])
def test_a_singular_matrix_has_no_inverse_but_a_badly_scaled_one_has(n):
    singular, scaled = np.ones((n, n)), np.diag(10.0 ** np.linspace(-40, 40, n))
    inverse = kernels.inv(np.stack([singular, scaled], -1))
    assert np.isnan(inverse[..., 0]).all()
    np.testing.assert_allclose(inverse[..., 1] @ scaled, np.eye(n))


@pytest.mark.parametrize("n", [2, 3, 4])
@pytest.mark.parametrize(("scale", "spike"), [(1e-200, 1), (1e-80, 1), (1e90, 1), (1e200, 1), (1, 1e3), (1, 1e7)])
def test_cofactors_keep_their_digits_at_any_scale_and_beside_a_large_eigenvalue(n, scale, spike):
    x = np.random.default_rng(0).standard_normal((n, 1, 300))
    eye, outer, length = np.eye(n)[..., None], x * x.swapaxes(0, 1), (x * x).sum((0, 1))
    A, top = scale * (eye + spike * outer), 1 + spike * length
    np.testing.assert_allclose(kernels.inv(A) * scale, eye - outer * spike / top, atol=1e-7)
    np.testing.assert_allclose(kernels.logdet(A), n * np.log(scale) + np.log(top), atol=1e-7, rtol=0)
    np.testing.assert_allclose(kernels.det(A / scale), top, rtol=1e-7)


@pytest.mark.parametrize(("m", "n"), [(2, 2), (3, 2), (3, 3), (4, 3), (4, 4), (2, 4), (6, 3)])
def test_rank_projector_and_pseudoinverse_of_small_integer_matrices(m, n):
    X = np.random.default_rng(m * n).integers(-1, 2, (m, n, CASES)).astype(float)
    stack = cases_first(X)
    np.testing.assert_array_equal(kernels.rank(X), np.linalg.matrix_rank(stack))
    np.testing.assert_allclose(cases_first(kernels.proj(X)), stack @ np.linalg.pinv(stack, 1e-10), atol=1e-12)
    np.testing.assert_allclose(cases_first(kernels.pinv(X)), np.linalg.pinv(stack, 1e-10), atol=1e-12)


@pytest.mark.parametrize("n", [2, 3, 4])
def test_a_pseudoinverse_loses_no_more_than_its_condition_number_must(n):
    rng = np.random.default_rng(n)
    U, _, Vt = np.linalg.svd(rng.standard_normal((CASES, n + 1, n)), full_matrices=False)
    s = np.geomspace(1, 1e-9, n)
    A = np.moveaxis(U * s @ Vt, 0, -1)
    np.testing.assert_allclose(cases_first(kernels.pinv(A)), Vt.mT / s @ U.mT, atol=1e-5 / s[-1])
    np.testing.assert_allclose((P := cases_first(kernels.proj(A))) @ P, P, atol=1e-14)


@pytest.mark.parametrize("n", range(1, 6))
def test_eigenvectors_rebuild_the_matrix_in_order(n):
    G = np.random.default_rng(n).integers(-2, 3, (n, n, CASES))
    A = 1.0 * (G + G.swapaxes(0, 1))
    values, U = kernels.eigh(A)
    assert (np.diff(values, axis=0) <= 0).all()
    np.testing.assert_allclose(np.einsum("ikc,kc,jkc->ijc", U, values, U), A, atol=1e-12)
