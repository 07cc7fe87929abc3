"""Linear algebra on whole batches. A case with no answer gets NaN, and never stops the others."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable

import numpy as np

from hypothesis_matrices.charts import product
from lemmacheck.evaluate.floats import rotations
from lemmacheck.evaluate.interpreter import Array, transpose

RANK_CUTOFF = 1e-13
_SINGULAR = 1e13
_EXPANDED = 4  # the largest size at which cofactors beat LAPACK


def largest(A: Array) -> Array:
    """The largest absolute entry of each matrix."""
    result: Array = np.abs(A).max((0, 1), initial=0.0)
    return result


def _stacked(A: Array) -> tuple[Array, Array | None]:
    """Matrices as LAPACK takes them, with zeros for those that are not finite, and NaN to mark these."""
    stack = np.moveaxis(A, (0, 1), (-2, -1))
    if np.isfinite(A.sum()):
        return stack, None
    finite = np.isfinite(largest(A))
    return np.where(finite[..., None, None], stack, 0.0), np.where(finite, 0.0, np.nan)


def _unstacked(result: Array, axes: int, marks: Array | None) -> Array:
    result = np.moveaxis(result, range(-axes, 0), range(axes))
    return result if marks is None else result + marks


def eigvals(A: Array) -> Array:
    """The eigenvalues of symmetric matrices, largest first."""
    if len(A) == 1:
        return A[:, 0]
    if len(A) == 2:
        middle, half = (A[0, 0] + A[1, 1]) / 2, (A[0, 0] - A[1, 1]) / 2
        radius = np.sqrt(half * half + A[1, 0] * A[1, 0])
        return np.stack([middle + radius, middle - radius])
    if rotations.pays(A):
        return sort(rotations.diagonalise(A, vectors=False)[0])
    stack, marks = _stacked(A)
    return np.ascontiguousarray(_unstacked(np.linalg.eigvalsh(stack), 1, marks)[::-1])


def sort(x: Array) -> Array:
    """Largest first. One NaN spoils the whole vector."""
    if len(x) > 4:
        result: Array = np.sort(x, 0)[::-1] + 0 * x.max(0)
        return result
    x = x.copy()
    for i, j in itertools.combinations(range(len(x)), 2):
        x[i], x[j] = np.maximum(x[i], x[j]), np.minimum(x[i], x[j])
    return x


def eigh(A: Array) -> tuple[Array, Array]:
    """Eigenvalues and eigenvectors of symmetric matrices, largest first."""
    if len(A) == 1:
        return A[0], 1 + 0 * A
    if len(A) == 2:
        angle = np.arctan2(2 * A[1, 0], A[0, 0] - A[1, 1]) / 2
        cosine, sine = np.cos(angle), np.sin(angle)
        return eigvals(A), np.array([[cosine, -sine], [sine, cosine]])
    if rotations.pays(A):
        values, vectors = rotations.diagonalise(A, vectors=True)
        order = np.argsort(-values, 0)
        return np.take_along_axis(values, order, 0), np.take_along_axis(vectors, order[None], 1)
    stack, marks = _stacked(A)
    values, vectors = np.linalg.eigh(stack)
    return _unstacked(values, 1, marks)[::-1], np.ascontiguousarray(_unstacked(vectors, 2, marks)[:, ::-1])


def spectral_function(A: Array, function: Callable[[Array], Array]) -> Array:
    values, U = eigh(A)
    return product(U * function(values), transpose(U))


def svdvals(A: Array) -> Array:
    if min(A.shape[:2]) == 1:
        result: Array = np.sqrt((A * A).sum((0, 1)))[None]
        return result
    if A.shape[:2] == (2, 2):
        (a, b), (c, d) = A
        turn, flip = np.hypot(a + d, b - c), np.hypot(a - d, b + c)
        return np.stack([(turn + flip) / 2, abs(turn - flip) / 2])
    if rotations.pays(A):
        return sort(rotations.orthogonalise(A if len(A) >= A.shape[1] else transpose(A))[0])
    stack, marks = _stacked(A)
    return np.ascontiguousarray(_unstacked(np.linalg.svd(stack, compute_uv=False), 1, marks))


def _svd(A: Array) -> tuple[Array, Array, Array, Array]:
    """The factors, and which singular values count as nonzero."""
    stack, marks = _stacked(A)
    U, s, Vt = np.linalg.svd(stack, full_matrices=False)
    s = _unstacked(s, 1, None)
    return _unstacked(U, 2, marks), s, _unstacked(Vt, 2, None), s > RANK_CUTOFF * s[:1]


def _rescaled(A: Array, axis: int) -> Array:
    """Columns or rows at one scale, so that their units do not decide the rank."""
    scale = np.abs(A).max(axis, keepdims=True, initial=0.0)
    result: Array = A / np.where(scale == 0, 1.0, scale)
    return result


def rank(A: Array) -> Array:
    s = svdvals(_rescaled(_rescaled(A, 0), 1))
    result: Array = (s > RANK_CUTOFF * s[:1]).sum(0) + 0 * s.sum(0)
    return result


def pinv(A: Array) -> Array:
    U, s, Vt, kept = _svd(A)
    return product(transpose(Vt) * np.where(kept, 1 / s, 0.0), transpose(U))


def proj(X: Array) -> Array:
    if rotations.pays(X := _rescaled(X, 0)) and len(X) >= X.shape[1]:
        s, U = rotations.orthogonalise(X)
        kept = s > RANK_CUTOFF * s.max(0)
    else:
        U, _, _, kept = _svd(X)
    return product(U * kept, transpose(U))


def _minors(A: Array) -> Callable[[tuple[int, ...], tuple[int, ...]], Array]:
    """Determinants of submatrices, by Laplace's expansion with the smaller ones shared."""

    @functools.cache
    def minor(rows: tuple[int, ...], columns: tuple[int, ...]) -> Array:
        if not rows:
            return np.ones(())
        total: Array = A[rows[0], columns[0]] * minor(rows[1:], columns[1:])
        for k in range(1, len(columns)):
            term = A[rows[0], columns[k]] * minor(rows[1:], columns[:k] + columns[k + 1 :])
            total = total - term if k % 2 else total + term
        return total

    return minor


def det(A: Array) -> Array:
    if 0 < len(A) <= _EXPANDED:
        return _minors(A)(every := tuple(range(len(A))), every)
    stack, marks = _stacked(A)
    return _unstacked(np.linalg.det(stack), 0, marks)


def logdet(A: Array) -> Array:
    if len(A) <= _EXPANDED:
        determinant = det(A)
        return np.where(determinant > 0, np.log(determinant), np.nan)
    sign, value = np.linalg.slogdet(_stacked(A)[0])
    return np.where(sign > 0, value, np.nan)


def inv(A: Array) -> Array:
    if 0 < len(A) <= _EXPANDED:
        minor, every = _minors(A), tuple(range(len(A)))
        others, determinant = [every[:k] + every[k + 1 :] for k in every], minor(every, every)
        signed = determinant, -determinant
        inverse = np.array([[minor(others[j], others[i]) / signed[(i + j) % 2] for j in every] for i in every])
    else:
        stack = _stacked(A)[0]
        singular = (np.linalg.slogdet(stack)[0] == 0)[..., None, None]
        inverse = _unstacked(np.linalg.inv(np.where(singular, np.nan, stack)), 2, None)
    # This measure of conditioning ignores the units of rows and columns.
    return np.where(np.abs(transpose(inverse) * A).sum((0, 1)) < _SINGULAR, inverse, np.nan)


def spectral_radius(A: Array) -> Array:
    if len(A) == 2:
        middle, half = (A[0, 0] + A[1, 1]) / 2, (A[0, 0] - A[1, 1]) / 2
        square = half * half + A[0, 1] * A[1, 0]
        return np.asarray(np.where(square < 0, np.sqrt(middle * middle - square), abs(middle) + np.sqrt(square)))
    scale = largest(A) + 1e-300
    stack, marks = _stacked(A / scale)
    result: Array = _unstacked(np.abs(np.linalg.eigvals(stack)).max(-1, initial=0.0), 0, marks) * scale
    return result


def expm(A: Array) -> Array:
    """Scaling and squaring around a Taylor polynomial. SciPy's version loops over the cases in Python."""
    halvings = np.ceil(np.log2(np.abs(A).sum(0).max(0, initial=0.0) * 2 + 1))
    halvings = np.where(halvings <= 30, halvings, np.nan)
    small, one = A / 2**halvings, np.eye(len(A)).reshape(A.shape[:2] + (1,) * halvings.ndim)
    result: Array = one + small / 15
    for k in range(14, 0, -1):
        result = one + product(small, result) / k
    for step in range(int(np.nan_to_num(halvings).max())):
        result = np.where(step < halvings, product(result, result), result)
    return result
